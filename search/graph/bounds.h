// What alpha-beta has learned of each position's value, in a table that may forget.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "../../core/types.h"

namespace nomads {

struct Bounds {
    static constexpr int Infinite = (1 << 21) - 1;
    static constexpr int NoMove = 0xffff;

    Key key = 0;
    std::int64_t lower : 22 = -Infinite;
    std::int64_t upper : 22 = Infinite;
    std::uint64_t move : 16 = NoMove;  // the last that caused a cut-off
    std::uint64_t effort : 4 = 0;      // the logarithm of the positions that it took
};

static_assert(sizeof(Bounds) == 16);

class BoundsTable {
  public:
    std::size_t bytes() const { return entries_.size() * sizeof(Bounds); }
    bool empty() const { return entries_.empty(); }

    void grow(std::size_t entries) {
        const std::size_t size = std::bit_floor(std::min(entries, Largest));
        if (size <= entries_.size() || size < Bucket) return;
        for (const Bounds& old : std::exchange(entries_, std::vector<Bounds>(size)))
            if (old.key != 0) store(old);
    }

    Bounds find(Key key) {
        const Bounds& entry = place_of(key);
        return entry.key == key ? entry : Bounds{.key = key};
    }

    void store(const Bounds& bounds) { place_of(bounds.key) = bounds; }

  private:
    static constexpr std::size_t Bucket = 4;
    static constexpr std::size_t Largest = 1 << 22;

    // The key's entry, or else the one that is cheapest to work out again.
    Bounds& place_of(Key key) {
        Bounds* bucket = &entries_[key & (entries_.size() - Bucket)];
        Bounds* cheapest = bucket;
        for (Bounds* entry = bucket; entry < bucket + Bucket; ++entry) {
            if (entry->key == key) return *entry;
            if (entry->effort < cheapest->effort) cheapest = entry;
        }
        return *cheapest;
    }

    std::vector<Bounds> entries_;
};

}  // namespace nomads
