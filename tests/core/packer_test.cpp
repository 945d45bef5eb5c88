#include "core/packer.h"

#include <gtest/gtest.h>

namespace nomads {
namespace {

TEST(Packer, FieldsFollowEachOtherFromTheLowestBit) {
    EXPECT_EQ(Word{Packer().flag(true).one_hot(2, 4).bits(0b11, 3).level(1, 2)}, 0b01'011'0100'1);
    EXPECT_EQ(Word{Packer().bits(0, 60).level(63, 4)}, Word{0xf} << 60);
    EXPECT_EQ(halves(0xa'00000001, 0xb'00000002), 0x2'00000001);
}

TEST(Packer, AThermometerStaysInItsField) {
    for (int value = -70; value <= 70; ++value) {
        const int ones = std::clamp(value, 0, 5);
        EXPECT_EQ(Word{Packer().flag(false).clamped_level(value, 5)}, first(ones) << 1);
        if (value < 0 || value > 63) continue;
        EXPECT_EQ(Word{Packer().flag(false).level(value, 5)}, first(ones) << 1);
        EXPECT_EQ(Word{Packer().flag(false).shortfall(value, 5)}, first(5 - ones) << 1);
    }
}

}  // namespace
}  // namespace nomads
