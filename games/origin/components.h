// What is in the box, as read from a components file, with the tables that the rules look up.
#pragma once

#include <optional>

#include "../../core/field.h"
#include "pieces.h"

namespace nomads::origin {

template <class T>
using ByRegion = std::array<T, MaxRegions + 1>;

struct Map {
    static constexpr int LongestReach = Grades + 2 * MaxAmount;

    struct Place {
        std::optional<double> lon, lat;
    };

    Names names;
    Names continent_names;
    Names strait_names;
    std::vector<Place> places;  // for pictures
    std::vector<std::array<Region, 2>> strait_ends;

    Region start = 0;
    Regions all = 0;
    std::array<Regions, Colours> coloured{};
    std::vector<Regions> continents;
    std::array<Regions, MaxStraits> shores{};              // both ends of each strait
    std::array<std::array<Regions, 256>, 2> all_shores{};  // by each byte of a set of straits

    ByRegion<Colour> colour{};
    ByRegion<Byte> continent{};
    ByRegion<Byte> green_rank{};
    ByRegion<StraitSet> straits_at{};
    ByRegion<Regions> borders{};
    ByRegion<Regions> across{};                                // over a strait
    std::array<ByRegion<Regions>, LongestReach + 1> within{};  // so many steps, itself apart

    int regions() const { return static_cast<int>(names.size()); }
    int straits() const { return static_cast<int>(strait_ends.size()); }
    Regions adjacent(Region region) const { return within[1][region]; }
};

// Each colour of card uses its own fields.
struct Card {
    Colour colour{};
    Boost boost{};
    Power power{};
    Byte amount = 0;
    Byte level = 0;
    Goal goal{};
    Byte of = 0;  // a colour, a continent or a grade
    Byte count = 0;
    Byte points = 0;
};

// A number for each thing that an objective can count.
constexpr int measure_of(Goal goal, int of) {
    constexpr int Goals = static_cast<int>(Goal::TileLevel) + 1;
    return (goal == Goal::Continent ? Goals : static_cast<int>(goal)) * Colours + of;
}

// A quick test that an objective must pass: so many villages in these regions.
struct Prerequisite {
    Regions regions = 0;
    int villages = 0;
};

struct Cards : Stock {
    std::array<Card, MaxCards> card{};  // by kind: the yellow ones, the orange, then the purple
    std::array<Prerequisite, MaxCards + 1> prerequisite{};  // the last is blank
    std::array<Pile, Decks> deck{};
    std::array<Pile, Boosts> with_boost{};
    std::array<Pile, Powers> with_power{};
    // The kinds of objective that are met, by their measure and by the progress in it.
    std::vector<std::array<Word, MaxStraits + 2>> met_with;
    std::array<Word, Levels + 1> unlocked_by{};  // the kinds, by the level of the highest tile
    std::array<Word, 1 << Decks> not_of{};       // the kinds, by a set of other colours

    const Card& operator[](int kind) const { return card[kind]; }
    int first_objective() const { return count(kinds_in(~deck[Purple])); }
};

struct Tiles : Stock {
    std::array<Byte, MaxDesigns> level{};
    std::array<Designs, 1 << Levels> of_levels{};  // by a set of levels, from bit 0
    std::array<Byte, Areas> display{};             // the size of each area

    Designs of_level(int number) const { return of_levels[bit(number - 1)]; }
};

struct Tokens : Stock {
    std::array<Byte, MaxTokens> points{};
};

struct Components {
    std::string name;
    Map map;
    Cards cards;
    Tiles tiles;
    Tokens hunting_tokens;
    Tokens strait_tokens;
};

Components read_components(const Field& file);
const Components& built_in_components();

// The file, in a standard order. Without `looks` it has only what affects play.
Table file_of(const Components& components, bool looks = true);

// The components and the options of one game.
struct Setup : Components {
    int players = 0;
    bool evolve_from_own = false;
    bool recolour = true;
    bool starting_objective = true;
    int max_turns = 40;

    // The turn after which every player has one more at most.
    int last_full_turn() const { return players * (max_turns - 1); }
};

// The words of the file.
const Names& boost_names();  // from Boost::IgnoreStrength on
const Names& power_names();
const Names& goal_names();

constexpr bool has_amount(const Card& card) {
    if (card.colour == Yellow) return card.boost == Boost::ExtraReach;
    return card.colour == Orange && card.power != AnyArea && card.power != DoubleGrowth &&
           card.power != EqualStrength;
}

}  // namespace nomads::origin
