// Where a game has scores of moves at a time, most are plainly poor. The network's policy picks the
// few that are worth valuing, at the cost of valuing about two.
#pragma once

#include "core/view.h"
#include "search/network/network.h"

namespace nomads {

struct Places {
    int earned;
    int by_lot = 0;  // so that a policy in training hears of the moves that it underrates
};

// Cuts the moves that have factors down to so many places, and keeps all the others. Returns the
// output that it went by, or nothing if there was nothing to cut.
template <Game G>
std::optional<Network::PolicyOutput> shortlist(const G& game, const Network& network,
                                               const typename G::State& state, MoveList<G>& moves,
                                               Places places, Rng& rng) {
    std::optional<Network::PolicyOutput> output;
    const int size = places.earned + places.by_lot;
    const auto has_factors = [&](Move move) { return factors_of(game, move).has_value(); };
    if (network.factors() == 0 || std::ranges::count_if(moves, has_factors) <= size) return output;

    output.emplace();
    features_of(game, state, game.actor(state),
                std::span(output->features).first(game.feature_words()));
    network.policy(*output);

    struct Rival {
        float score;
        Move move;
    };
    FixedList<Rival, G::MaxMoves> rivals;
    Move* kept = moves.begin();
    for (const Move move : moves)
        if (const std::optional<Factors> factors = factors_of(game, move))
            rivals.push_back({output->score(*factors), move});
        else
            *kept++ = move;

    std::ranges::partial_sort(rivals, rivals.begin() + places.earned, std::greater{},
                              &Rival::score);
    for (int i = places.earned; i < size; ++i)
        std::swap(rivals[i], rivals[i + rng.below(rivals.size() - i)]);
    for (int i = 0; i < size; ++i) *kept++ = rivals[i].move;
    moves.truncate(static_cast<int>(kept - moves.begin()));
    return output;
}

}  // namespace nomads
