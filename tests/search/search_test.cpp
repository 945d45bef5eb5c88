// How a search spends its budget, its memory and its seed.
#include <set>

#include "tests/support/errors.h"
#include "tests/support/searching.h"
#include "tests/support/tree_game.h"

namespace nomads::toys {
namespace {

const std::vector<std::string> Threadings = {"threads=1", "threads=3,parallel=root",
                                             "threads=3,parallel=tree"};

TEST(Search, MakesExactlyTheSimulationsAskedFor) {
    for (const std::string& threads : Threadings)
        for (const int simulations : {1, 2, 7, 3001}) {
            const Result result = searched(concat("mcts:simulations=", simulations, ",", threads));
            EXPECT_EQ(result.simulations, simulations) << threads;
            EXPECT_EQ(total_visits(result), simulations) << threads;
        }
}

TEST(Search, TheFirstBudgetToRunOutEndsIt) {
    for (const std::string& threads : Threadings) {
        const Result timed = searched("mcts:seconds=0.02,simulations=2000000000," + threads);
        EXPECT_GE(timed.seconds, 0.02);
        EXPECT_GT(timed.simulations, 0);
        EXPECT_EQ(searched("mcts:seconds=100000,simulations=50," + threads).simulations, 50);
    }
}

TEST(Search, ReportsEveryLegalMoveBestFirst) {
    for (const std::string selection : {"uct", "puct", "gumbel", "rave"}) {
        const Result result = searched("mcts:simulations=300,selection=" + selection, "111111");
        std::set<int> ids;
        float policy = 0;
        for (const MoveReport& report : result.moves) {
            ids.insert(report.move.id);
            policy += report.policy;
            EXPECT_LE(report.visits, result.moves[0].visits + 1);
            EXPECT_THAT(report.value, testing::AllOf(testing::Ge(0), testing::Le(1)));
        }
        EXPECT_THAT(ids, testing::ElementsAre(1, 2, 3, 4, 5, 6));
        EXPECT_NEAR(policy, 1, 1e-5);
    }
}

TEST(Search, GumbelHalvesTheMovesItConsiders) {
    const Result result = searched("mcts:simulations=2100,selection=gumbel");
    EXPECT_NEAR(result.moves[0].visits, result.moves[1].visits, 10);
    EXPECT_GT(result.moves[1].visits, 4 * result.moves.back().visits);
    EXPECT_GT(result.moves.back().visits, 0);
}

TEST(Search, GumbelBreaksTiesAtRandom) {
    TreeGame game(2);
    game.choice(0, std::vector(TreeGame::MaxMoves, game.lottery({1, 1})));
    std::set<Move> tried;
    for (Word seed = 0; seed < 20; ++seed)
        for (const MoveReport& report :
             searched(game, game.start(), "mcts:simulations=64,selection=gumbel", seed).moves)
            if (report.visits > 0) tried.insert(report.move);
    EXPECT_EQ(tried.size(), TreeGame::MaxMoves);
}

TEST(Search, ThreadsThatWouldThinOutTheBudgetAreNotUsed) {
    EXPECT_EQ(findings(searched("mcts:simulations=1000,threads=32")),
              findings(searched("mcts:simulations=1000,threads=1")));
    EXPECT_EQ(searched("mcts:simulations=3000,threads=32").threads, 3);
    EXPECT_EQ(searched("mcts:simulations=400,threads=32,parallel=tree").threads, 4);
    EXPECT_EQ(searched("mcts:seconds=0.001,threads=64").threads, 1);
    EXPECT_EQ(searched("mcts:seconds=0.01,threads=1024").threads, available_threads());
    EXPECT_EQ(searched("uct:simulations=100,threads=8").threads, 8) << "its results are frozen";
}

TEST(Search, MctsCanBeSetToBeTheBaseline) {
    EXPECT_EQ(findings(searched("mcts:simulations=3000,c=1.41421356,playouts=random,reward=win,"
                                "merge=false,reuse=false,solver=false,expand=2")),
              findings(searched("uct:simulations=3000")));
}

TEST(Search, ExpandIsTheArrivalThatMakesANode) {
    const auto nodes = [](int expand) {
        return searched(concat("mcts:simulations=500,solver=false,merge=false,expand=", expand))
            .nodes;
    };
    EXPECT_EQ(nodes(1), 501);
    EXPECT_GT(nodes(2), nodes(20));
    EXPECT_EQ(nodes(1000), 1);
}

TEST(Search, FpuIsWhatAnUntriedMoveMustBeat) {
    TreeGame game(2);
    game.choice(0, std::vector(20, game.lottery({1, 0})));
    const auto tried = [&](std::string_view settings) {
        const Result result =
            searched(game, game.start(), concat("mcts:simulations=20,", settings));
        return std::ranges::count_if(result.moves, &MoveReport::searched);
    };
    EXPECT_EQ(tried("c=0"), 20);
    EXPECT_EQ(tried("c=0,fpu=0.5"), 1);
    EXPECT_EQ(tried("c=0,fpu=1,selection=puct"), 20);
    EXPECT_EQ(tried("c=0,fpu=0.1,selection=puct"), 1);
}

TEST(Search, AMoveThatIsPresumedPoorIsStillTriedInTheEnd) {
    EXPECT_TRUE(searched("mcts:fpu=0.3,simulations=20000").moves.back().searched);
}

// Seat 0 chooses a number eight times, and wins by how often that was 7. A playout shows what 7
// is worth long before the root has tried each move more than a few times.
TEST(Search, RaveLearnsFromMovesThatArePlayedLater) {
    constexpr int Turns = 8;
    TreeGame game(2);
    std::vector<int> by_count;
    for (int count = 0; count <= Turns; ++count) by_count.push_back(game.ending({10 * count, 10}));
    for (int left = Turns; left > 0; --left)
        for (int count = 0; count < left; ++count) {
            std::vector children(20, by_count[count]);
            children[7] = by_count[count + 1];
            by_count[count] = game.choice(0, children);
        }
    const auto finds = [&](std::string_view rule) {
        const std::string spec = concat("mcts:simulations=8,solver=false,selection=", rule);
        int found = 0;  // among the first 8 moves tried, of 20
        for (Word seed = 0; seed < 200; ++seed)
            found += int{report_of(searched(game, game.start(), spec, seed), 7).searched};
        return found;
    };
    EXPECT_GT(finds("rave"), 3 * finds("uct") / 2);
}

TEST(Search, TheRewardChoosesBetweenASureWinAndALargeLead) {
    TreeGame game(2);
    game.choice(
        0, {game.ending({1, 0}), game.draw({game.ending({100, 0}), game.ending({0, 1})}, {1, 1})});
    const Result for_win = searched(game, game.start(), "mcts:simulations=5000,c=1,reward=win");
    const Result for_lead = searched(game, game.start(), "mcts:simulations=5000,c=1,reward=lead");
    EXPECT_EQ(for_win.moves[0].move.id, 0);
    EXPECT_EQ(for_win.moves[0].lead, 1);
    EXPECT_EQ(for_lead.moves[0].move.id, 1);
    EXPECT_NEAR(for_lead.moves[0].lead, 49.5, 4);
}

TEST(Search, ALineFinishesTheTurnAndStopsAtChance) {
    TreeGame game(2);
    const int loss = game.won_by(1);
    const int reply = game.choice(1, {game.won_by(0), game.lottery({3, 1})});
    game.choice(0, {game.choice(0, {loss, loss, game.choice(0, {reply})}), loss});
    const MoveReport best = searched(game, game.start(), "mcts:simulations=3000,c=1").moves[0];
    EXPECT_THAT(best.line, testing::ElementsAre(Move(2), Move(0), Move(1)));
    EXPECT_EQ(best.own_moves, 2);
}

TEST(Search, ATurnLongerThanADescentIsPlayedOut) {
    TreeGame game(2);
    for (int rest = game.won_by(0), turn = 0; turn < 300; ++turn)
        rest = game.choice(0, {rest, rest});
    const Result result = searched(game, game.start(), "mcts:simulations=2000,merge=true");
    EXPECT_EQ(result.moves[0].value, 1);
    EXPECT_EQ(result.moves[0].own_moves, 299);
}

TEST(Search, MergingGivesAPositionOneNode) {
    constexpr int Turns = 12;
    TreeGame game(2);
    for (int rest = game.lottery({1, 1}), turn = 0; turn < Turns; ++turn)
        rest = game.choice(turn % 2, {rest, rest});
    EXPECT_EQ(searched(game, game.start(), "mcts:simulations=3000,merge=true").nodes, Turns);
    EXPECT_GT(searched(game, game.start(), "mcts:simulations=3000,merge=false").nodes, 5 * Turns);
}

// The visits at the root of a second search, two moves down the line that the first expected.
int visits_at_next_turn(const std::string& spec) {
    const auto search = connect_four_search(spec + ",simulations=5000");
    const auto state = connect_four_after("");
    const MoveReport best = searched(*search, *state).moves[0];
    state->play(best.move);
    state->play(best.line.at(0));
    return total_visits(searched(*search, *state));
}

TEST(Search, ReuseKeepsWhatWasLearnedOfTheNextPosition) {
    for (const std::string& threads : Threadings) {
        EXPECT_GT(visits_at_next_turn("mcts:reuse=true," + threads), 5050);
        EXPECT_EQ(visits_at_next_turn("mcts:reuse=false," + threads), 5000);
    }
    EXPECT_EQ(visits_at_next_turn("uct:threads=1"), 5000);
}

TEST(Search, AtTheMemoryLimitTheTreeStopsAndTheSearchGoesOn) {
    for (const std::string& threads : Threadings) {
        const std::string spec = "mcts:simulations=40000,c=2,playouts=random," + threads;
        const Result tight = searched(spec + ",memory=1");
        EXPECT_TRUE(tight.memory_limit_reached) << threads;
        EXPECT_LE(tight.bytes, 1U << 20);
        EXPECT_EQ(total_visits(tight), 40'000);
        EXPECT_EQ(tight.moves[0].move.id, 3) << "the middle column";

        const Result roomy = searched(spec);
        EXPECT_FALSE(roomy.memory_limit_reached);
        EXPECT_GT(roomy.nodes, tight.nodes);
    }
}

TEST(Search, ASeedFixesTheResultWithATreeForEachThread) {
    for (const std::string settings : {"threads=1", "threads=3,parallel=root",
                                       "selection=puct,noise=1", "selection=gumbel,noise=1"}) {
        const std::string spec = "mcts:simulations=3000," + settings;
        EXPECT_EQ(findings(searched(spec, "44", 5)), findings(searched(spec, "44", 5)));
        EXPECT_NE(findings(searched(spec, "44", 5)), findings(searched(spec, "44", 6)));
    }
}

TEST(Search, WithoutReuseEarlierSearchesLeaveNoTrace) {
    const std::string spec = "mcts:simulations=30000,c=2,playouts=random,memory=1,reuse=false";
    const auto search = connect_four_search(spec);
    searched(*search, *connect_four_after("44"), 9);
    EXPECT_EQ(findings(searched(*search, *connect_four_after("44"))),
              findings(searched(spec, "44")));
}

TEST(Search, SlicingAndLookingDoNotChangeTheResult) {
    for (const std::string settings :
         {"threads=1", "threads=2,parallel=root", "selection=gumbel"}) {
        const std::string spec = "mcts:simulations=2500," + settings;
        const auto search = connect_four_search(spec);
        search->start(*connect_four_after("")->view(0), 1);
        int slices = 1;
        for (Monitor monitor; !search->run(monitor, 0); ++slices) search->result(true);
        EXPECT_GT(slices, 1);
        EXPECT_EQ(findings(search->result(true)), findings(searched(spec)));
    }
}

TEST(Search, AnInterruptedSearchCanBeReadAndStartedAgain) {
    for (const std::string& threads : Threadings) {
        const auto search = connect_four_search("mcts:seconds=100000," + threads);
        search->start(*connect_four_after("")->view(0), 1);
        Monitor interrupting([] { fail("interrupted"); });
        EXPECT_ERROR(search->run(interrupting, Forever), "interrupted");
        const Result so_far = search->result(true);
        EXPECT_EQ(total_visits(so_far), so_far.simulations);

        Monitor quiet;
        search->start(*connect_four_after("4")->view(1), 1);
        EXPECT_FALSE(search->run(quiet, 0));
        EXPECT_GT(search->result(true).simulations, 0);
    }
}

TEST(Search, RefusesAPositionWhereItsSeatIsNotToMove) {
    TreeGame game(2);
    const int end = game.won_by(0);
    const int turn = game.choice(1, {end, end});
    const int draw = game.lottery({1, 1});
    Search search(game, parse_settings("mcts"));
    EXPECT_ERROR(search.start(view_of(game, {end}, 0), 1), "the game is over");
    EXPECT_ERROR(search.start(view_of(game, {draw}, 0), 1), "a chance step comes next");
    EXPECT_ERROR(search.start(view_of(game, {turn}, 0), 1), "seat 1 moves next");
    EXPECT_ERROR(searched("mcts:hidden=oracle"), "only inside a match");
}

}  // namespace
}  // namespace nomads::toys
