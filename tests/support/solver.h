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

// Each seat's share of the win, if every seat sees the whole state and plays for its own share.
template <Game G>
PerSeat<float> solve(const G& game, const typename G::State& state) {
    const Seat actor = game.actor(state);
    if (actor == Over) return outcome_of(game, state).win;
    PerSeat<float> shares{};
    if (actor == Chance) {
        OddsList<G> outcomes;
        game.chances(state, outcomes);
        float total = 0;
        for (const auto [move, weight] : outcomes) {
            const PerSeat<float> next = solve(game, after(game, state, move));
            total += weight;
            for (Seat seat = 0; seat < MaxSeats; ++seat) shares[seat] += weight * next[seat];
        }
        for (float& share : shares) share /= total;
        return shares;
    }
    MoveList<G> moves;
    game.legal_moves(state, moves);
    shares[actor] = -1;
    for (const Move move : moves)
        if (const auto next = solve(game, after(game, state, move)); next[actor] > shares[actor])
            shares = next;
    return shares;
}

}  // namespace nomads::toys
