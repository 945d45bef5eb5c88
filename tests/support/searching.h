// Running a search in one line, and comparing what it found.
#pragma once

#include <gtest/gtest.h>

#include "bindings/any_game.h"
#include "tests/support/solver.h"

namespace nomads::toys {

template <Game G>
Result searched(Search<G>&& search, const G& game, const typename G::State& state, Word seed) {
    Monitor monitor;
    search.start(view_of(game, state, game.actor(state)), seed);
    search.run(monitor);
    return search.result();
}

template <Game G>
Result searched(const G& game, const typename G::State& state, std::string_view spec, Word seed,
                const Network* network) {
    return searched(Search<G>(game, parse_settings(spec), network), game, state, seed);
}

// With no network, "net" has a SolvedEvaluator that is exact, and "noisy net" one that is not.
template <Game G>
Result searched(const G& game, const typename G::State& state, std::string_view spec, Word seed = 1,
                const Focus& focus = {}) {
    constexpr std::string_view Noisy = "noisy ";
    const bool noisy = spec.starts_with(Noisy);
    Settings settings = parse_settings(spec.substr(noisy ? Noisy.size() : 0));
    settings.focus = focus;
    if (settings.kind != Kind::Net) return searched(Search<G>(game, settings), game, state, seed);
    const auto make_method = [&](const Worlds<G>& worlds, Worker& worker) {
        return std::make_unique<NetworkMethod<G, SolvedEvaluator<G>>>(
            worlds, worker, SolvedEvaluator<G>{game, noisy ? 0.5F : 0.0F});
    };
    return searched(Search<G>(game, settings, make_method), game, state, seed);
}

inline std::string test_name(const testing::TestParamInfo<std::string>& test) {
    std::string name = test.param;
    std::ranges::replace_if(
        name, [](char letter) { return std::isalnum(letter) == 0; }, '_');
    return name;
}

constexpr double Forever = std::numeric_limits<double>::infinity();

inline Result searched(AnySearch& search, const AnyState& state, Word seed = 1) {
    Monitor monitor;
    search.start(*state.view(state.actor()), seed);
    search.run(monitor, Forever);
    return search.result(true);
}

// Connect Four is searched behind the erased interface, where the library has already compiled it.
inline std::unique_ptr<AnySearch> connect_four_search(std::string_view spec) {
    return make_game("connect_four")->search({parse_settings(spec), nullptr});
}

// The position after these columns, one digit each.
inline std::unique_ptr<AnyState> connect_four_after(std::string_view columns) {
    auto state = make_game("connect_four")->start();
    for (const char column : columns) state->play(Move(column - '1'));
    return state;
}

inline Result searched(std::string_view spec, std::string_view columns = "", Word seed = 1) {
    return searched(*connect_four_search(spec), *connect_four_after(columns), seed);
}

inline const MoveReport& report_of(const Result& result, int id) {
    const auto found = std::ranges::find(result.moves, Move(id), &MoveReport::move);
    require(found != result.moves.end(), "the result lacks move ", id);
    return *found;
}

inline int total_visits(const Result& result) {
    int total = 0;
    for (const MoveReport& report : result.moves) total += report.visits;
    return total;
}

// All of a result that a seed fixes.
inline std::string findings(const Result& result) {
    std::string text = concat(result.simulations, " simulations, ", result.nodes, " nodes");
    for (const MoveReport& report : result.moves) {
        text +=
            concat("\n", report.move.id, ": ", report.visits, " ", report.value, " ", report.lead);
        for (const Move move : report.line) text += concat(" ", move.id);
    }
    return text;
}

}  // namespace nomads::toys
