// Random play to the end, a whole phase at a time.
//
// This folder is a second copy of the rules, kept for speed alone. A playout is most of a search's
// time, and needs only the final scores. So it can skip what play() must do at every step: keep
// equal positions equal in their bytes, find who acts next, and branch on the phase.
//
// The plain rules in the folder above are the reference, and a change there needs one here. Scores
// and step counts must have the same distribution in both, which core/playout_check.h tests.
#pragma once

#include <utility>

#include "games/assyria/assyria.h"
#include "games/assyria/fast/spending.h"
#include "games/assyria/rules.h"

namespace nomads::assyria::fast {

// For the card at each bit of a pile: a key that sorts it in a row, with its kind's bit below.
constexpr int DrawOrder = 64;
constexpr int Rank = DrawOrder * 8;
constexpr int EmptyPlace = 8 * Rank + 63;
constexpr auto RowKeys = [] {
    std::array<std::uint16_t, 64> keys{};
    for (const int place : members(FoodDeck))
        keys[place] = Faces[place].rank * Rank + lowest(Card[Faces[place].kind]);
    return keys;
}();

constexpr Cards card_of_key(int key) { return bit(key % DrawOrder) & FoodDeck; }

// A food's hexes and cards, found in one step from a card or from a hex.
struct Diets {
    std::array<Hexes, 64> hexes;
    std::array<Cards, 64> cards;

    constexpr void set(int index, Food food) {
        hexes[index] = FoodHexes[food];
        cards[index] = cards_of(food);
    }
};

constexpr Diets DietOfCard = [] {
    Diets diets{};
    for (const int place : members(AllCards & ~Jokers)) diets.set(place, Faces[place].food);
    return diets;
}();

constexpr Diets DietOfHex = [] {
    Diets diets{};
    for (int hex = 0; hex < NumHexes; ++hex) diets.set(hex, Map[hex].food);
    return diets;
}();

// Spending changes nothing that another tribe's expansion, supply or wells depend on, nor they it.
// So a tribe spends during the next one's turn, and the processor works on both at once.
template <int Players>
class Playout {
  public:
    Playout(State& state, Rng rng)
        : state_(state), rng_(rng), empty_(empty_hexes(state, Players)) {}

    int run(Influence rule) {
        bool going_on = true;
        if (state_.phase != Phase::Reveal) {
            finish_round();
            going_on = end_round(state_, Players, rule);
        }
        for (; going_on; going_on = end_round(state_, Players, rule)) play_round();
        return steps_;
    }

    Rng rng() const { return rng_; }

  private:
    static constexpr int Columns = Players + 1;
    using Keys = std::array<int, Columns>;

    Tribe& in_turn(int turn) { return state_.tribes[state_.order[turn]]; }

    void finish_round() {
        const int current = state_.turn;
        if (state_.phase == Phase::Spend) {
            spend_stepwise(in_turn(current));
            for (int turn = current + 1; turn < Players; ++turn) spend(in_turn(turn));
            return;
        }
        for (int turn = current; turn < Players; ++turn) {
            Tribe& tribe = in_turn(turn);
            Dice dice(rng_);
            expand(tribe, turn == current ? state_.left : huts_to_place(tribe, state_.expansion()),
                   dice);
            settle(tribe, state_.hungry != 0 ? std::exchange(state_.hungry, 0) : tribe.huts, dice);
        }
        for (int turn = 0; turn < Players; ++turn) spend(in_turn(turn));
    }

    void play_round() {
        const int expansion = reveal();
        harvest();
        empty_ = empty_hexes(state_, Players);
#pragma GCC unroll 4
        for (int turn = 0; turn < Players; ++turn) {
            Tribe& tribe = in_turn(turn);
            Dice dice(rng_);
            expand(tribe, huts_to_place(tribe, expansion), dice);
            if (turn > 0) spend(in_turn(turn - 1));
            settle(tribe, tribe.huts, dice);
        }
        spend(in_turn(Players - 1));
    }

    int reveal() {
        const int card = rng_.one_of(state_.expansion_deck);
        state_.expansion_deck ^= bit(card);
        state_.expansions[rounds_into_reign(state_.round)] = ExpansionValue[card];
        ++steps_;
        return ExpansionValue[card];
    }

