// Hashes that are the same on every machine, for position keys and derived seeds.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "types.h"

namespace nomads {

__extension__ using DoubleWord = unsigned __int128;

constexpr Word GoldenRatio = 0x9e3779b97f4a7c15;

// Both halves of the full product, so that every input bit reaches every output bit.
constexpr Word fold(Word a, Word b) {
    const DoubleWord product = DoubleWord{a} * b;
    return static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
}

// The finaliser of SplitMix64: a bijection with full avalanche.
constexpr Word scramble(Word x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

// Derives a key or a seed from another and some numbers, whose order matters.
template <class... Numbers>
constexpr Key mix(Key key, Numbers... numbers) {
    ((key = scramble(scramble(key + GoldenRatio) + static_cast<Word>(numbers))), ...);
    return key;
}

// Hashes a value's bytes. The products do not depend on each other, so they overlap in the CPU.
template <class T>
requires std::has_unique_object_representations_v<T> Key hash_of(const T& value) {
    constexpr std::size_t Words = (sizeof(T) + 15) / 16 * 2;
    static constexpr auto Salts = [] {
        std::array<Word, Words> salts{};
        for (std::size_t i = 0; i < Words; ++i) salts[i] = mix(0, i);
        return salts;
    }();
    const auto salted = [&](std::size_t index) {
        const std::size_t start = std::min(index * sizeof(Word), sizeof(T));
        Word word = 0;
        std::memcpy(&word, reinterpret_cast<const char*>(&value) + start,
                    std::min(sizeof(Word), sizeof(T) - start));
        return word ^ Salts[index];
    };
    Key key = 0;
#pragma GCC unroll 64
    for (std::size_t i = 0; i < Words; i += 2) key += fold(salted(i), salted(i + 1));
    return fold(key, GoldenRatio);
}

constexpr Key hash_text(std::string_view text) {
    Key key = text.size();
    for (const char letter : text) key = mix(key, static_cast<unsigned char>(letter));
    return key;
}

template <class T>
requires std::has_unique_object_representations_v<T>
bool same_bytes(const T& a, const T& b) { return std::memcmp(&a, &b, sizeof(T)) == 0; }

// A value whose content lies elsewhere. Its key stands in for its bytes.
template <class T>
concept Handle = std::copyable<T> && requires(const T handle) {
    { handle.content_key() } -> std::same_as<Key>;
};

template <Handle T>
Key hash_of(const T& handle) {
    return handle.content_key();
}

template <Handle T>
bool same_bytes(const T& a, const T& b) {
    return hash_of(a) == hash_of(b);
}

}  // namespace nomads
