// The one search loop: sample a world, descend, evaluate, back up. What varies is in its parts:
// the worlds, the method, and the worker's selection rule and backup.
#pragma once

#include "search/methods/method.h"

namespace nomads {

template <Game G>
class Descent {
  public:
    Descent(const Worlds<G>& worlds, Method<G>& method, Worker& worker)
        : worlds_(worlds), method_(method), worker_(worker) {}

    void simulate() {
        worker_.begin(leaf_);
        method_.sample(leaf_);
        descend();
        if (const std::optional<Outcome> outcome =
                leaf_.proven() ? Outcome{} : method_.evaluate(leaf_))
            worker_.back_up(leaf_, *outcome);
    }

  private:
    void descend() {
        if (leaf_.at_root()) {
            if (!method_.open_root(leaf_)) return;
            worker_.leave_root(leaf_);
        }
        for (const Move move : worker_.root.line(leaf_.last().edge().move))
            worlds_.play(leaf_, move);
        while (reach_next_node() && !leaf_.proven() && !leaf_.too_deep()) {
            mark_legal_moves();
            worlds_.play(leaf_, worker_.take(leaf_));
        }
    }

    // An edge that always leads straight to one node saves looking for it.
    bool reach_next_node() {
        Edge& edge = leaf_.last().edge();
        leaf_.node = edge.certain_child();
        const bool straight =
            leaf_.node != nullptr && peek(edge.forced) == 0 && !leaf_.node->shortlisted;
        return (straight && !leaf_.too_deep()) || method_.arrive(leaf_);
    }

    void mark_legal_moves() {
        if (!HiddenGame<G> || !leaf_.node->legality_varies) return;
        std::size_t flag = leaf_.flags.size();
        leaf_.flags.resize(flag + leaf_.node->size);
        for (const Edge& edge : leaf_.node->all_edges())
            leaf_.flags[flag++] = allows(worlds_.game, leaf_.state, edge.move);
    }

    const Worlds<G>& worlds_;
    Method<G>& method_;
    Worker& worker_;
    Leaf<G> leaf_;
};

}  // namespace nomads
