// Search finds the exact answer in games that are small enough to solve.
#include <gmock/gmock.h>

#include "tests/support/hunch.h"
#include "tests/support/searching.h"
#include "tests/support/solver.h"
#include "tests/support/tree_game.h"

namespace nomads::toys {
namespace {

// Each searcher explores enough to converge, whatever the defaults are tuned to.
const std::vector<std::string> Searchers = {
    "uct:threads=1",
    "mcts:c=1",
    "mcts:c=1,solver=false",
    "mcts:c=1,expand=1,fpu=0.9",
    "mcts:c=1,selection=rave,solver=false",
    "mcts:c=1,selection=rave,threads=2,parallel=tree",
    "mcts:c=1,merge=false,reward=lead",
    "mcts:c=1,threads=2,parallel=tree",
    "mcts:c=1,threads=2,parallel=root",
    "mcts:c=2,selection=puct",
    "mcts:c=2,selection=puct,noise=1,threads=2,parallel=tree",
    "mcts:c=2,selection=gumbel,noise=1",
    "mcts:c=2,selection=gumbel,threads=2,parallel=root"};

const std::vector<std::string> NetworkSearchers = {
    "net:threads=1",
    "net:merge=false,solver=false",
    "net:threads=2,parallel=tree",
    "noisy net:c=1,selection=uct",
    "noisy net:c=1,selection=uct,threads=2,parallel=tree",
    "noisy net:c=1,selection=uct,threads=2,parallel=root,expand=2",
    "noisy net:threads=1"};

// A value is a mean that includes exploration, so each of two separate trees needs the full budget.
std::string with_budget(const std::string& spec, int simulations) {
    const int trees = spec.find("parallel=root") == std::string::npos ? 1 : 2;
    return concat(spec, ",simulations=", trees * simulations);
}

class Solving : public testing::TestWithParam<std::string> {
  protected:
    static std::string spec(int simulations) { return with_budget(GetParam(), simulations); }

