// The policy that picks which of Origin's many actions a network values.
#include <gtest/gtest.h>

#include <set>

#include "games/origin/origin.h"
#include "search/search.h"

namespace nomads::origin {
namespace {

class Shortlist : public testing::Test {
  protected:
    // The choices of a random game that have more than this many moves.
    std::vector<State> choices(int more_than) {
        std::vector<State> found;
        for (State state = game.start(); Origin::actor(state) != Over;
             game.play(state, game.sample_move(state, rng)))
            if (legal(state).size() > more_than) found.push_back(state);
        return found;
    }

    Origin::Moves legal(const State& state) const {
        Origin::Moves moves;
        if (Origin::actor(state) >= 0) game.legal_moves(state, moves);
        return moves;
    }

    Origin game{2, Table::Dict{}};
    Network network = Network::random(2, Network::Block, std::vector<Word>(game.feature_words()), 1,
                                      game.num_factors());
    Rng rng{1};
};

TEST_F(Shortlist, KeepsEveryCardAndTheActionsThatScoreBest) {
    int cards = 0;
    for (const State& state : choices(20)) {
        Origin::Moves kept = legal(state);
        const auto output = shortlist(game, network, state, kept, {.earned = 4, .by_lot = 2}, rng);
        std::vector<std::pair<float, Move>> actions;
        for (const Move move : legal(state))
            if (const auto factors = game.factors(move); factors && output)
                actions.emplace_back(-output->score(*factors), move);
            else
                cards += static_cast<int>(kept.contains(move));
        std::ranges::sort(actions);
        ASSERT_EQ(kept.size(), legal(state).size() - std::ssize(actions) + 6);
        EXPECT_EQ(std::ranges::count_if(actions, [&](auto a) { return kept.contains(a.second); }),
                  6);
        for (int i = 0; i < 4; ++i) EXPECT_TRUE(kept.contains(actions[i].second));
    }
    EXPECT_GT(cards, 0);
}

TEST_F(Shortlist, ANetworkWithNoPolicyCutsNothing) {
    const Network plain = Network::random(2, Network::Block, network.baseline(), 1);
    const State state = choices(20).front();
    Origin::Moves moves = legal(state);
    EXPECT_FALSE(shortlist(game, plain, state, moves, {.earned = 4}, rng));
    EXPECT_TRUE(std::ranges::equal(moves, legal(state)));
}

// The next root is often in the graph already, with only its shortlist.
TEST_F(Shortlist, ASearchWeighsEveryMoveAtItsRoot) {
    Monitor monitor;
    int later_roots = 0;
    for (const std::string setting :
         {"hidden=so", "hidden=mo", "hidden=pimc", "selection=gumbel", "threads=2,parallel=tree"}) {
        Search search(game, parse_settings("net:simulations=200," + setting), &network);
        for (State state : choices(20)) {
            const Seat seat = Origin::actor(state);
            if (game.factors(*(legal(state).end() - 1))) continue;  // no card can be played
            for (bool later = false; Origin::actor(state) == seat && legal(state).size() > 20;
                 later = true) {
                later_roots += static_cast<int>(later);
                search.start(Origin::view(state, seat), 1);
                search.run(monitor);
                const std::vector<MoveReport> moves = search.result(false).moves;
                ASSERT_EQ(moves.size(), legal(state).size());
                std::set<float> leads;  // a move with no edge would be given the average
                for (const MoveReport& report : moves) leads.insert(report.lead);
                EXPECT_GT(leads.size(), moves.size() * 3 / 4);
                game.play(state, search.best());
            }
        }
    }
    EXPECT_GT(later_roots, 0);
}

TEST_F(Shortlist, ThePolicyLearnsADifferentFavouriteForEachPosition) {
    std::vector<State> states = choices(20);
    states.resize(5);
    const auto favourite = [&](const State& state) {
        return legal(state)[state.position.turn % 7];
    };
    const auto found = [&] {
        return std::ranges::count_if(states, [&](const State& state) {
            Origin::Moves moves = legal(state);
            shortlist(game, network, state, moves, {.earned = 1}, rng);
            return moves.contains(favourite(state));
        });
    };
    EXPECT_LT(found(), 2);
    for (int round = 0; round < 300; ++round)
        for (const State& state : states) {
            Origin::Moves moves = legal(state);
            const auto output =
                shortlist(game, network, state, moves, {.earned = 2, .by_lot = 6}, rng);
            if (!output) continue;
            PolicySample sample = {output->features, {}};
            for (const Move move : moves)
                if (const auto factors = game.factors(move))
                    sample.targets.push_back({*factors, move == favourite(state) ? 5.0F : 0.0F});
            network.learn_policy(sample, 0.02F);
        }
    EXPECT_EQ(found(), 5);
}

}  // namespace
}  // namespace nomads::origin