    // The deck is only drawn from, so here its copies need not stay at the bottom of their runs.
    Keys sow_row(Cards& deck) {
        Dice dice(rng_);
        Keys row;
#pragma GCC unroll 5
        for (int drawn = 0; drawn < Columns; ++drawn) {
            if (deck == 0) [[unlikely]]
                deck = std::exchange(state_.discard, 0);
            int key = EmptyPlace;
            if (deck != 0) [[likely]] {
                const Cards card = dice.only_one_of(deck);
                deck ^= card;
                key = RowKeys[lowest(card)] + drawn * DrawOrder;
                ++steps_;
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

    // Random columns amount to one left over at random, and a random new order.
    void harvest() {
        Cards deck = state_.deck;
        const Keys upper = sow_row(deck);
        const Keys lower = sow_row(deck);
        state_.deck = deck;
        const auto with_column = [&](Cards pile, int column) {
            return with(with(pile, card_of_key(upper[column])), card_of_key(lower[column]));
        };

        Dice dice(rng_);
        const int untaken = dice.below(Columns);
        state_.spare = with_column(0, untaken);
        for (int turn = 0; turn < Players; ++turn) {
            const int other = dice.below(turn + 1);
            state_.order[turn] = state_.order[other];
            state_.order[other] = turn;
        }
        for (int turn = 0; turn < Players; ++turn)
            in_turn(turn).hand =
                with_column(in_turn(turn).hand, turn + static_cast<int>(turn >= untaken));
        steps_ += Players;
    }

    void expand(Tribe& tribe, int huts, Dice& dice) {
        const Hexes before = empty_;
        for (Hexes reach = frontier(tribe, empty_); huts > 0 && reach != 0; --huts) {
            const Hexes site = dice.only_one_of(reach);
            empty_ ^= site;
            reach = (reach | Adjacent[lowest(site)]) & empty_;
        }
        tribe.huts |= before ^ empty_;
        steps_ += count(before ^ empty_);
    }

    void settle(Tribe& tribe, Hexes hungry, Dice& dice) {
        const Hexes starved = supply(tribe, hungry, dice);
        tribe.huts ^= starved;
        empty_ |= starved;
        dig_wells(tribe);
        collect_income(state_, tribe);
    }

    // Returns the huts left hungry. A joker's hut is picked before the card is known, to save time.
    Hexes supply(Tribe& tribe, Hexes hungry, Dice& dice) {
        Cards hand = tribe.hand;
        Cards discard = state_.discard;
        for (Cards usable = usable_cards(hand, hungry); usable != 0;) {
            const Cards card = dice.only_one_of(usable);

            const Hexes hut = dice.only_one_of(hungry);
            const Hexes others = hungry ^ hut;
            const bool joker = (card & Jokers) != 0;
            const int place = lowest(card);
            const Hexes matching = hungry & DietOfCard.hexes[place];
            use_card(hand, discard, card);
            steps_ += 1 + static_cast<int>(joker & (others != 0));
            if (count(matching) > Faces[place].size) [[unlikely]] {
                for (int fed = 0; fed < Faces[place].size; ++fed, ++steps_)
                    hungry ^= dice.only_one_of(hungry & matching);
                usable &= hand;
                continue;
            }
            const Cards sated =
                only_if((others & DietOfHex.hexes[lowest(hut)]) == 0, DietOfHex.cards[lowest(hut)]);
            hungry ^= matching | only_if(joker, hut);
            usable &=
                only_if(hungry != 0, hand) & ~DietOfCard.cards[place] & ~only_if(joker, sated);
        }
        tribe.hand = hand;
        state_.discard = discard;
        return hungry;
    }

    void dig_wells(Tribe& tribe) {
        while (can_dig(state_, tribe.huts, Players)) {
            const int corner =
                rng_.one_of(numbers_of(well_sites(state_, tribe.huts)) | bit(NumCorners));
            ++steps_;
            if (corner == NumCorners) return;
            dig_well(state_, tribe, corner);
        }
    }

    void spend(Tribe& tribe) {
        if (tribe.camels == 0) return;
        if (!fast_spending::is_possible(tribe)) [[unlikely]]
            return spend_stepwise(tribe);
        steps_ += fast_spending::play(state_, tribe, state_.chairs_taken(Players), Dice(rng_));
    }

    void spend_stepwise(Tribe& tribe) {
        for (Purchases open = purchases(state_, tribe, Players); open.any();
             open = purchases(state_, tribe, Players)) {
            const Move move = random_purchase(open, rng_);
            ++steps_;
            if (move == Pass()) break;
            purchase(state_, tribe, move, Players);
        }
        state_.spending = {};
    }

    State& state_;
    Rng rng_;
    Hexes empty_;
    int steps_ = 0;
};

}  // namespace nomads::assyria::fast
