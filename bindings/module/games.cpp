// Games, states and views.
#include "casters.h"

#include <dlfcn.h>

namespace nomads::python {
namespace {

py::dict dict_of(const About& about) {
    using namespace py::literals;
    return py::dict("name"_a = about.name, "credit"_a = about.credit,
                    "min_players"_a = about.min_players, "max_players"_a = about.max_players,
                    "rules_version"_a = about.rules_version,
                    "features_version"_a = about.features_version);
}

// The file that holds a compiled game, by where its name lies.
py::object library_of(const AnyGame& game) {
    Dl_info found{};
    if (dladdr(game.facts().about.name.data(), &found) == 0) return py::none();
    return py::bytes(found.dli_fname);
}

// Whole numbers as ints.
py::list scores_in(const AnyPosition& position) {
    py::list scores;
    for (const double score : position.exact_scores())
        scores.append(score == std::floor(score) ? py::cast(std::lround(score)) : py::cast(score));
    return scores;
}

template <class Score>
void play_out(const AnyState& state, py::array_t<Score, py::array::c_style> scores, bool guided,
              Word seed) {
    const std::unique_ptr<AnyState> own = state.copy();  // others may play on
    const std::span rows(scores.mutable_data(), scores.size());
    interruptibly([&](Monitor& monitor) {
        own->play_out(rows, guided ? Playouts::Guided : Playouts::Random, seed, monitor);
    });
}

void bind_positions(py::module_& module) {
    module.attr("CHANCE") = Chance;
    module.attr("OVER") = Over;

    py::class_<AnyPosition>(module, "Position")
        .def("actor", &AnyPosition::actor)
        .def("scores", scores_in)
        .def("next_moves", &AnyPosition::next_moves)
        .def("play", &AnyPosition::play)
        .def("table", &AnyPosition::table)
        .def("identity", [](const AnyPosition& position) { return py::bytes(position.bytes()); });

    py::class_<AnyState, AnyPosition>(module, "State")
        .def("copy", &AnyState::copy)
        .def("deal", &AnyState::deal)
        .def("observed", &AnyState::observed)
        .def("view", &AnyState::view)
        .def("play_out", play_out<std::int32_t>)
        .def("play_out", play_out<double>)
        .def("chances", [](const AnyState& state) {
            py::dict weights;
            for (const auto [move, weight] : state.chances()) weights[py::int_(move.id)] = weight;
            return weights;
        });

    py::class_<AnyView, AnyPosition>(module, "View")
        .def("copy", &AnyView::copy)
        .def("seat", &AnyView::seat)
        .def("sample", &AnyView::sample)
        .def("features", [](const AnyView& view) {
            const std::vector<Word> words = view.features();
            py::array_t<std::uint8_t> bytes(64 * std::ssize(words));
            unpack(words, bytes.mutable_data());
            return bytes;
        });
}

}  // namespace

void bind_games(py::module_& module) {
    bind_positions(module);
    bind_stepping(module);

    py::class_<GameFacts>(module, "GameFacts")
        .def_property_readonly("about", [](const GameFacts& facts) { return dict_of(facts.about); })
        .def_readonly("hidden", &GameFacts::hidden)
        .def_readonly("chance", &GameFacts::chance)
        .def_readonly("players", &GameFacts::players)
        .def_readonly("num_moves", &GameFacts::num_moves)
        .def_readonly("num_ids", &GameFacts::num_ids)
        .def_readonly("max_moves", &GameFacts::max_moves)
        .def_readonly("feature_words", &GameFacts::feature_words)
        .def_readonly("factors", &GameFacts::factors)
        .def_readonly("fingerprint", &GameFacts::fingerprint)
        .def_readonly("options", &GameFacts::options)
        .def_readonly("components", &GameFacts::components)
        .def_readonly("warnings", &GameFacts::warnings);

    const py::call_guard<py::gil_scoped_release> without_gil;
    py::class_<Work>(module, "Work")
        .def_readonly("count", &Work::count)
        .def_readonly("steps", &Work::steps);
    py::class_<AnyGame, GamePointer>(module, "Game")
        .def(py::init([](std::string_view name, std::optional<int> players, const Table& options) {
            return std::const_pointer_cast<AnyGame>(make_game(name, players, options));
        }))
        .def(py::init(&python_game))
        .def("library", library_of)
        .def_property_readonly("facts", &AnyGame::facts)
        .def("name", &AnyGame::name)
        .def("parse", &AnyGame::parse)
        .def("start", &AnyGame::start)
        .def("state_from", &AnyGame::state_from)
        .def("view_from", &AnyGame::view_from)
        .def("run_playouts", &AnyGame::run_playouts, without_gil)
        .def("run_evaluations", &AnyGame::run_evaluations, without_gil)
        .def("check_conformance", &AnyGame::check_conformance, without_gil)
        .def("check_invariants", &AnyGame::check_invariants, without_gil);

    module.def("games", [] {
        py::list games;
        for (const About& about : registered_games()) games.append(dict_of(about));
        return games;
    });
}

}  // namespace nomads::python
