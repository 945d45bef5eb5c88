// One way to handle views, whether or not the game hides anything.
#pragma once

#include "field.h"
#include "game.h"

namespace nomads {

// With nothing hidden, a seat knows the whole state.
template <class State>
struct OpenView {
    State state;
    std::conditional_t<alignof(State) == 8, std::int64_t,
                       std::conditional_t<alignof(State) == 4, std::int32_t,
                                          std::conditional_t<alignof(State) == 2, std::int16_t,
                                                             std::uint8_t>>>
        seat;  // as wide as it takes to leave no padding
};

template <Game G>
auto view_of(const G& game, const typename G::State& state, Seat seat) {
    if constexpr (HiddenGame<G>) {
        return game.view(state, seat);
    } else {
        using View = OpenView<typename G::State>;
        return View{state, static_cast<decltype(View::seat)>(seat)};
    }
}

template <Game G>
using ViewOf = decltype(view_of(std::declval<G>(), std::declval<typename G::State>(), 0));

template <class View>
Seat seat_of(const View& view) {
    return static_cast<Seat>(view.seat);
}

template <Game G>
typename G::State sample_world(const G& game, const ViewOf<G>& view, Rng& rng) {
    if constexpr (HiddenGame<G>)
        return game.sample(view, rng);
    else
        return view.state;
}

// For questions that have the same answer in every world: the actor, the scores, one's own moves.
template <Game G>
typename G::State any_world(const G& game, const ViewOf<G>& view) {
    if constexpr (requires { game.any_world(view); }) {
        return game.any_world(view);
    } else {
        Rng rng(0);
        return sample_world(game, view, rng);
    }
}

template <Game G>
Move observed(const G& game, const typename G::State& state, Move move, Seat seat) {
    if constexpr (HiddenGame<G>)
        return game.observed(state, move, seat);
    else
        return move;
}

// Of a move that is possible with some hand: is it legal with this one?
template <Game G>
bool allows(const G& game, const typename G::State& state, Move move) {
    if constexpr (HiddenGame<G>)
        return game.allows(state, move);
    else
        return true;
}

template <Game G>
void features_of(const G& game, const typename G::State& state, Seat seat, std::span<Word> words) {
    if constexpr (HiddenGame<G>)
        game.features(game.view(state, seat), words);
    else
        game.features(state, seat, words);
}

template <Game G>
int factor_count(const G& game) {
    if constexpr (HasFactors<G>)
        return game.num_factors();
    else
        return 0;
}

template <Game G>
std::optional<Factors> factors_of(const G& game, Move move) {
    if constexpr (HasFactors<G>)
        return game.factors(move);
    else
        return std::nullopt;
}

// The legal moves of a seat, the outcomes of a chance step, or nothing at the end.
template <Game G>
void next_moves(const G& game, const typename G::State& state, MoveList<G>& moves) {
    const Seat actor = game.actor(state);
    if (actor >= 0) game.legal_moves(state, moves);
    if constexpr (HasChance<G>) {
        OddsList<G> outcomes;
        if (actor == Chance) game.chances(state, outcomes);
        for (const Odds& odds : outcomes) moves.push_back(odds.move);
    }
}

template <Game G>
void observable_moves(const G& game, const ViewOf<G>& view, MoveList<G>& moves) {
    if constexpr (HiddenGame<G>)
        game.observable_moves(view, moves);
    else
        next_moves(game, view.state, moves);
}

template <Game G>
void follow(const G& game, ViewOf<G>& view, Move move) {
    if constexpr (HiddenGame<G>)
        game.follow(view, move);
    else
        game.play(view.state, move);
}

template <Game G>
Table view_table(const G& game, const ViewOf<G>& view) {
    if constexpr (HiddenGame<G>) {
        return game.table(view);
    } else {
        Table table = game.table(view.state);
        table["seat"] = view.seat;
        return table;
    }
}

template <Game G>
ViewOf<G> view_from(const G& game, const Table& table) {
    if constexpr (HiddenGame<G>) {
        return game.view_from(table);
    } else {
        const Field root(table);
        Table::Dict position;
        for (const auto& [key, field] : root.entries())
            if (key != "seat") position.emplace_back(key, field.table());
        return view_of(game, game.state_from(position),
                       root["seat"].integer(0, game.players() - 1));
    }
}

}  // namespace nomads
