// The words that the writer and the reader of position tables share.
#pragma once

#include "games/origin/state.h"

namespace nomads::origin {

const Names& phase_names();

// "?yellow", "?orange" and "?purple".
const Names& unknown_card_names();

}  // namespace nomads::origin
