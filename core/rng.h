// The random generator. It is always passed in, and gives the same numbers on every machine.
#pragma once

#include <span>
#include <utility>

#include "bits.h"
#include "hash.h"

namespace nomads {

// Wang Yi's wyrand: a counter and one multiplication, so draws do not wait for each other.
class Rng {
  public:
    constexpr explicit Rng(Word seed) : counter_(scramble(seed + GoldenRatio)) {}

    constexpr Word next() {
        counter_ += 0xa0761d6478bd642f;
        return fold(counter_, counter_ ^ 0xe7037ed1a0b428db);
    }

    // Uniform over 0 to n - 1, with a bias of at most n / 2^64.
    constexpr int below(int n) {
        return static_cast<int>((DoubleWord{next()} * static_cast<unsigned>(n)) >> 64);
    }

    // Uniform over the open interval from 0 to 1.
    constexpr float uniform() { return (static_cast<float>(next() >> 41) + 0.5F) * 0x1p-23F; }

    // A uniform member of a set that is not empty: as a set of one, and as its index.
    Word only_one_of(Word set) { return only_nth(set, below(count(set))); }
    int one_of(Word set) { return lowest(only_one_of(set)); }

    template <class T>
    void shuffle(std::span<T> items) {
        for (int i = static_cast<int>(items.size()); i > 1; --i)
            std::swap(items[i - 1], items[below(i)]);
    }

  private:
    Word counter_;
};

}  // namespace nomads
