// Packs a position's features into words, for every game.
#pragma once

#include <algorithm>

#include "bits.h"

namespace nomads {

// Fills a word with fields, from the lowest bit up:
//   words[0] = Packer().one_hot(round, 8).flag(is_mover).level(count(huts), 10);
class Packer {
  public:
    constexpr Packer& bits(Word set, int width) {
        assert((set & ~first(width)) == 0);
        return add(set << used_, width);
    }
    constexpr Packer& flag(bool value) { return bits(Word{value}, 1); }
    constexpr Packer& one_hot(int value, int width) { return bits(bit(value), width); }

    // A thermometer: as many ones as the value, up to the width. The value is from 0 to 63.
    constexpr Packer& level(int value, int width) {
        const Word field = first(width) << used_;
        return add(field & ~(field << value), width);
    }

    // The same for any value, at the cost of two comparisons.
    constexpr Packer& clamped_level(int value, int width) {
        return level(std::clamp(value, 0, width), width);
    }

    // More ones as a stock runs out, and none while it is plentiful. The stock is from 0 to 63.
    constexpr Packer& shortfall(int stock, int width) { return bits(first(width) >> stock, width); }

    constexpr operator Word() const { return word_; }

  private:
    constexpr Packer& add(Word placed, int width) {
        assert(width > 0 && used_ + width <= 64);
        word_ |= placed;
        used_ += width;
        return *this;
    }

    Word word_ = 0;
    int used_ = 0;
};

// The lower half of each, in one word.
constexpr Word halves(Word low, Word high) { return (low & first(32)) | high << 32; }

}  // namespace nomads
