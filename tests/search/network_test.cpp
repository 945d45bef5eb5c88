// The value network, and its training.
#include "search/network/network.h"

#include "tests/support/errors.h"
#include "tests/support/hunch.h"
#include "tests/support/searching.h"
#include "tests/support/tree_game.h"

namespace nomads::toys {
namespace {

constexpr int Width = 2 * Network::Block;
constexpr std::array<Word, 2> Baseline = {0xf0f0, 0xff00ff};

Network::Sums sums_of(const Network& network, const Features& features) {
    Network::Sums sums;
    network.reset(sums);
    network.update(sums, features, sums);
    return sums;
}

// What learn() descends. The win head reads the leads but does not train them, so it is shown the
// leads as they were before any weight was nudged.
double loss_of(const Network& network, const Sample& sample, const Outcome& unnudged) {
    const Outcome guess = network.predict_exactly(sample.features, sample.lead_now);
    PerSeat<float> lead_now = sample.lead_now;
    for (Seat seat = 0; seat < MaxSeats; ++seat)
        lead_now[seat] += unnudged.lead[seat] - guess.lead[seat];
    const Outcome held = network.predict_exactly(sample.features, lead_now);

    double loss = 0;
    for (Seat seat = 0; seat < network.players(); ++seat) {
        const double error =
            std::abs(guess.lead[seat] - sample.target.lead[seat]) / Network::PointsPerUnit;
        const double weight = seat == 0 ? 1 : Network::OtherSeatsWeight / (network.players() - 1);
        loss += weight * (error < 1 ? error * error / 2 : error - 0.5);
        loss -= Network::WinWeight * sample.target.win[seat] * std::log(held.win[seat]);
    }
    return loss;
}

TEST(Network, GradientsAgreeWithFiniteDifferences) {
    constexpr float Nudge = 2e-3F;
    constexpr double Tolerance = 1e-3;
    const Sample sample = {.features = {0xf0f0 ^ 0x1234, bit(63) | 0xff00f0},
                           .lead_now = {4, -4, -9},
                           .target = {.win = {0.2F, 0.7F, 0.1F}, .lead = {-8, 40, -20}}};
    Network network = Network::random(3, Width, Baseline, 1);
    const Outcome unnudged = network.predict_exactly(sample.features, sample.lead_now);
    const double loss = loss_of(network, sample, unnudged);
    Network taught = network;
    Rng rng(1);
    taught.learn({&sample, 1}, 1, rng, std::numeric_limits<float>::infinity());

    const std::size_t first_layer = (64 * Baseline.size() + 1) * Width;
    int moved = 0;
    int kinks = 0;
    for (std::size_t i = 0; i < network.parameters().size(); ++i) {
        float& weight = network.parameters()[i];
        const float was = weight;
        weight = was + Nudge;
        const double above = (loss_of(network, sample, unnudged) - loss) / Nudge;
        weight = was - Nudge;
        const double below = (loss - loss_of(network, sample, unnudged)) / Nudge;
        weight = was;
        if (std::abs(above - below) > 5 * Tolerance) {  // the nudge switched a unit on or off
            ++kinks;
            continue;
        }
        const double step = was - taught.parameters()[i];
        const double gradient = step / (i < first_layer ? 1 : Network::DenseRate);
        ASSERT_NEAR(gradient, (above + below) / 2, 3 * Tolerance) << "parameter " << i;
        moved += static_cast<int>(std::abs(gradient) > 6 * Tolerance);
    }
    EXPECT_GT(moved, 500);
    EXPECT_LT(kinks, moved / 10);
}

// One sample has one direction, whose variance is the number of its features and the bias.
TEST(Network, WhiteningShortensAStepAlongAWideDirection) {
    const Sample sample = {.features = {Baseline[0] ^ first(15), Baseline[1]},
                           .lead_now = {},
                           .target = {.win = {1, 0}, .lead = {10, -10}}};
    const Network start = Network::random(2, Width, Baseline, 1);
    const auto taught = [&](float most_variance) {
        Network network = start;
        Rng rng(1);
        network.learn({&sample, 1}, 1, rng, most_variance);
        return network;
    };
    const Network plain = taught(16.5F);
    const Network whitened = taught(4);
    float longest = 0;
    for (std::size_t i = 0; i < (64 * Baseline.size() + 1) * Width; ++i) {
        const float step = plain.parameters()[i] - start.parameters()[i];
        ASSERT_NEAR(whitened.parameters()[i] - start.parameters()[i], step / 4, 1e-4);
        longest = std::max(longest, step);
    }
    EXPECT_GT(longest, 0.01);
}

TEST(Network, TheIncrementalFirstLayerAgreesWithAFullOne) {
    const Network network = Network::random(2, Width, Baseline, 1);
    Rng rng(2);
    Features features = {rng.next(), rng.next()};
    Network::Sums sums = sums_of(network, features);
    for (int step = 0; step < 1000; ++step) {
        features[rng.below(2)] ^= rng.next() & rng.next() & rng.next();
        network.update(sums, features, sums);
        const Outcome quick = network.predict(sums, {});
        ASSERT_EQ(quick.lead, network.predict(sums_of(network, features), {}).lead);

        // Play rounds the first layer to integers, and learning does not.
        const Outcome exact = network.predict_exactly(features, {});
        ASSERT_NEAR(quick.lead[0], exact.lead[0], 0.02);
        ASSERT_NEAR(quick.win[0], exact.win[0], 0.002);
    }
}

TEST(Network, SharesOfTheWinSumToOneAtAnyLead) {
    const Network network = Network::random(3, Width, Baseline, 1);
    for (const float lead : {0.0F, 15.0F, 1e4F}) {
        const PerSeat<float> win = network.predict(sums_of(network, {}), {lead, -lead, -lead}).win;
        EXPECT_NEAR(win[0] + win[1] + win[2], 1, 1e-5);
        EXPECT_EQ(win[3], 0);
    }
}

TEST(Network, ScaledLeadsLeaveTheSharesOfTheWinAlone) {
    Network network = Network::random(3, Width, Baseline, 1);
    const Features features = {0x1234, 0xabcdef};
    const Outcome plain = network.predict_exactly(features, {4, -4, -9});
    network.scale_leads(10);
    const Outcome scaled = network.predict_exactly(features, {40, -40, -90});
    for (Seat seat = 0; seat < 3; ++seat) {
        EXPECT_NEAR(scaled.lead[seat], 10 * plain.lead[seat], 1e-3);
        EXPECT_NEAR(scaled.win[seat], plain.win[seat], 1e-5);
    }
}

TEST(Network, LayersThatDoNotFitAreRefused) {
    EXPECT_ERROR(Network::random(2, 100, Baseline, 1), "the width must be a multiple of");
    EXPECT_ERROR(Network(2, Width, Baseline, std::vector<float>(10)), "do not fit together");
    const Network network = Network::random(3, Width, Baseline, 1);
    const TreeGame game = nim(4);
    EXPECT_ERROR(NetworkEvaluator(game, network), "the network does not fit");
}

class Training : public testing::Test {
  protected:
    static constexpr int Stones = 14;
    static constexpr float Rate = 0.03F;

