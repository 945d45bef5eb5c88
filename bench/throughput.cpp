// The native loops under Google Benchmark, for profiling and for comparing two builds. All the
// timed code is inside libnomads, so this measures the build that the loader picks.
#include <benchmark/benchmark.h>

#include "bindings/any_game.h"
#include "core/machine.h"

namespace {

using namespace nomads;

constexpr double Forever = std::numeric_limits<double>::infinity();

struct Subject {
    std::shared_ptr<const AnyGame> game;
    std::shared_ptr<const AnyState> state;
};

// The first hut in Assyria, and the first evolve in Origin.
Subject first_real_choice(std::string_view name, int players) {
    const auto game = make_game(name, players);
    std::unique_ptr<AnyState> state = game->start();
    const Names setting_up = {"start", "draft", "column", "keep"};
    for (state->deal(1);; state->deal(1)) {
        const Move move = state->next_moves()[0];
        if (std::ranges::count(setting_up, words_of(game->name(move))[0]) == 0)
            return {game, std::move(state)};
        state->play(move);
    }
}

void playouts(benchmark::State& timer, const Subject& subject) {
    Word seed = 0;
    std::int64_t done = 0;
    while (timer.KeepRunning())
        done += subject.game->run_playouts(*subject.state, 100, false, ++seed).count;
    timer.SetItemsProcessed(done);
}

void steps(benchmark::State& timer, const Subject& subject) {
    Word seed = 0;
    std::int64_t done = 0;
    while (timer.KeepRunning())
        done += subject.game->run_playouts(*subject.state, 100, true, ++seed).steps;
    timer.SetItemsProcessed(done);
}

void simulations(benchmark::State& timer, const Subject& subject) {
    const Table budget = Table::Dict{{"simulations", timer.range(0)}, {"threads", timer.range(1)}};
    const Entrant entrant = {parse_settings("mcts:playouts=random", budget), nullptr};
    const std::unique_ptr<AnyView> view = subject.state->view(subject.state->actor());
    Monitor monitor;
    Result result;
    while (timer.KeepRunning()) {
        const std::unique_ptr<AnySearch> search = subject.game->search(entrant);
        search->start(*view, 1);
        search->run(monitor, Forever);
        result = search->result(false);
    }
    timer.SetItemsProcessed(timer.iterations() * result.simulations);
    timer.counters["nodes"] = static_cast<double>(result.nodes);
    timer.counters["bytes_per_node"] =
        static_cast<double>(result.bytes) / static_cast<double>(result.nodes);
}

// An untrained network has more active units than a trained one, so this is a little slower than
// play.
void evaluations(benchmark::State& timer, const Subject& subject) {
    const Network network = subject.game->fresh_network(128, 1);
    Word seed = 0;
    std::int64_t done = 0;
    while (timer.KeepRunning())
        done += subject.game->run_evaluations(*subject.state, network, 1, ++seed).count;
    timer.SetItemsProcessed(done);
}

void training_games(benchmark::State& timer, const Subject& subject) {
    const auto trainer = subject.game->trainer(subject.game->fresh_network(128, 1), {}, 1);
    Monitor monitor;
    Word seed = 0;
    std::int64_t done = 0;
    while (timer.KeepRunning()) done += trainer->train_round(0.01F, ++seed, monitor).games;
    timer.SetItemsProcessed(done);
}

void register_all(const About& about, int players) {
    const Subject subject = first_real_choice(about.name, players);
    const auto add = [&](const char* work, auto function) {
        const std::string name = concat(work, "/", about.name, "/players:", players);
        return benchmark::RegisterBenchmark(name.c_str(), function, subject)
            ->Unit(benchmark::kMillisecond);
    };
    add("steps", steps);
    add("playouts", playouts);
    add("simulations", simulations)
        ->ArgNames({"count", "threads"})
        ->ArgsProduct({{1000, 100'000}, {1, 2}})
        ->UseRealTime();
    add("evaluations", evaluations);
    add("training_games", training_games);
}

}  // namespace

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    benchmark::AddCustomContext("instruction_set", std::string(instruction_set()));
    for (const About& about : registered_games())
        for (int players = about.min_players; players <= about.max_players; ++players)
            register_all(about, players);
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