    static void expect_solved(const TreeGame& game, Word seed = 1) {
        const TreeGame::State root = game.start();
        const Seat seat = game.actor(root);
        const MoveReport best = searched(game, root, spec(20'000), seed).moves[0];
        const float exact = solve(game, root)[seat];
        EXPECT_EQ(solve(game, after(game, root, best.move))[seat], exact) << "seed " << seed;
        EXPECT_NEAR(best.value, exact, 0.06) << "seed " << seed;
    }
};

INSTANTIATE_TEST_SUITE_P(Search, Solving, testing::ValuesIn(Searchers), test_name);
INSTANTIATE_TEST_SUITE_P(Network, Solving, testing::ValuesIn(NetworkSearchers), test_name);

// A search that took turns to alternate would expect its opponent to spoil this.
TEST_P(Solving, OneSeatMovesFiveTimesRunning) {
    TreeGame game(2);
    int rest = game.won_by(0);
    for (int turn = 0; turn < 4; ++turn) rest = game.choice(0, {game.lottery({1, 1}), rest});
    game.choice(0, {game.lottery({3, 2}), rest});
    EXPECT_EQ(solve(game, game.start())[0], 1);
    expect_solved(game);
}

// Seat 1 could ruin seat 0, but gains more by sharing with it.
TEST_P(Solving, EachOfThreeSeatsPlaysForItself) {
    TreeGame game(3);
    const int trust = game.choice(1, {game.lottery({1, 1, 8}), game.lottery({5, 4, 1})});
    game.choice(0, {game.lottery({1, 1, 1}), trust});
    EXPECT_EQ(solve(game, game.start())[0], 0.5);
    expect_solved(game);
}

// Half of the outcomes lose, but they are rare, and the reply depends on which was drawn.
TEST_P(Solving, ChanceCountsByItsOdds) {
    TreeGame game(2);
    const int win = game.won_by(0);
    const int loss = game.won_by(1);
    const int gamble = game.draw({loss, game.choice(0, {win, loss}), game.choice(0, {loss, win}),
                                  game.choice(1, {win, loss})},
                                 {1, 3, 3, 1});
    game.choice(0, {gamble, game.lottery({3, 2})});
    EXPECT_EQ(solve(game, game.start())[0], 0.75);
    expect_solved(game);
}

// Seats move in any order. Every choice has a clear best move, so that the answer is unique.
int grow(TreeGame& game, int depth, bool root, Rng& rng) {
    constexpr float Margin = 0.2F;
    if (depth == 0) {
        std::vector<int> weights(game.players());
        for (int& weight : weights) weight = 1 << rng.below(4);
        return game.lottery(weights);
    }
    while (true) {
        const std::vector children = {grow(game, depth - 1, false, rng),
                                      grow(game, depth - 1, false, rng)};
        if (!root && rng.below(4) == 0) return game.draw(children, {1, 1 + rng.below(3)});
        const Seat seat = rng.below(game.players());
        if (std::abs(solve(game, {children[0]})[seat] - solve(game, {children[1]})[seat]) > Margin)
            return game.choice(seat, children);
    }
}

TEST_P(Solving, RandomTreesOfTwoToFourSeats) {
    for (Word seed = 0; seed < 6; ++seed) {
        TreeGame game(2 + static_cast<int>(seed % 3));
        Rng rng(seed);
        grow(game, 3, true, rng);
        expect_solved(game, seed);
    }
}

TEST_P(Solving, TheOneWinningMoveIsFoundAmongAnyNumber) {
    for (int moves = 1; moves <= TreeGame::MaxMoves; ++moves)
        for (const int winner : {0, moves / 2, moves - 1}) {
            TreeGame game(2);
            std::vector children(moves, game.won_by(0));
            children[winner] = game.won_by(1);
            // Below the root, since Gumbel looks at only some of the root's moves.
            game.choice(0, {game.choice(1, children)});
            ASSERT_LT(searched(game, game.start(), spec(60 * moves)).moves[0].value, 0.5)
                << "move " << winner << " of " << moves;
        }
}

class Tactics : public Solving {};

INSTANTIATE_TEST_SUITE_P(Search, Tactics, testing::ValuesIn(Searchers), test_name);

TEST_P(Tactics, ConnectFour) {
    const auto best = [](std::string_view columns, int simulations) {
        return searched(spec(simulations), columns).moves[0].move.id + 1;
    };
    EXPECT_EQ(best("121212", 500), 1) << "win, rather than block";
    EXPECT_EQ(best("62626", 3000), 6) << "block";
    EXPECT_THAT(best("4455", 10'000), testing::AnyOf(3, 6)) << "make three with both ends open";
    EXPECT_THAT(best("445", 30'000), testing::AnyOf(3, 6)) << "and prevent it";
}

// Seat 0's share of the win in Hunch, over these deals. Unless it is `clairvoyant`, it must make
// the same move in all of them. Seat 1 knows everything.
float worth(const std::vector<Hunch::State>& deals, Move move, bool clairvoyant) {
    const Hunch game;
    std::vector<Hunch::State> next = deals;
    for (Hunch::State& state : next) Hunch::play(state, move);
    float share = 0;
    if (Hunch::actor(next[0]) == 0 && !clairvoyant) {
        MoveList<Hunch> moves;
        Hunch::legal_moves(next[0], moves);
        for (const Move reply : moves) share = std::max(share, worth(next, reply, false));
    } else {
        for (const Hunch::State state : next) share += solve(game, state)[0] / Hunch::Cards;
    }
    return share;
}

class HiddenCards : public testing::TestWithParam<std::string> {
  protected:
    HiddenCards() {
        for (int card = 0; card < Hunch::Cards; ++card)
            deals.push_back(after(game, Hunch::start(), Move(Hunch::Deal + card)));
    }

    Result search(std::string_view hidden) const {
        return searched(game, deals[0],
                        with_budget(concat("mcts:c=1,", GetParam(), ",hidden=", hidden), 20'000));
    }

    void expect_solved(const Result& result, int best, bool clairvoyant) const {
        const float exact = worth(deals, Move(best), clairvoyant);
        for (const MoveReport& other : result.moves)
            EXPECT_LE(worth(deals, other.move, clairvoyant), exact);
        EXPECT_EQ(result.moves[0].move.id, best);
        EXPECT_NEAR(result.moves[0].value, exact, 0.06);
    }

    Hunch game;
    std::vector<Hunch::State> deals;
};

using HiddenCardsWithANetwork = HiddenCards;

INSTANTIATE_TEST_SUITE_P(Search, HiddenCards,
                         testing::Values("threads=1", "threads=2,parallel=tree",
                                         "threads=2,parallel=root", "merge=false", "selection=puct",
                                         "selection=gumbel", "selection=rave"),
                         test_name);

// Hunch throws at a move that is illegal in the sampled world. If the ace were always on offer, the
// duel would be worth nothing.
TEST_P(HiddenCards, InformationSetSearchPicksTheRightMove) {
    EXPECT_FLOAT_EQ(worth(deals, Move(Hunch::Duel), false), 0.4F);
    for (const std::string_view hidden : {"so", "mo"}) {
        SCOPED_TRACE(hidden);
        const Result result = search(hidden);
        expect_solved(result, Hunch::Duel, false);
        EXPECT_LT(report_of(result, Hunch::Guess).value, 0.35);
    }
}

TEST_P(HiddenCards, DeterminizedSearchAssumesThatItWillKnowTheCard) {
    EXPECT_FLOAT_EQ(worth(deals, Move(Hunch::Guess), false), 0.2F);
    expect_solved(search("pimc,worlds=24"), Hunch::Guess, true);
}

// The evaluator sees the card, so it is sure that guessing wins. Only averaging over worlds shows
// that seat 0 must name one card for all of them.
TEST_F(HiddenCardsWithANetwork, WorldsAreAveragedAndEveryCardGetsItsOwnValue) {
    for (const std::string settings : {"hidden=so", "hidden=mo", "threads=2,parallel=tree"})
        for (Word seed = 0; seed < 3; ++seed) {
            SCOPED_TRACE(concat(settings, ", seed ", seed));
            const Result result = searched(
                game, deals[0], "net:simulations=8000,selection=uct,c=1," + settings, seed);
            expect_solved(result, Hunch::Duel, false);
            EXPECT_NEAR(report_of(result, Hunch::Guess).value, 0.2, 0.12);
            EXPECT_FALSE(std::ranges::any_of(result.moves, &MoveReport::proven));
        }
}

TEST(HiddenCard, TheBaselinePicksTheRightMove) {
    const Hunch game;
    const Hunch::State state = after(game, Hunch::start(), Move(Hunch::Deal + Hunch::Ace));
    EXPECT_EQ(searched(game, state, "uct:simulations=5000").moves[0].move.id, Hunch::Duel);
}

// In a match the referee holds the state, and passes it on to the oracle alone.
TEST(HiddenCard, OnlyTheOracleNamesTheTrueCard) {
    const Hunch game;
    const auto guesses = [&](std::string_view hidden) {
        const auto agent = make_agent(game, parse_settings(concat("mcts:hidden=", hidden)));
        Monitor monitor;
        std::vector<int> named;
        for (std::uint8_t card = 0; card < Hunch::Cards; ++card) {
            agent->reset(1);
            const Hunch::State state = {Hunch::Naming, card, Hunch::Unknown};
            named.push_back(agent->choose_at(state, monitor).id - Hunch::Name);
        }
        return named;
    };
    EXPECT_THAT(guesses("oracle"), testing::ElementsAre(0, 1, 2, 3, 4));
    for (const std::string_view hidden : {"so", "mo", "pimc"})
        EXPECT_THAT(guesses(hidden), testing::Each(guesses(hidden)[0])) << hidden;
}

}  // namespace
}  // namespace nomads::toys
