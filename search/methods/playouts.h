// Values a leaf by playing the game to its end.
#pragma once

#include "method.h"

namespace nomads {

template <Game G>
class PlayoutMethod final : public Method<G> {
    using Method<G>::game_, Method<G>::worker_, Method<G>::candidates_;

  public:
    using Method<G>::Method;

    bool open_root(Leaf<G>& leaf) override {
        expand_blindly(leaf);
        return true;
    }

    // A first arrival always plays out, or a descent would make nodes all the way down.
    bool arrive(Leaf<G>& leaf) override {
        if (Method<G>::arrive(leaf)) return true;
        if (leaf.mover == Over || !worker_.deserves_node(leaf)) return false;
        expand_blindly(leaf);
        return leaf.node != nullptr && leaf.arrivals > 1;
    }

    std::optional<Outcome> evaluate(Leaf<G>& leaf) override {
        const bool guided = worker_.settings.playouts == Playouts::Guided;
        leaf.moves_played += worker_.rule().learns() ? recorded_playout(leaf, guided)
                             : guided ? guided_playout(game_, leaf.state, worker_.rng)
                                      : random_playout(game_, leaf.state, worker_.rng);
        return outcome_of(game_, leaf.state);
    }

  private:
    // There is no opinion of the moves yet, so they are tried in a random order.
    void expand_blindly(Leaf<G>& leaf) {
        const std::span<const Move> moves = this->edges_at(leaf);
        const float prior = 1 / static_cast<float>(moves.size());
        candidates_.resize(moves.size());
        for (std::size_t i = 0; i < moves.size(); ++i) candidates_[i] = {moves[i], prior, 0.5F};
        if (!worker_.rule().has_prior_value()) worker_.rng.shuffle(std::span(candidates_));
        this->expand(leaf);
    }

    int recorded_playout(Leaf<G>& leaf, bool guided) {
        int steps = 0;
        for (Seat seat = game_.actor(leaf.state); seat != Over;
             seat = game_.actor(leaf.state), ++steps) {
            const Move move = guided && seat != Chance ? guided_move(game_, leaf.state, worker_.rng)
                                                       : game_.sample_move(leaf.state, worker_.rng);
            if (seat != Chance) leaf.playout.push_back({seat, move});
            game_.play(leaf.state, move);
        }
        return steps;
    }
};

}  // namespace nomads
