// Playing one move, and going on to the next step that the rules do not skip.
#include <utility>

#include "assyria.h"
#include "rules.h"
#include "spending.h"

namespace nomads::assyria {
namespace {

class Referee {
  public:
    Referee(State& state, int players, Scoring scoring)
        : state_(state), players_(players), scoring_(scoring) {}

    void play(Move move) {
        switch (state_.phase) {
            case Phase::Reveal: return reveal(TurnExpansion.index(move) + LeastExpansion);
            case Phase::Sow: return sow(DrawCard.index(move));
            case Phase::Start: return start(bit(StartAt.index(move)));
            case Phase::Deal: return deal(Card[DrawCard.index(move)]);
            case Phase::Draft: return draft(Card[DraftCard.index(move)]);
            case Phase::Harvest: return harvest(TakeColumn.index(move));
            case Phase::Expand: return place_hut(bit(PlaceHut.index(move)));
            case Phase::Supply: return use(Card[UseCard.index(move)]);
            case Phase::Feed: return feed(bit(FeedHut.index(move)));
            case Phase::Wells: return move == Pass() ? end_turn() : dig(DigWell.index(move));
            case Phase::Spend: return move == Pass() ? end_spending() : spend(move);
            case Phase::Ended: assert(false);
        }
    }

    void begin_sowing() {
        state_.left = 2 * columns();
        go_on_sowing();
    }

  private:
    int columns() const { return players_ + 1; }

    void ask(Phase phase, int turn) {
        state_.phase = phase;
        state_.turn = turn;
        state_.actor = static_cast<std::int8_t>(state_.order[turn]);
    }

    void await(Phase phase, std::int8_t actor = Chance) {
        state_.phase = phase;
        state_.turn = 0;
        state_.actor = actor;
    }

    bool last_turn() const { return state_.turn + 1 == players_; }

    void reveal(int value) {
        state_.expansion_deck ^= bit(highest(state_.expansion_deck & ExpansionsOf[value]));
        state_.expansions[rounds_into_reign(state_.round)] = value;
        begin_sowing();
    }

    void sow(int kind) {
        state_.deck = without(state_.deck, Card[kind]);
        const bool second = state_.left <= columns();
        Row& row = state_.market[second ? 1 : 0];
        const int rank = face_of(Card[kind]).rank;
        int column = (second ? columns() : 2 * columns()) - state_.left;
        for (; column > 0 && face_of(CardAt[row[column - 1]]).rank > rank; --column)
            row[column] = row[column - 1];
        row[column] = kind + 1;
        --state_.left;
        go_on_sowing();
    }

    void go_on_sowing() {
        if (state_.left > 0 && refill_deck(state_)) return await(Phase::Sow);
        state_.left = 0;
        ask(state_.round == 1 ? Phase::Start : Phase::Harvest, 0);
    }

    void start(Hexes site) {
        state_.mover().ziggurats = site;
        if (!last_turn()) return ask(Phase::Start, state_.turn + 1);
        state_.left = players_;
        await(Phase::Deal);
    }

    void deal(Cards card) {
        state_.deck = without(state_.deck, card);
        state_.spare = with(state_.spare, card);
        if (--state_.left == 0) ask(Phase::Draft, players_ - 1);
    }

    void draft(Cards card) {
        state_.spare = without(state_.spare, card);
        state_.mover().hand = with(state_.mover().hand, card);
        if (state_.turn > 0) return ask(Phase::Draft, state_.turn - 1);
        ask(Phase::Harvest, 0);
    }

    Cards with_column(Cards pile, int column) {
        for (Row& row : state_.market) pile = with(pile, CardAt[std::exchange(row[column], 0)]);
        return pile;
    }

    void harvest(int column) {
        Tribe& tribe = state_.mover();
        tribe.hand = with_column(tribe.hand, column);
        tribe.column = column + 1;
        if (!last_turn()) return ask(Phase::Harvest, state_.turn + 1);

        const int untaken = lowest(free_columns(state_, players_));
        state_.spare = with_column(0, untaken);
        for (Seat seat = 0; seat < players_; ++seat) {
            const int taken = std::exchange(state_.tribes[seat].column, 0) - 1;
            state_.order[taken - static_cast<int>(taken > untaken)] = seat;
        }
        begin_turn(0);
    }

    void begin_turn(int turn) {
        ask(Phase::Expand, turn);
        state_.left = huts_to_place(state_.mover(), state_.expansion());
        go_on_expanding();
    }

    void place_hut(Hexes site) {
        state_.mover().huts |= site;
        --state_.left;
        go_on_expanding();
    }

    void go_on_expanding() {
        if (state_.left > 0 && frontier(state_.mover(), empty_hexes(state_, players_)) != 0) return;
        state_.left = 0;
        state_.hungry = state_.mover().huts;
        go_on_supplying();
    }

    void use(Cards card) {
        use_card(state_.mover().hand, state_.discard, card);
        const Face face = face_of(card);
        if (count(state_.hungry & FoodHexes[face.food]) > face.size) {
            state_.phase = Phase::Feed;
            state_.feeding = face.food;
            state_.left = face.size;
        } else {
            state_.hungry &= ~FoodHexes[face.food];
            go_on_supplying();
        }
    }

    void feed(Hexes hut) {
        state_.hungry &= ~hut;
        if (--state_.left > 0) return;
        state_.feeding = {};
        go_on_supplying();
    }

    void go_on_supplying() {
        state_.phase = Phase::Supply;
        if (usable_cards(state_.mover().hand, state_.hungry) != 0) return;
        state_.mover().huts &= ~std::exchange(state_.hungry, 0);
        go_on_digging();
    }

    void dig(int corner) {
        dig_well(state_, state_.mover(), corner);
        go_on_digging();
    }

    void go_on_digging() {
        state_.phase = Phase::Wells;
        if (!can_dig(state_, state_.mover().huts, players_)) end_turn();
    }

    void end_turn() {
        collect_income(state_, state_.mover());
        if (last_turn()) return begin_spending(0);
        begin_turn(state_.turn + 1);
    }

    void begin_spending(int turn) {
        for (; turn < players_; ++turn) {
            ask(Phase::Spend, turn);
            if (purchases(state_, state_.mover(), players_).any()) return;
        }
        if (end_round(state_, players_, scoring_)) return await(Phase::Reveal);
        await(Phase::Ended, Over);
    }

    void spend(Move move) {
        purchase(state_, state_.mover(), move, players_);
        if (!purchases(state_, state_.mover(), players_).any()) end_spending();
    }

    void end_spending() {
        state_.spending = {};
        begin_spending(state_.turn + 1);
    }

    State& state_;
    int players_;
    Scoring scoring_;
};

}  // namespace

State Assyria::start() const {
    State state{};
    for (Seat seat = 0; seat < players_; ++seat) {
        state.order[seat] = seat;
        state.tribes[seat].hand = Card[Plow];
    }
    state.deck = FoodDeck;
    state.round = 1;
    state.expansions[0] = FirstExpansion;
    state.expansion_deck = ExpansionDeck;
    Referee(state, players_, scoring_).begin_sowing();
    return state;
}

void Assyria::play(State& state, Move move) const { Referee(state, players_, scoring_).play(move); }

}  // namespace nomads::assyria