    Trainer<TreeGame> trainer(int threads) const {
        return {game,
                fresh_network(game, Network::Block, 1),
                {.exploration = 0.2, .pool = 500},
                threads};
    }

    static std::vector<float> weights(const Trainer<TreeGame>& of) {
        const Network network = of.network();
        return {network.parameters().begin(), network.parameters().end()};
    }

    // Of the heaps that can be won, how many it fails to leave a multiple of four in.
    int mistakes(const Network& network, std::string_view spec) const {
        int wrong = 0;
        for (int stones = 1; stones <= Stones; ++stones)
            for (const Seat seat : {0, 1}) {
                const Result result = searched(game, {2 * stones + seat}, spec, 1, &network);
                wrong +=
                    static_cast<int>(stones % 4 != 0 && result.moves[0].move.id + 1 != stones % 4);
            }
        return wrong;
    }

    TreeGame game = nim(Stones);
    Monitor monitor;
};

TEST_F(Training, LearnsNimFromNothing) {
    for (const int threads : {1, 2, 16}) {
        auto learning = trainer(threads);
        EXPECT_GT(mistakes(learning.network(), "net:simulations=0"), 5);
        for (int round = 0; round < 40; ++round) learning.train_round(Rate, round, monitor);
        EXPECT_EQ(mistakes(learning.network(), "net:simulations=0"), 0);
        EXPECT_EQ(mistakes(learning.network(), "net:simulations=200,threads=2,parallel=tree"), 0);
    }
}

// Half of the moves are random, yet a heap is worth what it is with best play: a point either way.
TEST_F(Training, LearnsTheValuesOfBestPlayHoweverMuchItExplores) {
    Trainer learning(game, fresh_network(game, Network::Block, 1),
                     {.exploration = 0.5, .pool = 500}, 1);
    for (int round = 0; round < 60; ++round) learning.train_round(Rate / 2, round, monitor);
    const Network network = learning.network();
    NetworkEvaluator evaluator(game, network);
    const float win = evaluator({2 * 1}, 0).lead[0];
    for (int stones = 2; stones < Stones - 3; ++stones)
        EXPECT_NEAR(evaluator({2 * stones}, 1).lead[0] / win, stones % 4 == 0 ? -1 : 1, 0.15)
            << stones;
}

TEST_F(Training, ABestResponseSetsATrapThatSelfPlayAvoids) {
    TreeGame trap(2);
    const int won = trap.won_by(0);
    const int reply = trap.choice(1, {won, won, won, won, won, trap.won_by(1)});
    const int start = trap.choice(0, {trap.ending({0, 0}), reply});
    for (const bool against_random : {false, true}) {
        Trainer learning(trap, fresh_network(trap, Network::Block, 1),
                         {.exploration = 0.5, .pool = 100}, 1);
        if (against_random) learning.play_against(parse_settings("random"), nullptr);
        for (int round = 0; round < 30; ++round) learning.train_round(Rate / 3, round, monitor);
        const Network network = learning.network();
        EXPECT_EQ(NetworkEvaluator(trap, network).after({start}, Move(1), 0).lead[0] > 0,
                  against_random);
    }
}

TEST_F(Training, ARoundStopsAtTheGamesThatAreLeft) {
    for (const int games : {1, 2, 7})
        EXPECT_EQ(trainer(3).train_round(Rate, 1, monitor, games).games, games);
}

TEST_F(Training, SearchReportsTheValueOfBestPlayHoweverMuchItExplores) {
    const Network untrained = trainer(1).network();
    const Result result =
        searched(game, {2 * 7}, "net:simulations=3000,c=1,selection=uct,reward=win", 1, &untrained);
    for (const MoveReport& report : result.moves)
        EXPECT_NEAR(report.value, report.move.id + 1 == 3 ? 1 : 0, 0.01) << report.move.id;
}

TEST_F(Training, ASeedFixesTheWeightsOnSeveralThreads) {
    const auto trained = [&](Word seed) {
        auto learning = trainer(3);
        learning.train_round(Rate, seed, monitor);
        return weights(learning);
    };
    EXPECT_EQ(trained(1), trained(1));
    EXPECT_NE(trained(1), trained(2));
}

TEST_F(Training, DivergenceIsAnErrorThatKeepsTheLastGoodWeights) {
    auto learning = trainer(2);
    const std::vector<float> good = weights(learning);
    EXPECT_ERROR(learning.train_round(1e30F, 1, monitor), "training diverged");
    EXPECT_EQ(weights(learning), good);
    EXPECT_GT(learning.train_round(Rate, 1, monitor).positions, 0);
}

TEST_F(Training, ANetworkThatGivesNanStopsTheSearch) {
    Network network = trainer(1).network();
    std::ranges::fill(network.parameters().last(Network::Middle * Network::Outputs),
                      std::numeric_limits<float>::quiet_NaN());
    EXPECT_ERROR(searched(game, {2 * Stones}, "net", 1, &network), "the network gave NaN");
}

// Hunch throws at a move that is illegal in the sampled world.
TEST(Network, SearchSeesPastAnUntrainedNetworkWithHiddenCards) {
    const Hunch game;
    const Network network = fresh_network(game, Network::Block, 1);
    for (const std::string hidden : {"so", "mo"})
        for (const std::string threads : {"1", "2,parallel=tree", "2,parallel=root"}) {
            const std::string spec = concat(
                "net:simulations=4000,selection=uct,c=1,hidden=", hidden, ",threads=", threads);
            const Result result =
                searched(game, {Hunch::Choosing, Hunch::Ace, Hunch::Unknown}, spec, 1, &network);
            EXPECT_EQ(result.moves[0].move.id, Hunch::Duel) << spec;
        }
}

}  // namespace
}  // namespace nomads::toys
