// The ids of the moves, which are the same for any number of players.
#pragma once

#include "state.h"

namespace nomads::assyria {

// The moves that start with one word. Their ids are consecutive.
struct Verb {
    int first_id;
    int size;

    constexpr int end() const { return first_id + size; }
    constexpr Move operator()(int index = 0) const { return Move(first_id + index); }
    constexpr int index(Move move) const { return move.id - first_id; }
    constexpr bool has(Move move) const { return move.id >= first_id && move.id < end(); }
};

constexpr Verb StartAt = {0, NumHexes};
constexpr Verb DraftCard = {StartAt.end(), NumFoodKinds};
constexpr Verb TakeColumn = {DraftCard.end(), MaxColumns};
constexpr Verb PlaceHut = {TakeColumn.end(), NumHexes};
constexpr Verb UseCard = {PlaceHut.end(), NumKinds};
constexpr Verb FeedHut = {UseCard.end(), NumHexes};
constexpr Verb DigWell = {FeedHut.end(), NumCorners};
constexpr Verb Build = {DigWell.end(), NumHexes};
constexpr Verb Extend = {Build.end(), NumHexes};
constexpr Verb Buy = {Extend.end(), NumKinds};
constexpr Verb Visit = {Buy.end(), NumDignitaries};
constexpr Verb Offer = {Visit.end(), MaxOfferPerRound};
constexpr Verb Pass = {Offer.end(), 1};
constexpr Verb DrawCard = {Pass.end(), NumFoodKinds};
constexpr Verb TurnExpansion = {DrawCard.end(), MostExpansion - LeastExpansion + 1};

}  // namespace nomads::assyria
