// Turns a search's figures into what callers see.
#pragma once

#include "search/result.h"
#include "search/root.h"

namespace nomads {

Line own_turn(const MoveReport& report);

// One for each option of `order`, without its line. An option that no simulation has finished is
// taken as average, or as `fallback` if none has.
std::vector<MoveReport> reports_of(const Root& root, std::span<const OptionFigures> options,
                                   std::span<const int> order, const Tally& fallback);

// Moves whose turns end in one position are orders of one turn, so they get its best-known figures.
void share_figures(std::span<MoveReport> moves, std::span<const Key> turn_ends);

// What comparing whole turns has shown takes the place of the figures of their first moves.
void apply_turns(std::vector<MoveReport>& moves, std::span<const MoveReport> turns, int listed);

}  // namespace nomads
