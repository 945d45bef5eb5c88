// Agents, searches and matches. The caller passes views that no other thread will change.
#include "casters.h"

namespace nomads::python {
namespace {

using Views = std::vector<const AnyView*>;

py::dict columns_of(const GameLog& log) {
    using namespace py::literals;
    const py::array scores =
        log.exact_scores.empty() ? py::array(array_of(log.scores)) : array_of(log.exact_scores);
    return py::dict("numbers"_a = array_of(log.numbers), "scores"_a = scores,
                    "decisions"_a = array_of(log.decisions),
                    "simulations"_a = array_of(log.simulations),
                    "seconds"_a = array_of(log.seconds), "digests"_a = array_of(log.digests),
                    "lengths"_a = array_of(log.lengths), "moves"_a = array_of(log.moves),
                    "forfeits"_a = array_of(log.forfeits));
}

py::list tuples_of(const std::vector<MoveReport>& reports) {
    py::list rows;
    for (const MoveReport& r : reports)
        rows.append(py::make_tuple(r.move, r.visits, r.value, r.lead, r.policy, r.line, r.own_moves,
                                   r.proven, r.searched));
    return rows;
}

void bind_results(py::module_& module) {
    PYBIND11_NUMPY_DTYPE(Tree::Decision, player, visits, edges_end);
    PYBIND11_NUMPY_DTYPE(Tree::Choice, visits, prior, value, children_end, move, proven);
    py::class_<Result>(module, "Result")
        .def_readonly("simulations", &Result::simulations)
        .def_readonly("seconds", &Result::seconds)
        .def_readonly("steps", &Result::steps)
        .def_readonly("nodes", &Result::nodes)
        .def_readonly("depth", &Result::depth)
        .def_readonly("bytes", &Result::bytes)
        .def_readonly("memory_limit_reached", &Result::memory_limit_reached)
        .def_readonly("threads", &Result::threads)
        .def_readonly("reused", &Result::reused)
        .def("tree",
             [](const Result& result) -> py::object {
                 const auto& [nodes, edges, children] = result.tree;
                 if (nodes.empty()) return py::none();
                 return py::make_tuple(array_of(nodes), array_of(edges), array_of(children));
             })
        .def("moves", [](const Result& result) { return tuples_of(result.moves); })
        .def("turns", [](const Result& result) { return tuples_of(result.turns); });
}

struct BatchOfGame {
    GamePointer game;
    std::unique_ptr<AnyBatch> batch;
    py::ssize_t waiting = 0;
};

void bind_batches(py::module_& module) {
    py::class_<BatchOfGame>(module, "Batch")
        .def(py::init([](const GamePointer& game, const Settings& settings, const Views& views,
                         const std::vector<Word>& seeds, int leaves) {
            return BatchOfGame{game, game->batch(settings, views, seeds, leaves)};
        }))
        .def("gather",
             [](BatchOfGame& self) {
                 return self.waiting = interruptibly(
                            [&](Monitor& monitor) { return self.batch->gather(monitor); });
             })
        .def("encode",
             [](const BatchOfGame& self, const py::dict& arrays) {
                 self.batch->encode(rows_of(arrays, self.game->facts(), self.waiting));
             })
        .def("views", [](const BatchOfGame& self) { return self.batch->views(); })
        .def("resolve",
             [](BatchOfGame& self, const InputArray<float>& logits,
                const std::optional<InputArray<float>>& values) {
                 const GameFacts& facts = self.game->facts();
                 require(logits.size() == self.waiting * facts.num_moves &&
                             (!values || values->size() == self.waiting * facts.players),
                         "the arrays have the wrong size");
                 self.batch->resolve(logits.data(), values ? values->data() : nullptr);
                 self.waiting = 0;
             })
        .def("result", [](BatchOfGame& self, int index, bool lines) {
            return self.batch->result(index, lines);
        });
}

// Python's side forfeits the game by returning False.
template <class Answer, class Argument>
std::function<Answer(Argument)> forfeiting(const py::function& function) {
    return [function = function](Argument argument) -> Answer {
        const py::gil_scoped_acquire acquire;
        const py::object answer = function(std::move(argument));
        if (answer.ptr() == Py_False) throw Forfeit{};
        if constexpr (!std::is_void_v<Answer>) return answer.cast<Answer>();
    };
}

void bind_matches(py::module_& module) {
    py::class_<Guest>(module, "Guest")
        .def(py::init([](const py::function& reset, const py::function& choose,
                         const std::optional<py::function>& observe) {
            Guest guest;
            guest.reset = forfeiting<void, Word>(reset);
            guest.choose = forfeiting<Move, std::unique_ptr<AnyView>>(choose);
            if (observe) guest.observe = forfeiting<void, Move>(*observe);
            return guest;
        }));

    py::class_<AnyMatch>(module, "Match")
        .def(py::init([](const AnyGame& game, Lineup lineup, Word seed, int threads,
                         const std::vector<const AnyState*>& starts, int lineups, bool same_deals,
                         std::optional<double> time_limit) {
            // A search that has forfeited need not go on.
            for (auto& slot : lineup)
                if (auto* entrant = std::get_if<Entrant>(&slot); entrant != nullptr && time_limit)
                    entrant->settings.seconds =
                        std::min(entrant->settings.seconds.value_or(*time_limit), *time_limit);
            std::unique_ptr<AnyMatch> match = game.match(lineup, seed, threads);
            match->arrange(starts,
                           {lineups, same_deals, time_limit.value_or(MatchTerms{}.time_limit)});
            return match;
        }))
        .def("play",
             [](AnyMatch& match, const InputArray<std::int64_t>& numbers,
                const std::function<void()>& on_poll) {
                 interruptibly([&](Monitor& monitor) { match.play(span_of(numbers), monitor); },
                               on_poll);
             })
        .def("take_finished", [](AnyMatch& match) { return columns_of(match.take_finished()); })
        .def("unfinished_moves", &AnyMatch::unfinished_moves);
}

}  // namespace

void bind_search(py::module_& module) {
    py::class_<Focus>(module, "Focus")
        .def(py::init([](std::vector<Move> moves, int turns, bool tree,
                         const std::vector<std::pair<const AnyState*, double>>& belief) {
            Focus focus = {std::move(moves), turns, tree};
            for (const auto& [state, weight] : belief) {
                require(state != nullptr, "expected a state");
                focus.belief.push_back({state->boxed(), weight});
            }
            return focus;
        }));

    // As bytes, since the name of a file need not be UTF-8.
    module.def("written_settings", [](const py::bytes& spec) {
        py::dict written;
        for (const auto& [key, value] : written_settings(spec))
            written[py::bytes(key)] = py::bytes(value);
        return written;
    });
    py::class_<Settings>(module, "Settings")
        .def(py::init(&parse_settings))
        .def("table", &Settings::table)
        .def("spec", &Settings::spec)
        .def("focused", [](Settings settings, const Focus& focus) {
            settings.focus = focus;
            return settings;
        });

    py::class_<Entrant>(module, "Entrant")
        .def(py::init([](const Settings& settings, const NetworkPointer& network) {
            return Entrant{settings, network};
        }));

    py::class_<AnyAgent>(module, "Agent")
        .def(py::init(
            [](const AnyGame& game, const Entrant& entrant) { return game.agent(entrant); }))
        .def("reset", &AnyAgent::reset)
        .def_static("search_seed", &AnyAgent::search_seed)
        .def("search",
             [](AnyAgent& agent, const AnyView& view, Word seed, const Focus& focus) {
                 return interruptibly(
                     [&](Monitor& monitor) { return agent.search(view, seed, focus, monitor); });
             })
        .def("choose", [](AnyAgent& agent, const AnyView& view, Word seed) {
            return interruptibly(
                [&](Monitor& monitor) { return agent.choose(view, seed, monitor); });
        });

    bind_results(module);
    py::class_<AnySearch>(module, "Search")
        .def(py::init(
            [](const AnyGame& game, const Entrant& entrant) { return game.search(entrant); }))
        .def("start", &AnySearch::start)
        .def("result", &AnySearch::result)
        .def("run", [](AnySearch& search, double slice) {
            return interruptibly([&](Monitor& monitor) { return search.run(monitor, slice); });
        });

    module.def("search_each", [](const AnyGame& game, const Entrant& entrant, const Views& views,
                                 const std::vector<Word>& seeds, bool lines) {
        return interruptibly([&](Monitor& monitor) {
            return search_each(game, entrant, views, seeds, lines, monitor);
        });
    });

    bind_batches(module);
    bind_matches(module);
}

}  // namespace nomads::python
