// Searching some moves alone, and comparing whole turns.
#include <set>

#include "tests/support/errors.h"
#include "tests/support/searching.h"
#include "tests/support/tree_game.h"

namespace nomads::toys {
namespace {

// Seat 0 takes two of four things, in either order. Its chance to win is their sum, in tenths.
TreeGame two_of_four() {
    TreeGame game(2);
    std::map<std::pair<int, int>, int> ends;
    for (int a = 1; a <= 4; ++a)
        for (int b = a + 1; b <= 4; ++b) ends[{a, b}] = game.lottery({a + b, 10 - a - b});
    std::vector<int> firsts;
    for (int a = 1; a <= 4; ++a) {
        std::vector<int> seconds;
        for (int b = 1; b <= 4; ++b)
            if (b != a) seconds.push_back(ends[std::minmax(a, b)]);
        firsts.push_back(game.choice(0, seconds));
    }
    game.choice(0, firsts);
    return game;
}

class Focusing : public testing::TestWithParam<std::string> {
  protected:
    Result search(const Focus& focus, int simulations = 20'000) const {
        return searched(game, game.start(), concat(GetParam(), ",simulations=", simulations), 1,
                        focus);
    }

    int end_of(const MoveReport& report) const {
        TreeGame::State state = game.start();
        for (const Move move : own_turn(report)) game.play(state, move);
        return state.vertex;
    }

    TreeGame game = two_of_four();
};

INSTANTIATE_TEST_SUITE_P(Search, Focusing,
                         testing::Values("mcts:c=1", "mcts:c=1,selection=gumbel",
                                         "mcts:c=1,threads=2,parallel=tree",
                                         "mcts:c=1,threads=2,parallel=root",
                                         "noisy net:selection=uct,c=1",
                                         "noisy net:selection=uct,c=1,threads=2,parallel=tree"),
                         test_name);

TEST_P(Focusing, OnlyTheChosenMovesAreSearched) {
    const Result result = search({.moves = {Move(1), Move(0), Move(1)}});
    ASSERT_EQ(result.moves.size(), 2);
    EXPECT_EQ(result.moves[0].move.id, 1);
    EXPECT_NEAR(result.moves[0].value, 0.6, 0.04);
    EXPECT_EQ(total_visits(result), 20'000);
    EXPECT_ERROR(search({.moves = {Move(4)}}), "4 is not legal here");
}

TEST_P(Focusing, OrdersOfOneTurnHaveOneValue) {
    const Result result = search({});
    EXPECT_EQ(end_of(report_of(result, 2)), end_of(report_of(result, 3)));
    EXPECT_EQ(report_of(result, 2).value, report_of(result, 3).value);
    EXPECT_NEAR(result.moves[0].value, 0.7, 0.04);
}

TEST_P(Focusing, TurnsEndInDifferentPositionsAndEachIsSearched) {
    const Result result = search({.moves = {}, .turns = 4});
    ASSERT_EQ(result.turns.size(), 4);
    std::set<int> ends;
    for (int i = 0; const float exact : {0.7F, 0.6F, 0.5F, 0.5F}) {
        const MoveReport& turn = result.turns[i++];
        ends.insert(end_of(turn));
        EXPECT_EQ(solve(game, {end_of(turn)})[0], exact);
        EXPECT_NEAR(turn.value, exact, 0.04);
        EXPECT_GT(turn.visits, 20'000 / 16);
    }
    EXPECT_EQ(ends.size(), 4);
    EXPECT_EQ(own_turn(result.moves[0]), own_turn(result.turns[0]));
    EXPECT_EQ(result.moves[0].value, result.turns[0].value);
    EXPECT_EQ(total_visits(result), 20'000);
}

TEST_P(Focusing, ThereAreNoMoreTurnsThanThePositionHas) {
    EXPECT_EQ(search({.moves = {}, .turns = MaxTurns}).turns.size(), 6);
    EXPECT_EQ(search({.moves = {Move(0)}, .turns = MaxTurns}).turns.size(), 3);
}

TEST_P(Focusing, WhatWasNotSearchedSaysSo) {
    for (const int turns : {0, 6}) {
        const Result result = search({.moves = {}, .turns = turns}, 2);
        EXPECT_EQ(result.turns.size(), turns);
        for (const auto& reports : {result.moves, result.turns})
            for (const MoveReport& report : reports) EXPECT_EQ(report.searched, report.visits > 0);
        EXPECT_FALSE(result.moves.back().searched);
    }
}

TEST(Turns, EachIsProvenThoughOneWinWouldSettleThePosition) {
    Settings settings = parse_settings("mcts:simulations=20000");
    settings.focus.turns = 3;
    const Result result = searched(*make_game("connect_four")->search({settings, nullptr}),
                                   *connect_four_after("62142532161134225163533512355"));
    ASSERT_EQ(result.turns.size(), 3);
    EXPECT_EQ(result.turns[0].move.id + 1, 4);
    EXPECT_TRUE(std::ranges::all_of(result.turns, &MoveReport::proven));
    EXPECT_LT(result.simulations, 20'000);
}

TEST(Turns, AProvenWinStaysFirst) {
    Settings settings = parse_settings("mcts:simulations=10000");
    settings.focus.turns = 3;
    for (Word seed = 1; seed < 4; ++seed) {
        const Result result = searched(*make_game("connect_four")->search({settings, nullptr}),
                                       *connect_four_after("6466435544362342112322311"), seed);
        EXPECT_TRUE(result.turns[0].proven && result.moves[0].proven);
        EXPECT_EQ(result.moves[0].value, 1);
    }
}

TEST(Turns, AreComparedThoughTheGraphIsFull) {
    Settings settings = parse_settings("mcts:simulations=40000,memory=1,expand=1");
    settings.focus.turns = 3;
    const Result result =
        searched(*make_game("connect_four")->search({settings, nullptr}), *connect_four_after(""));
    EXPECT_TRUE(result.memory_limit_reached);
    EXPECT_GT(result.turns.at(2).visits, 40'000 / 12);
}

TEST(Turns, AGameSaysWhereOneEnds) {
    TreeGame game(2);
    const int end = game.lottery({1, 1});
    const int next_turn = game.choice(0, {end, end});
    game.end_turn_here();
    const int second = game.choice(0, {next_turn, next_turn});
    game.choice(0, {second, second});
    const MoveReport best = searched(game, game.start(), "mcts").moves[0];
    EXPECT_EQ(best.own_moves, 1);
    EXPECT_EQ(best.line.size(), 2);
}

}  // namespace
}  // namespace nomads::toys
