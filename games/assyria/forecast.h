// What a player works out from a position, for the features and the rules of thumb.
#pragma once

#include "flood.h"
#include "rules.h"

namespace nomads::assyria {

inline Corners undug_corners(const State& state, int players) {
    return wells_left(state, players) > 0 ? AllCorners & ~state.wells : Corners{};
}

// How much more influence a seat has than its best rival.
inline int influence_margin(const State& state, Seat seat, int players) {
    int rival = 0;
    for (Seat other = 0; other < players; ++other)
        rival = std::max(rival, influence(only_if(other != seat, state.tribes[other].chairs)));
    return influence(state.tribes[seat].chairs) - rival;
}

// A small count for each food, a byte apiece, so that all five are reckoned at once.
using PerFood = Word;
constexpr PerFood EachFood = 0x0101010101;

constexpr int part(PerFood counts, int food) {
    return static_cast<int>((counts >> (8 * food)) & 0xff);
}
constexpr int total(PerFood counts) { return part(counts * EachFood, NumFoods - 1); }

// By how much each count of `a` exceeds that of `b`, or 0.
constexpr PerFood excess(PerFood a, PerFood b) {
    const PerFood difference = (a | 0x80 * EachFood) - b;
    return difference & ((difference >> 7) & EachFood) * 0x7f;
}

constexpr PerFood huts_by_food(Hexes huts) {
    PerFood counts = 0;
    for (int food = 0; food < NumFoods; ++food)
        counts |= static_cast<PerFood>(count(huts & FoodHexes[food])) << (8 * food);
    return counts;
}

// How many huts the cards of each food would feed.
inline PerFood portions(Cards cards) {
    static constexpr auto Sizes = [] {
        std::array<std::uint8_t, bit(BitsPerFood - 1)> sizes{};
        for (Cards pile = 0; pile < sizes.size(); ++pile)
            for (const int place : members(pile)) sizes[pile] += Faces[place].size;
        return sizes;
    }();
    PerFood counts = 0;
    for (int food = 0; food < NumFoods; ++food)
        counts |= PerFood{Sizes[(cards >> (food * BitsPerFood)) % Sizes.size()]} << (8 * food);
    return counts;
}

// The hexes of the foods whose count is not 0.
inline Hexes hexes_with(PerFood counts) {
    static constexpr auto Unions = [] {
        std::array<Hexes, bit(NumFoods)> unions{};
        for (Word foods = 0; foods < unions.size(); ++foods)
            for (const int food : members(foods)) unions[foods] |= FoodHexes[food];
        return unions;
    }();
    constexpr Word Gather = 0x0102040810;  // moves the low bit of byte i to bit 32 + i
    const PerFood present = ((counts + 0x7f * EachFood) >> 7) & EachFood;
    return Unions[((present * Gather) >> 32) % Unions.size()];
}

// The part of a set that is liked, or all of it if none is.
constexpr Word preferring(Word set, Word liked) {
    return set & (liked | only_if((set & liked) == 0, set));
}

// What a column of the market holds.
struct Crop {
    PerFood food;
    int wilds;

    // How many portions of a lack it makes up.
    int relief(PerFood lack) const {
        return total(lack) - std::max(0, total(excess(lack, food)) - wilds);
    }
};

constexpr Crop operator+(Crop a, Crop b) { return {a.food + b.food, a.wilds + b.wilds}; }

// Of one food card, or of none.
constexpr Crop crop_of(Cards card) {
    if (card == 0 || card == Card[Wild]) return {0, int{card != 0}};
    return {PerFood{face_of(card).size} << (8 * face_of(card).food), 0};
}

inline Crop crop_of(const State& state, int column) {
    static constexpr auto Crops = [] {
        std::array<Crop, CardAt.size()> crops{};
        std::ranges::transform(CardAt, crops.begin(), [](Cards card) { return crop_of(card); });
        return crops;
    }();
    return Crops[state.market[0][column]] + Crops[state.market[1][column]];
}

inline int best_relief(const State& state, PerFood lack, int players) {
    int best = 0;
    for (int column = 0; column <= players; ++column)
        best = std::max(best, crop_of(state, column).relief(lack));
    return best;
}

struct Balance {
    PerFood lack;
    PerFood surplus;
};

// A hand set against some hungry huts.
struct Meal {
    Cards hand;
    Hexes hungry;
    PerFood need;
    PerFood food;
    int jokers;
    Balance balance;

    Meal(Cards cards, Hexes huts, PerFood more_portions = 0, int more_jokers = 0)
        : hand(cards),
          hungry(huts),
          need(huts_by_food(huts)),
          food(portions(cards) + more_portions),
          jokers(count(cards & Jokers) + more_jokers) {
        balance = {excess(need, food), excess(food, need)};
    }

    void add_hut(int hex) {
        hungry |= bit(hex);
        need += bit(8 * Map[hex].food);
        balance = {excess(need, food), excess(food, need)};
    }

    // The huts that would go unfed, if the tribe gives up first those that earn the least.
    Hexes starving() const {
        Hexes lost = 0;
        PerFood lack = balance.lack;
        for (int rest = total(lack) - jokers; rest > 0; --rest) {
            const Hexes at_risk = hungry & ~lost & hexes_with(lack);
            const int hut = lowest(preferring(preferring(at_risk, ~Rivers), OutsideHexes));
            lost |= bit(hut);
            lack -= bit(8 * Map[hut].food);
        }
        return lost;
    }

    // The cards that are sure to be left: food that no hut wants, and jokers beyond the lack,
    // of which the plow is the last to go.
    Cards leftovers() const {
        const int lack = total(balance.lack) - (jokers - count(hand & Jokers));
        const Cards wilds = all_copies(Wild) & ((hand & all_copies(Wild)) >> std::max(0, lack));
        const Cards plow = lack < count(hand & Jokers) ? hand & Card[Plow] : 0;
        return (hand & ~cards_feeding(hungry) & ~Jokers) | wilds | plow;
    }
};

// The mover's, from the expansion to the wells, with what is left of a card that is being used.
inline Meal next_meal(const State& state) {
    const Tribe& tribe = state.mover();
    const Hexes hungry = state.phase == Phase::Expand ? tribe.huts : state.hungry;
    const int served = state.phase == Phase::Feed ? state.left : 0;
    return {tribe.hand, hungry,
            (static_cast<PerFood>(served) << (8 * state.feeding)) & 0xff * EachFood,
            state.feeding == AnyFood ? served : 0};
}

}  // namespace nomads::assyria
