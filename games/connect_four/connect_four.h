// Connect Four: the small reference game, and the work that OpenSpiel is timed on.
#pragma once

#include "../../core/game.h"

namespace nomads::connect_four {

// A column takes seven bits, from the bottom up. The spare one keeps lines from wrapping round.
using Cells = Word;

constexpr int Columns = 7;
constexpr int Rows = 6;
constexpr int Stride = Rows + 1;
constexpr Cells Bottom = 0x40810204081;
constexpr Cells Board = Bottom * first(Rows);

constexpr Cells column_cells(int column) { return first(Rows) << (column * Stride); }

constexpr bool has_four(Cells discs) {
    Cells ends = 0;
    for (const int step : {1, Stride - 1, Stride, Stride + 1}) {
        const Cells pairs = discs & (discs >> step);
        ends |= pairs & (pairs >> 2 * step);
    }
    return ends != 0;
}

// The cells that would give these discs four in a line.
constexpr Cells threats(Cells discs) {
    Cells cells = 0;
    for (const int step : {1, Stride - 1, Stride, Stride + 1}) {
        const Cells after_two = (discs << step) & (discs << 2 * step);
        const Cells before_two = (discs >> step) & (discs >> 2 * step);
        cells |= after_two & ((discs << 3 * step) | (discs >> step));
        cells |= before_two & ((discs >> 3 * step) | (discs << step));
    }
    return cells;
}

class ConnectFour {
  public:
    struct State {
        Cells mover;   // the discs of the seat whose turn it is
        Cells waiter;  // and of the seat that has just moved

        Cells filled() const { return mover | waiter; }
        Cells playable() const { return (filled() + Bottom) & Board; }
        Seat turn() const { return count(filled()) % 2; }
        Cells discs(Seat seat) const { return seat == turn() ? mover : waiter; }
        void drop(Cells cell) { *this = {waiter, mover | cell}; }
    };

    static constexpr About Info = {.name = "connect_four",
                                   .credit = "Connect Four, by Howard Wexler and Ned Strongin",
                                   .min_players = 2,
                                   .max_players = 2,
                                   .rules_version = 1,
                                   .features_version = 1,
                                   .lead_scale = 0.25F};
    static constexpr int MaxMoves = Columns;
    static constexpr int MaxLead = 1;

    ConnectFour(int players, const Table& options);

    static int players() { return 2; }
    static Table options() { return Table::Dict{}; }
    static int num_moves() { return Columns; }
    static int num_ids() { return Columns; }
    static std::string name(Move move);
    static Move parse(const Names& words);

    static State start() { return {}; }

    static Seat actor(const State& state) {
        return has_four(state.waiter) || state.filled() == Board ? Over : state.turn();
    }

    static int score(const State& state, Seat seat) {
        return static_cast<int>(has_four(state.waiter)) & static_cast<int>(seat != state.turn());
    }

    static void legal_moves(const State& state, MoveList<ConnectFour>& moves) {
        for (const int cell : members(state.playable())) moves.push_back(Move(cell / Stride));
    }

    static Move sample_move(const State& state, Rng& rng) {
        return Move(rng.one_of(state.playable()) / Stride);
    }

    // Wins if it can, blocks if it must, and does not play under a cell that the other seat needs.
    static Move guided_move(const State& state, Rng& rng) {
        const Cells wins = threats(state.mover) & state.playable();
        const Cells dangers = threats(state.waiter) & Board;
        const Cells urgent = wins != 0 ? wins : dangers & state.playable();
        const Cells wanted = urgent != 0 ? urgent : state.playable() & ~(dangers >> 1);
        return Move(rng.one_of(wanted != 0 ? wanted : state.playable()) / Stride);
    }

    static void play(State& state, Move move) {
        state.drop(state.playable() & column_cells(move.id));
    }

    static int playout(State& state, Rng& rng) {
        int steps = 0;
        for (Cells filled = state.filled(); filled != Board && !has_four(state.waiter); ++steps) {
            const Cells cell = rng.only_one_of((filled + Bottom) & Board);
            filled |= cell;
            state.drop(cell);
        }
        return steps;
    }

    static void check(const State& state);
    static Table table(const State& state);
    static State state_from(const Table& table);

    static int feature_words() { return 4; }
    static void features(const State& state, Seat seat, std::span<Word> words);
};

}  // namespace nomads::connect_four
