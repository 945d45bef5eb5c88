// Every game that is written in Python, as one class that meets the Game concept. A position is the
// steps that led to it, and a view is one world that agrees with it. The graph holds keys and no
// states, so a game keeps its latest 4,096 states, and a descent seldom calls the rules.
#include <map>

#include "../register.h"
#include "python_state.h"

namespace nomads::python {
namespace {

class PythonGame {
  public:
    using State = PythonState;
    struct View {
        State world;
        Seat seat = 0;

        Key content_key() const { return mix(world.key(seat), seat); }
    };

    static constexpr int MaxMoves = PythonRules::MaxMoves;

    explicit PythonGame(const py::object& rules)
        : rules_(shared_with_python(PythonRules(rules))),
          names_(rules.attr("names").cast<Names>()),
          num_moves_(static_cast<int>(rules_->move_ids.size())),
          options_(rules.attr("options").cast<Table>()),
          max_lead_(rules.attr("max_lead").cast<std::optional<int>>()),
          name_(rules.attr("about")["name"].cast<std::string>()),
          credit_(rules.attr("about")["credit"].cast<std::string>()) {
        const auto number = [&](const char* key) { return rules.attr("about")[key].cast<int>(); };
        about_ = {name_,
                  credit_,
                  number("min_players"),
                  number("max_players"),
                  number("rules_version"),
                  number("features_version"),
                  rules.attr("lead_scale").cast<float>()};
        if (hides()) names_.emplace_back("?");
        for (const std::string& name : names_) spellings_.push_back(normalised(name));
        for (int id = 0; id < num_ids(); ++id)
            require(!spellings_[id].empty() && ids_.emplace(spellings_[id], Move(id)).second, name_,
                    ": a move needs a name of its own, which ", in_quotes(names_[id]), " is not");
    }
    PythonGame(const PythonGame&) = delete;  // about_ points into it
    PythonGame& operator=(const PythonGame&) = delete;

    About about() const { return about_; }
    bool hides() const { return static_cast<bool>(rules_->information); }
    bool has_chance() const { return static_cast<bool>(rules_->chances); }
    std::optional<int> max_lead() const { return max_lead_; }
    int players() const { return rules_->players; }
    Table options() const { return options_; }

    int num_moves() const { return num_moves_; }
    int num_ids() const { return static_cast<int>(names_.size()); }
    std::string name(Move move) const { return names_[move.id]; }
    Move parse(const Names& words) const {
        const std::string text = joined(words, " ");
        const auto known = ids_.find(text);
        return known != ids_.end() ? known->second : Move(index_of("move", text, spellings_));
    }

    // The rules.

    State start() const { return State::after(rules_, {}); }
    static Seat actor(const State& state) { return state.actor(); }
    static double exact_score(const State& state, Seat seat) { return state.score(seat); }
    static int score(const State& state, Seat seat) {
        return static_cast<int>(std::lround(state.score(seat)));
    }
    static int deck(const State& /*state*/) { return 0; }
    static Move sample_move(const State& state, Rng& rng) { return state.sample_move(rng); }
    static void check(const State& state) { state.check(); }

    // Descents take the same first steps again and again, so the latest results are kept.
    void play(State& state, Move move) const {
        const Gil gil;
        const Key path = mix(state.history_hash(), move.id);
        std::optional<State>& kept = recent_[path % recent_.size()];
        if (kept && kept->history_hash() == path) {
            state = State(*kept);
        } else {
            state.play(move);
            const std::optional<State> evicted = std::exchange(kept, state);
        }
    }

    static void legal_moves(const State& state, FixedList<Move, MaxMoves>& moves) {
        for (const Move move : state.moves()) moves.push_back(move);
    }

    static void chances(const State& state, FixedList<Odds, MaxMoves>& outcomes) {
        for (std::size_t i = 0; i < state.odds().size(); ++i)
            outcomes.push_back(
                {state.moves()[i], static_cast<int>(std::ceil(state.odds()[i] * 0x1p30))});
    }

    // It takes the GIL once, and looks for Ctrl-C, which a method written in C would not.
    static int playout(State& state, Rng& rng) {
        const Gil gil;
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
        int steps = 0;
        for (; state.actor() != Over; ++steps) state.play(state.sample_move(rng));
        return steps;
    }

    // What a seat knows.

    static View view(const State& state, Seat seat) { return {state, seat}; }
    static State any_world(const View& view) { return view.world; }
    static State sample(const View& view, Rng& rng) { return view.world.resampled(view.seat, rng); }
    static Key key(const State& state, Seat seat) { return state.key(seat); }
    static bool allows(const State& state, Move move) { return state.allows(move); }
    int feature_words() const { return (rules_->num_features + 63) / 64; }
    static void features(const View& view, std::span<Word> words) {
        view.world.features(view.seat, words);
    }

