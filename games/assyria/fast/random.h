// The choices of a fast playout, made uniformly at random.
#pragma once

#include "spending.h"
#include "table.h"

namespace nomads::assyria::fast {

struct RandomPolicy {
    // Random columns amount to one left over at random, and a random new order.
    template <int Players>
    static void harvest(Play& play, const Market<Players>& market) {
        State& state = play.state;
        Dice dice(play.rng);
        const int untaken = dice.below(Players + 1);
        state.spare = market.with_column(0, untaken);
        for (int turn = 0; turn < Players; ++turn) {
            const int other = dice.below(turn + 1);
            state.order[turn] = state.order[other];
            state.order[other] = turn;
        }
        for (int turn = 0; turn < Players; ++turn) {
            Cards& hand = play.in_turn(turn).hand;
            hand = market.with_column(hand, turn + static_cast<int>(turn >= untaken));
        }
    }

    static void expand(Play& play, Tribe& tribe, int huts, Dice& dice) {
        const Hexes before = play.empty;
        for (Hexes reach = frontier(tribe, play.empty); huts > 0 && reach != 0; --huts) {
            const Hexes site = dice.only_one_of(reach);
            play.empty ^= site;
            reach = (reach | Adjacent[lowest(site)]) & play.empty;
        }
        tribe.huts |= before ^ play.empty;
        play.steps += count(before ^ play.empty);
    }

    // Returns the huts left hungry. A joker's hut is picked before the card is known, to save time.
    static Hexes supply(Play& play, Tribe& tribe, Hexes hungry, Dice& dice) {
        Cards hand = tribe.hand;
        Cards discard = play.state.discard;
        for (Cards usable = usable_cards(hand, hungry); usable != 0;) {
            const Cards card = dice.only_one_of(usable);

            const Hexes hut = dice.only_one_of(hungry);
            const Hexes others = hungry ^ hut;
            const bool joker = (card & Jokers) != 0;
            const int place = lowest(card);
            const Hexes matching = hungry & DietOfCard.hexes[place];
            use_card(hand, discard, card);
            play.steps += 1 + static_cast<int>(joker & (others != 0));
            if (count(matching) > Faces[place].size) [[unlikely]] {
                for (int fed = 0; fed < Faces[place].size; ++fed, ++play.steps)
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
        play.state.discard = discard;
        return hungry;
    }

    static void dig_wells(Play& play, Tribe& tribe) {
        while (can_dig(play.state, tribe.huts, play.players)) {
            const int corner =
                play.rng.one_of(numbers_of(well_sites(play.state, tribe.huts)) | bit(NumCorners));
            ++play.steps;
            if (corner == NumCorners) return;
            dig_well(play.state, tribe, corner);
        }
    }

    static void spend(Play& play, int turn) {
        Tribe& tribe = play.in_turn(turn);
        if (tribe.camels == 0) return;
        if (!fast_spending::is_possible(tribe)) [[unlikely]]
            return go_on_spending(play, turn);
        play.steps += fast_spending::play(play.state, tribe, play.state.chairs_taken(play.players),
                                          Dice(play.rng));
    }

    static void go_on_spending(Play& play, int turn) {
        Tribe& tribe = play.in_turn(turn);
        for (Purchases open = purchases(play.state, tribe, play.players); open.any();
             open = purchases(play.state, tribe, play.players)) {
            const Move move = random_purchase(open, play.rng);
            ++play.steps;
            if (move == Pass()) break;
            purchase(play.state, tribe, move, play.players);
        }
        play.state.spending = {};
    }
};

}  // namespace nomads::assyria::fast
