// Every game passes the conformance checks, and the checks catch games that are broken on purpose.
#include "core/conformance.h"

#include "bindings/any_game.h"
#include "tests/support/errors.h"
#include "tests/support/hunch.h"

namespace nomads::toys {
namespace {

using Setup = std::pair<std::string, int>;  // a game and its players

std::vector<Setup> every_setup() {
    std::vector<Setup> setups;
    for (const About& about : registered_games())
        for (int players = about.min_players; players <= about.max_players; ++players)
            setups.emplace_back(about.name, players);
    return setups;
}

using EveryGame = testing::TestWithParam<Setup>;

TEST_P(EveryGame, Conforms) {
    const auto game = make_game(GetParam().first, GetParam().second);
    EXPECT_NO_THROW(game->check_conformance(/*games=*/6, /*seed=*/1));
    EXPECT_NO_THROW(game->check_invariants(/*games=*/100, /*seed=*/2));
}

INSTANTIATE_TEST_SUITE_P(Conformance, EveryGame, testing::ValuesIn(every_setup()),
                         [](const auto& test) {
                             return concat(test.param.first, "_", test.param.second);
                         });

// Hunch, with the one fault that its option names.
class FaultyHunch : public Hunch {
  public:
    FaultyHunch(int /*players*/, const Table& options) : fault_(Field(options).word()) {}

    Table options() const { return fault_; }

    std::string name(Move move) const { return Hunch::name(fault_ == "names" ? Move(0) : move); }

    void legal_moves(State state, MoveList<Hunch>& moves) const {
        Hunch::legal_moves(state, moves);
        if (fault_ == "order") std::ranges::reverse(moves);
    }

    void chances(State state, OddsList<Hunch>& outcomes) const {
        Hunch::chances(state, outcomes);
        if (fault_ == "odds") outcomes[0].weight = 30;
    }

    Move sample_move(State state, Rng& rng) const {
        if (fault_ == "illegal" && state.phase == Choosing) return Move(Tie);
        return Hunch::sample_move(state, rng);
    }

    void play(State& state, Move move) const {
        Hunch::play(state, move);
        if (fault_ == "lost card") state.card = Unknown;
        if (fault_ == "endless" && actor(state) == Over) state = start();
    }

    int playout(State& state, Rng& rng) const {
        const Seat by_card = state.card % 2;
        const int steps = stepwise_playout(Hunch(), state, rng);
        if (fault_ == "playout") state.phase = WonBy0;
        if (fault_ == "slight bias" && rng.below(30) == 0) state.phase = WonBy0;
        if (fault_ == "mixed bias" && rng.below(20) == 0) state.phase = WonBy0 + by_card;
        return steps;
    }

    int guided_playout(State& state, Rng& rng) const {
        const int steps = stepwise_playout(Hunch(), state, rng);
        if (fault_ == "guided playout") state.phase = WonBy0;
        return steps;
    }

    State state_from(const Table& table) const {
        return fault_ == "table" ? start() : Hunch::state_from(table);
    }

    State sample(View view, Rng& rng) const {
        if (fault_ == "sample") view.known.card = Unknown;
        return Hunch::sample(view, rng);
    }

    void follow(View& view, Move move) const {
        if (fault_ != "follow") Hunch::follow(view, move);
    }

    Move observed(State state, Move move, Seat seat) const {
        return Hunch::observed(state, move, fault_ == "observed" ? 1 : seat);
    }

    Key key(State state, Seat seat) const { return Hunch::key(state, fault_ == "key" ? 1 : seat); }

    int score(State state, Seat seat) const {
        return Hunch::score(state, seat) + (fault_ == "score" ? state.card : 0);
    }

    void possible_moves(State state, MoveList<Hunch>& moves) const {
        (fault_ == "possible" ? Hunch::legal_moves : Hunch::possible_moves)(state, moves);
    }

    bool allows(State state, Move move) const {
        return fault_ == "allows" || Hunch::allows(state, move);
    }

    static int num_factors() { return 2; }
    std::optional<Factors> factors(Move /*move*/) const {
        if (fault_ == "factor range") return Factors{0, 2};
        return fault_ == "secret factors" ? std::optional(Factors{0, 1}) : std::nullopt;
    }

  private:
    std::string fault_;
};

TEST(Conformance, ASoundGamePasses) {
    EXPECT_NO_THROW(check_conformance(FaultyHunch(2, "none"), 300));
}

TEST(Conformance, EachFaultIsCaughtAndNamed) {
    const std::vector<std::pair<std::string, std::string>> faults = {
        {"names", "does not parse to its id"},
        {"factor range", "has a factor out of range"},
        {"secret factors", "a move that needs a hidden card has factors"},
        {"order", "not in ascending order"},
        {"odds", "does not have the stated distribution"},
        {"illegal", "sample_move gave an illegal move"},
        {"playout", "playout() differs from stepwise play"},
        {"guided playout", "guided_playout() differs from stepwise play"},
        {"table", "does not come back from its table"},
        {"sample", "a sample disagrees with its view"},
        {"follow", "following a move gives another view"},
        {"observed", "following a move gives another view"},
        {"key", "the key depends on a secret"},
        {"score", "a score depends on a secret"},
        {"possible", "possible_moves reads a secret"},
        {"allows", "the allowed moves are not the legal ones"}};
    for (const auto& fault : faults)
        EXPECT_ERROR(check_conformance(FaultyHunch(2, fault.first), 300), fault.second)
            << fault.first;
}

TEST(Conformance, ABiasTooSmallToShowFromAnyOnePositionIsCaught) {
    EXPECT_ERROR(Conformance(FaultyHunch(2, "slight bias"), 1).check_playouts(200), "which is too");
}

TEST(Conformance, BiasesThatCancelOutAreCaught) {
    EXPECT_ERROR(Conformance(FaultyHunch(2, "mixed bias"), 1).check_playouts(200),
                 "too high from some positions and too low from others");
}

TEST(Conformance, TheQuickChecksCatchALostCardAndAnEndlessGame) {
    EXPECT_ERROR(Conformance(FaultyHunch(2, "lost card"), 1).check_game(0),
                 "holds a card all game");
    EXPECT_ERROR(Conformance(FaultyHunch(2, "endless"), 1).check_game(0), "the game does not end");
}

}  // namespace
}  // namespace nomads::toys
