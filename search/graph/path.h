// One descent: the edges that it took, and the position where it stands.
#pragma once

#include <vector>

#include "../../core/game.h"
#include "node.h"

namespace nomads {

// For each edge of a node, whether its move is legal in this world. Null means that all are.
using Legality = const std::uint8_t*;

struct Step {
    Node* node;
    int index;
    int flags;              // where the node's legality begins in the path's, if it varies
    bool deferred = false;  // the visit is counted later, with others

    Edge& edge() const { return node->edges()[index]; }
};

struct Played {
    Seat seat;
    Move move;
};

struct Path {
    static constexpr int MaxDepth = 128;

    FixedList<Step, MaxDepth + 1> steps;  // one move may pass a chance node too
    std::vector<std::uint8_t> flags;
    std::vector<Played> playout;  // kept only for a rule that reads it

    int world = 0;
    Word chance_seed = 0;
    int moves_played = 0;

    Seat mover = Over;  // or Chance
    Seat last_mover = Over;
    Key path_hash = 0;  // stays 0 when positions are merged
    Key key = 0;
    bool legality_varies = false;
    bool certain = false;  // no draw and no hidden card lies between the last edge and here
    int forced = 0;        // moves between the two
    int arrivals = 0;      // at this position, if it has no node
    Node* node = nullptr;

    bool at_root() const { return steps.empty(); }
    bool too_deep() const { return steps.size() >= MaxDepth; }
    bool proven() const { return node != nullptr && node->proven(); }
    const Step& last() const { return steps[steps.size() - 1]; }
    int last_flags() const { return static_cast<int>(flags.size()) - node->size; }
    Legality legality() const { return legality_of(*node, last_flags()); }
    Legality legality(const Step& step) const { return legality_of(*step.node, step.flags); }

  private:
    Legality legality_of(const Node& at, int first_flag) const {
        return at.legality_varies ? &flags[first_flag] : nullptr;
    }
};

template <Game G>
struct Leaf : Path {
    typename G::State state;
    MoveList<G> moves;  // the edges that a node here would have
};

}  // namespace nomads
