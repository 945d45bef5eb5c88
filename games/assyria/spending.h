// What camels buy.
#pragma once

#include "moves.h"

namespace nomads::assyria {

// Ziggurats

constexpr int ZigguratPrice = 6;
constexpr int SecondLevelPrice = 3;
constexpr int ThirdLevelPrice = 2;

// Where a hut could become a ziggurat.
inline Hexes building_land(const State& state) { return ~Rivers & ~hexes_around(state.wells); }

inline Hexes buildable(const State& state, const Tribe& tribe) {
    if (tribe.camels < ZigguratPrice || count(tribe.ziggurats) == ZigguratsPerTribe) return 0;
    return tribe.huts & building_land(state);
}

inline Hexes extendable(const State& state, const Tribe& tribe) {
    const Hexes affordable = only_if(tribe.camels >= SecondLevelPrice, ~state.second_levels) |
                             only_if(tribe.camels >= ThirdLevelPrice, state.second_levels);
    return tribe.ziggurats & affordable & ~state.third_levels & ~state.spending.raised;
}

// Builds a ziggurat in place of a hut, or extends one.
inline void add_level(State& state, Tribe& tribe, Hexes site) {
    const Hexes third = site & state.second_levels;
    const Hexes extended = site & tribe.ziggurats;
    tribe.camels -= third != 0 ? ThirdLevelPrice : extended != 0 ? SecondLevelPrice : ZigguratPrice;
    tribe.huts &= ~site;
    tribe.ziggurats |= site;
    state.second_levels |= extended;
    state.third_levels |= third;
    state.spending.raised |= site;
}

// All else is a set of goods: the cards as in a pile, and above them the dignitaries and offers.
using Goods = Word;

constexpr int FirstVisit = highest(AllCards) + 1;
constexpr int FirstOffer = FirstVisit + NumDignitaries;
constexpr Goods Visits = first(NumDignitaries) << FirstVisit;
constexpr Goods Offers = first(MaxOfferPerRound) << FirstOffer;
constexpr Goods Nothing = bit(FirstOffer + MaxOfferPerRound);  // to pass
constexpr Goods AllGoods = OneOfEach | Visits | Offers | Nothing;

struct Terms {
    Move move;
    Chairs chairs;  // of which it takes the first free one
    std::uint8_t price;
    std::uint8_t offering;
    std::uint16_t food_cards;
};

inline constexpr auto TermsOf = [] {
    std::array<Terms, 64> terms{};
    for (int kind = 0; kind < NumKinds; ++kind) {
        const bool cheap = face_of(Card[kind]).rank == 1;
        terms[lowest(Card[kind])] = {Buy(kind), 0, static_cast<std::uint8_t>(cheap ? 1 : 2), 0,
                                     kind != Plow};
    }
    terms[FirstVisit + High] = {Visit(High), ChairsAt[High], 4, 0, 0};
    terms[FirstVisit + Middle] = {Visit(Middle), ChairsAt[Middle], 3, 0, 0};
    terms[FirstVisit + Low] = {Visit(Low), ChairsAt[Low], 2, 0, 0};
    for (std::uint8_t steps = 1; steps <= MaxOfferPerRound; ++steps)
        terms[FirstOffer + steps - 1] = {Offer(steps - 1), 0, steps, steps, 0};
    terms[lowest(Nothing)].move = Pass();
    return terms;
}();

// The good that a move buys, for the moves from Buy to Pass.
constexpr Goods good_of(Move move) {
    return Buy.has(move) ? Card[Buy.index(move)] : bit(FirstVisit + Visit.index(move));
}

// By the number of camels.
inline constexpr auto Affordable = [] {
    std::array<Goods, MaxCamels + 1> goods{};
    for (int camels = 0; camels <= MaxCamels; ++camels)
        for (const int good : members(AllGoods))
            if (TermsOf[good].price <= camels) goods[camels] |= bit(good);
    return goods;
}();

inline Goods open_visits(Chairs taken) {
    Goods visits = 0;
    for (const Dignitary dignitary : {High, Middle, Low})
        visits |= Word{!has(taken, highest(ChairsAt[dignitary]))} << (FirstVisit + dignitary);
    return visits;
}

inline Goods open_offers(const State& state, const Tribe& tribe) {
    return (Offers >> state.spending.offered) & Offers &
           (first(MaxOffering) >> tribe.offering) << FirstOffer;
}

// Never includes Nothing.
inline Goods goods_for(const State& state, const Tribe& tribe, Chairs taken) {
    const Goods on_sale =
        only_if(state.spending.bought == 0, state.spare) | (Card[Plow] & ~tribe.hand) |
        only_if(tribe.stock() > 0, open_visits(taken)) | open_offers(state, tribe);
    return on_sale & Affordable[tribe.camels];
}

inline void buy(State& state, Tribe& tribe, Chairs taken, Goods good) {
    const Terms& terms = TermsOf[lowest(good)];
    tribe.camels -= terms.price;
    tribe.hand = with(tribe.hand, good & AllCards);
    state.spare = without(state.spare, good & FoodDeck);
    state.spending.bought += terms.food_cards;
    tribe.chairs |= only_lowest(terms.chairs & ~taken);
    tribe.offering += terms.offering;
    state.spending.offered += terms.offering;
}

// All that the mover can do with camels.
struct Purchases {
    Hexes buildings;
    Hexes extensions;
    Goods goods;

    bool any() const { return (buildings | extensions | goods) != 0; }
};

inline Purchases purchases(const State& state, const Tribe& tribe, int players) {
    return {buildable(state, tribe), extendable(state, tribe),
            goods_for(state, tribe, state.chairs_taken(players))};
}

// Passing is as likely as each purchase.
inline Move random_purchase(const Purchases& open, Rng& rng) {
    const Hexes sites = open.buildings | open.extensions;
    const Goods goods = open.goods | Nothing;
    const int pick = rng.below(count(goods) + count(sites));
    if (pick < count(goods)) return TermsOf[nth(goods, pick)].move;
    const int site = nth(sites, pick - count(goods));
    return has(open.buildings, site) ? Build(site) : Extend(site);
}

inline void purchase(State& state, Tribe& tribe, Move move, int players) {
    if (move.id < Extend.end())
        add_level(state, tribe, bit(Build.index(move) % NumHexes));
    else
        buy(state, tribe, state.chairs_taken(players), good_of(move));
}

}  // namespace nomads::assyria
