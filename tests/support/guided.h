#pragma once

#include "core/playout.h"

namespace nomads {

// The wins of a game's rules of thumb in a hundred two-player games against random play.
template <Game G>
float guided_wins(const G& game, Rng& rng) {
    float wins = 0;
    for (int i = 0; i < 100; ++i) {
        const Seat guided = i % 2;
        typename G::State state = game.start();
        while (game.actor(state) != Over)
            game.play(state, game.actor(state) == guided ? game.guided_move(state, rng)
                                                         : game.sample_move(state, rng));
        wins += outcome_of(game, state).win[guided];
    }
    return wins;
}

}  // namespace nomads
