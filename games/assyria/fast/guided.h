// The choices of a fast playout, made by the rules of thumb.
#pragma once

#include "../guide.h"
#include "table.h"

namespace nomads::assyria::fast {

struct GuidedPolicy {
    template <int Players>
    static void harvest(Play& play, const Market<Players>& market) {
        static constexpr auto Crops = [] {
            std::array<Crop, DrawOrder> crops{};
            for (const int card : members(FoodDeck & OneOfEach)) crops[card] = crop_of(bit(card));
            return crops;
        }();
        std::array<Crop, Players + 1> crops;
#pragma GCC unroll 5
        for (int i = 0; i <= Players; ++i)
            crops[i] = Crops[market.upper[i] % DrawOrder] + Crops[market.lower[i] % DrawOrder];

        Word free = first(Players + 1);
        PerSeat<int> taken;
#pragma GCC unroll 4
        for (int turn = 0; turn < Players; ++turn) {
            Tribe& tribe = play.in_turn(turn);
            const int column = guide::column(tribe, play.empty, crops, free, play.rng);
            taken[play.state.order[turn]] = column;
            tribe.hand = market.with_column(tribe.hand, column);
            free ^= bit(column);
        }
        play.state.spare = market.with_column(0, lowest(free));
        for (Seat seat = 0; seat < Players; ++seat)
            play.state.order[taken[seat] - int{taken[seat] > lowest(free)}] = seat;
    }

    static void expand(Play& play, Tribe& tribe, int huts, Dice& dice) {
        const Corners undug = undug_corners(play.state, play.players);
        Meal meal(tribe.hand, tribe.huts);
        for (Hexes reach = frontier(tribe, play.empty); huts > 0 && reach != 0; --huts) {
            const Hexes site = dice.only_one_of(guide::hut_sites(reach, meal, undug));
            meal.add_hut(lowest(site));
            play.empty ^= site;
            reach = (reach | Adjacent[lowest(site)]) & play.empty;
            ++play.steps;
        }
        tribe.huts = meal.hungry;
    }

    // Returns the huts left hungry.
    static Hexes supply(Play& play, Tribe& tribe, Hexes hungry, Dice& dice) {
        Cards hand = tribe.hand;
        Cards discard = play.state.discard;
        const Hexes well_huts = guide::well_huts(play.state, tribe);
        const auto feed_one_of = [&](Hexes huts) {
            hungry ^= dice.only_one_of(guide::huts_to_feed(hungry & huts, well_huts));
        };
        for (Cards usable = usable_cards(hand, hungry) & ~Jokers; usable != 0; usable &= hand) {
            const Cards card = guide::food_card(usable, hungry);
            const int place = lowest(card);
            const Hexes matching = hungry & DietOfCard.hexes[place];
            use_card(hand, discard, card);
            ++play.steps;
            if (count(matching) > Faces[place].size) {
                for (int fed = 0; fed < Faces[place].size; ++fed, ++play.steps)
                    feed_one_of(matching);
            } else {
                hungry ^= matching;
                usable &= ~DietOfCard.cards[place];
            }
        }
        while (only_if(hungry != 0, hand & Jokers) != 0) {
            use_card(hand, discard, only_lowest(hand & Jokers));
            play.steps += 1 + int{several(hungry)};
            feed_one_of(hungry);
        }
        tribe.hand = hand;
        play.state.discard = discard;
        return hungry;
    }

    static void dig_wells(Play& play, Tribe& tribe) {
        State& state = play.state;
        const Corners sites = well_sites(state, tribe.huts);
        if (sites.size() <= wells_left(state, play.players)) {
            state.wells = state.wells | sites;
            tribe.gain(sites.size() * well_points(state.round));
            play.steps += sites.size();
            return;
        }
        for (; wells_left(state, play.players) > 0; ++play.steps)
            dig_well(state, tribe, play.rng.one_of(numbers_of(well_sites(state, tribe.huts))));
    }

    static void spend(Play& play, int turn) { go_on_spending(play, turn); }

    static void go_on_spending(Play& play, int turn) {
        State& state = play.state;
        Tribe tribe = play.in_turn(turn);  // a copy can live in registers
        // What is not worth raising now will not be so later in the turn, with fewer camels.
        for (Hexes sites; (sites = guide::sites_to_raise(state, tribe)) != 0; ++play.steps)
            add_level(state, tribe, play.rng.only_one_of(sites));
        const guide::Buyer buyer(state, state.order[turn], play.players);
        Chairs taken = state.chairs_taken(play.players);
        Goods goods;
        while ((goods = goods_for(state, tribe, taken)) != 0) {
            const Goods good = buyer.choose(tribe, goods, play.rng);
            if (good == Nothing) break;
            buy(state, tribe, taken, good);
            taken |= tribe.chairs;
            ++play.steps;
        }
        play.steps +=
            int{Purchases{buildable(state, tribe), extendable(state, tribe), goods}.any()};
        play.in_turn(turn) = tribe;
        state.spending = {};
    }
};

}  // namespace nomads::assyria::fast
