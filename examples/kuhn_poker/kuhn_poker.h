// Harold Kuhn's poker. Each of two seats stakes a chip and is dealt one of three cards. In turn
// they pass, or bet a second chip. A pass after a bet folds. Otherwise the higher card wins.
#pragma once

#include <nomads/core/game.h>

namespace kuhn_poker {

using namespace nomads;

using Card = std::uint8_t;
constexpr int Cards = 3;
constexpr Card Unknown = Cards;  // unseen, or not yet dealt

// The ids of the moves, decisions first. Show and Deal each begin a run, with an id for each card.
constexpr int Pass = 0;
constexpr int Bet = 1;
constexpr int Show = 2;
constexpr int Deal = Show + Cards;

enum class Phase : std::uint8_t { Dealing, Betting, Showing, Ended };

class KuhnPoker {
  public:
    struct State {
        Phase phase = Phase::Dealing;
        std::uint8_t turn = 0;
        std::array<Card, 2> card = {Unknown, Unknown};
        std::array<std::uint8_t, 2> stake = {1, 1};
    };
    struct View {
        State known;
        std::uint8_t seat;
    };

    static constexpr About Info = {.name = "kuhn_poker",
                                   .credit = "Kuhn poker, by Harold Kuhn",
                                   .min_players = 2,
                                   .max_players = 2,
                                   .rules_version = 1,
                                   .features_version = 1,
                                   .lead_scale = 4};
    static constexpr int MaxMoves = Cards;

    KuhnPoker(int players, const Table& options);

    static int players() { return 2; }
    static Table options() { return Table::Dict{}; }
    static int num_moves() { return Deal; }
    static int num_ids() { return Deal + Unknown + 1; }
    static std::string name(Move move);
    static Move parse(const Names& words);

    // The rules.
    static State start() { return {}; }
    static Seat actor(State state);
    static int score(State state, Seat seat);
    static void legal_moves(State state, MoveList<KuhnPoker>& moves);
    static void chances(State state, OddsList<KuhnPoker>& outcomes);
    static int deck(State /*state*/) { return 0; }
    static Move sample_move(State state, Rng& rng);
    static void play(State& state, Move move);
    static void check(State state);

    // What a seat knows.
    static View view(State state, Seat seat);
    static State sample(View view, Rng& rng);
    static Move observed(State state, Move move, Seat seat);
    static void observable_moves(View view, MoveList<KuhnPoker>& moves);
    static void follow(View& view, Move move) { play(view.known, move); }
    static Key key(State state, Seat seat) { return hash_of(view(state, seat).known); }
    static void possible_moves(State state, MoveList<KuhnPoker>& moves);
    static bool allows(State state, Move move);
    static int feature_words() { return 1; }
    static void features(View view, std::span<Word> words);

    // Positions as plain data.
    static Table table(State state);
    static Table table(View view);
    static State state_from(const Table& table);
    static View view_from(const Table& table);
};

static_assert(HiddenGame<KuhnPoker> && HasChance<KuhnPoker>);

// Makes the game known to nomads by its name. Call it once.
void register_kuhn_poker();

}  // namespace kuhn_poker
