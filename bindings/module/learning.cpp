// Networks, their training, and vector environments.
#include "casters.h"

namespace nomads::python {
namespace {

struct EnvOfGame {
    GamePointer game;
    std::unique_ptr<AnyEnv> env;
    py::ssize_t size;
};

void bind_env(py::module_& module) {
    py::class_<EnvOfGame>(module, "Env")
        .def(py::init([](const GamePointer& game, int size, Word seed, int threads,
                         bool score_rewards, const Entrant* opponents, std::optional<Seat> seat) {
            EnvSettings settings = {size, seed, threads, score_rewards, std::nullopt, seat};
            if (opponents != nullptr) settings.opponents = opponents->settings;
            return EnvOfGame{
                game, game->env(settings, opponents != nullptr ? opponents->network : nullptr),
                size};
        }))
        .def("start_from",
             [](EnvOfGame& self, const std::vector<const AnyState*>& starts) {
                 self.env->start_from(starts);
             })
        .def("reset",
             [](EnvOfGame& self, const py::dict& arrays) {
                 const Rows rows = rows_of(arrays, self.game->facts(), self.size);
                 interruptibly([&](Monitor& monitor) { self.env->reset(rows, monitor); });
             })
        .def("step",
             [](EnvOfGame& self, const InputArray<std::int64_t>& array, const py::dict& arrays) {
                 const Rows rows = rows_of(arrays, self.game->facts(), self.size);
                 const Feedback feedback = {
                     output<float>(arrays, "rewards", self.size * self.game->facts().players),
                     output<bool>(arrays, "done", self.size)};
                 require(feedback.rewards != nullptr && feedback.done != nullptr,
                         "a step needs rewards and done");
                 // A copy, since another Python thread could change the ids after they are checked.
                 const std::vector<std::int64_t> ids(array.data(), array.data() + array.size());
                 interruptibly(
                     [&](Monitor& monitor) { self.env->step(ids, rows, feedback, monitor); });
             })
        .def("state", [](const EnvOfGame& self, int index) { return self.env->state(index); })
        .def("save", [](const EnvOfGame& self) { return to_json(self.env->save()); })
        .def("restore",
             [](EnvOfGame& self, std::string_view saved) { self.env->restore(parse_json(saved)); });
}

// [2, views, MaxSeats]: the wins, and then the leads.
py::array_t<float> evaluate(const Network& network, const AnyGame& game,
                            std::vector<const AnyView*> views) {
    std::vector<std::unique_ptr<AnyView>> copies;  // another thread may play on the originals
    for (const AnyView*& view : views) {
        require(view != nullptr, "expected a view");
        view = copies.emplace_back(view->copy()).get();
    }
    const std::vector<Outcome> outcomes =
        interruptibly([&](Monitor& /*monitor*/) { return game.evaluate(network, views); });
    py::array_t<float> array(std::vector<py::ssize_t>{2, std::ssize(views), MaxSeats});
    float* next = array.mutable_data();
    for (const auto part : {&Outcome::win, &Outcome::lead})
        for (const Outcome& outcome : outcomes) next = std::ranges::copy(outcome.*part, next).out;
    return array;
}

}  // namespace

void bind_learning(py::module_& module) {
    py::class_<Network, NetworkPointer>(module, "Network")
        .def(py::init([](int players, int width, const InputArray<Word>& baseline,
                         const InputArray<float>& parameters, int factors) {
            return Network(players, width, span_of(baseline), span_of(parameters), factors);
        }))
        .def_static("fresh", [](const AnyGame& game, int width,
                                Word seed) { return game.fresh_network(width, seed); })
        .def("evaluate", evaluate)
        .def("width", &Network::width)
        .def("factors", &Network::factors)
        .def("baseline", [](const Network& network) { return array_of(network.baseline()); })
        .def("parameters", [](const Network& network) { return array_of(network.parameters()); });

    py::class_<Recipe>(module, "Recipe")
        .def(py::init())
        .def_readwrite("decay", &Recipe::lambda)
        .def_readwrite("exploration", &Recipe::exploration);

    py::class_<AnyTrainer>(module, "Trainer")
        .def(py::init([](const AnyGame& game, const Network& start, int threads,
                         const Recipe& recipe) { return game.trainer(start, recipe, threads); }))
        .def("network", [](const AnyTrainer& trainer) { return trainer.network(); })
        .def("momentum",
             [](AnyTrainer& trainer) {
                 return array_of(std::span<const float>(trainer.momentum()));
             })
        .def("set_momentum",
             [](AnyTrainer& trainer, const InputArray<float>& momentum) {
                 require(momentum.size() == std::ssize(trainer.momentum()),
                         "the momentum does not fit the network");
                 std::ranges::copy(span_of(momentum), trainer.momentum().begin());
             })
        .def("play_against", &AnyTrainer::play_against)
        .def("add_record",
             [](AnyTrainer& trainer, const AnyState& start, const InputArray<std::uint16_t>& ids) {
                 std::vector<Move> moves;
                 for (const int id : span_of(ids)) moves.emplace_back(id);
                 trainer.add_record(start, std::move(moves));
             })
        .def("total",
             [](const AnyTrainer& trainer) {
                 const TrainingProgress total = trainer.total();
                 return py::make_tuple(total.rounds, total.games, total.positions);
             })
        .def("train_round", [](AnyTrainer& trainer, float rate, Word seed, std::int64_t games) {
            const TrainingProgress done = interruptibly(
                [&](Monitor& monitor) { return trainer.train_round(rate, seed, monitor, games); });
            return py::make_tuple(done.positions, done.loss.lead, done.loss.win,
                                  done.policy_choices, done.loss.policy);
        });

    bind_env(module);
}

}  // namespace nomads::python
