// Several small uniform choices from one random word, at one multiplication each.
#pragma once

#include "../../../core/rng.h"

namespace nomads::assyria {

// Each choice reads the next digit of the word as a fraction. The bias is the product of the
// ranges over 2^64, so take new dice for each turn.
class Dice {
  public:
    explicit Dice(Rng& rng) : fraction_(rng.next()) {}

    int below(int n) {
        const DoubleWord product = DoubleWord{fraction_} * static_cast<unsigned>(n);
        fraction_ = static_cast<Word>(product);
        return static_cast<int>(product >> 64);
    }

    Word only_one_of(Word set) { return only_nth(set, below(count(set))); }

  private:
    Word fraction_;
};

}  // namespace nomads::assyria
