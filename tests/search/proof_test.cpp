// What search calls proven is exact, and what can be proven is.
#include <gmock/gmock.h>

#include "games/connect_four/connect_four.h"
#include "tests/support/searching.h"
#include "tests/support/tree_game.h"

namespace nomads::toys {
namespace {

class Proofs : public testing::TestWithParam<std::string> {
  protected:
    static Result search(const TreeGame& game, int simulations = 20'000, Word seed = 1) {
        return searched(game, game.start(), concat(GetParam(), ",simulations=", simulations), seed);
    }
};

INSTANTIATE_TEST_SUITE_P(Search, Proofs,
                         testing::Values("mcts:threads=1", "mcts:merge=false,selection=puct",
                                         "mcts:selection=gumbel", "mcts:threads=3,parallel=tree",
                                         "mcts:threads=2,parallel=root", "noisy net:threads=1",
                                         "noisy net:threads=3,parallel=tree"),
                         test_name);

// Seats move in any order, some moves are forced, and no seat is ever indifferent.
int grow_scored(TreeGame& game, int depth, int draws_in_ten, Rng& rng) {
    if (depth == 0) {
        PerSeat<int> scores{};
        for (Seat seat = 0; seat < game.players(); ++seat) scores[seat] = rng.below(100);
        return game.ending(scores);
    }
    const Seat seat = rng.below(game.players());
    std::map<float, int> by_lead;
    for (int tries = 1 + rng.below(4); tries > 0; --tries) {
        const int child = grow_scored(game, rng.below(5) == 0 ? 0 : depth - 1, draws_in_ten, rng);
        by_lead[solve_for(&Outcome::lead, game, {child}).lead[seat]] = child;
    }
    std::vector<int> children;
    children.reserve(by_lead.size());
    for (const auto& [lead, child] : by_lead) children.push_back(child);
    rng.shuffle(std::span(children));
    if (rng.below(10) < draws_in_ten) return game.draw(children, std::vector(children.size(), 1));
    return game.choice(seat, children);
}

TreeGame random_tree(Word seed, int draws_in_ten) {
    TreeGame game(2 + static_cast<int>(seed % 3));
    Rng rng(seed);
    const std::vector options = {grow_scored(game, 4, draws_in_ten, rng),
                                 grow_scored(game, 4, draws_in_ten, rng),
                                 grow_scored(game, 2, 0, rng)};
    game.choice(rng.below(game.players()), options);
    return game;
}

// Returns how many moves were called proven.
int expect_exact_where_proven(const TreeGame& game, const Result& result) {
    const Seat seat = game.actor(game.start());
    for (const MoveReport& report : result.moves) {
        if (!report.proven) continue;
        const Outcome exact =
            solve_for(&Outcome::lead, game, after(game, game.start(), report.move));
        EXPECT_EQ(report.lead, exact.lead[seat]);
        EXPECT_EQ(report.value, exact.win[seat]);
    }
    return static_cast<int>(std::ranges::count_if(result.moves, &MoveReport::proven));
}

TEST_P(Proofs, AGameWithoutChanceIsSolvedAndTheSearchStops) {
    for (Word seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const TreeGame game = random_tree(seed, 0);
        const Result result = search(game, 1'000'000, seed);
        EXPECT_EQ(expect_exact_where_proven(game, result), 3);
        EXPECT_LT(result.simulations, 100'000);
        EXPECT_EQ(result.moves[0].lead,
                  solve_for(&Outcome::lead, game, game.start()).lead[game.actor(game.start())]);

        TreeGame::State end = after(game, game.start(), result.moves[0].move);
        for (const Move move : result.moves[0].line) game.play(end, move);
        EXPECT_EQ(outcome_of(game, end).lead[game.actor(game.start())], result.moves[0].lead);
    }
}

TEST_P(Proofs, NoProofIsFalseWhereThereIsChance) {
    int proven = 0;
    for (Word seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const TreeGame game = random_tree(seed, 2);
        // With so much exploration, the option with no chance in it is searched however bad it is.
        const std::string spec = GetParam() + ",simulations=2000,c=100";
        proven += expect_exact_where_proven(game, searched(game, game.start(), spec, seed));
    }
    EXPECT_GE(proven, 24);
    EXPECT_LT(proven, 3 * 24);
}

TEST_P(Proofs, AChanceStepProvesNothingHoweverLikelyItsOutcome) {
    TreeGame game(2);
    game.choice(0, {game.lottery({1'000'000, 1}), game.won_by(1)});
    const Result result = search(game, 2000);
    EXPECT_EQ(result.moves[0].move.id, 0);
    EXPECT_FALSE(result.moves[0].proven);
    EXPECT_EQ(result.simulations, 2000);
}

// So many real choices by the loser, none of which matters.
int dragged_out(TreeGame& game, int plies, Seat winner) {
    int rest = game.won_by(winner);
    for (; plies > 0; --plies) rest = game.choice(1 - winner, {rest, rest});
    return rest;
}

TEST_P(Proofs, AWinIsPlayedSoonAndALossLate) {
    for (const int players : {2, 3})
        for (const Seat winner : {0, 1}) {
            TreeGame game(players);
            game.choice(0, {dragged_out(game, 5, winner), dragged_out(game, 2, winner),
                            dragged_out(game, 9, winner), dragged_out(game, 3, winner)});
            EXPECT_EQ(search(game).moves[0].move.id, winner == 0 ? 1 : 2) << players << " players";
        }
}

TEST_P(Proofs, ALostSeatStillPlaysForPoints) {
    TreeGame game(2);
    const auto loses_by = [&](int least) {
        return game.choice(1, {game.ending({0, least - 1}), game.ending({0, least})});
    };
    game.choice(0, {loses_by(30), loses_by(4), loses_by(9)});
    const MoveReport best = searched(game, game.start(), GetParam() + ",reward=win").moves[0];
    EXPECT_TRUE(best.proven);
    EXPECT_EQ(best.lead, -4);
}

TEST_P(Proofs, ASeatThatDoesNotMindFavoursTheEarliest) {
    TreeGame game(3);
    const int either =
        game.choice(2, {game.ending({4, 9, 0}), game.ending({9, 4, 0}), game.ending({2, 9, 0})});
    game.choice(1, {either, either});
    for (Word seed = 0; seed < 10; ++seed) EXPECT_EQ(search(game, 2000, seed).moves[0].lead, -5);
}

TEST(Proof, TheBudgetThatIsLeftGoesToFindingAShorterWin) {
    for (Word seed = 0; seed < 4; ++seed)
        EXPECT_EQ(searched("mcts:simulations=50000", "65623372664", seed).moves[0].move.id + 1, 4);
}

TEST(Proof, APolicyGivesNothingToWhatIsProvenWorse) {
    const Result result = searched("mcts", "715121127344523776");
    ASSERT_FALSE(result.moves[0].proven);
    ASSERT_TRUE(report_of(result, 3).proven);
    EXPECT_EQ(report_of(result, 3).policy, 0);
    float total = 0;
    for (const MoveReport& report : result.moves) total += report.policy;
    EXPECT_FLOAT_EQ(total, 1);
}

TEST(Proof, ScoresTooLargeToProveAreStillSearched) {
    TreeGame game(2);
    game.choice(0, {game.ending({0, 100'000}), game.ending({100'000, 0})});
    const MoveReport best = searched(game, game.start(), "mcts").moves[0];
    EXPECT_EQ(best.lead, 100'000);
    EXPECT_FALSE(best.proven);
}

TEST(Proof, CanBeTurnedOffAndTheBaselineHasNone) {
    for (const std::string_view spec : {"mcts:solver=false", "uct"}) {
        const Result result = searched(spec, "121212");
        EXPECT_EQ(result.simulations, 1000);
        EXPECT_FALSE(std::ranges::any_of(result.moves, &MoveReport::proven));
    }
}

TEST(Proof, AWinInOneIsNeverMissed) {
    for (Word seed = 0; seed < 20; ++seed) {
        EXPECT_EQ(searched("mcts", "273127223773373642", seed).moves[0].move.id + 1, 5);
        for (const std::string settings : {"selection=gumbel,threads=8", "threads=16"})
            EXPECT_EQ(
                searched("mcts:simulations=100," + settings, "717272", seed).moves[0].move.id + 1,
                7);
    }
}

TEST(Proof, AWinThatPlayoutsDislikeIsFound) {
    for (Word seed = 0; seed < 10; ++seed) {
        const MoveReport best =
            searched("mcts:simulations=200000", "62142532161134225163533512355", seed).moves[0];
        EXPECT_EQ(best.move.id + 1, 4);
        EXPECT_TRUE(best.proven);
        EXPECT_EQ(best.value, 1);
    }
}

using connect_four::ConnectFour;

// For the mover: 100 less the plies to a win, the negative of that for a loss, and 0 for a draw.
int negamax(ConnectFour::State state, std::map<Key, int>& known) {
    if (ConnectFour::actor(state) == Over) return connect_four::has_four(state.waiter) ? -100 : 0;
    if (const auto found = known.find(hash_of(state)); found != known.end()) return found->second;
    int best = -100;
    for (const int cell : members(state.playable())) {
        ConnectFour::State next = state;
        next.drop(bit(cell));
        const int value = -negamax(next, known);
        best = std::max(best, value > 0 ? value - 1 : value < 0 ? value + 1 : 0);
    }
    return known[hash_of(state)] = best;
}

// A game that is not over after so many moves: its columns, and its state.
std::pair<std::string, ConnectFour::State> endgame(std::size_t moves, Rng& rng) {
    while (true) {
        std::string columns;
        ConnectFour::State state = ConnectFour::start();
        while (columns.size() < moves && ConnectFour::actor(state) != Over) {
            const Move move = ConnectFour::guided_move(state, rng);
            columns += static_cast<char>('1' + move.id);
            ConnectFour::play(state, move);
        }
        if (ConnectFour::actor(state) != Over) return {columns, state};
    }
}

TEST(Proof, ConnectFourEndgamesAreWonByTheShortestWay) {
    Rng rng(1);
    int long_wins = 0;
    for (int found = 0; found < 60;) {
        auto [columns, state] = endgame(29, rng);
        std::map<Key, int> known;
        const int exact = negamax(state, known);
        const MoveReport best =
            searched(found++ % 2 == 0 ? "mcts:simulations=20000"
                                      : "mcts:simulations=20000,threads=2,parallel=tree",
                     columns)
                .moves[0];
        ConnectFour::play(state, best.move);
        EXPECT_TRUE(best.proven) << columns;
        EXPECT_NEAR(-negamax(state, known), exact, 1) << columns;  // one ply has been played
        long_wins += static_cast<int>(exact > 0 && exact < 97);
    }
    EXPECT_GT(long_wins, 3);
}

// Alpha-beta gives a move a new, proven child while other threads are still below the old one.
TEST(Proof, AVisitThatIsUnderWayLeavesAProofAsItIs) {
    const auto game = make_game("connect_four");
    const auto network = std::make_shared<Network>(game->fresh_network(Network::Block, 1));
    const Settings settings = parse_settings("net:simulations=2000,threads=4,parallel=tree");
    Rng rng(1);
    int proofs = 0;
    for (int i = 0; i < 40; ++i) {
        const auto [columns, state] = endgame(28, rng);
        std::map<Key, int> known;
        for (const MoveReport& report :
             searched(*game->search({settings, network}), *connect_four_after(columns)).moves) {
            if (!report.proven) continue;
            ConnectFour::State next = state;
            ConnectFour::play(next, report.move);
            const int exact = -negamax(next, known);
            EXPECT_EQ(report.value, exact > 0 ? 1 : exact < 0 ? 0 : 0.5) << columns;
            ++proofs;
        }
    }
    EXPECT_GT(proofs, 40);
}

// Far more positions than simulations, so that only alpha-beta can do it.
TEST(Proof, AlphaBetaSolvesWhatSimulationsCannotReach) {
    const Result result = searched("mcts:simulations=20000", "5554224333234511764415115");
    EXPECT_TRUE(result.moves[0].proven);
    EXPECT_EQ(result.moves[0].value, 1);
}

}  // namespace
}  // namespace nomads::toys
