// The food cards and the plow, and piles of them as words.
#pragma once

#include "board.h"

namespace nomads::assyria {

// In a pile each kind of card has a run of bits, one for each copy, filled from the bottom, and
// then a clear bit that stops a carry. So copies have no identity, and equal piles are equal words.
using Cards = Word;

// Kinds of card are numbered grape1, grape2, grape3, palm1 and so on.
constexpr int Wild = 15;
constexpr int Plow = 16;
constexpr int NumFoodKinds = 16;
constexpr int NumKinds = 17;
constexpr int BitsPerFood = 10;

constexpr int copies_of(int kind) {
    return kind == Plow ? 1 : kind == Wild ? 5 : kind % 3 == 0 ? 3 : 2;
}

// One card of each kind, as a pile.
inline constexpr auto Card = [] {
    std::array<Cards, NumKinds> cards = {1};
    for (int kind = 1; kind < NumKinds; ++kind)
        cards[kind] = cards[kind - 1] << (copies_of(kind - 1) + 1);
    return cards;
}();

constexpr Cards all_copies(int kind) { return Card[kind] * first(copies_of(kind)); }

constexpr Cards cards_where(auto holds) {
    Cards cards = 0;
    for (int kind = 0; kind < NumKinds; ++kind)
        if (holds(kind)) cards |= all_copies(kind);
    return cards;
}

constexpr Cards AllCards = cards_where([](int) { return true; });
constexpr Cards FoodDeck = AllCards & ~Card[Plow];
constexpr Cards Jokers = all_copies(Wild) | Card[Plow];  // they feed a hut on any food
constexpr Cards OneOfEach = AllCards & ~(AllCards << 1);

constexpr Cards cards_of(int food) {
    return (first(BitsPerFood) << (food * BitsPerFood)) & AllCards;
}

// `card` is one of Card, or 0 for none. with() also takes a later copy, if the earlier are there.
constexpr Cards with(Cards pile, Cards card) { return pile | (pile + card); }
constexpr Cards without(Cards pile, Cards card) { return pile & ~(((pile + card) & ~pile) >> 1); }

struct Face {
    std::uint8_t kind;
    Food food;
    std::uint8_t size;  // how many huts it feeds
    std::uint8_t rank;  // a market row is ordered by this
};

// What is printed on the card at each bit of a pile.
inline constexpr auto Faces = [] {
    std::array<Face, 64> faces{};
    for (std::uint8_t kind = 0; kind < NumKinds; ++kind) {
        const auto size = static_cast<std::uint8_t>(kind % 3 + 1);
        for (const int place : members(all_copies(kind)))
            faces[place] = kind < Wild ? Face{kind, static_cast<Food>(kind / 3), size, size}
                                       : Face{kind, AnyFood, 1, 4};
    }
    return faces;
}();

constexpr Face face_of(Cards card) { return Faces[lowest(card)]; }

// The cards that can feed at least one of these huts.
constexpr Cards cards_feeding(Hexes huts) {
    Cards cards = only_if(huts != 0, Jokers);
    for (int food = 0; food < NumFoods; ++food)
        cards |= only_if((huts & FoodHexes[food]) != 0, cards_of(food));
    return cards;
}

}  // namespace nomads::assyria
