// What a game is. Search is a template over these concepts, and knows nothing else of any game.
#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "fixed_list.h"
#include "rng.h"
#include "table.h"
#include "text.h"
#include "types.h"

namespace nomads {

struct About {
    std::string_view name;    // as users type it
    std::string_view credit;  // one line: the designer, and anything that users must know
    int min_players;
    int max_players;
    int rules_version;
    int features_version;
    float lead_scale;  // a clear lead at the end, in points; search measures leads by it
};

// No padding, pointer or float, so that equal positions have equal bytes.
template <class T>
concept PlainBytes = std::is_trivially_copyable_v<T> && std::has_unique_object_representations_v<T>;

template <class T>
concept Position = PlainBytes<T> || Handle<T>;

// One class that stands for many games, whose rules arrive at run time. Each object says what it
// is, and makes no use of threads. Its states are handles, and its scores may be fractions.
template <class G>
concept RunTimeGame = requires(const G game, const typename G::State state, Seat seat) {
    { game.about() } -> std::convertible_to<About>;
    { game.hides() } -> std::same_as<bool>;
    { game.has_chance() } -> std::same_as<bool>;
    { game.max_lead() } -> std::same_as<std::optional<int>>;
    { game.exact_score(state, seat) } -> std::same_as<double>;
};

template <class G>
concept CompiledGame = requires(const Table options) {
    { G::Info } -> std::convertible_to<About>;
    G(2, options);  // players, which the caller has checked against Info
};

template <class G>
using MoveList = FixedList<Move, G::MaxMoves>;

template <class G>
using OddsList = FixedList<Odds, G::MaxMoves>;

// A game object is immutable, and owns the options and components. Methods that take a Move trust
// it to be legal; those that take text or a Table throw an Error that names what is wrong.
template <class G>
concept Rules = (CompiledGame<G> || RunTimeGame<G>)&&Position<typename G::State>&& requires(
    const G game, typename G::State state, Move move, Seat seat, Rng rng, MoveList<G> moves,
    const Table table, const Names words) {
    { game.players() } -> std::same_as<int>;
    { game.options() } -> std::same_as<Table>;  // every one, in a form that rebuilds this game

    // Decisions have the ids below num_moves(). All other steps follow, up to num_ids().
    { game.num_moves() } -> std::same_as<int>;
    { game.num_ids() } -> std::same_as<int>;
    { game.name(move) } -> std::same_as<std::string>;
    { game.parse(words) } -> std::same_as<Move>;  // from words_of(text), which is not empty

    { game.start() } -> std::same_as<typename G::State>;
    { game.actor(state) } -> std::same_as<Seat>;  // who moves, or Chance, or Over
    { game.score(state, seat) } -> std::same_as<int>;
    game.legal_moves(state, moves);  // appends a seat's moves, in ascending order
    { game.sample_move(state, rng) } -> std::same_as<Move>;  // uniform, or chance by its odds
    game.play(state, move);
    game.check(state);  // throws an Error that names the rule that the position breaks

    { game.table(state) } -> std::same_as<Table>;
    { game.state_from(table) } -> std::same_as<typename G::State>;
    { game.feature_words() } -> std::same_as<int>;  // at most MaxFeatureWords
};

template <class G>
concept HasChance = requires(const G game, const typename G::State state, OddsList<G> odds) {
    game.chances(state, odds);                  // appends each outcome once, in ascending order
    { game.deck(state) } -> std::same_as<int>;  // what is drawn from, below MaxDecks
};

// Nothing is hidden. Features overwrite feature_words() words, with seats listed from `seat` on.
template <class G>
concept OpenGame = Rules<G> &&
    requires(const G game, const typename G::State state, Seat seat, std::span<Word> words) {
    game.features(state, seat, words);
};

// A View is what one seat knows. The actor, the scores and that seat's legal moves must be the
// same in every state that agrees with it.
template <class G>
concept HiddenGame = Rules<G> && Position<typename G::View> &&
    requires(const G game, const typename G::State state, typename G::View view, Move move,
             Seat seat, Rng rng, MoveList<G> moves, const Table table, std::span<Word> words) {
    { view.seat } -> std::convertible_to<Seat>;
    { game.view(state, seat) } -> std::same_as<typename G::View>;
    { game.sample(view, rng) } -> std::same_as<typename G::State>;
    game.features(view, words);
    { game.table(view) } -> std::same_as<Table>;  // with a "seat" key
    { game.view_from(table) } -> std::same_as<typename G::View>;

    // Following a game from one seat. A secret step is seen as an id of its own, like "deal ?".
    { game.observed(state, move, seat) } -> std::same_as<Move>;  // the seat may be Nobody
    game.observable_moves(view, moves);  // appends all that the seat could see next, ascending
    game.follow(view, move);

    // For search. The key covers what is public and the seat's own cards, but not its memory.
    { game.key(state, seat) } -> std::same_as<Key>;
    game.possible_moves(state, moves);  // the legal moves with any hand; reads only what is public
    { game.allows(state, move) } -> std::same_as<bool>;  // is this possible move legal here?
};

template <class G>
concept Game = OpenGame<G> || HiddenGame<G>;

// What a game is, whether that is known at compile time or not.

template <Game G>
constexpr About about_of(const G& game) {
    if constexpr (RunTimeGame<G>)
        return game.about();
    else
        return G::Info;
}

template <Game G>
constexpr bool hides(const G& game) {
    if constexpr (RunTimeGame<G>)
        return game.hides();
    else
        return HiddenGame<G>;
}

template <Game G>
constexpr bool has_chance(const G& game) {
    if constexpr (RunTimeGame<G>)
        return game.has_chance();
    else
        return HasChance<G>;
}

// Of those that were asked for.
template <Game G>
constexpr int threads_for(int threads) {
    return RunTimeGame<G> ? 1 : threads;
}

// The two parts of a move, such as a piece and where it goes, each below num_factors().
using Factors = std::array<int, 2>;

// For a game with scores of moves at a time. A network then learns which of those that have factors
// are worth valuing. They must be legal with any hand.
template <class G>
concept HasFactors = requires(const G game, Move move) {
    { game.num_factors() } -> std::same_as<int>;  // at most MaxFactors
    { game.factors(move) } -> std::same_as<std::optional<Factors>>;
};

// A game may also offer any of these:
//   int playout(State&, Rng&)            sample_move and play to the end, in a faster loop; returns
//                                        the steps, and only the scores need be right afterwards
//   Move guided_move(const State&, Rng&) a seat's move by rule of thumb, for playouts=guided
//   int guided_playout(State&, Rng&)     as playout, with guided_move for the seats
//   int turn(const State&)               a number that changes where a turn ends, though one seat
//                                        may move on both sides of it
//   static constexpr int MaxLead         no seat can win by more, so one such win proves a position
//   Key fingerprint()                    of its components, if they can be changed
//   Table components()                   its board and pieces, for pictures
//   Names warnings()                     about the options that it was given

}  // namespace nomads
