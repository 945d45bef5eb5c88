// Play to the end, a whole phase at a time. A policy makes the choices.
//
// This folder is a second copy of the rules, kept for speed alone. A playout is most of a search's
// time, and needs only the final scores. So it can skip what play() must do at every step: keep
// equal positions equal in their bytes, find who acts next, and branch on the phase.
//
// The plain rules in the folder above are the reference, and a change there needs one here. Scores
// and step counts must have the same distribution in both, which core/playout_check.h tests.
#pragma once

#include <utility>

#include "../flood.h"
#include "table.h"

namespace nomads::assyria::fast {

// Spending changes nothing that another tribe's expansion, supply or wells depend on, nor they it.
// So a tribe spends during the next one's turn, and the processor works on both at once.
template <int Players, class Policy>
class Playout {
  public:
    Playout(State& state, Rng rng) : state_(state), play_{state, Players, rng} {}

    int run(Scoring scoring) {
        bool going_on = true;
        if (state_.phase != Phase::Reveal) {
            finish_round();
            going_on = end_round(state_, Players, scoring);
        }
        for (; going_on; going_on = end_round(state_, Players, scoring)) play_round();
        return play_.steps;
    }

    Rng rng() const { return play_.rng; }

  private:
    static constexpr int Columns = Market<Players>::Columns;
    using Row = typename Market<Players>::Row;

    void finish_round() {
        const int current = state_.turn;
        if (state_.phase == Phase::Spend) {
            Policy::go_on_spending(play_, current);
            for (int turn = current + 1; turn < Players; ++turn) Policy::spend(play_, turn);
            return;
        }
        for (int turn = current; turn < Players; ++turn) {
            Tribe& tribe = play_.in_turn(turn);
            Dice dice(play_.rng);
            const int huts =
                turn == current ? state_.left : huts_to_place(tribe, state_.expansion());
            Policy::expand(play_, tribe, huts, dice);
            settle(tribe, state_.hungry != 0 ? std::exchange(state_.hungry, 0) : tribe.huts, dice);
        }
        for (int turn = 0; turn < Players; ++turn) Policy::spend(play_, turn);
    }

    void play_round() {
        const int expansion = reveal();
        play_.empty = empty_hexes(state_, Players);
        Policy::harvest(play_, sow());
        play_.steps += Players;
#pragma GCC unroll 4
        for (int turn = 0; turn < Players; ++turn) {
            Tribe& tribe = play_.in_turn(turn);
            Dice dice(play_.rng);
            Policy::expand(play_, tribe, huts_to_place(tribe, expansion), dice);
            if (turn > 0) Policy::spend(play_, turn - 1);
            settle(tribe, tribe.huts, dice);
        }
        Policy::spend(play_, Players - 1);
    }

    int reveal() {
        const int card = play_.rng.one_of(state_.expansion_deck);
        state_.expansion_deck ^= bit(card);
        state_.expansions[rounds_into_reign(state_.round)] = ExpansionValue[card];
        ++play_.steps;
        return ExpansionValue[card];
    }

    Market<Players> sow() {
        Cards deck = state_.deck;
        const Market<Players> market = {sow_row(deck), sow_row(deck)};
        state_.deck = deck;
        return market;
    }

    // The deck is only drawn from, so here its copies need not stay at the bottom of their runs.
    Row sow_row(Cards& deck) {
        Dice dice(play_.rng);
        Row row;
#pragma GCC unroll 5
        for (int drawn = 0; drawn < Columns; ++drawn) {
            if (deck == 0) [[unlikely]]
                deck = std::exchange(state_.discard, 0);
            int key = EmptyPlace;
            if (deck != 0) [[likely]] {
                const Cards card = dice.only_one_of(deck);
                deck ^= card;
                key = RowKeys[lowest(card)] + drawn * DrawOrder;
                ++play_.steps;
            }
            for (int column = 0; column < drawn; ++column) {
                const int lower = std::min(row[column], key);
                key ^= row[column] ^ lower;
                row[column] = lower;
            }
            row[drawn] = key;
        }
        return row;
    }

    void settle(Tribe& tribe, Hexes hungry, Dice& dice) {
        const Hexes starved = Policy::supply(play_, tribe, hungry, dice);
        tribe.huts ^= starved;
        play_.empty |= starved;
        Policy::dig_wells(play_, tribe);
        collect_income(state_, tribe);
    }

    State& state_;
    Play play_;
};

}  // namespace nomads::assyria::fast
