// What the parts of a fast playout share.
#pragma once

#include "../rules.h"
#include "dice.h"

namespace nomads::assyria::fast {

// For the card at each bit of a pile: a key that sorts it in a row, with its kind's bit below.
constexpr int DrawOrder = 64;
constexpr int Rank = DrawOrder * 8;
constexpr int EmptyPlace = 8 * Rank + 63;
constexpr auto RowKeys = [] {
    std::array<std::uint16_t, 64> keys{};
    for (const int place : members(FoodDeck))
        keys[place] = Faces[place].rank * Rank + lowest(Card[Faces[place].kind]);
    return keys;
}();

constexpr Cards card_of_key(int key) { return bit(key % DrawOrder) & FoodDeck; }

// A food's hexes and cards, found in one step from a card or from a hex.
struct Diets {
    std::array<Hexes, 64> hexes;
    std::array<Cards, 64> cards;

    constexpr void set(int index, Food food) {
        hexes[index] = FoodHexes[food];
        cards[index] = cards_of(food);
    }
};

constexpr Diets DietOfCard = [] {
    Diets diets{};
    for (const int place : members(AllCards & ~Jokers)) diets.set(place, Faces[place].food);
    return diets;
}();

constexpr Diets DietOfHex = [] {
    Diets diets{};
    for (int hex = 0; hex < NumHexes; ++hex) diets.set(hex, Map[hex].food);
    return diets;
}();

// Two rows of keys.
template <int Players>
struct Market {
    static constexpr int Columns = Players + 1;
    using Row = std::array<int, Columns>;

    Row upper;
    Row lower;

    Cards with_column(Cards pile, int column) const {
        return with(with(pile, card_of_key(upper[column])), card_of_key(lower[column]));
    }
};

// It is a local of one flattened function, so its fields can live in registers.
struct Play {
    State& state;
    const int players;
    Rng rng;
    Hexes empty = empty_hexes(state, players);
    int steps = 0;

    Tribe& in_turn(int turn) const { return state.tribes[state.order[turn]]; }
};

}  // namespace nomads::assyria::fast
