// The words that position tables and moves share.
#pragma once

#include "state.h"

namespace nomads::origin {

const Names& phase_names();

// A pawn's name in full, if this is the short form that pictures use, like "w21".
std::string unabridged_pawn(const std::string& name);

// "?yellow", "?orange" and "?purple".
const Names& unknown_card_names();

}  // namespace nomads::origin
