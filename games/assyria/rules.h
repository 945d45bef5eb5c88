// The rules of a round up to the income, for play.cpp and the fast playout alike.
#pragma once

#include "state.h"

namespace nomads::assyria {

// Set-up and harvest

inline Hexes free_starts(const State& state, int players) {
    return StartingHexes[players] & ~state.occupied(players);
}

// Comes before each draw. False if there is no card left to draw.
inline bool refill_deck(State& state) {
    if (state.deck == 0) std::swap(state.deck, state.discard);
    return state.deck != 0;
}

// The set of columns, counted from 0.
inline Word free_columns(const State& state, int players) {
    Word taken = 0;
    for (Seat seat = 0; seat < players; ++seat) taken |= bit(state.tribes[seat].column);
    return first(players + 1) & ~(taken >> 1);
}

// Expansion

inline int huts_to_place(const Tribe& tribe, int expansion) {
    return std::min(expansion, tribe.stock());
}

inline Hexes empty_hexes(const State& state, int players) {
    return HexesInPlay[players] & ~state.occupied(players);
}

inline Hexes frontier(const Tribe& tribe, Hexes empty) {
    return neighbours(tribe.huts | tribe.ziggurats) & empty;
}

// Supply

inline Cards usable_cards(Cards hand, Hexes hungry) {
    return hand & OneOfEach & cards_feeding(hungry);
}

// A plow goes back to the box, and food to the discards.
inline void use_card(Cards& hand, Cards& discard, Cards card) {
    hand = without(hand, card);
    discard = with(discard, card & FoodDeck);
}

// Wells

inline int wells_left(const State& state, int players) {
    return WellsPerPlayer * players - state.wells.size();
}

inline Corners well_sites(const State& state, Hexes huts) {
    return corners_within(huts) & ~state.wells;
}

inline bool can_dig(const State& state, Hexes huts, int players) {
    return well_sites(state, huts).any() && wells_left(state, players) > 0;
}

constexpr int well_points(int round) { return 6 - reign_of(round); }

inline void dig_well(State& state, Tribe& tribe, int corner) {
    state.wells = state.wells | Corner[corner];
    tribe.gain(well_points(state.round));
}

// Income

// 3 for the first hut on each river, and 2 for each further one.
constexpr int camel_income(Hexes huts) {
    return 2 * count(huts & Rivers) + static_cast<int>((huts & TigrisHexes) != 0) +
           static_cast<int>((huts & EuphratesHexes) != 0);
}

constexpr int hut_points(Hexes huts) {
    return count(huts & OutsideHexes) + 2 * count(huts & InsideHexes);
}

inline void collect_income(const State& state, Tribe& tribe) {
    tribe.gain_camels(camel_income(tribe.huts));
    tribe.gain(hut_points(tribe.huts) + state.levels(tribe.ziggurats));
}

}  // namespace nomads::assyria
