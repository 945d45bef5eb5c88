// A position. Fields that the phase does not use are zero, so equal positions have equal bytes.
#pragma once

#include <algorithm>

#include "cards.h"
#include "corners.h"

namespace nomads::assyria {

constexpr int NumRounds = 8;
constexpr int HutsPerTribe = 10;
constexpr int ZigguratsPerTribe = 4;
constexpr int WellsPerPlayer = 4;
constexpr int MaxCamels = 10;
constexpr int MaxOffering = 7;
constexpr int MaxOfferPerRound = 3;
constexpr int MaxColumns = MaxSeats + 1;

// Rounds count from 1, reigns from 0.
constexpr int reign_of(int round) { return round / 3; }
constexpr int rounds_into_reign(int round) { return round % 3 - int{round < 3}; }
constexpr bool ends_in_flood(int round) { return round % 3 == 2; }

// The seats beside the dignitaries, the best one first.
using Chairs = std::uint16_t;
enum Dignitary : std::uint8_t { High, Middle, Low };
constexpr int NumDignitaries = 3;
inline constexpr std::array<Chairs, NumDignitaries> ChairsAt = {0x7, 0xf << 3, 0x3f << 7};

// The expansion deck is a set of eight cards, with those of each value filled from the bottom.
constexpr int FirstExpansion = 4;
constexpr int LeastExpansion = 2;
constexpr int MostExpansion = 4;
constexpr std::uint8_t ExpansionDeck = 0xff;
inline constexpr std::array<std::uint8_t, MostExpansion + 1> ExpansionsOf = {0, 0, 0x03, 0x3c,
                                                                             0xc0};
inline constexpr std::array<std::uint8_t, 8> ExpansionValue = {2, 2, 3, 3, 3, 3, 4, 4};

// In the order of a game, which goes back from Spend to Reveal until the last round is over.
enum class Phase : std::uint8_t {
    Reveal,  // chance: the round's expansion card
    Sow,     // chance: a card for the market
    Start,
    Deal,  // chance: a card for the draft
    Draft,
    Harvest,
    Expand,
    Supply,
    Feed,  // which huts a card feeds, when it cannot feed all
    Wells,
    Spend,
    Ended
};
constexpr int NumPhases = 12;

struct Tribe {
    Hexes huts;
    Hexes ziggurats;
    Cards hand;  // with the plow
    std::int16_t score;
    Chairs chairs;
    std::uint8_t camels;
    std::uint8_t offering;
    std::uint8_t column;  // taken in the harvest under way, from 1
    std::uint8_t unused;

    int stock() const { return HutsPerTribe - count(huts) - count(chairs); }
    void gain(int points) { score = static_cast<std::int16_t>(score + points); }
    void gain_camels(int more) {
        camels = static_cast<std::uint8_t>(std::min(camels + more, MaxCamels));
    }
};

// A place in the market: 0 if it is empty, or else 1 more than the kind of its card.
using Place = std::uint8_t;
using Row = std::array<Place, MaxColumns>;

inline constexpr auto CardAt = [] {
    std::array<Cards, NumFoodKinds + 1> cards{};
    std::copy_n(Card.begin(), NumFoodKinds, cards.begin() + 1);
    return cards;
}();

// What the mover has done in this turn of spending.
struct Spending {
    Hexes raised;  // ziggurats that have gained a level
    std::uint32_t offered;
    std::uint32_t bought;  // 1 once a food card is bought
};

struct State {
    PerSeat<Tribe> tribes;
    Hexes second_levels;  // every tribe's ziggurats of at least two levels
    Hexes third_levels;
    Corners wells;
    Cards deck;
    Cards discard;
    Cards spare;   // face up outside the rows: the draft, or what the harvest has left
    Hexes hungry;  // the mover's huts that are not yet fed
    Spending spending;

    std::array<Row, 2> market;
    PerSeat<std::uint8_t> order;
    std::array<std::uint8_t, 3> expansions;  // this reign's cards so far
    std::uint8_t expansion_deck;
    std::uint8_t round;
    Phase phase;
    std::uint8_t turn;  // the mover's place in the order
    std::int8_t actor;
    std::uint8_t left;  // cards to draw, huts to place or huts to feed
    Food feeding;

    Tribe& mover() { return tribes[actor]; }
    const Tribe& mover() const { return tribes[actor]; }
    int expansion() const { return expansions[rounds_into_reign(round)]; }

    Hexes occupied(int players) const {
        Hexes hexes = 0;
        for (Seat seat = 0; seat < players; ++seat)
            hexes |= tribes[seat].huts | tribes[seat].ziggurats;
        return hexes;
    }

    Chairs chairs_taken(int players) const {
        Chairs chairs = 0;
        for (Seat seat = 0; seat < players; ++seat) chairs |= tribes[seat].chairs;
        return chairs;
    }

    int cards_in_rows() const {
        return static_cast<int>(2 * MaxColumns - std::ranges::count(market[0], 0) -
                                std::ranges::count(market[1], 0));
    }

    int levels(Hexes ziggurats) const {
        return count(ziggurats) + count(ziggurats & second_levels) +
               count(ziggurats & third_levels);
    }
};

static_assert(sizeof(State) == 232);

}  // namespace nomads::assyria
