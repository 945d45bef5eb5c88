// From what a search has found to what it reports.
#pragma once

#include "../result.h"
#include "../root.h"

namespace nomads {

struct Finding : MoveReport {
    Key turn_end = 0;  // the position, once the line has been read
};

using Findings = std::vector<Finding>;  // best first

// The move, and the rest of its turn.
Line own_turn(const MoveReport& report);

// Without lines. An option with no figures gets the mean of the others, or else the fallback.
Findings findings_of(const Root& root, std::span<const OptionFigures> options,
                     std::span<const int> order, const Tally& fallback);

// From a rule's share for each option. What is proven to be worse than the best gets none.
void set_policy(Findings& moves, std::span<const float> shares, std::span<const int> order);

// Moves whose turns end in one position get the figures of the best known among them.
void share_figures(Findings& moves);

// The first half of a search valued moves, and the second whole turns, of which so many will be
// listed. The turns take over the moves' proofs, and the moves take the turns' figures and order.
void reconcile(Findings& moves, Findings& turns, int listed);

// Keeps the first few that end in different positions.
void keep_different(Findings& turns, int most);

}  // namespace nomads
