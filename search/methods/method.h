// A method says when a position gets a node, and what a leaf is worth. Each thread has its own.
#pragma once

#include "../worker.h"
#include "../worlds/worlds.h"

namespace nomads {

template <Game G>
class Method {
  public:
    using State = typename G::State;

    Method(const Worlds<G>& worlds, Worker& worker)
        : game_(worlds.game), worlds_(worlds), worker_(worker) {}
    virtual ~Method() = default;

    // For the next descent to write in.
    virtual Leaf<G>& free_leaf() { return leaves_.front(); }

    virtual void sample(Leaf<G>& leaf) { worlds_.sample(leaf, worker_.rng); }

    // Gives the root a node, unless that must wait for its evaluation.
    virtual bool open_root(Leaf<G>& /*leaf*/) { return false; }

    // Goes on from a move to the next decision, and finds its node. Returns whether to enter it.
    virtual bool arrive(Leaf<G>& leaf) {
        worlds_.skip_forced(leaf, worker_.graph);
        worlds_.skip_chance(leaf, worker_.graph, worker_.rng);
        return look_up(leaf);
    }

    // Nothing means that the method keeps the leaf, and will back it up when its value comes.
    virtual std::optional<Outcome> evaluate(Leaf<G>& leaf) = 0;
    virtual bool waiting() const { return false; }
    virtual bool can_take_more() const { return true; }

    // Finishes a turn where the graph has ended.
    virtual Move plausible_move(const Leaf<G>& leaf, Rng& rng) {
        return guided_move(game_, leaf.state, rng);
    }

  protected:
    bool look_up(Leaf<G>& leaf) {
        leaf.node = nullptr;
        if (leaf.mover != Over) {
            worker_.look_up(leaf);
        } else if (leaf.certain && worker_.proves()) {
            worker_.reach_ending(leaf, scores_to_prove(game_, leaf.state));
        }
        return leaf.node != nullptr;
    }

    // At the root, these stand for its options.
    std::span<const Move> edges_at(const Leaf<G>& leaf) const {
        return leaf.at_root() ? worker_.root.labels() : std::span<const Move>(leaf.moves);
    }

    State after(const Leaf<G>& leaf, Move edge) const {
        State state = leaf.state;
        if (!leaf.at_root())
            game_.play(state, edge);
        else
            for (const Move move : worker_.root.line(edge)) game_.play(state, move);
        return state;
    }

    // Makes a node of the candidates. Those that end the game are proven at once.
    void expand(Leaf<G>& leaf, std::span<const Outcome> opinions = {}, bool shortlisted = false) {
        if (!worker_.deserves_node(leaf)) return;
        if (!worker_.expand(leaf, candidates_, opinions, shortlisted) || !worker_.proves()) return;
        bool any = false;
        for (Edge& edge : leaf.node->all_edges())
            if (const State next = after(leaf, edge.move); game_.actor(next) == Over) {
                worker_.foresee_ending(edge, scores_to_prove(game_, next));
                any = true;
            }
        if (any) worker_.update_proof(*leaf.node);
    }

    const G& game_;
    const Worlds<G>& worlds_;
    Worker& worker_;
    std::vector<Candidate> candidates_;
    std::vector<Leaf<G>> leaves_{1};
};

}  // namespace nomads
