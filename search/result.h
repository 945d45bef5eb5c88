// A plain snapshot of a search, for callers to keep.
#pragma once

#include <cstddef>
#include <vector>

#include "core/types.h"

namespace nomads {

struct MoveReport {
    Move move;
    int visits = 0;
    float value = 0;   // the mover's expected share of the win
    float lead = 0;    // and expected final lead, in points
    float policy = 0;  // the target for a policy network
    std::vector<Move> line = {};
    int own_moves = 0;      // how many moves of the line belong to the same turn
    bool proven = false;    // the value and the lead are exact
    bool searched = false;  // or else they are only a first opinion
};

struct Result {
    std::vector<MoveReport> moves;  // best first
    std::int64_t simulations = 0;
    double seconds = 0;
    std::int64_t steps = 0;
    std::int64_t nodes = 0;
    int depth = 0;
    std::size_t bytes = 0;
    bool memory_limit_reached = false;
    std::vector<MoveReport> turns = {};  // if asked for: best first, each its move and own moves
    int threads = 1;                     // that it had use for
};

}  // namespace nomads
