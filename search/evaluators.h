// The ways to value a leaf natively. Each returns the outcome to back up.
#pragma once

#include "search/judge.h"
#include "search/shortlist.h"
#include "search/walker.h"

namespace nomads {

template <Game G>
Outcome evaluate_by_playout(const G& game, Playouts playouts, Walker<G>& walker, Leaf<G>& leaf) {
    walker.steps += playouts == Playouts::Random ? random_playout(game, leaf.state, walker.rng)
                                                 : guided_playout(game, leaf.state, walker.rng);
    return outcome_of(game, leaf.state);
}

// Looks one move ahead. That gives each edge its first reward and its prior, and the leaf is worth
// what its best move is. With hidden cards, every move is judged from the root's view: two seats'
// views disagree by far more than one move differs from the next.
template <Game G>
Outcome evaluate_by_network(const G& game, Judge<G>& judge, Seat root_seat, Walker<G>& walker,
                            Leaf<G>& leaf) {
    constexpr float Temperature = 0.03F;  // of the priors, in reward
    constexpr float Handicap = 0.02F;     // of a move that this world's cards do not allow
    constexpr Places BelowRoot = {.earned = 10};

    if (leaf.mover == Over) return outcome_of(game, leaf.state);
    const Seat viewer = HiddenGame<G> ? root_seat : leaf.mover;
    if (!leaf.path.empty())
        shortlist(game, judge.network(), leaf.state, leaf.moves, BelowRoot, walker.rng);
    const auto is_legal = walker.legality(leaf.veiled, leaf);
    Candidates<G> candidates;
    float best = -1;
    Outcome best_outcome;
    for (const Move move : leaf.moves) {
        if (!is_legal(move)) continue;
        const Outcome outcome = judge.after(leaf.state, move, viewer);
        const float reward = walker.rewarder()(outcome, leaf.mover);
        if (std::isnan(reward)) fail("the network gave NaN");
        candidates.push_back({move, reward / Temperature, reward});
        if (reward > best) {
            best = reward;
            best_outcome = outcome;
        }
    }
    walker.steps += candidates.size();
    softmax_priors(candidates);
    // Moves that need other cards than this world's are presumed nearly best until they are tried.
    const float guess = std::max(best - Handicap, 0.0F);
    if (leaf.veiled) {
        const float prior = std::ranges::max(candidates, {}, &Candidate::prior).prior / 2;
        for (const Move move : leaf.moves)
            if (!is_legal(move)) candidates.push_back({move, prior, guess});
    }
    walker.expand(leaf, candidates);
    return best_outcome;
}

}  // namespace nomads
