// The type-erased interface checks its input, and keeps alive whatever it needs.
#include "bindings/any_game.h"

#include "tests/support/errors.h"
#include "tests/support/searching.h"

namespace nomads::toys {
namespace {

TEST(AnyGame, IsFoundByItsNameAsPeopleTypeIt) {
    EXPECT_EQ(make_game(" Connect-Four ")->facts().about.name, "connect_four");
    EXPECT_EQ(make_game("connect four")->facts().players, 2);
    EXPECT_ERROR(make_game("connect_for"), "did you mean connect_four?");
    EXPECT_ERROR(make_game("connect_four", 3), "is for 2 players, not 3");
    EXPECT_ERROR(make_game("connect_four", 2, Table::Dict{{"rows", 5}}), "there is no option rows");
}

TEST(AnyGame, ANameIsRegisteredOnce) {
    EXPECT_ERROR(add_game(InterfaceVersion, make_game("connect_four")->facts().about, {}),
                 "already a game named");
    EXPECT_ERROR(add_game(InterfaceVersion, {"crowd", "", 2, MaxSeats + 1, 1, 1, 1}, {}),
                 "a game is for 2 to");
    EXPECT_ERROR(add_game(InterfaceVersion - 1, {"stale", "", 2, 2, 1, 1, 1}, {}),
                 "build it again");
}

TEST(AnyGame, AnIllegalMoveChangesNothing) {
    const auto state = connect_four_after("111111");
    const auto view = state->view(1);
    for (AnyPosition* position : std::array<AnyPosition*, 2>{state.get(), view.get()}) {
        const std::string before = position->bytes();
        EXPECT_ERROR(position->play(Move(0)), "\"1\" is not legal. Legal here: 2, 3, 4, 5, 6, 7");
        EXPECT_ERROR(position->play(Move(60'000)), "there is no move 60000");
        EXPECT_EQ(position->bytes(), before);
    }
    EXPECT_ERROR(connect_four_after("1212121")->play(Move(3)), "the game is over");
    EXPECT_ERROR(state->view(2), "there is no seat 2");
}

TEST(AnyGame, ASearchIsUsedInOrder) {
    EXPECT_ERROR(connect_four_search("mcts")->result(false), "has not been started");
    EXPECT_ERROR(connect_four_search("random"), "does not search");
    EXPECT_ERROR(connect_four_search("net"), "needs weights");
}

// Only AddressSanitizer would be sure to notice otherwise.
TEST(AnyGame, AnAgentOutlivesItsGameAndNetwork) {
    auto game = make_game("connect_four");
    const auto agent = game->agent({parse_settings("net:simulations=50"),
                                    std::make_shared<Network>(game->fresh_network(64, 1))});
    game.reset();
    Monitor monitor;
    EXPECT_EQ(agent->choose(*connect_four_after("121212")->view(0), 1, monitor).id, 0);
}

class ManyViews : public testing::Test {
  protected:
    ManyViews() {
        for (const std::string_view columns : {"121212", "32323", "", "44"}) {
            const auto state = connect_four_after(columns);
            views.push_back(owned.emplace_back(state->view(state->actor())).get());
        }
    }

    // Searches with an evaluator that has no opinion, and values every leaf as `value` for all.
    std::unique_ptr<AnyBatch> evaluated(std::string_view spec, int leaves, float value = 0.5F) {
        auto batch = game->batch(parse_settings(spec, {}, true), views, seeds, leaves);
        while (const std::size_t count = batch->gather(monitor)) {
            EXPECT_LE(count, leaves * views.size());
            batch->resolve(std::vector(7 * count, 0.0F).data(),
                           std::vector(2 * count, value).data());
        }
        return batch;
    }

    std::shared_ptr<const AnyGame> game = make_game("connect_four");
    std::vector<std::unique_ptr<AnyView>> owned;
    std::vector<const AnyView*> views;
    std::vector<Word> seeds = {1, 2, 3, 4};
    Monitor monitor;
};

TEST_F(ManyViews, EachIsSearchedAsIfAlone) {
    const Entrant entrant = {parse_settings("mcts:simulations=500,threads=3"), nullptr};
    const std::vector<Result> results = search_each(*game, entrant, views, seeds, true, monitor);
    EXPECT_EQ(findings(results[0]), findings(searched("mcts:simulations=500", "121212", 1)));
    EXPECT_EQ(findings(results[3]), findings(searched("mcts:simulations=500", "44", 4)));
}

TEST_F(ManyViews, ABatchFindsTacticsWithSeveralLeavesAtOnce) {
    for (const int leaves : {1, 4}) {
        const auto batch = evaluated("mcts:simulations=1500,threads=2", leaves);
        EXPECT_EQ(batch->result(0, false).moves[0].move.id, 0);
        EXPECT_EQ(batch->result(1, false).moves[0].move.id, 2);
        EXPECT_EQ(total_visits(batch->result(2, false)), 1500);
    }
}

TEST_F(ManyViews, ABatchRefusesAValueThatIsNoShare) {
    EXPECT_ERROR(evaluated("mcts", 1, std::numeric_limits<float>::quiet_NaN()), "value NaN");
    EXPECT_ERROR(evaluated("mcts", 1, -1), "from 0 to 1");
}

TEST(AnyGame, JobsOfAnImpossibleShapeAreRefused) {
    const auto game = make_game("connect_four");
    const auto view = game->start()->view(0);
    const std::array<const AnyView*, 1> views = {view.get()};
    Monitor monitor;
    EXPECT_ERROR(game->match({}, 1, 0), "threads must be");
    EXPECT_ERROR(game->trainer(game->fresh_network(64, 1), {}, 0), "threads must be");
    EXPECT_ERROR(game->env({0, 1, 1, false, std::nullopt, 0}, nullptr), "at least one game");
    EXPECT_ERROR(game->env({1, 1, 1, false, std::nullopt, 7}, nullptr), "no such seat");
    EXPECT_ERROR(search_each(*game, {parse_settings("mcts"), nullptr}, views, {}, false, monitor),
                 "each view needs a seed");
}

TEST(AnyEnv, ThreadsDoNotChangeItsGames) {
    const auto game = make_game("connect_four");
    const auto after_steps = [&](int threads) {
        constexpr int Size = 6;
        const auto env = game->env(
            {Size, 1, threads, false, parse_settings("mcts:simulations=20"), std::nullopt},
            nullptr);
        std::array<float, std::size_t{2} * Size> rewards{};
        std::array<bool, Size> done{};
        Monitor monitor;
        env->reset({}, monitor);
        for (int step = 0; step < 10; ++step) {
            std::array<std::int64_t, Size> ids{};
            for (int i = 0; i < Size; ++i) ids[i] = env->state(i)->next_moves()[0].id;
            env->step(ids, {}, {rewards.data(), done.data()}, monitor);
        }
        return to_json(env->save());
    };
    EXPECT_EQ(after_steps(1), after_steps(3));
}

}  // namespace
}  // namespace nomads::toys