    // The rules do not say what another hand would allow, so any move may be.
    void possible_moves(const State& /*state*/, FixedList<Move, MaxMoves>& moves) const {
        for (int id = 0; id < num_moves_; ++id) moves.push_back(Move(id));
    }

    // A step is "?" if the seat cannot tell it from any other, and else the first that it could be.
    Move observed(const State& state, Move move, Seat seat) const {
        if (!hides() || seat == state.actor()) return move;
        const State before = state;  // NOLINT(performance-*): another thread may play on it
        const State next = after(before, move);
        if (next.actor() == Over) return move;
        Line alike = before.moves();
        std::erase_if(alike,
                      [&](Move other) { return after(before, other).key(seat) != next.key(seat); });
        if (alike.size() < before.moves().size()) return alike.front();
        if (alike.size() > 1) return secret();
        // A forced step may be a secret too, as the last card of a deck is.
        Rng rng(0);
        for (int i = 0; i < Samples; ++i)
            if (next.resampled(seat, rng).history().back() != move) return secret();
        return move;
    }

    void observable_moves(const View& view, FixedList<Move, MaxMoves>& moves) const {
        const Seat actor = view.world.actor();
        if (!hides() || actor == view.seat) return legal_moves(view.world, moves);
        if (actor != Chance) possible_moves(view.world, moves);
        for (int id = actor == Chance ? num_moves_ : secret().id; id < num_ids(); ++id)
            moves.push_back(Move(id));
    }

    // Looks for worlds that allow the step. The seat must come to know the same in all of them.
    void follow(View& view, Move seen) const {
        if (!hides()) return view.world.play(seen);
        std::vector<State> found;
        Rng rng(0);
        for (int i = 0; i < MostTries && std::ssize(found) < Samples; ++i) {
            const State world = sample(view, rng);
            const Move step = seen == secret() ? world.sample_move(rng) : seen;
            if (world.allows(step)) found.push_back(after(world, step));
        }
        require(!found.empty(), "no deal allows ", name(seen));
        const auto agrees = [&](const State& world) {
            return world.key(view.seat) == found[0].key(view.seat);
        };
        if (!std::ranges::all_of(found, agrees))
            throw py::value_error(concat(
                name_, " cannot be followed from seat ", view.seat, " past ", in_quotes(name(seen)),
                ": what it learns there depends on steps that it did not see"));
        view.world = found[0];
    }

    // Positions as plain data.

    Table table(const State& state) const {
        Names steps;
        for (const Move step : state.history()) steps.push_back(name(step));
        return Table::Dict{{"history", steps}};
    }

    // With a made-up deal in place of the true one.
    Table table(const View& view) const {
        Rng rng(0);
        Table entries = table(sample(view, rng));
        entries["seat"] = view.seat;
        return entries;
    }

    State state_from(const Table& table) const {
        Field(table).allow_only({"history"});
        return replay(Field(table));
    }

    View view_from(const Table& table) const {
        const Field root(table);
        root.allow_only({"history", "seat"});
        return {replay(root), root["seat"].integer(0, players() - 1)};
    }

  private:
    static constexpr int KeptStates = 4096;
    static constexpr int Samples = 16;
    static constexpr int MostTries = 1000;

    Move secret() const { return Move(num_ids() - 1); }

    static State after(State state, Move move) {
        state.play(move);
        return state;
    }

    State replay(const Field& root) const {
        const std::vector<Field> fields = root.items_at("history", rules_->max_steps);
        Line steps;
        for (const Field& field : fields) {
            const auto* number = field.table().get_if<std::int64_t>();
            const std::string text = number != nullptr ? concat(*number) : field.word();
            steps.push_back(field.blame([&] { return parse(words_of(text)); }));
        }
        return State::after(rules_, steps, [&](int place) {
            fields[place].fail(in_quotes(name(steps[place])),
                               " is not legal after the steps before it");
        });
    }

    std::shared_ptr<const PythonRules> rules_;
    Names names_;
    Names spellings_;
    std::map<std::string, Move> ids_;
    int num_moves_;
    Table options_;
    std::optional<int> max_lead_;
    std::string name_;
    std::string credit_;
    About about_{};
    mutable std::vector<std::optional<State>> recent_{KeptStates};  // guarded by the GIL
};

static_assert(RunTimeGame<PythonGame> && HiddenGame<PythonGame> && HasChance<PythonGame>);

}  // namespace

GamePointer python_game(const py::object& rules) {
    return std::make_shared<erased::WholeGame<PythonGame>>(std::make_shared<PythonGame>(rules));
}

}  // namespace nomads::python
