// Where a game has scores of moves at a time, most are plainly poor. The network's policy picks the
// few that are worth valuing, at the cost of valuing about two.
#pragma once

#include "core/view.h"
#include "search/network.h"

namespace nomads {

template <Game G>
int factor_count(const G& game) {
    if constexpr (HasFactors<G>)
        return game.num_factors();
    else
        return 0;
}

template <Game G>
std::optional<Factors> factors_of(const G& game, Move move) {
    if constexpr (HasFactors<G>)
        return game.factors(move);
    else
        return std::nullopt;
}

struct Places {
    int earned;
    int by_lot = 0;  // so that a policy in training hears of the moves that it underrates
};

// Cuts the moves that have factors down to so many places, and keeps all the others. Returns the
// guess that it went by, or nothing if there was no need of one.
template <Game G>
std::optional<Network::Guess> shortlist(const G& game, const Network& network,
                                        const typename G::State& state, MoveList<G>& moves,
                                        Places places, Rng& rng) {
    std::optional<Network::Guess> guess;
    const int size = places.earned + places.by_lot;
    if (!HasFactors<G> || network.factors() == 0 || moves.size() <= size) return guess;

    guess.emplace();
    features_of(game, state, game.actor(state),
                std::span(guess->features).first(game.feature_words()));
    network.guess(*guess);

    struct Rival {
        float score;
        Move move;
    };
    FixedList<Rival, G::MaxMoves> rivals;
    Move* kept = moves.begin();
    for (const Move move : moves)
        if (const std::optional<Factors> factors = factors_of(game, move))
            rivals.push_back({guess->score(*factors), move});
        else
            *kept++ = move;

    if (rivals.size() > size) {
        std::ranges::partial_sort(rivals, rivals.begin() + places.earned, std::greater{},
                                  &Rival::score);
        for (int i = places.earned; i < size; ++i)
            std::swap(rivals[i], rivals[i + rng.below(rivals.size() - i)]);
        rivals.truncate(size);
    }
    for (const Rival& rival : rivals) *kept++ = rival.move;
    moves.truncate(static_cast<int>(kept - moves.begin()));
    return guess;
}

}  // namespace nomads
