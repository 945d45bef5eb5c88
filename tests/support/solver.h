// Exact values by enumeration, which share no code with search.
#pragma once

#include "core/playout.h"
#include "core/view.h"

namespace nomads::toys {

template <Game G>
typename G::State after(const G& game, typename G::State state, Move move) {
    game.play(state, move);
    return state;
}

// What each seat can expect, if every seat sees the whole state and plays for its own `aim`.
template <Game G>
Outcome solve_for(PerSeat<float> Outcome::*aim, const G& game, const typename G::State& state) {
    const Seat actor = game.actor(state);
    if (actor == Over) return outcome_of(game, state);
    if constexpr (HasChance<G>)
        if (actor == Chance) {
            OddsList<G> outcomes;
            game.chances(state, outcomes);
            Outcome mean;
            float total = 0;
            for (const auto [move, weight] : outcomes) {
                const Outcome next = solve_for(aim, game, after(game, state, move));
                total += static_cast<float>(weight);
                for (Seat seat = 0; seat < MaxSeats; ++seat) {
                    mean.win[seat] += static_cast<float>(weight) * next.win[seat];
                    mean.lead[seat] += static_cast<float>(weight) * next.lead[seat];
                }
            }
            for (float& share : mean.win) share /= total;
            for (float& lead : mean.lead) lead /= total;
            return mean;
        }
    MoveList<G> moves;
    game.legal_moves(state, moves);
    std::optional<Outcome> best;
    for (const Move move : moves)
        if (const Outcome next = solve_for(aim, game, after(game, state, move));
            !best || (next.*aim)[actor] > (*best.*aim)[actor])
            best = next;
    return best.value_or(Outcome{});
}

template <Game G>
PerSeat<float> solve(const G& game, const typename G::State& state) {
    return solve_for(&Outcome::win, game, state).win;
}

// Stands in for a network. It knows every value, and misjudges each unfinished position by a fixed
// amount: it moves up to `noise` of the way towards a clear win for some seat.
template <Game G>
struct SolvedEvaluator {
    const G& game;
    float noise;

    Outcome operator()(const typename G::State& state, Seat /*viewer*/) const {
        Outcome outcome = solve_for(&Outcome::win, game, state);
        if (game.actor(state) == Over) return outcome;
        Rng rng(hash_of(state));
        PerSeat<int> scores{};
        scores[rng.below(game.players())] = static_cast<int>(G::Info.lead_scale);
        const Outcome fancied = outcome_of(scores, game.players());
        const float share = noise * rng.uniform();
        for (Seat seat = 0; seat < game.players(); ++seat) {
            outcome.win[seat] += share * (fancied.win[seat] - outcome.win[seat]);
            outcome.lead[seat] += share * (fancied.lead[seat] - outcome.lead[seat]);
        }
        return outcome;
    }
};

}  // namespace nomads::toys
