// libFuzzer on the settings of search. Two agents play a game out and keep their trees, while they
// are asked about some moves only, overruled and reset. Settings may be refused with an Error. Any
// later exception ends the program, as do the sanitizers and a result that cannot be.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/fuzz/support.h"

namespace nomads::fuzz {
namespace {

constexpr int WorkOfAGame = 200'000;   // in steps of a playout
constexpr int WorkOfASimulation = 10;  // beside any playout
constexpr float Rounding = 1e-3F;

// `steps` is about how many the game has left, which decides how much search it can afford.
std::string any_spec(Bytes& bytes, int steps) {
    static const std::vector<std::pair<std::string, Names>> Values = {
        {"threads", {"2", "3", "8"}},
        {"parallel", {"tree", "root"}},
        {"hidden", {"so", "mo", "pimc", "oracle"}},
        {"worlds", {"1", "2", "50"}},
        {"selection", {"uct", "puct", "gumbel", "rave"}},
        {"c", {"0", "0.01", "1000"}},
        {"noise", {"0.25", "1"}},
        {"playouts", {"random", "guided"}},
        {"reward", {"win", "lead", "mixed"}},
        {"reuse", {"true", "false"}},
        {"merge", {"true", "false"}},
        {"memory", {"1", "2"}},
        {"solver", {"true", "false"}},
        {"expand", {"1", "2", "1000000"}},
        {"fpu", {"0", "0.5", "1000"}},
        {"seconds", {"0.000001", "1000"}}};
    const bool net = bytes.ConsumeBool();
    const int most = 2 + WorkOfAGame / (steps * (WorkOfASimulation + (net ? 0 : steps / 2)));
    const int simulations = std::min(bytes.PickValueInArray({most, most, 100, 20, 3, 1, 0}), most);
    std::string spec = concat(net ? "net" : "mcts", ":simulations=", simulations);
    for (const auto& [key, values] : Values)
        if (bytes.ConsumeIntegralInRange(0, 3) == 3)
            spec += "," + key + "=" + any_of(values, bytes);
    return spec;
}

// A fresh network has no opinion, so its parameters are shaken.
std::shared_ptr<const Network> any_network(const AnyGame& game, Rng& rng) {
    const GameFacts& facts = game.facts();
    const std::vector<Word> baseline(facts.feature_words);
    const auto network = std::make_shared<Network>(
        Network::random(facts.players, Network::Block, baseline, 1, facts.factors));
    for (float& parameter : network->parameters())
        parameter += static_cast<float>(rng.below(201) - 100) / 1000;
    network->quantise();
    return network;
}

Focus any_focus(const AnyState& state, Seat seat, Rng& rng) {
    Focus focus;
    if (rng.below(4) == 0) focus.moves = {random_move(state, rng), random_move(state, rng)};
    if (rng.below(4) == 0) focus.turns = 1 + rng.below(5);
    if (rng.below(8) == 0)
        focus.belief = {{state.boxed(), 2}, {state.view(seat)->sample(rng.next())->boxed(), 1}};
    focus.tree = focus.turns == 0 && rng.below(2) == 0;
    return focus;
}

void expect_sound(const MoveReport& report, const std::vector<Move>& offered) {
    require(std::ranges::count(offered, report.move) > 0, "a move was not on offer");
    require(report.visits >= 0, "a move has fewer visits than none");
    require(report.value >= -Rounding && report.value <= 1 + Rounding, "a value is no share");
    require(std::isfinite(report.lead), "a lead is not finite");
}

void expect_sound(const Tree& tree) {
    require(!tree.nodes.empty() && tree.nodes.back().edges_end == std::ssize(tree.edges) &&
                tree.edges.back().children_end == std::ssize(tree.children),
            "the snapshot's columns do not fit together");
    for (const std::int32_t child : tree.children)
        require(child >= 0 && child < std::ssize(tree.nodes), "an edge leads out of the snapshot");
}

void expect_sound(const Result& result, const AnyState& state, const Focus& focus) {
    const std::vector<Move> offered = focus.moves.empty() ? state.next_moves() : focus.moves;
    float policy = 0;
    for (const Move move : offered)
        require(std::ranges::count(result.moves, move, &MoveReport::move) == 1,
                "a move is not listed once");
    for (const MoveReport& report : result.moves) {
        expect_sound(report, offered);
        policy += report.policy;
    }
    require(std::abs(policy - 1) < Rounding, "the policy does not sum to 1");
    for (const MoveReport& turn : result.turns) expect_sound(turn, offered);
    if (focus.tree) expect_sound(result.tree);
}

void play_out(const AnyGame& game, const std::vector<Entrant>& entrants, AnyState& state,
              Rng& rng) {
    const std::array agents = {game.agent(entrants[0]), game.agent(entrants[1])};
    Monitor monitor;
    while (state.actor() != Over) {
        const Seat seat = state.actor();
        Move move = random_move(state, rng);
        if (seat != Chance) {
            AnyAgent& agent = *agents[std::min<Seat>(seat, 1)];
            const Focus focus = any_focus(state, seat, rng);
            const Result result = agent.search(*state.view(seat), rng.next(), focus, monitor);
            expect_sound(result, state, focus);
            switch (rng.below(8)) {
                case 0: break;     // overruled
                case 1: continue;  // asked again
                case 2: agent.reset(1); [[fallthrough]];
                default: move = result.moves.front().move;
            }
        }
        state.play(move);
    }
}

// Only a referee can show an oracle the cards.
void referee(const AnyGame& game, const std::vector<Entrant>& entrants, const AnyState& start,
             Word seed) {
    Lineup lineup(game.facts().players, entrants[1]);
    lineup[0] = entrants[0];
    const auto match = game.match(lineup, seed, 1);
    match->arrange(std::array{&start}, {});
    Monitor monitor;
    match->play(std::array<std::int64_t, 1>{}, monitor);
    const auto state = start.copy();
    for (const std::uint16_t move : match->take_finished().moves) state->play(Move(move));
    require(state->actor() == Over, "the game was not finished");
}

void fuzz_settings(Bytes& bytes) {
    const Subject& subject = any_subject(bytes);
    const AnyGame& game = *subject.game;
    const Table& start = any_of(subject.states, bytes);
    Rng rng(bytes.ConsumeIntegral<std::uint16_t>());
    const auto state = game.state_from(start);
    if (state->actor() == Over) return;
    const int steps = static_cast<int>(game.run_playouts(*state, 1, true, 1).steps);
    const Names specs = {any_spec(bytes, steps), any_spec(bytes, steps)};
    std::vector<Entrant> entrants;
    bool cheats = false;
    for (const std::string& spec : specs) {
        const auto settings = accepted([&] { return parse_settings(spec); });
        if (!settings) return;
        cheats |= settings->hidden == Hidden::Oracle;
        entrants.push_back(
            {*settings, settings->kind == Kind::Net ? any_network(game, rng) : nullptr});
    }
    given(Table::List{game.facts().about.name, specs, start}, [&] {
        if (cheats)
            referee(game, entrants, *state, rng.next());
        else
            play_out(game, entrants, *state, rng);
    });
}

}  // namespace
}  // namespace nomads::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // A short input would always choose the first of everything, so it seeds the bytes that it
    // lacks.
    std::vector<std::uint8_t> whole(data, data + size);
    for (nomads::Rng rng(std::accumulate(data, data + size, size)); whole.size() < 96;)
        whole.insert(whole.begin(), rng.below(256));
    nomads::fuzz::Bytes bytes(whole.data(), whole.size());
    nomads::fuzz::fuzz_settings(bytes);
    return 0;
}
