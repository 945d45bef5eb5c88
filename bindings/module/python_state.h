// A state of a game that is written in Python. Copies of it share one Python object until one of
// them plays on, so a playout costs one copy, and an object lives only as long as it is in use.
#pragma once

#include "python_rules.h"

namespace nomads::python {

class PythonState {
  public:
    PythonState() = default;

    // The position after these steps. `refuse` is given the place of one that is not legal.
    static PythonState after(const std::shared_ptr<const PythonRules>& rules, const Line& steps,
                             const std::function<void(int)>& refuse = {}) {
        const Gil gil;
        PythonState state;
        state.content_ = shared_with_python(Content{rules, rules->ask(rules->start, {}, as_it_is)});
        state.content_->read();
        for (int place = 0; const Move step : steps) {
            if (refuse && !state.allows(step)) refuse(place);
            state.play(step);
            ++place;
        }
        return state;
    }

    Seat actor() const { return content_->actor; }
    double score(Seat seat) const { return content_->scores[seat]; }
    const Line& history() const { return content_->history; }
    Key history_hash() const { return content_->history_hash; }
    const Line& moves() const { return content_->moves; }  // or outcomes; ascending
    const std::vector<double>& odds() const { return content_->odds; }
    bool allows(Move move) const { return std::ranges::binary_search(moves(), move, std::less{}); }

    Move sample_move(Rng& rng) const {
        if (actor() != Chance) return moves()[rng.below(static_cast<int>(moves().size()))];
        double left = static_cast<double>(rng.next() >> 11) * 0x1p-53;
        std::size_t drawn = 0;
        while (drawn + 1 < odds().size() && (left -= odds()[drawn]) >= 0) ++drawn;
        return moves()[drawn];
    }

    // If it throws, this copy is spoilt, and others are not.
    void play(Move move) {
        const Gil gil;
        const PythonRules& rules = *content_->rules;
        // Search plays what was legal in another position with the same key.
        if (!allows(move))
            rules.blame(rules.information ? rules.information : rules.key, history(),
                        py::str("is the same for positions that play differently"));
        if (content_.use_count() > 1) content_ = shared_with_python(content_->copy());
        content_->play(move);
    }

    // Of the whole position, or of what a seat knows.
    Key key(Seat seat = Nobody) const {
        const Gil gil;
        return held()->key(seat);
    }
    Key content_key() const { return key(); }

    void features(Seat seat, std::span<Word> words) const {
        const Gil gil;
        std::ranges::fill(words, 0);
        if (content_->rules->features) held()->features(seat, words);
    }

    // A position that the seat cannot tell from this one. At the end nothing is hidden.
    PythonState resampled(Seat seat, Rng& rng) const {
        PythonState own = *this;
        const std::shared_ptr<const PythonRules>& rules = own.content_->rules;
        if (!rules->resample || actor() == Over) return own;
        const Gil gil;
        const auto replay = [&](const py::object& answer) {
            PythonState world = after(rules, {});
            const py::list steps(answer);
            for (const py::handle value : steps) {
                const std::optional<Move> step = world.content_->id_of(value);
                if (!step || !world.allows(*step))
                    rules->refuse(rules->resample, own.history(), steps, "which is no legal game");
                world.play(*step);
            }
            if (world.key(seat) != own.key(seat) ||
                (own.actor() == seat && world.moves() != own.moves()))
                rules->refuse(rules->resample, own.history(), steps,
                              concat("which seat ", seat, " can tell from this game"));
            return world;
        };
        return rules->ask(rules->resample, own.history(), replay, own.content_->object,
                          py::int_(seat), call_python(rules->generator, py::int_(rng.next())));
    }

    // The game's own check, and then what search takes on trust.
    void check() const {
        constexpr int StepsAhead = 4;
        const Gil gil;
        const PythonRules& rules = *content_->rules;
        if (rules.check) rules.ask(rules.check, history(), as_it_is, content_->object);
        const Key before = content_->answers();
        const auto play_on = [&] {
            PythonState ahead = *this;
            Rng rng(before);
            for (int i = 0; i < StepsAhead && ahead.actor() != Over; ++i)
                ahead.play(ahead.sample_move(rng));
            return ahead.content_->answers();
        };
        const Key once = play_on();
        if (content_->answers() != before || play_on() != once)
            rules.blame(
                rules.play, history(),
                py::str("changes an earlier state, or does not always do the same. A state "
                        "that it changes needs a deep copy(), and chance a step of its own"));
        Rng rng(before);
        for (Seat seat = 0; rules.resample && actor() >= 0 && seat < rules.players; ++seat)
            if (resampled(seat, rng).content_->all_features(seat) != content_->all_features(seat))
                rules.blame(rules.features, history(),
                            py::str(concat("shows seat ", seat, " more than information() does")));
    }

