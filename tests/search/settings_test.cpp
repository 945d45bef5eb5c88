#include "search/settings.h"

#include <numbers>

#include "tests/support/errors.h"

namespace nomads {
namespace {

TEST(Settings, WithNoBudgetAnAgentMakesAThousandSimulationsOnOneThread) {
    for (const std::string_view name : {"uct", "mcts", "net"}) {
        EXPECT_EQ(parse_settings(name).simulations, 1000);
        EXPECT_EQ(parse_settings(name).threads, 1);
    }
    EXPECT_EQ(parse_settings("mcts:seconds=0.5").simulations, std::nullopt);
}

TEST(Settings, TheBaselineIsFrozen) {
    const Settings uct = parse_settings("uct");
    EXPECT_EQ(uct.selection, Selection::Uct);
    EXPECT_EQ(uct.c, std::numbers::sqrt2);
    EXPECT_EQ(uct.reward, Reward::Win);
    EXPECT_EQ(uct.playouts, Playouts::Random);
    EXPECT_EQ(uct.hidden, Hidden::SingleObserver);
    EXPECT_FALSE(uct.merge || uct.reuse);
    EXPECT_ERROR(parse_settings("uct:c=1"), "uct is the frozen baseline");
}

TEST(Settings, EverySettingIsReadAndSpelledOut) {
    for (const std::string_view given :
         {"simulations=7,seconds=0.1,threads=3,parallel=tree,hidden=pimc,worlds=5,selection=gumbel,"
          "c=0.30000000000000004,noise=0.25,playouts=random,reward=lead,reuse=false,merge=false,"
          "memory=9,solver=false,expand=3,fpu=0.4",
          "parallel=root,hidden=mo,selection=puct,playouts=guided,reward=win,reuse=true,merge="
          "true"})
        EXPECT_THAT(split(parse_settings(concat("mcts:", given)).spec().substr(5), ','),
                    testing::IsSupersetOf(split(given, ',')));
}

TEST(Settings, ASpecParsesBackToItself) {
    for (const std::string_view spec : {"random", "greedy", "uct:seconds=1e-3", "mcts",
                                        "net:simulations=0,weights=My, run/a:b"}) {
        const Settings settings = parse_settings(spec);
        EXPECT_EQ(parse_settings(settings.spec()).table(), settings.table());
        EXPECT_EQ(parse_settings(settings.spec()).kind, settings.kind);
    }
    EXPECT_EQ(parse_settings("net:weights=My, run/a:b,threads=2").weights, "My, run/a:b");
}

TEST(Settings, ASpecIsReadAsPeopleTypeIt) {
    EXPECT_EQ(parse_settings(" MCTS : Simulations = 10_000 , reuse=No, memory=2 GB, ").spec(),
              parse_settings("mcts:simulations=10000,reuse=false,memory=2048").spec());
}

TEST(Settings, OverridesTakeThePlaceOfTheSpecsOwn) {
    const Settings settings = parse_settings("mcts:simulations=5,threads=2",
                                             Table::Dict{{"simulations", 9}, {"threads", nullptr}});
    EXPECT_EQ(settings.simulations, 9);
    EXPECT_EQ(settings.threads, 2);
}

TEST(Settings, ABadSpecIsRefusedWithItsCause) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"", "there is no agent"},
        {"mtcs", "did you mean mcts?"},
        {"mcts:simulation=5", "did you mean simulations?"},
        {"mcts:1000", "name=value"},
        {"mcts:simulations=0", "simulations: expected a whole number from 1"},
        {"mcts:simulations=1e30", "simulations: expected a whole number"},
        {"mcts:seconds=nan", "seconds: expected a number"},
        {"mcts:threads=0", "threads: expected a whole number"},
        {"mcts:memory=0gb", "memory: expected a whole number"},
        {"mcts:hidden=everything", "choose from so, mo, pimc, oracle"},
        {"mcts:expand=0", "expand: expected a whole number from 1"},
        {"mcts:fpu=-1", "fpu: expected a number"},
        {"mcts:selection=best", "choose from uct, puct, gumbel, rave"},
        {"uct:solver=true", "uct is the frozen baseline"},
        {"mcts:c=1,c=2", "given twice"},
        {"mcts:weights=a", "there is no setting weights"},
        {"mcts:selection=gumbel,seconds=1", "needs simulations="},
        {"mcts:selection=uct,noise=1", "needs selection=puct"},
        {"net:weights=", "the path of a file"},
        {"random:simulations=5", "takes no settings"},
        {"mcts:" + std::string(100'000, ','), "a spec has at most"}};
    for (const auto& bad : cases) EXPECT_ERROR(parse_settings(bad.first), bad.second);
}

}  // namespace
}  // namespace nomads
