// The names of things, in moves and tables. Each reader throws an Error with a hint.
#pragma once

#include "../../core/text.h"
#include "state.h"

namespace nomads::assyria {

// Each list is in the order of the things' numbers.
const Names& hex_names();
const Names& corner_names();
const Names& food_names();  // ends with "any"
const Names& card_names();
const Names& dignitary_names();
const Names& phase_names();

int hex_named(std::string_view name);
int corner_named(std::string_view name);  // its hexes in any order, between dashes or spaces
int card_named(std::string_view name);    // the food in English or Italian
int food_card_named(std::string_view name);

}  // namespace nomads::assyria
