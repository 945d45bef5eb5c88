// The map of Mesopotamia. Hexes are numbered column by column, so that a set of them is one word.
#pragma once

#include <string_view>

#include "../../core/bits.h"

namespace nomads::assyria {

using Hexes = Word;

enum Food : std::uint8_t { Grape, Palm, Salt, Barley, Date, AnyFood };
enum Zone : std::uint8_t { Outside, Inside, Tigris, Euphrates };

constexpr int NumFoods = 5;
constexpr int NumHexes = 64;
constexpr int NumCorners = 58;

struct Hex {
    std::string_view name;
    int q;  // axial coordinates
    int r;
    Food food;
    Zone zone;
};

inline constexpr std::array<Hex, NumHexes> Map = {{
    {"a1", 0, 0, Palm, Outside},     {"a2", 0, 1, Date, Outside},
    {"a3", 0, 2, Grape, Tigris},     {"a4", 0, 3, Salt, Inside},
    {"a5", 0, 4, Barley, Euphrates}, {"a6", 0, 5, Grape, Outside},
    {"b1", 1, 0, Barley, Outside},   {"b2", 1, 1, Salt, Tigris},
    {"b3", 1, 2, Palm, Inside},      {"b4", 1, 3, Grape, Euphrates},
    {"b5", 1, 4, Salt, Outside},     {"b6", 1, 5, Palm, Outside},
    {"c1", 2, -1, Salt, Outside},    {"c2", 2, 0, Date, Tigris},
    {"c3", 2, 1, Grape, Inside},     {"c4", 2, 2, Barley, Inside},
    {"c5", 2, 3, Date, Euphrates},   {"c6", 2, 4, Barley, Outside},
    {"c7", 2, 5, Date, Outside},     {"d1", 3, -1, Barley, Outside},
    {"d2", 3, 0, Palm, Tigris},      {"d3", 3, 1, Date, Inside},
    {"d4", 3, 2, Palm, Euphrates},   {"d5", 3, 3, Grape, Outside},
    {"d6", 3, 4, Palm, Outside},     {"e1", 4, -2, Grape, Outside},
    {"e2", 4, -1, Date, Outside},    {"e3", 4, 0, Barley, Tigris},
    {"e4", 4, 1, Grape, Inside},     {"e5", 4, 2, Salt, Euphrates},
    {"e6", 4, 3, Barley, Outside},   {"e7", 4, 4, Salt, Outside},
    {"f1", 5, -2, Salt, Outside},    {"f2", 5, -1, Grape, Tigris},
    {"f3", 5, 0, Palm, Inside},      {"f4", 5, 1, Date, Inside},
    {"f5", 5, 2, Palm, Euphrates},   {"f6", 5, 3, Date, Outside},
    {"g1", 6, -3, Palm, Outside},    {"g2", 6, -2, Barley, Outside},
    {"g3", 6, -1, Date, Tigris},     {"g4", 6, 0, Salt, Inside},
    {"g5", 6, 1, Barley, Euphrates}, {"g6", 6, 2, Grape, Outside},
    {"g7", 6, 3, Palm, Outside},     {"h1", 7, -3, Salt, Outside},
    {"h2", 7, -2, Grape, Outside},   {"h3", 7, -1, Palm, Tigris},
    {"h4", 7, 0, Grape, Inside},     {"h5", 7, 1, Salt, Euphrates},
    {"h6", 7, 2, Date, Outside},     {"i1", 8, -4, Date, Outside},
    {"i2", 8, -3, Palm, Outside},    {"i3", 8, -2, Salt, Tigris},
    {"i4", 8, -1, Barley, Inside},   {"i5", 8, 0, Date, Euphrates},
    {"i6", 8, 1, Grape, Outside},    {"i7", 8, 2, Palm, Outside},
    {"j1", 9, -4, Barley, Outside},  {"j2", 9, -3, Date, Outside},
    {"j3", 9, -2, Grape, Tigris},    {"j4", 9, -1, Salt, Inside},
    {"j5", 9, 0, Barley, Euphrates}, {"j6", 9, 1, Salt, Outside},
}};

constexpr Hexes hexes_where(auto holds) {
    Hexes hexes = 0;
    for (int hex = 0; hex < NumHexes; ++hex)
        if (holds(Map[hex])) hexes |= bit(hex);
    return hexes;
}

constexpr Hexes hexes_named(std::string_view names) {
    return hexes_where([=](const Hex& hex) { return names.find(hex.name) != names.npos; });
}

constexpr Hexes hexes_in(Zone zone) {
    return hexes_where([=](const Hex& hex) { return hex.zone == zone; });
}

constexpr Hexes OutsideHexes = hexes_in(Outside);
constexpr Hexes InsideHexes = hexes_in(Inside);
constexpr Hexes TigrisHexes = hexes_in(Tigris);
constexpr Hexes EuphratesHexes = hexes_in(Euphrates);
constexpr Hexes Rivers = TigrisHexes | EuphratesHexes;

inline constexpr auto FoodHexes = [] {
    std::array<Hexes, NumFoods + 1> hexes{};
    for (int hex = 0; hex < NumHexes; ++hex) hexes[Map[hex].food] |= bit(hex);
    hexes[AnyFood] = first(NumHexes);
    return hexes;
}();

constexpr Hexes first_columns(int columns) {
    return hexes_where([=](const Hex& hex) { return hex.q < columns; });
}

// Both are indexed by the number of players.
inline constexpr std::array<Hexes, MaxSeats + 1> HexesInPlay = {
    0, 0, first_columns(6), first_columns(8), first_columns(10)};
inline constexpr std::array<Hexes, MaxSeats + 1> StartingHexes = {
    0, 0, hexes_named("b1 b5 e2 e6"), hexes_named("b5 e2 g6"), hexes_named("b1 b5 i2 i6")};

// The hex at this offset from another as a set, which is empty off the map.
constexpr Hexes hex_beside(int origin, int dq, int dr) {
    return hexes_where(
        [=](const Hex& hex) { return hex.q == Map[origin].q + dq && hex.r == Map[origin].r + dr; });
}

inline constexpr auto Adjacent = [] {
    std::array<Hexes, NumHexes> adjacent{};
    for (int hex = 0; hex < NumHexes; ++hex)
        for (const int sign : {1, -1})
            adjacent[hex] |=
                hex_beside(hex, sign, 0) | hex_beside(hex, sign, -sign) | hex_beside(hex, 0, sign);
    return adjacent;
}();

// The neighbours whose numbers are `Gap` above or below.
template <int Gap>
constexpr Hexes neighbours_at(Hexes hexes) {
    constexpr Hexes Linked = [] {
        Hexes linked = 0;
        for (int hex = 0; hex + Gap < NumHexes; ++hex)
            if (has(Adjacent[hex], hex + Gap)) linked |= bit(hex);
        return linked;
    }();
    return ((hexes & Linked) << Gap) | ((hexes >> Gap) & Linked);
}

constexpr Hexes neighbours(Hexes hexes) {
    return neighbours_at<1>(hexes) | neighbours_at<5>(hexes) | neighbours_at<6>(hexes) |
           neighbours_at<7>(hexes);
}

}  // namespace nomads::assyria
