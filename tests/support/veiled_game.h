// A TreeGame that search takes for one with hidden cards, though every seat sees all.
#pragma once

#include "tree_game.h"

namespace nomads::toys {

class VeiledGame : public TreeGame {
  public:
    struct View {
        State state;
        Seat seat;
    };

    using TreeGame::table;
    using TreeGame::TreeGame;

    static View view(State state, Seat seat) { return {state, seat}; }
    static State sample(View view, Rng& /*rng*/) { return view.state; }
    static Key key(State state, Seat /*seat*/) { return hash_of(state); }
    void features(View view, std::span<Word> words) const {
        TreeGame::features(view.state, view.seat, words);
    }

    static Table table(View view) {
        return Table::Dict{{"vertex", view.state.vertex}, {"seat", view.seat}};
    }
    View view_from(const Table& table) const {
        const Field field(table);
        return {state_from(field["vertex"].table()), field["seat"].integer(0, players() - 1)};
    }

    void possible_moves(State state, MoveList<TreeGame>& moves) const { legal_moves(state, moves); }
    static bool allows(State /*state*/, Move /*move*/) { return true; }
    static Move observed(State /*state*/, Move move, Seat /*seat*/) { return move; }
    void observable_moves(View view, MoveList<TreeGame>& moves) const {
        next_moves<TreeGame>(*this, view.state, moves);
    }
    void follow(View& view, Move move) const { play(view.state, move); }
};

static_assert(HiddenGame<VeiledGame> && !OpenGame<VeiledGame>);

}  // namespace nomads::toys
