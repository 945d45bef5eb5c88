// Agents, the dealer and the referee.
#include "search/play/match.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "tests/support/tree_game.h"

namespace nomads::toys {
namespace {

std::set<int> choices_of(const TreeGame& game, std::string_view spec) {
    const auto agent = make_agent(game, parse_settings(spec));
    Monitor monitor;
    std::set<int> ids;
    for (int i = 0; i < 100; ++i) ids.insert(agent->choose_at(game.start(), monitor).id);
    return ids;
}

TEST(Agents, RandomPlaysAnythingAndGreedyItsOwnBestScore) {
    TreeGame game(2);
    game.choice(
        1, {game.ending({0, 2}), game.ending({9, 3}), game.ending({0, 1}), game.ending({8, 3})});
    EXPECT_THAT(choices_of(game, "random"), testing::ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(choices_of(game, "greedy"), testing::ElementsAre(1, 3));
}

TEST(Dealer, DrawsFromOneDeckLeaveTheOthersAlone) {
    TreeGame game(2);
    const std::vector cards(30, game.won_by(0));
    const std::array decks = {game.draw(cards, std::vector(30, 1), 0),
                              game.draw(cards, std::vector(30, 1), 1)};
    const auto dealt = [&](Word seed, int deck, int other_draws) {
        Dealer dealer(game, seed);
        std::vector<int> ids;
        for (int i = 0; i < 20; ++i) {
            for (int j = 0; j < other_draws; ++j) dealer.draw({decks[1 - deck]});
            ids.push_back(dealer.draw({decks[deck]}).id);
        }
        return ids;
    };
    EXPECT_EQ(dealt(1, 0, 0), dealt(1, 0, 3));
    EXPECT_NE(dealt(1, 0, 0), dealt(1, 1, 0));
    EXPECT_NE(dealt(1, 0, 0), dealt(2, 0, 0));
    EXPECT_THAT(dealt(1, 0, 0), testing::Not(testing::Each(dealt(1, 0, 0)[0])));
}

// Three seats move in turn, with a draw after each move. Whatever they do, seat k scores k + 1.
class Referee : public testing::Test {
  protected:
    struct Played {
        std::vector<int> moves;
        std::vector<int> scores;
        bool operator==(const Played&) const = default;
    };

    Referee() {
        int rest = game.ending({1, 2, 3});
        for (const Seat seat : {2, 1, 0, 2, 1, 0})
            rest = game.choice(seat,
                               std::vector(5, game.draw(std::vector(9, rest), std::vector(9, 1))));
    }

    std::map<std::int64_t, Played> play(std::string_view spec, int threads,
                                        const std::vector<std::int64_t>& numbers) const {
        Match<TreeGame> match(
            game, [&](int) { return make_agent(game, parse_settings(spec)); }, 7, threads);
        Monitor monitor;
        match.play(numbers, monitor);
        const GameLog log = match.take_finished();
        std::map<std::int64_t, Played> games;
        auto moves = log.moves.begin();
        auto scores = log.scores.begin();
        for (std::size_t i = 0; i < log.numbers.size(); moves += log.lengths[i++], scores += 3)
            games[log.numbers[i]] = {{moves, moves + log.lengths[i]}, {scores, scores + 3}};
        return games;
    }

    static std::vector<int> draws(Played played) {
        std::erase_if(played.moves, [](int id) { return id < TreeGame::num_moves(); });
        return played.moves;
    }

    TreeGame game{3};
};

TEST_F(Referee, SeatsGoRoundTheTableOnOneDeal) {
    const auto games = play("random", 1, {0, 1, 2, 3});
    EXPECT_THAT(games.at(0).scores, testing::ElementsAre(1, 2, 3));
    EXPECT_THAT(games.at(1).scores, testing::ElementsAre(2, 3, 1));
    EXPECT_THAT(games.at(2).scores, testing::ElementsAre(3, 1, 2));
    EXPECT_EQ(draws(games.at(0)), draws(games.at(2)));
    EXPECT_NE(draws(games.at(0)), draws(games.at(3)));
}

TEST_F(Referee, ChangingTheAgentsLeavesTheDeal) {
    const Played by_chance = play("random", 1, {0}).at(0);
    const Played by_search = play("mcts:simulations=50", 1, {0}).at(0);
    EXPECT_NE(by_chance.moves, by_search.moves);
    EXPECT_EQ(draws(by_chance), draws(by_search));
}

TEST_F(Referee, AGameDependsOnItsNumberAndNotOnThreadsOrOrder) {
    const auto games = play("mcts:simulations=50", 1, {0, 1, 2, 3, 4, 5, 6});
    EXPECT_EQ(games.size(), 7U);
    EXPECT_EQ(games, play("mcts:simulations=50", 3, {6, 2, 4, 0, 5, 3, 1}));
}

}  // namespace
}  // namespace nomads::toys