  private:
    static py::object as_it_is(py::object answer) { return answer; }

    // The Python object, and what it has answered.
    struct Content {
        std::shared_ptr<const PythonRules> rules;
        py::object object;
        Line history = {};
        Key history_hash = 0;
        Seat actor = Over;
        Line moves = {};
        std::vector<double> odds = {};
        PerSeat<double> scores = {};
        std::array<std::optional<Key>, MaxSeats + 1> keys = {};  // by seat, and then of the whole

        Content copy() const {
            if (!rules->copy) return {rules, object, history, history_hash};
            py::object twin = rules->ask(rules->copy, history, as_it_is, object);
            if (twin.is(object) || twin.is_none()) refuse(rules->copy, twin, "which is no copy");
            return {rules, std::move(twin), history, history_hash};
        }

        void play(Move move) {
            history.push_back(move);
            history_hash = mix(history_hash, move.id);
            py::object next = rules->ask(rules->play, history, as_it_is, object,
                                         py::handle(PyList_GET_ITEM(rules->values.ptr(), move.id)));
            if (!rules->copy && (next.is_none() || (next.is(object) && may_change(next))))
                refuse(rules->play, next, "but with no copy() it must return a new state");
            if (!next.is_none()) object = std::move(next);
            keys = {};
            read();
        }

        void read() {
            moves.clear();
            odds.clear();
            consult(rules->player, &Content::read_player);
            if (actor == Over) return consult(rules->scores, &Content::read_scores);
            if (std::ssize(history) >= rules->max_steps)
                rules->blame(rules->player, history,
                             py::str(concat("has not ended the game within max_steps, which is ",
                                            rules->max_steps)));
            if (actor == Chance) return consult(rules->chances, &Content::read_chances);
            consult(rules->legal_moves, &Content::read_moves);
        }

        void consult(const PythonRules::Method& method,
                     void (Content::*reader)(const py::object&)) {
            rules->ask(
                method, history, [&](const py::object& answer) { (this->*reader)(answer); },
                object);
        }

        void read_player(const py::object& answer) {
            if (answer.is_none()) {
                actor = Over;
            } else if (PyUnicode_Check(answer.ptr()) &&
                       PyUnicode_CompareWithASCIIString(answer.ptr(), "chance") == 0) {
                if (!rules->chances) refuse(rules->player, answer, "but the game has no chances()");
                actor = Chance;
            } else {
                const py::ssize_t seat = PyIndex_Check(answer.ptr()) != 0
                                             ? PyNumber_AsSsize_t(answer.ptr(), nullptr)
                                             : -1;
                if (seat < 0 || seat >= rules->players)
                    refuse(rules->player, answer,
                           concat("not a seat from 0 to ", rules->players - 1,
                                  ", \"chance\" or None"));
                actor = static_cast<Seat>(seat);
            }
        }

        void read_moves(const py::object& answer) {
            for (const py::handle value : answer) add(rules->legal_moves, value);
            if (moves.empty()) refuse(rules->legal_moves, answer, "but the game is not over");
            if (!std::ranges::is_sorted(moves, std::less{})) std::ranges::sort(moves, std::less{});
            if (std::ranges::adjacent_find(moves) != moves.end())
                refuse(rules->legal_moves, answer, "which has a move twice");
        }

        void read_chances(const py::object& answer) {
            constexpr double Slack = 1e-6;
            std::vector<std::pair<Move, double>> outcomes;
            double total = 0;
            for (const auto [value, given] : py::dict(answer)) {
                const double probability = number_in(given);
                if (!(probability >= 0)) refuse(rules->chances, given, "which is no probability");
                if (probability > 0) outcomes.emplace_back(add(rules->chances, value), probability);
                total += probability;
            }
            if (std::abs(total - 1) > Slack)
                refuse(rules->chances, answer, concat("whose odds sum to ", total, ", not 1"));
            std::sort(outcomes.begin(), outcomes.end());
            moves.clear();
            for (const auto& [outcome, probability] : outcomes) {
                moves.push_back(outcome);
                odds.push_back(probability / total);
            }
        }

