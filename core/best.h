#pragma once

#include <cassert>

#include "types.h"

namespace nomads {

// The first move with the highest score. Unlike std::ranges::max, it scores each move only once.
Move best_move(const auto& moves, auto score_of) {
    assert(!moves.empty());
    Move best(0);
    decltype(score_of(best)) best_score{};
    for (bool any = false; const Move move : moves) {
        const auto score = score_of(move);
        const bool better = !any || score > best_score;
        best = better ? move : best;
        best_score = better ? score : best_score;
        any = true;
    }
    return best;
}

}  // namespace nomads
