// The flood that ends each reign, and the end of the game.
#pragma once

#include "state.h"

namespace nomads::assyria {

enum class Influence : std::uint8_t { Published, Simple };
enum class FinalBonus : std::uint8_t { Levels, Ziggurats };

// The options, all of which bear on scoring alone.
struct Scoring {
    Influence influence = Influence::Published;
    FinalBonus final_bonus = FinalBonus::Levels;
};

// 3 for each hut at high, 2 at middle and 1 at low: the higher chairs are copied, to count again.
constexpr int influence(Chairs chairs) {
    constexpr Word Weighted = (ChairsAt[High] | ChairsAt[Middle] | ChairsAt[Low]) |
                              Word{ChairsAt[High] | ChairsAt[Middle]} << 16 |
                              Word{ChairsAt[High]} << 32;
    return count((chairs * Word{0x100010001}) & Weighted);
}

// Orders tribes by influence, then by huts seated, then by the best chair. 0 with no hut seated.
constexpr int standing(Chairs chairs) {
    return (influence(chairs) << 16) + (count(chairs) << 8) + 64 - lowest(chairs);
}

// What each rank scores: the sum of the reign's expansion cards, less the highest for each rank
// above. The first reign has a third card of 0.
inline PerSeat<int> influence_prizes(const State& state, int players, Influence rule) {
    const auto [a, b, c] = state.expansions;
    const int all = a + b + c;
    const int all_but_highest = all - std::max({a, b, c});
    const int only_least = std::min({a, b, c});
    if (rule == Influence::Published && players == 2) return {all, only_least};
    if (rule == Influence::Published && players == 4 && reign_of(state.round) > 0)
        return {all + MostExpansion, all, all_but_highest, only_least};
    return {all, all_but_highest, only_least, 0};
}

// Each seat's rank, from 0. Tribes with no influence share the last one, and win no prize.
inline PerSeat<int> influence_ranks(const State& state, int players) {
    PerSeat<int> standings{};
    PerSeat<int> ranks{};
    for (Seat seat = 0; seat < players; ++seat)
        standings[seat] = standing(state.tribes[seat].chairs);
    for (Seat seat = 0; seat < players; ++seat)
        for (Seat rival = 0; rival < players; ++rival)
            ranks[seat] += static_cast<int>(standings[rival] > standings[seat]);
    return ranks;
}

inline constexpr std::array<std::uint8_t, 4> HighPoints = {0, 1, 4, 8};
inline constexpr std::array<std::uint8_t, MaxOffering + 1> OfferingFactor = {0, 1, 2, 2,
                                                                             3, 3, 3, 4};

inline int court_points(const Tribe& tribe, int prize) {
    return prize * static_cast<int>(tribe.chairs != 0) +
           HighPoints[count(tribe.chairs & ChairsAt[High])];
}

inline int offering_points(const Tribe& tribe) {
    return count(tribe.ziggurats) * OfferingFactor[tribe.offering];
}

inline void flood(State& state, int players, Influence rule) {
    const PerSeat<int> prizes = influence_prizes(state, players, rule);
    const PerSeat<int> ranks = influence_ranks(state, players);
    for (Seat seat = 0; seat < players; ++seat) {
        Tribe& tribe = state.tribes[seat];
        tribe.huts &= ~Rivers;
        tribe.gain(court_points(tribe, prizes[ranks[seat]]) + offering_points(tribe));
        tribe.hand |= Card[Plow] * Word{(tribe.chairs & ChairsAt[Middle]) != 0};
        tribe.gain_camels(count(tribe.chairs & ChairsAt[Low]));
        tribe.chairs = 0;
        tribe.offering = 0;
    }
}

inline int final_points(const State& state, const Tribe& tribe, FinalBonus bonus) {
    const int for_ziggurats =
        bonus == FinalBonus::Levels ? state.levels(tribe.ziggurats) : count(tribe.ziggurats);
    return for_ziggurats + count(tribe.hand & Card[Plow]) + tribe.camels / 2;
}

// Leaves the state at the next round's expansion card. False if the game is over instead.
inline bool end_round(State& state, int players, Scoring scoring) {
    const Cards one = only_lowest(state.spare);  // of at most two
    state.discard = with(with(state.discard, one), state.spare ^ one);
    state.spare = 0;
    if (ends_in_flood(state.round)) {
        flood(state, players, scoring.influence);
        if (state.round == NumRounds) {
            for (Seat seat = 0; seat < players; ++seat)
                state.tribes[seat].gain(
                    final_points(state, state.tribes[seat], scoring.final_bonus));
            return false;
        }
        state.expansions = {};
    }
    ++state.round;
    return true;
}

}  // namespace nomads::assyria
