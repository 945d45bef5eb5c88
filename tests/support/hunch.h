// Hunch: seat 1 is dealt one of five cards in secret, and seat 0 chooses how the game is settled.
//   guess  Seat 0 names a card, and wins if seat 1 then has to show that one.
//   duel   Seat 1 takes a tie, or shows its card, which wins if it is the ace and else loses.
// Guessing wins one game in five, yet every game for a search that assumes it will know the card.
#pragma once

#include "core/field.h"
#include "core/game.h"

namespace nomads::toys {

class Hunch {
  public:
    static constexpr int Cards = 5;
    static constexpr int Ace = 0;
    static constexpr int Unknown = Cards;

    // The ids of the moves. Name, Show and Deal each begin a run, with an id for each card.
    static constexpr int Guess = 0, Duel = 1, Tie = 2;
    static constexpr int Name = 3, Show = Name + Cards, Deal = Show + Cards;

    enum Phase : std::uint8_t { Dealing, Choosing, Naming, Showing, Tied, WonBy0, WonBy1 };

    struct State {
        std::uint8_t phase;
        std::uint8_t card;
        std::uint8_t named;
    };
    struct View {
        State known;
        std::uint8_t seat;
    };

    static constexpr About Info = {"hunch", "A game for tests", 2, 2, 1, 1, 1};
    static constexpr int MaxMoves = Cards + 1;

    explicit Hunch(int /*players*/ = 2, const Table& /*options*/ = {}) {}

    static int players() { return 2; }
    static Table options() { return Table::Dict{}; }
    static int num_moves() { return Deal; }
    static int num_ids() { return Deal + Unknown + 1; }
    static std::string name(Move move) { return std::to_string(move.id); }
    static Move parse(const Names& words) { return Move(std::stoi(words[0])); }

    static State start() { return {Dealing, Unknown, Unknown}; }
    static int deck(State /*state*/) { return 0; }
    static int score(State state, Seat seat) { return state.phase == WonBy0 + seat ? 1 : 0; }
    static Seat actor(State state) {
        return std::array{Chance, 0, 0, 1, Over, Over, Over}[state.phase];
    }

    static void possible_moves(State state, MoveList<Hunch>& moves) {
        if (state.phase == Choosing) add_run(moves, Guess, 2);
        if (state.phase == Naming) add_run(moves, Name, Cards);
        if (state.phase == Showing && state.named == Unknown) add_run(moves, Tie, 1);
        if (state.phase == Showing) add_run(moves, Show, Cards);
    }
    static bool allows(State state, Move move) {
        return move.id < Show || move.id == Show + state.card;
    }
    static void legal_moves(State state, MoveList<Hunch>& moves) {
        MoveList<Hunch> possible;
        possible_moves(state, possible);
        for (const Move move : possible)
            if (allows(state, move)) moves.push_back(move);
    }
    static void chances(State /*state*/, OddsList<Hunch>& outcomes) {
        for (int card = 0; card < Cards; ++card) outcomes.push_back({Move(Deal + card), 1});
    }
    static Move sample_move(State state, Rng& rng) {
        if (state.phase == Dealing) return Move(Deal + rng.below(Cards));
        MoveList<Hunch> moves;
        legal_moves(state, moves);
        require(!moves.empty(), "there is no move");
        return moves[rng.below(moves.size())];
    }

    static void play(State& state, Move move) {
        if (state.phase == Showing && !allows(state, move)) fail("a card was shown, but not held");
        state = after(state, move);
    }

    static View view(State state, Seat seat) {
        if (seat != 1) state.card = Unknown;
        return {state, static_cast<std::uint8_t>(seat)};
    }
    static State sample(View view, Rng& rng) {
        if (view.known.card == Unknown && actor(view.known) >= 0)
            view.known.card = rng.below(Cards);
        return view.known;
    }
    static Key key(State state, Seat seat) { return hash_of(view(state, seat).known); }

    static Move observed(State state, Move move, Seat seat) {
        return state.phase == Dealing && seat != 1 ? Move(Deal + Unknown) : move;
    }
    static void observable_moves(View view, MoveList<Hunch>& moves) {
        if (view.known.phase == Dealing) add_run(moves, Deal, Unknown + 1);
        possible_moves(view.known, moves);
    }
    static void follow(View& view, Move move) { view.known = after(view.known, move); }

    static void check(State state) {
        require((state.card != Unknown) == (actor(state) >= 0), "seat 1 holds a card all game");
    }
    static Table table(State state) {
        return Table::Dict{{"phase", state.phase}, {"card", state.card}, {"named", state.named}};
    }
    static Table table(View view) {
        Table known = table(view.known);
        known["seat"] = view.seat;
        return known;
    }
    static State state_from(const Table& table) {
        return {read(table, "phase"), read(table, "card"), read(table, "named")};
    }
    static View view_from(const Table& table) { return {state_from(table), read(table, "seat")}; }

    static int feature_words() { return 1; }
    static void features(View view, std::span<Word> words) {
        const auto [phase, card, named] = view.known;
        words[0] = bit(phase) | bit(8 + card) | bit(16 + named) | bit(24 + view.seat);
    }

  private:
    static void add_run(MoveList<Hunch>& moves, int from, int length) {
        for (int id = from; id < from + length; ++id) moves.push_back(Move(id));
    }

    static std::uint8_t read(const Table& table, std::string_view key) {
        return Field(table)[key].integer(0, WonBy1);
    }

    static State after(State state, Move move) {
        const auto ended = [](Phase phase) { return State{phase, Unknown, Unknown}; };
        const auto card_in = [&](int run) { return static_cast<std::uint8_t>(move.id - run); };
        if (move.id >= Deal) return {Choosing, card_in(Deal), Unknown};
        if (move.id >= Show) {
            const bool won =
                state.named == Unknown ? card_in(Show) != Ace : card_in(Show) == state.named;
            return ended(won ? WonBy0 : WonBy1);
        }
        if (move.id >= Name) return {Showing, state.card, card_in(Name)};
        if (move.id == Tie) return ended(Tied);
        return {move.id == Guess ? Naming : Showing, state.card, Unknown};
    }
};

static_assert(HiddenGame<Hunch>);

}  // namespace nomads::toys
