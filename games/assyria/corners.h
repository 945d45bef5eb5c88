// The corners where three hexes meet, on which wells are dug.
#pragma once

#include "board.h"

namespace nomads::assyria {

// A corner is marked on the first of its hexes, its anchor. The others are the anchor's neighbour
// to the south-east, and either the one below it or the one to its north-east.
struct Corners {
    Hexes lower;
    Hexes upper;

    constexpr bool any() const { return (lower | upper) != 0; }
    constexpr int size() const { return count(lower) + count(upper); }
    constexpr Corners operator&(Corners other) const {
        return {lower & other.lower, upper & other.upper};
    }
    constexpr Corners operator|(Corners other) const {
        return {lower | other.lower, upper | other.upper};
    }
    constexpr Corners operator~() const { return {~lower, ~upper}; }
};

// How far a hex's number is from those of its neighbours in the next column; from column a, 1 less.
constexpr int NorthEast = 6;
constexpr int SouthEast = 7;
constexpr Hexes ColumnA = first_columns(1);

constexpr Hexes to_anchors(Hexes hexes, int direction) {
    return ((hexes >> direction) & ~ColumnA) | ((hexes >> (direction - 1)) & ColumnA);
}

constexpr Hexes from_anchors(Hexes anchors, int direction) {
    return ((anchors & ~ColumnA) << direction) | ((anchors & ColumnA) << (direction - 1));
}

// No corner touches the land between the rivers.
constexpr Corners AllCorners = [] {
    Corners corners{};
    for (int hex = 0; hex < NumHexes; ++hex) {
        const Hexes pair = bit(hex) | hex_beside(hex, 1, 0);
        if (count((pair | hex_beside(hex, 0, 1)) & ~InsideHexes) == 3) corners.lower |= bit(hex);
        if (count((pair | hex_beside(hex, 1, -1)) & ~InsideHexes) == 3) corners.upper |= bit(hex);
    }
    return corners;
}();
static_assert(AllCorners.size() == NumCorners);

// The corners whose three hexes are all in the set.
constexpr Corners corners_within(Hexes hexes) {
    const Hexes pairs = hexes & to_anchors(hexes, SouthEast);
    return AllCorners & Corners{pairs & (hexes >> 1), pairs & to_anchors(hexes, NorthEast)};
}

constexpr Hexes hexes_around(Corners corners) {
    const Hexes anchors = corners.lower | corners.upper;
    return anchors | from_anchors(anchors, SouthEast) | (corners.lower << 1) |
           from_anchors(corners.upper, NorthEast);
}

// The hexes that make up one of these corners together with two of the set.
constexpr Hexes hexes_completing(Hexes hexes, Corners corners) {
    const Hexes across = to_anchors(hexes, SouthEast);
    const Hexes thirds =
        (corners.lower & (hexes >> 1)) | (corners.upper & to_anchors(hexes, NorthEast));
    const Hexes pairs = hexes & across;
    return (thirds & across) | from_anchors(thirds & hexes, SouthEast) |
           ((corners.lower & pairs) << 1) | from_anchors(corners.upper & pairs, NorthEast);
}

// The corners by number, each as a set of one.
inline constexpr auto Corner = [] {
    std::array<Corners, NumCorners> corners{};
    int number = 0;
    for (const int hex : members(AllCorners.lower)) corners[number++].lower = bit(hex);
    for (const int hex : members(AllCorners.upper)) corners[number++].upper = bit(hex);
    return corners;
}();

constexpr Word numbers_of(Corners corners) {
    Word numbers = 0;
    for (const int hex : members(corners.lower))
        numbers |= bit(count(AllCorners.lower & first(hex)));
    for (const int hex : members(corners.upper))
        numbers |= bit(count(AllCorners.lower) + count(AllCorners.upper & first(hex)));
    return numbers;
}

}  // namespace nomads::assyria
