// Origin, by Andrea Mainini. docs/origin.md has the rules, the notation and the table's keys.
#pragma once

#include "../../core/game.h"
#include "notation.h"
#include "state.h"

namespace nomads::origin {

class Origin {
  public:
    using State = origin::State;
    using View = origin::View;

    static constexpr About Info = {
        .name = "origin",
        .credit =
            "Origin, by Andrea Mainini. The built-in map, tiles and cards are a "
            "reconstruction, not the published ones",
        .min_players = 2,
        .max_players = 4,
        .rules_version = 1,
        .features_version = 1,
        .lead_scale = 20};

    // Every pawn to every region, every village to every region, and every card.
    static constexpr int MaxMoves = (Pawns + Villages) * MaxRegions + MaxCards;
    using Moves = FixedList<Move, MaxMoves>;
    using Outcomes = FixedList<Odds, MaxMoves>;

    Origin(int players, const Table& options);

    int players() const { return setup_.players; }
    Table options() const;
    Table components() const { return file_of(setup_); }
    Key fingerprint() const { return fingerprint_; }  // of what affects play
    Names warnings() const;

    int num_moves() const { return notation_.first_id(Verb::Deal); }
    int num_ids() const { return notation_.size(); }
    std::string name(Move move) const { return notation_.name(move); }
    Move parse(const Names& words) const { return notation_.parse(words); }

    State start() const;
    static Seat actor(const State& state) { return actor(state.position); }
    static int turn(const State& state) { return state.position.turn; }
    static int score(const State& state, Seat seat) { return state.position.tribes[seat].score(); }
    void legal_moves(const State& state, Moves& moves) const;
    void chances(const State& state, Outcomes& outcomes) const;
    static int deck(const State& state);
    void play(State& state, Move move) const;
    void check(const State& state) const { check_state(setup_, state); }

    Move sample_move(const State& state, Rng& rng) const;
    int playout(State& state, Rng& rng) const;
    Move guided_move(const State& state, Rng& rng) const;
    int guided_playout(State& state, Rng& rng) const;

    static View view(const State& state, Seat seat) {
        return {state.position, state.secrets[seat], seat};
    }
    State sample(const View& view, Rng& rng) const;
    Move observed(const State& state, Move move, Seat seat) const;
    void observable_moves(const View& view, Moves& moves) const;
    void follow(View& view, Move move) const;

    static Key key(const State& state, Seat seat) {
        const Secrets& own = state.secrets[seat];
        return hash_of(state.position) + hash_of(std::array{own.hand, own.drawn});
    }
    void possible_moves(const State& state, Moves& moves) const;
    bool allows(const State& state, Move move) const {
        if (move.id < notation_.first_id(Verb::Play)) return true;
        const Secrets& own = state.secrets[state.position.mover];
        return has(own.drawn != 0 ? own.drawn : own.hand, notation_.step(move).what);
    }

    Table table(const State& state) const;
    Table table(const View& view) const;
    State state_from(const Table& table) const;
    View view_from(const Table& table) const;

    int feature_words() const;
    void features(const View& view, std::span<Word> words) const;

    // An action is where a pawn arrives, and how: evolved as some pawn, or moved from some region.
    int num_factors() const { return Pawns + 3 * setup_.map.regions(); }
    std::optional<Factors> factors(Move move) const {
        const auto [verb, source, arrival] = notation_.step(move);
        if (verb < Verb::Evolve || verb > Verb::Swap) return std::nullopt;
        const int kind = static_cast<int>(Verb::Swap) - static_cast<int>(verb);
        return Factors{arrival, (1 + kind) * setup_.map.regions() + source};
    }

  private:
    // A chance step.
    struct Draw {
        Verb verb;
        const Stock& stock;
        Pile pile;
    };

    static Seat actor(const Public& position) {
        if (position.phase < Phase::Draw) return position.mover;
        return position.phase == Phase::Over ? Over : Chance;
    }

    template <class Policy>
    Move choose(const State& state, Rng& rng) const;
    template <class Policy>
    int play_out(State& state, Rng& shared_rng) const;

    Draw next_draw(const Public& position, Pile decks) const;
    Pile colours_held(const Public& position) const;
    void add_moves(Moves& moves, Verb verb, int source, Word objects) const;
    void list_actions(const Public& position, Moves& moves) const;
    void list_moves(const Public& position, Pile hand, Pile drawn, Moves& moves) const;

    Setup setup_;
    Notation notation_;
    Key fingerprint_;
    bool built_in_;
};

}  // namespace nomads::origin
