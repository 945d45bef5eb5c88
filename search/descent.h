// The one search loop: sample a world, descend, evaluate, back up. What varies is in its parts:
// the worlds, the method, and the worker's selection rule and backup.
#pragma once

#include "methods/method.h"

namespace nomads {

template <Game G>
class Descent {
  public:
    Descent(const Worlds<G>& worlds, Method<G>& method, Worker& worker)
        : worlds_(worlds), method_(method), worker_(worker) {}

    void simulate() {
        Leaf<G>& leaf = method_.free_leaf();
        worker_.begin(leaf);
        method_.sample(leaf);
        descend(leaf);
        if (const std::optional<Outcome> outcome =
                leaf.proven() ? Outcome{} : method_.evaluate(leaf))
            worker_.back_up(leaf, *outcome);
    }

  private:
    void descend(Leaf<G>& leaf) {
        if (leaf.at_root()) {
            if (!method_.open_root(leaf)) return;
            worker_.leave_root(leaf);
        }
        Edge* edge = &leaf.last().edge();
        for (const Move move : worker_.root.line(edge->move)) worlds_.play(leaf, move);
        while (reach_next_node(leaf, *edge) && !leaf.proven() && !leaf.too_deep()) {
            mark_legal_moves(leaf);
            edge = &worker_.take(leaf);
            worlds_.play(leaf, edge->move);
        }
    }

    // An edge that always leads straight to one node saves looking for it.
    bool reach_next_node(Leaf<G>& leaf, Edge& edge) {
        leaf.node = edge.certain_child();
        const bool straight =
            leaf.node != nullptr && peek(edge.forced) == 0 && !leaf.node->shortlisted;
        return (straight && !leaf.too_deep()) || method_.arrive(leaf);
    }

    void mark_legal_moves(Leaf<G>& leaf) {
        if (!hides(worlds_.game) || !leaf.node->legality_varies) return;
        std::size_t flag = leaf.flags.size();
        leaf.flags.resize(flag + leaf.node->size);
        for (const Edge& edge : leaf.node->all_edges())
            leaf.flags[flag++] = allows(worlds_.game, leaf.state, edge.move);
    }

    const Worlds<G>& worlds_;
    Method<G>& method_;
    Worker& worker_;
};

}  // namespace nomads
