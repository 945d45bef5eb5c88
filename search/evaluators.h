// The ways to value a leaf natively. Each returns the outcome to back up.
#pragma once

#include "search/judge.h"
#include "search/walker.h"

namespace nomads {

template <Game G>
Outcome evaluate_by_playout(const G& game, Playouts playouts, Walker<G>& walker, Leaf<G>& leaf) {
    walker.steps += playouts == Playouts::Random ? random_playout(game, leaf.state, walker.rng)
                                                 : guided_playout(game, leaf.state, walker.rng);
    return outcome_of(game, leaf.state);
}

template <Game G>
bool is_legal_at(const G& game, const Leaf<G>& leaf, Move move) {
    if constexpr (HiddenGame<G>) return !leaf.veiled || game.allows(leaf.state, move);
    return true;
}

// Looks one move ahead, through the mover's eyes. That gives each edge its first reward and its
// prior, so the network needs no policy head. The leaf is worth what its best move is.
template <Game G>
Outcome evaluate_by_network(const G& game, Judge<G>& judge, Seat root_seat, Walker<G>& walker,
                            const Leaf<G>& leaf) {
    constexpr float Temperature = 0.03F;  // of the priors, in reward

    if (leaf.mover == Over) return outcome_of(game, leaf.state);
    Candidates<G> candidates;
    Candidate best = {leaf.moves[0], 0, -1};
    Outcome best_outcome;
    for (const Move move : leaf.moves) {
        if (!is_legal_at(game, leaf, move)) continue;
        const Outcome outcome = judge.after(leaf.state, move, leaf.mover);
        const float reward = walker.rewarder()(outcome, leaf.mover);
        if (std::isnan(reward)) fail("the network gave NaN");
        candidates.push_back({move, reward / Temperature, reward});
        if (reward > best.reward) {
            best = candidates[candidates.size() - 1];
            best_outcome = outcome;
        }
    }
    walker.steps += candidates.size();
    // Moves that need other cards than this world's are presumed good until they are tried.
    for (const Move move : leaf.moves)
        if (!is_legal_at(game, leaf, move)) candidates.push_back({move, best.prior, best.reward});
    softmax_priors(candidates);
    walker.expand(leaf, candidates);

    // Another seat cannot see the cards that the root's plans rest on, so it must not judge them.
    if (HiddenGame<G> && leaf.mover != root_seat)
        return judge.after(leaf.state, best.move, root_seat);
    return best_outcome;
}

}  // namespace nomads
