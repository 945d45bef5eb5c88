// Bit sets, hashes and the generator.
#include "core/bits.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "core/best.h"
#include "core/playout.h"
#include "core/rng.h"

namespace nomads {
namespace {

using testing::ElementsAre;

TEST(Bits, FirstRunsFromTheEmptySetToTheFullOne) {
    for (int n = 0; n <= 64; ++n) EXPECT_EQ(std::countr_one(first(n)), n);
    EXPECT_EQ(count(first(37)), 37);
}

TEST(Bits, EveryWayToReadASetAgreesWithItsBits) {
    Rng rng(1);
    for (int trial = 0; trial < 300; ++trial) {
        const Word set = ((rng.next() & rng.next()) >> rng.below(64)) | bit(rng.below(64));
        std::vector<int> expected;
        for (int index = 0; index < 64; ++index)
            if (has(set, index)) expected.push_back(index);

        std::vector<int> walked;
        for (const int index : members(set)) walked.push_back(index);
        EXPECT_EQ(walked, expected);
        EXPECT_EQ(lowest(set), expected.front());
        EXPECT_EQ(highest(set), expected.back());
        EXPECT_EQ(only_lowest(set), bit(expected.front()));
        EXPECT_EQ(several(set), expected.size() > 1);
        for (int rank = 0; rank < count(set); ++rank) EXPECT_EQ(nth(set, rank), expected[rank]);
    }
}

TEST(Hash, TheOrderOfMixedNumbersMatters) {
    std::set<Key> keys;
    for (int a = 0; a < 20; ++a)
        for (int b = 0; b < 20; ++b)
            for (int c = 0; c < 20; ++c) keys.insert(mix(a, b, c));
    EXPECT_EQ(keys.size(), 20U * 20 * 20);
}

TEST(Hash, EveryPairOfBitsGivesItsOwnKey) {
    constexpr int Bytes = 35;  // so that the last word is partly padding
    std::set<Key> keys;
    std::size_t values = 0;
    for (int i = 0; i < 8 * Bytes; ++i)
        for (int j = 0; j <= i; ++j, ++values) {
            std::array<std::uint8_t, Bytes> value{};
            value[i / 8] |= bit(i % 8);
            value[j / 8] |= bit(j % 8);
            keys.insert(hash_of(value));
        }
    EXPECT_EQ(keys.size(), values);
}

// Users keep seeds, and files keep fingerprints. SplitMix64 from 0 begins with the first number.
TEST(Rng, ItsNumbersAreTheSameOnEveryMachine) {
    EXPECT_EQ(scramble(GoldenRatio), 0xe220a8397b1dcdafU);
    Rng rng(1);
    EXPECT_EQ(rng.next(), 0x987e7e31fc95735bU);
    EXPECT_EQ(hash_text("nomads"), 0x6ebc51e1f944cddU);
}

// Each of the values comes up equally often, to within five standard deviations.
void expect_uniform(std::size_t values, const std::function<int(Rng&)>& draw) {
    constexpr int Each = 2500;
    Rng rng(2);
    std::map<int, int> counts;
    for (std::size_t i = 0; i < Each * values; ++i) ++counts[draw(rng)];
    EXPECT_EQ(counts.size(), values);
    for (const auto& [value, times] : counts) EXPECT_NEAR(times, Each, 250) << value;
}

TEST(Rng, BelowIsUniform) {
    expect_uniform(7, [](Rng& rng) { return rng.below(7); });
}

TEST(Rng, UniformFillsTheUnitInterval) {
    expect_uniform(10, [](Rng& rng) { return static_cast<int>(std::floor(10 * rng.uniform())); });
}

TEST(Rng, OneOfIsUniformOverTheSet) {
    constexpr Word Set = bit(0) | bit(31) | bit(32) | bit(63);
    expect_uniform(4, [](Rng& rng) { return rng.one_of(Set); });
    EXPECT_TRUE(has(Set, Rng(3).one_of(Set)));
}

TEST(Rng, ShuffleGivesEveryOrderEquallyOften) {
    expect_uniform(6, [](Rng& rng) {
        std::array items = {0, 1, 2};
        rng.shuffle(std::span<int>(items));
        return 3 * items[0] + items[1];
    });
}

TEST(Rng, NeighbouringSeedsBeginIndependently) {
    expect_uniform(16, [seed = Word{0}](Rng&) mutable {
        ++seed;
        return 4 * Rng(seed).below(4) + Rng(seed + 1).below(4);
    });
}

TEST(BestMove, IsTheFirstWithTheHighestScore) {
    const std::vector moves = {Move(3), Move(0), Move(2), Move(1)};
    EXPECT_EQ(best_move(moves,
                        [](Move move) {
                            return std::array{-2, -2, -5, -9}[move.id];
                        })
                  .id,
              0);
}

TEST(Outcome, TiedWinnersShareTheWinAndLeadByNothing) {
    const Outcome outcome = outcome_of({7, 3, 7, 99}, 3);
    EXPECT_THAT(outcome.win, ElementsAre(0.5, 0, 0.5, 0));
    EXPECT_THAT(outcome.lead, ElementsAre(0, -4, 0, 0));
}

TEST(Outcome, ALeadIsOverTheBestOtherSeat) {
    const Outcome outcome = outcome_of({-9, -1, -4, -6}, 4);
    EXPECT_THAT(outcome.win, ElementsAre(0, 1, 0, 0));
    EXPECT_THAT(outcome.lead, ElementsAre(-8, 3, -3, -5));
}

}  // namespace
}  // namespace nomads
