// The vocabulary that games and search share.
#pragma once

#include <array>
#include <cstdint>

namespace nomads {

using Word = std::uint64_t;  // a set of up to 64 things
using Key = std::uint64_t;   // the hash of a position, or of what a seat knows of it

// A player, counted from 0, or one of the three constants below.
using Seat = int;
constexpr Seat Chance = -1;  // a card is turned
constexpr Seat Over = -2;    // the game has ended
constexpr Seat Nobody = -3;  // an onlooker, who sees only what is public

constexpr int MaxSeats = 4;
constexpr int MaxDecks = 8;
constexpr int MaxFeatureWords = 64;
constexpr int MaxFactors = 512;

template <class T>
using PerSeat = std::array<T, MaxSeats>;

// A decision or a chance outcome. Only its game knows what the id means.
struct Move {
    std::uint16_t id;

    Move() = default;
    constexpr explicit Move(int number) : id(static_cast<std::uint16_t>(number)) {}
    constexpr bool operator==(const Move&) const = default;
    constexpr bool operator<(Move other) const { return id < other.id; }
};

// A chance outcome, as likely as its share of the weights.
struct Odds {
    Move move;
    int weight;
};

}  // namespace nomads
