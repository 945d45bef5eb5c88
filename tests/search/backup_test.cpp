// How the network's search backs up values.
#include <gtest/gtest.h>

#include "tests/support/searching.h"
#include "tests/support/veiled_game.h"

namespace nomads::toys {
namespace {

// Seat 1's better move is paid for by seat 2 alone, and seat 0 loses nothing by it.
TEST(MaxN, EverySeatGetsTheValueOfTheMoveThatTheMoverPrefers) {
    TreeGame game(3);
    const int reply = game.choice(1, {game.ending({10, 0, 5}), game.ending({10, 8, -30})});
    game.choice(0, {reply, game.ending({10, 0, 9})});
    const Result result = searched(game, game.start(), "noisy net:solver=false,selection=uct,c=1");
    EXPECT_NEAR(report_of(result, 0).lead, 2, 0.01);
    EXPECT_NEAR(report_of(result, 0).value, 1, 0.01);
    EXPECT_NEAR(report_of(result, 1).lead, 1, 0.01);
}

// Seat 1 wins one game in 40 either way, and decides who wins most of the others.
TEST(MaxN, LuckDoesNotSettleTheTieOfAKingmakerWithAHiddenHand) {
    VeiledGame game(3);
    const int tie = game.choice(1, {game.lottery({35, 1, 4}), game.lottery({4, 1, 35})});
    game.choice(0, {tie, game.won_by(2)});
    for (Word seed = 0; seed < 10; ++seed) {
        const Result result = searched(game, game.start(), "net:simulations=5000", seed);
        EXPECT_NEAR(report_of(result, 0).value, (35 + 4) / 80.0, 0.05) << seed;
    }
}

// The turns end in different positions, so no figure is copied from one move to the other.
TEST(MaxN, WaysIntoOnePositionAgree) {
    TreeGame game(2);
    const int meeting = game.choice(0, {game.lottery({3, 2}), game.lottery({1, 4})});
    game.choice(0, {game.choice(1, {meeting}), game.choice(1, {meeting})});
    for (Word seed = 0; seed < 5; ++seed) {
        const Result result =
            searched(game, game.start(), "noisy net:simulations=300,selection=uct,c=1", seed);
        ASSERT_TRUE(result.moves[1].searched);
        EXPECT_EQ(result.moves[0].value, result.moves[1].value);
    }
}

// If all draws in the graph took their nth outcome from one seed, the errors would not cancel.
TEST(MaxN, DrawsOfDifferentTurnsAreIndependent) {
    constexpr int Turns = 30;
    TreeGame game(2);
    std::vector<int> turns(Turns);
    for (int& turn : turns) {
        const int draw = game.lottery({1, 1});
        turn = game.choice(1, {draw, draw});
    }
    game.choice(0, turns);
    std::set<float> values;
    for (const MoveReport& report :
         searched(game, game.start(), "net:simulations=600,selection=uct,c=1000").moves)
        values.insert(report.value);
    EXPECT_GT(values.size(), Turns / 2);
}

TEST(MaxN, ThreadsThatShareADrawAgreeOnItsMean) {
    TreeGame game(2);
    game.choice(0, {game.lottery({1, 3}), game.won_by(1)});
    const Result result =
        searched(game, game.start(), "net:simulations=40000,threads=4,parallel=tree");
    EXPECT_EQ(result.moves[0].visits, 40'000);
    EXPECT_NEAR(result.moves[0].value, 0.25, 0.01);
}

}  // namespace
}  // namespace nomads::toys
