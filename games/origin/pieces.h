// The pieces of Origin, and the limits on a components file.
#pragma once

#include "../../core/bits.h"
#include "../../core/rng.h"
#include "../../core/text.h"

namespace nomads::origin {

constexpr int MaxRegions = 64;
constexpr int MaxStraits = 16;
constexpr int MaxCards = 64;    // copies included
constexpr int MaxTiles = 64;    // copies included
constexpr int MaxDesigns = 32;  // of tiles
constexpr int MaxTokens = 32;   // of each of the two sorts
constexpr int MaxPoints = 99;   // of a token or an objective
constexpr int MaxAmount = 20;   // of an effect, over all the orange cards that have it
constexpr int MaxTurns = 60;    // for each player

constexpr int Villages = 9;
constexpr int Levels = 5;
constexpr int ObjectiveLimit = 2;
constexpr int CardsToChooseFrom = 3;

using Byte = std::uint8_t;
using Region = int;
using Regions = Word;
using Designs = std::uint32_t;  // of tiles
using PawnSet = std::uint32_t;
using StraitSet = std::uint16_t;

// The lowest member of an empty set. Tables by region have a blank row for it.
constexpr Region NoRegion = MaxRegions;

// The first three have a deck, and the first four a display area.
enum Colour : Byte { Yellow, Orange, Purple, Brown, Green };
constexpr int Decks = 3;
constexpr int Areas = 4;
constexpr int Colours = 5;

// A pawn's colour, height and strength each have three grades, counted here from 0.
using Pawn = int;
constexpr int Grades = 3;
constexpr int Pawns = Grades * Grades * Grades;
constexpr Pawn NeutralPawn = 0;

struct alignas(4) Traits {
    Byte colour, height, strength;
};

constexpr Pawn pawn_with(int colour, int height, int strength) {
    return (colour * Grades + height) * Grades + strength;
}

inline constexpr auto TraitsOf = [] {
    std::array<Traits, Pawns> traits{};
    for (Byte colour = 0; colour < Grades; ++colour)
        for (Byte height = 0; height < Grades; ++height)
            for (Byte strength = 0; strength < Grades; ++strength)
                traits[pawn_with(colour, height, strength)] = {colour, height, strength};
    return traits;
}();

constexpr int tile_points(int level) { return 1 + 4 * static_cast<int>(level == Levels); }

// The effects of yellow cards, which last a turn, and of orange cards, which stay.
enum class Boost : Byte {
    None,
    IgnoreStrength,
    ExtraReach,
    AnyPawn,
    ExtraAction,
    ExtraReward,
    FreeTile,
    StealTile
};
enum Power : Byte {
    ExtraObjectiveSlot,
    ExtraChoice,
    AnyArea,
    ExtraReach,
    DoubleGrowth,
    EqualStrength,
    StraitBonus
};
constexpr int Boosts = 8;
constexpr int Powers = 7;

enum class Goal : Byte {
    Colour,
    Continent,
    GroupWithinContinent,
    GroupAcrossContinents,
    Continents,
    Height,
    Strength,
    EachPawnColour,
    OnePawnColour,
    Straits,
    TileLevel
};

// Some cards, tiles or tokens, a bit for each piece. Bit k is the first copy of kind k, and further
// copies follow the last kind. A pile holds the lowest copies of a kind, so copies have no
// identity.
using Pile = Word;

// All the pieces of one sort that are in the box, and the arithmetic of their piles.
struct Stock {
    Names names;  // of the kinds
    Pile all = 0;
    Pile firsts = 0;
    std::array<Pile, 64> copies{};   // by kind
    std::array<Byte, 64> kind_of{};  // by piece

    int kinds() const { return static_cast<int>(names.size()); }
    Word kinds_in(Pile pile) const { return pile & firsts; }
    int count_of(Pile pile, int kind) const { return count(pile & copies[kind]); }
    int draw_from(Pile pile, Rng& rng) const { return kind_of[rng.one_of(pile)]; }

    Pile with(Pile pile, int kind) const { return pile | only_lowest(copies[kind] & ~pile); }
    Pile without(Pile pile, int kind) const {
        assert(has(pile, kind));
        return pile ^ bit(highest(pile & copies[kind]));
    }

    Pile plus(Pile pile, Pile more) const {
        for (const int piece : members(more)) pile = with(pile, kind_of[piece]);
        return pile;
    }
    Pile minus(Pile pile, Pile part) const {
        for (const int piece : members(part)) pile = without(pile, kind_of[piece]);
        return pile;
    }
};

const Names& colour_names();
const Names& pawn_names();
const Names& seat_names();
inline std::span<const std::string> deck_names() { return {colour_names().data(), Decks}; }
inline std::span<const std::string> area_names() { return {colour_names().data(), Areas}; }

}  // namespace nomads::origin
