#include "kuhn_poker.h"

#include <algorithm>

#include <nomads/core/field.h>

namespace kuhn_poker {
namespace {

using State = KuhnPoker::State;
using Moves = MoveList<KuhnPoker>;

const Names CardNames = {"jack", "queen", "king", "?"};
const Names PhaseNames = {"dealing", "betting", "showing", "ended"};
const Names MoveNames = {"pass",      "bet",        "show jack", "show queen", "show king",
                         "deal jack", "deal queen", "deal king", "deal ?"};

Word unplaced_cards(State state) {
    return first(Cards) & ~bit(state.card[0]) & ~bit(state.card[1]);
}

bool stakes_level(State state) { return state.stake[0] == state.stake[1]; }

bool is_dealt(State state, Seat seat) { return state.phase != Phase::Dealing || seat < state.turn; }

bool is_shown(State state, Seat seat) {
    return (state.phase == Phase::Showing && seat < state.turn) ||
           (state.phase == Phase::Ended && stakes_level(state));
}

void add_run(Moves& moves, int run, Word cards) {
    for (const int card : members(cards)) moves.push_back(Move(run + card));
}

void begin(State& state, Phase phase) {
    state.phase = phase;
    state.turn = 0;
}

// Each seat acts once, and then comes the `next` phase.
void go_round(State& state, Phase next) {
    if (++state.turn == 2) begin(state, next);
}

State read_state(const Field& root) {
    State state;
    state.phase = static_cast<Phase>(root["phase"].choice("phase", PhaseNames));
    state.turn = root["turn"].integer(0, 1);
    const std::vector<Field> seats = root["seats"].items(2);
    if (seats.size() < 2) root["seats"].fail("there are two seats");
    for (const Seat seat : {0, 1}) {
        seats[seat].allow_only({"card", "stake"});
        state.card[seat] = seats[seat]["card"].choice("card", CardNames);
        state.stake[seat] = seats[seat]["stake"].integer(1, 2);
    }
    return state;
}

}  // namespace

KuhnPoker::KuhnPoker(int /*players*/, const Table& options) {
    Field(options).allow_only({}, "option");
}

std::string KuhnPoker::name(Move move) { return MoveNames[move.id]; }

Move KuhnPoker::parse(const Names& words) {
    return Move(index_of("move", joined(words, " "), MoveNames));
}

Seat KuhnPoker::actor(State state) {
    if (state.phase == Phase::Dealing) return Chance;
    return state.phase == Phase::Ended ? Over : state.turn;
}

int KuhnPoker::score(State state, Seat seat) {
    if (state.phase != Phase::Ended) return 0;
    const auto& rank = stakes_level(state) ? state.card : state.stake;
    const int chips = std::ranges::min(state.stake);
    return rank[seat] > rank[1 - seat] ? chips : -chips;
}

void KuhnPoker::legal_moves(State state, Moves& moves) {
    if (state.phase == Phase::Showing)
        moves.push_back(Move(Show + state.card[state.turn]));
    else
        possible_moves(state, moves);
}

void KuhnPoker::chances(State state, OddsList<KuhnPoker>& outcomes) {
    for (const int card : members(unplaced_cards(state)))
        outcomes.push_back({Move(Deal + card), 1});
}

Move KuhnPoker::sample_move(State state, Rng& rng) {
    if (state.phase == Phase::Dealing) return Move(Deal + rng.one_of(unplaced_cards(state)));
    if (state.phase == Phase::Showing) return Move(Show + state.card[state.turn]);
    return Move(rng.below(2) == 0 ? Pass : Bet);
}

// Showing a card is a move, so that a seat can follow the whole game from the moves that it sees.
void KuhnPoker::play(State& state, Move move) {
    const bool faces_bet = !stakes_level(state);
    if (move.id >= Deal) {
        state.card[state.turn] = move.id - Deal;
        go_round(state, Phase::Betting);
    } else if (move.id >= Show) {
        state.card[state.turn] = move.id - Show;
        go_round(state, Phase::Ended);
    } else if (move.id == Bet) {
        ++state.stake[state.turn];
        state.turn ^= 1;
        if (faces_bet) begin(state, Phase::Showing);
    } else if (faces_bet) {
        begin(state, Phase::Ended);
    } else {
        go_round(state, Phase::Showing);
    }
}

void KuhnPoker::check(State state) {
    for (const Seat seat : {0, 1})
        require(is_dealt(state, seat) == (state.card[seat] != Unknown),
                "a seat holds a card once it has been dealt one");
    require(state.card[0] != state.card[1] || !is_dealt(state, 0), "there is one of each card");
    require(state.phase > Phase::Betting || state.stake[state.turn] == 1, "a seat bets once");
    require(state.phase == Phase::Betting || state.phase == Phase::Ended || stakes_level(state),
            "a bet is called or folded to");
}

KuhnPoker::View KuhnPoker::view(State state, Seat seat) {
    for (const Seat holder : {0, 1})
        if (holder != seat && !is_shown(state, holder)) state.card[holder] = Unknown;
    return {state, static_cast<std::uint8_t>(seat)};
}

State KuhnPoker::sample(View view, Rng& rng) {
    State& state = view.known;
    for (const Seat seat : {0, 1})
        if (is_dealt(state, seat) && state.card[seat] == Unknown)
            state.card[seat] = rng.one_of(unplaced_cards(state));
    return state;
}

Move KuhnPoker::observed(State state, Move move, Seat seat) {
    return state.phase == Phase::Dealing && seat != state.turn ? Move(Deal + Unknown) : move;
}

void KuhnPoker::observable_moves(View view, Moves& moves) {
    const bool own_turn = view.known.turn == view.seat;
    if (view.known.phase == Phase::Dealing)
        add_run(moves, Deal, own_turn ? first(Cards) : bit(Unknown));
    else if (view.known.phase == Phase::Showing && !own_turn)
        add_run(moves, Show, unplaced_cards(view.known));
    else
        legal_moves(view.known, moves);
}

void KuhnPoker::possible_moves(State state, Moves& moves) {
    if (state.phase == Phase::Showing) return add_run(moves, Show, first(Cards));
    moves.push_back(Move(Pass));
    moves.push_back(Move(Bet));
}

bool KuhnPoker::allows(State state, Move move) {
    return move.id < Show || move.id == Show + state.card[state.turn];
}

void KuhnPoker::features(View view, std::span<Word> words) {
    const auto& [phase, turn, card, stake] = view.known;
    const Seat own = view.seat;
    words[0] = bit(card[own]) | bit(4 + card[1 - own]) | bit(8 + static_cast<int>(phase)) |
               bit(12 + own) | bit(14 + turn) | bit(15 + stake[own]) | bit(17 + stake[1 - own]);
}

Table KuhnPoker::table(State state) {
    Table::List seats;
    for (const Seat seat : {0, 1})
        seats.emplace_back(
            Table::Dict{{"card", CardNames[state.card[seat]]}, {"stake", state.stake[seat]}});
    return Table::Dict{{"phase", PhaseNames[static_cast<int>(state.phase)]},
                       {"turn", state.turn},
                       {"seats", seats}};
}

Table KuhnPoker::table(View view) {
    Table known = table(view.known);
    known["seat"] = view.seat;
    return known;
}

State KuhnPoker::state_from(const Table& table) {
    const Field root(table);
    root.allow_only({"phase", "turn", "seats"});
    const State state = read_state(root);
    check(state);
    return state;
}

KuhnPoker::View KuhnPoker::view_from(const Table& table) {
    const Field root(table);
    root.allow_only({"phase", "turn", "seats", "seat"});
    const View given = {read_state(root), static_cast<std::uint8_t>(root["seat"].integer(0, 1))};
    Rng rng(0);
    const State world = sample(given, rng);
    check(world);
    require(same_bytes(view(world, given.seat), given),
            "a seat knows its own card, and the other only once it is shown");
    return given;
}

}  // namespace kuhn_poker
