#include "games/connect_four/connect_four.h"

#include <algorithm>

#include "tests/support/errors.h"

namespace nomads::connect_four {
namespace {

using State = ConnectFour::State;

State after(std::string_view columns) {
    State state = ConnectFour::start();
    for (const char column : columns) ConnectFour::play(state, Move(column - '1'));
    return state;
}

State board(const Names& rows) { return ConnectFour::state_from(Table::Dict{{"board", rows}}); }

// John Tromp, "Number of legal 7 X 6 Connect-Four positions after n plies", oeis.org/A212693.
// Games first end at ply 7, so the last two counts depend on wins and on full columns.
TEST(ConnectFour, PositionsByDepthAreThePublishedOnes) {
    const auto discs = [](const State& state) { return std::pair(state.mover, state.waiter); };
    std::vector<State> positions = {ConnectFour::start()};
    for (const std::size_t published : {7, 49, 238, 1120, 4263, 16422, 54859, 184275, 558186}) {
        std::vector<State> next;
        for (const State& state : positions) {
            MoveList<ConnectFour> moves;
            if (ConnectFour::actor(state) != Over) ConnectFour::legal_moves(state, moves);
            for (const Move move : moves) ConnectFour::play(next.emplace_back(state), move);
        }
        std::ranges::sort(next, {}, discs);
        next.erase(std::ranges::unique(next, {}, discs).begin(), next.end());
        ASSERT_EQ(next.size(), published);
        positions = std::move(next);
    }
}

TEST(ConnectFour, FourInAnyDirectionScoresOne) {
    for (const std::string_view columns : {"1212121", "1122334", "12233434464", "76655454424"}) {
        EXPECT_EQ(ConnectFour::actor(after(columns.substr(0, columns.size() - 1))), 0) << columns;
        EXPECT_EQ(ConnectFour::actor(after(columns)), Over) << columns;
        EXPECT_EQ(ConnectFour::score(after(columns), 0), 1);
        EXPECT_EQ(ConnectFour::score(after(columns), 1), 0);
    }
}

TEST(ConnectFour, ALineDoesNotWrapFromOneColumnIntoTheNext) {
    const State state = board({"x......", "x......", "o......", "o......", "ox.....", "xx.o..o"});
    EXPECT_EQ(ConnectFour::actor(state), 0);
}

TEST(ConnectFour, AFullBoardIsATie) {
    const State state = board({"oxoxoxo", "oxoxoxo", "xoxoxox", "xoxoxox", "oxoxoxo", "xoxoxox"});
    EXPECT_EQ(ConnectFour::actor(state), Over);
    EXPECT_EQ(ConnectFour::score(state, 0) + ConnectFour::score(state, 1), 0);
}

TEST(ConnectFour, ThreatsAreTheCellsThatWouldMakeFour) {
    Rng rng(1);
    for (int game = 0; game < 50; ++game)
        for (State state = ConnectFour::start(); ConnectFour::actor(state) != Over;
             ConnectFour::play(state, ConnectFour::sample_move(state, rng)))
            for (const int cell : members(Board & ~state.filled()))
                ASSERT_EQ(has(threats(state.mover), cell), has_four(state.mover | bit(cell)));
}

TEST(ConnectFour, AGuidedMoveWinsIfItCanAndBlocksIfItMust) {
    Rng rng(1);
    for (int trial = 0; trial < 20; ++trial) {
        EXPECT_EQ(ConnectFour::name(ConnectFour::guided_move(after("121212"), rng)), "1");
        EXPECT_EQ(ConnectFour::name(ConnectFour::guided_move(after("32323"), rng)), "3");
    }
}

TEST(ConnectFour, AnImpossibleBoardIsRefused) {
    EXPECT_ERROR(board({"x......", "......."}), "cannot float");
    EXPECT_ERROR(board({"xx....."}), "x moves first");
    EXPECT_ERROR(board({"ooo....", "xxxx..o"}), "the game ends as soon as");
    EXPECT_ERROR(board({"x.."}), "board[0]: a row is seven");
    EXPECT_ERROR(ConnectFour::state_from(parse_json(R"({"board":["x......"],"player":0})")),
                 "player: the board says otherwise");
}

}  // namespace
}  // namespace nomads::connect_four
