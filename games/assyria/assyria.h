// Assyria, by Emanuele Ornella. docs/assyria.md has the rules, the notation and the table's keys.
#pragma once

#include "../../core/game.h"
#include "flood.h"
#include "moves.h"

namespace nomads::assyria {

class Assyria {
  public:
    using State = assyria::State;

    static constexpr About Info = {.name = "assyria",
                                   .credit = "Assyria, by Emanuele Ornella",
                                   .min_players = 2,
                                   .max_players = 4,
                                   .rules_version = 1,
                                   .features_version = 1,
                                   .lead_scale = 20.0F};
    static constexpr int MaxMoves = NumHexes;

    Assyria(int players, const Table& options);

    int players() const { return players_; }
    Table options() const;
    Table components() const;

    static int num_moves() { return Pass.end(); }
    static int num_ids() { return TurnExpansion.end(); }
    static std::string name(Move move);
    static Move parse(const Names& words);

    State start() const;
    static Seat actor(const State& state) { return state.actor; }
    static int turn(const State& state) { return state.round; }
    static int score(const State& state, Seat seat) { return state.tribes[seat].score; }
    void legal_moves(const State& state, MoveList<Assyria>& moves) const;
    static void chances(const State& state, OddsList<Assyria>& odds);
    static int deck(const State& state) { return state.phase == Phase::Reveal ? 1 : 0; }
    Move sample_move(const State& state, Rng& rng) const;
    Move guided_move(const State& state, Rng& rng) const;
    void play(State& state, Move move) const;
    int playout(State& state, Rng& rng) const;
    int guided_playout(State& state, Rng& rng) const;

    void check(const State& state) const;
    Table table(const State& state) const;
    State state_from(const Table& table) const;

    int feature_words() const;
    void features(const State& state, Seat seat, std::span<Word> words) const;

  private:
    int players_;
    Scoring scoring_;
};

}  // namespace nomads::assyria
