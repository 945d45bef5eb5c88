// libFuzzer on the native parsers. Each may refuse its input with an Error. What it accepts must be
// sound: any exception after that point ends the program, as do the sanitizers.
#include "tests/fuzz/editor.h"
#include "tests/fuzz/support.h"

namespace nomads::fuzz {
namespace {

Table any_edit_of(const std::vector<Table>& tables, Bytes& bytes) {
    const Table& table = any_of(tables, bytes);
    return Editor(bytes, any_of(tables, bytes)).edited(table);
}

void expect_round_trip(const AnyGame& game, const AnyState& state) {
    require(game.state_from(state.table())->bytes() == state.bytes(),
            "the state does not come back from its table");
}

// The state can be stored, seen and played to the end, by every kind of playout.
void exercise(const AnyGame& game, AnyState& state) {
    expect_round_trip(game, state);
    for (Seat seat = 0; seat < game.facts().players; ++seat) state.view(seat)->features();
    if (state.actor() >= 0) {
        Monitor monitor;
        game.agent({parse_settings("mcts:simulations=2,playouts=guided,memory=1"), nullptr})
            ->choose(*state.view(state.actor()), 1, monitor);
    }
    game.run_playouts(state, 1, false, 1);
    for (Rng rng(1); state.actor() != Over;) state.play(random_move(state, rng));
    expect_round_trip(game, state);
}

void fuzz_json(Bytes& bytes) {
    const std::string text = bytes.ConsumeRemainingBytesAsString();
    if (const auto table = accepted([&] { return parse_json(text); }))
        require(parse_json(to_json(*table)) == *table, "the JSON does not come back");
}

void fuzz_spec(Bytes& bytes) {
    const bool evaluator = bytes.ConsumeBool();
    const std::string sound = bytes.PickValueInArray({"random", "uct", "mcts", "net"});
    const Table settings = parse_settings(sound).table();
    const Table overrides =
        bytes.ConsumeBool() ? Editor(bytes, settings).edited(settings) : Table();
    const std::string text =
        parse_settings(sound).spec().substr(0, bytes.ConsumeIntegral<std::uint8_t>()) +
        bytes.ConsumeRemainingBytesAsString();
    if (const auto read = accepted([&] { return parse_settings(text, overrides, evaluator); }))
        given(Table::List{text, overrides}, [&] {
            require(parse_settings(read->spec(), {}, evaluator).table() == read->table(),
                    "the spec does not come back");
        });
}

void fuzz_move(Bytes& bytes) {
    const AnyGame& game = *any_subject(bytes).game;
    std::string text = game.name(Move(bytes.ConsumeIntegralInRange(0, game.facts().num_ids - 1)));
    const auto from = bytes.ConsumeIntegralInRange<std::size_t>(0, text.size());
    const auto length = bytes.ConsumeIntegralInRange<std::size_t>(0, text.size());
    text.replace(from, length, bytes.ConsumeRemainingBytesAsString());
    if (const auto move = accepted([&] { return game.parse(text); }))
        require(game.parse(game.name(*move)) == *move, "the move does not come back");
}

void fuzz_state(Bytes& bytes) {
    const Subject& subject = any_subject(bytes);
    const Table table = any_edit_of(subject.states, bytes);
    if (const auto state = accepted([&] { return subject.game->state_from(table); }))
        given(table, [&] { exercise(*subject.game, **state); });
}

void fuzz_view(Bytes& bytes) {
    const Subject& subject = any_subject(bytes);
    const Table table = any_edit_of(subject.views, bytes);
    if (const auto read = accepted([&] { return subject.game->view_from(table); }))
        given(table, [&] {
            AnyView& view = **read;
            require(subject.game->view_from(view.table())->bytes() == view.bytes(),
                    "the view does not come back from its table");
            exercise(*subject.game, *view.sample(1));
            for (Rng rng(1); view.actor() != Over;) view.play(random_move(view, rng));
        });
}

// Options, with the components among them where a game takes others.
void fuzz_options(Bytes& bytes) {
    const GameFacts& facts = any_subject(bytes).game->facts();
    Table options = facts.options;
    if (facts.fingerprint != 0)
        options["components"] = Editor(bytes, facts.components).edited(facts.components);
    if (bytes.ConsumeBool()) options = Editor(bytes, facts.options).edited(options);
    if (const auto game =
            accepted([&] { return make_game(facts.about.name, facts.players, options); }))
        given(options, [&] {
            const GameFacts& made = (*game)->facts();
            require(make_game(made.about.name, made.players, made.options)->facts().options ==
                        made.options,
                    "the options do not come back");
            (*game)->check_invariants(1, 1);
            const auto state = (*game)->start();
            state->deal(1);
            exercise(**game, *state);
        });
}

}  // namespace
}  // namespace nomads::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace nomads::fuzz;
    Bytes bytes(data, size);
    bytes.PickValueInArray({fuzz_json, fuzz_spec, fuzz_move, fuzz_state, fuzz_view, fuzz_options})(
        bytes);
    return 0;
}
