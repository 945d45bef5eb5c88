// A random playout: by the plain rules up to a phase where their fast copy can take over.
#include "games/assyria/fast/playout.h"

#include "games/assyria/assyria.h"

namespace nomads::assyria {
namespace {

template <int Players>
[[gnu::flatten, gnu::noinline]] int play_out(State& state, Rng& rng, Influence rule) {
    fast::Playout<Players> playout(state, rng);
    const int steps = playout.run(rule);
    rng = playout.rng();
    return steps;
}

}  // namespace

int Assyria::playout(State& state, Rng& rng) const {
    int steps = 0;
    for (; state.phase != Phase::Reveal && state.phase != Phase::Expand &&
           state.phase != Phase::Supply && state.phase != Phase::Spend;
         ++steps) {
        if (state.phase == Phase::Ended) return steps;
        play(state, sample_move(state, rng));
    }
    switch (players_) {
        case 2: return steps + play_out<2>(state, rng, influence_);
        case 3: return steps + play_out<3>(state, rng, influence_);
        default: return steps + play_out<4>(state, rng, influence_);
    }
}

}  // namespace nomads::assyria
