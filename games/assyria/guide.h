// Rules of thumb, cheap enough for playouts. Their weights were tuned by self-play.
#pragma once

#include "forecast.h"
#include "spending.h"

namespace nomads::assyria::guide {

// Finds the option of the most worth, after adding to each a little noise.
class Best {
  public:
    explicit Best(Rng& rng) : noise_(rng.next()) {}

    // Only if the option is in `open`.
    void weigh(int option, int worth, Word open) {
        const int key = (Floor + worth + static_cast<int>(noise_ % Noise)) * 64 + option;
        key_ = std::max(key_, static_cast<int>(only_if(has(open, option), key)));
        noise_ /= Noise;
    }

    int option() const { return key_ % 64; }

  private:
    static constexpr int Noise = 8;
    static constexpr int Floor = 1000;

    Word noise_;
    int key_ = 0;
};

inline Cards card_to_draft(Cards cards, Rng& rng) {
    Best best(rng);
    for (const int place : members(cards & OneOfEach))
        best.weigh(place, 8 * Faces[place].size, cards);
    return bit(best.option());
}

// Food for the huts that stand and for the hexes within reach, and an early turn.
inline int column(const Tribe& tribe, Hexes empty, std::span<const Crop> crops, Word free,
                  Rng& rng) {
    const PerFood lack = Meal(tribe.hand, tribe.huts).balance.lack;
    const PerFood reach = huts_by_food(frontier(tribe, empty));
    Best best(rng);
#pragma GCC unroll 5
    for (int i = 0; i < std::ssize(crops); ++i)
        best.weigh(i,
                   8 * crops[i].relief(lack) + 16 * crops[i].relief(lack + reach) +
                       6 * total(crops[i].food) - 4 * crops[i].wilds - 10 * i,
                   free);
    return best.option();
}

// The best of the `sites` for the next hut.
inline Hexes hut_sites(Hexes sites, const Meal& meal, Corners undug) {
    const Hexes well_spots = hexes_completing(meal.hungry, undug);
    const Hexes fertile = hexes_with(meal.balance.surplus);
    const Hexes worth_a_joker = only_if(meal.jokers >= total(meal.balance.lack), well_spots);
    sites = preferring(preferring(sites, fertile | worth_a_joker), ~OutsideHexes);
    return preferring(preferring(preferring(sites, Rivers), well_spots), fertile);
}

// Of the first food among the `usable` cards: the smallest card that feeds all its huts, or else
// the largest. Jokers are kept until no food is usable.
inline Cards food_card(Cards usable, Hexes hungry) {
    const Food food = face_of(usable).food;
    const Cards cards = usable & cards_of(food);
    const int need = std::min(count(hungry & FoodHexes[food]), 3);
    return only_lowest((cards & -Card[3 * food + need - 1]) | bit(highest(cards)));
}

inline Hexes well_huts(const State& state, const Tribe& tribe) {
    return hexes_around(well_sites(state, tribe.huts));
}

// The best of some huts to feed next.
inline Hexes huts_to_feed(Hexes huts, Hexes well_huts) {
    return preferring(preferring(preferring(huts, well_huts), ~OutsideHexes), Rivers);
}

// Influence is worth more when it wins a prize or the first rank, and less when far ahead.
inline int worth_of_visit(const Tribe& tribe, Chairs chairs, int margin, bool flooding) {
    const int gain = influence(only_lowest(chairs));
    const int high_bonus = chairs == ChairsAt[High] ? 4 + 12 * count(tribe.chairs & chairs) : 0;
    return 10 * gain + high_bonus + 8 * int{tribe.chairs == 0} +
           12 * (int{margin <= 0} & int{margin + gain > 0}) - 8 * int{margin > 2} +
           8 * int{flooding};
}

inline int worth_of_offer(const Tribe& tribe, int steps, bool flooding) {
    const int reached = std::min(tribe.offering + steps, MaxOffering);
    const int gain = OfferingFactor[reached] - OfferingFactor[tribe.offering];
    return 4 * gain * count(tribe.ziggurats) + (flooding ? 0 : 2 * steps);
}

inline int worth_of_card(const Tribe& tribe, Face face) {
    const bool eaten = (tribe.huts & FoodHexes[face.food]) != 0;
    return face.food == AnyFood ? 12 : 8 + 10 * face.size + 14 * int{eaten};
}

// Ziggurats come first while they have time to pay.
inline Hexes sites_to_raise(const State& state, const Tribe& tribe) {
    const Hexes plots = state.round <= 3 ? buildable(state, tribe) : 0;
    if (plots != 0) return preferring(plots, OutsideHexes);
    return state.round <= 5 ? preferring(extendable(state, tribe), state.second_levels) : 0;
}

// Chooses purchases. It holds what stays the same through a seat's spending.
class Buyer {
  public:
    Buyer(const State& state, Seat seat, int players)
        : rounds_left_(NumRounds - state.round),
          worth_of_camel_(rounds_left_ == 0 ? 4 : 2 + rounds_left_),
          rival_(influence(state.tribes[seat].chairs) - influence_margin(state, seat, players)),
          flooding_(ends_in_flood(state.round)) {}

    // One of the goods, or Nothing.
    Goods choose(const Tribe& tribe, Goods goods, Rng& rng) const {
        Best best(rng);
        const auto weigh = [&](int good, int worth) {
            best.weigh(good, worth - worth_of_camel_ * TermsOf[good].price, goods | Nothing);
        };
        weigh(lowest(Nothing), 0);
        const int margin = influence(tribe.chairs) - rival_;
#pragma GCC unroll 3
        for (int i = 0; i < NumDignitaries; ++i)
            weigh(FirstVisit + i, worth_of_visit(tribe, ChairsAt[i], margin, flooding_));
#pragma GCC unroll 3
        for (int i = 0; i < MaxOfferPerRound; ++i)
            weigh(FirstOffer + i, worth_of_offer(tribe, i + 1, flooding_));

        for (const int card : members(goods & AllCards))
            weigh(card, rounds_left_ > 0 ? worth_of_card(tribe, Faces[card]) : 0);
        return bit(best.option());
    }

  private:
    int rounds_left_;
    int worth_of_camel_;
    int rival_;  // the most influence of any other seat
    bool flooding_;
};

}  // namespace nomads::assyria::guide
