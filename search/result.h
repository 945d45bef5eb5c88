// A plain snapshot of a search, for callers to keep.
#pragma once

#include <cstddef>
#include <vector>

#include "../core/types.h"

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

// The decisions that a search reached, with the root first. Orders of moves may meet in one node.
// A node's edges, and an edge's children, begin where those of the one before it end.
struct Tree {
    struct Decision {
        std::int32_t player;
        std::int32_t visits;
        std::int32_t edges_end;
    };
    struct Choice {
        std::int32_t visits;
        float prior;
        float value;  // its mover's expected share of the win, or NaN
        std::int32_t children_end;
        std::uint16_t move;
        bool proven;
    };

    std::vector<Decision> nodes;
    std::vector<Choice> edges;  // below the root, only those that were tried
    std::vector<std::int32_t> children;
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
    std::int64_t reused = 0;             // visits that the root had from earlier searches
    Tree tree = {};                      // if asked for
};

}  // namespace nomads