        void read_scores(const py::object& answer) {
            if (PySequence_Check(answer.ptr()) == 0 ||
                std::cmp_not_equal(py::len(answer), rules->players))
                refuse(rules->scores, answer, concat("not a list of ", rules->players, " numbers"));
            for (Seat seat = 0; seat < rules->players; ++seat) {
                scores[seat] = number_in(answer[py::int_(seat)]);
                if (!(std::abs(scores[seat]) <= PythonRules::MaxScore))
                    refuse(rules->scores, answer, "but a score is a number within a billion of 0");
            }
        }

        // With the number of steps in it, so that no position can lead back to itself.
        Key key(Seat seat) {
            const bool whole = seat == Nobody || !rules->information;
            std::optional<Key>& known = keys[whole ? MaxSeats : seat];
            if (known) return *known;
            Key key = mix(history.size(), actor);
            if (!whole) {
                key = mix(key, seat, key_from(rules->information, py::int_(seat)));
                for (const double score : scores) key = mix(key, std::bit_cast<Word>(score));
            } else if (rules->key) {
                key = mix(key, key_from(rules->key));
            } else {
                key = mix(key, history_hash);
            }
            return *(known = key);
        }

        Key key_from(const PythonRules::Method& method, const auto&... arguments) const {
            const auto hash = [&](const py::object& answer) {
                if (const std::optional<Key> key = key_of_value(answer)) return *key;
                refuse(method, answer,
                       "but a key is made of numbers, text, tuples, lists and sets");
            };
            return rules->ask(method, history, hash, object, arguments...);
        }

        void features(Seat seat, std::span<Word> words) const {
            const auto pack = [&](const py::object& answer) {
                const auto bits = InputArray<float>::ensure(answer);
                if (!bits || bits.size() != rules->num_features)
                    refuse(rules->features, answer,
                           concat("not ", rules->num_features, " zeros and ones"));
                for (int i = 0; const float value : span_of(bits)) {
                    if (value != 0 && value != 1)
                        refuse(rules->features, py::float_(value), "but a feature is 0 or 1");
                    words[i / 64] |= Word{value == 1} << i % 64;
                    ++i;
                }
            };
            rules->ask(rules->features, history, pack, object, py::int_(seat));
        }

        Features all_features(Seat seat) const {
            Features words{};
            if (rules->features) features(seat, words);
            return words;
        }

        // A hash of all that the rules say of the object now.
        Key answers() const {
            Content fresh = {rules, object, history, history_hash};
            fresh.read();
            Key all = fresh.key(Nobody);
            for (const Move move : fresh.moves) all = mix(all, move.id);
            for (Seat seat = 0; seat < rules->players; ++seat)
                all = mix(all, fresh.key(seat), std::bit_cast<Word>(fresh.scores[seat]),
                          fresh.actor >= 0 ? hash_of(all_features(seat)) : 0);
            return all;
        }

        std::optional<Move> id_of(py::handle value) const {
            const py::dict& ids = actor == Chance ? rules->outcome_ids : rules->move_ids;
            PyObject* id = PyDict_GetItem(ids.ptr(), value.ptr());
            return id != nullptr ? std::optional(Move(static_cast<int>(PyLong_AsLong(id))))
                                 : std::nullopt;
        }

        Move add(const PythonRules::Method& method, py::handle value) {
            const std::optional<Move> move = id_of(value);
            if (!move)
                refuse(method, value,
                       actor == Chance ? "which is not among its outcomes"
                                       : "which is not among its moves");
            if (moves.size() == PythonRules::MaxMoves)
                refuse(method, value, concat("after ", moves.size(), " others, the most at once"));
            return moves.emplace_back(*move);
        }

        [[noreturn]] void refuse(const PythonRules::Method& method, py::handle answer,
                                 std::string_view why) const {
            rules->refuse(method, history, answer, why);
        }

        // NaN if it is none.
        static double number_in(py::handle value) {
            const double number = PyFloat_AsDouble(value.ptr());
            if (PyErr_Occurred() == nullptr) return number;
            PyErr_Clear();
            return std::numeric_limits<double>::quiet_NaN();
        }

        // A pass may well return the same tuple, number or text.
        static bool may_change(py::handle state) {
            PyObject* raw = state.ptr();
            return !PyTuple_Check(raw) && !PyLong_Check(raw) && !PyUnicode_Check(raw);
        }
    };

    // While the rules run, another Python thread may play on this very state.
    std::shared_ptr<Content> held() const { return content_; }

    std::shared_ptr<Content> content_;
};

}  // namespace nomads::python
