// Playing a game to its end, and who won it by how much.
#pragma once

#include <algorithm>
#include <limits>

#include "game.h"

namespace nomads {

// Each seat's share of the win, and its points ahead of the best other seat: known or expected.
struct Outcome {
    PerSeat<float> win{};
    PerSeat<float> lead{};
};

template <Game G>
PerSeat<int> scores_of(const G& game, const typename G::State& state) {
    PerSeat<int> scores{};
    for (Seat seat = 0; seat < game.players(); ++seat) scores[seat] = game.score(state, seat);
    return scores;
}

// With any fraction, which `score` rounds off.
template <Game G>
auto exact_score(const G& game, const typename G::State& state, Seat seat) {
    if constexpr (RunTimeGame<G>)
        return game.exact_score(state, seat);
    else
        return game.score(state, seat);
}

template <Game G>
auto exact_scores(const G& game, const typename G::State& state) {
    PerSeat<decltype(exact_score(game, state, 0))> scores{};
    for (Seat seat = 0; seat < game.players(); ++seat)
        scores[seat] = exact_score(game, state, seat);
    return scores;
}

// As if the game ended with these scores. Who won is a coin toss, so nothing branches on it.
template <class Score = int>
inline Outcome outcome_of(const PerSeat<Score>& scores, int players) {
    Score best = std::numeric_limits<Score>::lowest();
    Score second = best;
    for (Seat seat = 0; seat < players; ++seat) {
        second = std::max(second, std::min(best, scores[seat]));
        best = std::max(best, scores[seat]);
    }
    int winners = 0;
    for (Seat seat = 0; seat < players; ++seat) winners += static_cast<int>(scores[seat] == best);
    Outcome outcome;
    for (Seat seat = 0; seat < players; ++seat) {
        const int wins = static_cast<int>(scores[seat] == best);
        outcome.win[seat] = static_cast<float>(wins) / static_cast<float>(winners);
        outcome.lead[seat] = static_cast<float>(scores[seat] - best + wins * (best - second));
    }
    return outcome;
}

template <Game G>
Outcome outcome_of(const G& game, const typename G::State& state) {
    return outcome_of(exact_scores(game, state), game.players());
}

// A seat's move by the game's rules of thumb, or at random if it has none.
template <Game G>
Move guided_move(const G& game, const typename G::State& state, Rng& rng) {
    if constexpr (requires { game.guided_move(state, rng); })
        return game.guided_move(state, rng);
    else
        return game.sample_move(state, rng);
}

// Each of these returns the number of steps that it played.

template <Game G>
int stepwise_playout(const G& game, typename G::State& state, Rng& rng) {
    int steps = 0;
    for (; game.actor(state) != Over; ++steps) game.play(state, game.sample_move(state, rng));
    return steps;
}

template <Game G>
int random_playout(const G& game, typename G::State& state, Rng& rng) {
    if constexpr (requires { game.playout(state, rng); })
        return game.playout(state, rng);
    else
        return stepwise_playout(game, state, rng);
}

// A game with no rules of thumb is played at random.
template <Game G>
int guided_playout(const G& game, typename G::State& state, Rng& rng) {
    if constexpr (requires { game.guided_playout(state, rng); }) {
        return game.guided_playout(state, rng);
    } else if constexpr (requires { game.guided_move(state, rng); }) {
        int steps = 0;
        for (Seat actor = game.actor(state); actor != Over; actor = game.actor(state), ++steps)
            game.play(state, actor == Chance ? game.sample_move(state, rng)
                                             : game.guided_move(state, rng));
        return steps;
    } else {
        return random_playout(game, state, rng);
    }
}

}  // namespace nomads
