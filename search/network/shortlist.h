// Where a game has scores of moves at a time, most are plainly poor. The network's policy picks the
// few that are worth valuing, at the cost of valuing about two.
#pragma once

#include "../../core/view.h"
#include "network.h"

namespace nomads {

struct Places {
    int earned;
    int by_lot = 0;  // so that a policy in training hears of the moves that it underrates
};

// Cuts the moves that have factors down to so many places, and keeps all the others, first. Returns
// the output that it went by, or nothing if there was nothing to cut.
template <Game G>
std::optional<Network::PolicyOutput> shortlist(const G& game, const Network& network,
                                               const typename G::State& state, MoveList<G>& moves,
                                               Places places, Rng& rng) {
    std::optional<Network::PolicyOutput> output;
    if (network.factors() == 0 || moves.size() <= places.earned + places.by_lot) return output;
    struct Rival {
        Move move;
        Factors factors;
    };
    FixedList<Rival, G::MaxMoves> rivals;
    MoveList<G> kept;
    for (const Move move : moves)
        if (const std::optional<Factors> factors = factors_of(game, move))
            rivals.push_back({move, *factors});
        else
            kept.push_back(move);
    if (rivals.size() <= places.earned + places.by_lot) return output;

    output.emplace();
    features_of(game, state, game.actor(state),
                std::span(output->features).first(game.feature_words()));
    network.policy(*output);

    // With its score above a move's id, the next best is a minimum over integers, with no branch.
    FixedList<unsigned, G::MaxMoves> keys;
    for (const auto& [move, factors] : rivals)
        keys.push_back(static_cast<unsigned>(static_cast<int>(
                           std::clamp(256 * output->score(factors) + 32e3F, 0.0F, 64e3F)))
                           << 16 |
                       move.id);
    unsigned last = ~0U;
    for (int place = 0; place < places.earned; ++place) {
        unsigned gap = ~0U;  // it wraps for the keys that have been taken
        for (const unsigned key : keys) gap = std::min(gap, last - 1 - key);
        last -= gap + 1;
        kept.push_back(Move(static_cast<int>(last & 0xffff)));
    }
    for (int left = places.by_lot; left > 0;)
        if (unsigned& key = keys[rng.below(keys.size())]; key < last) {
            kept.push_back(Move(static_cast<int>(std::exchange(key, last) & 0xffff)));
            --left;
        }
    std::ranges::copy(kept, moves.begin());
    moves.truncate(kept.size());
    return output;
}

}  // namespace nomads
