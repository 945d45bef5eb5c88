// A whole turn of random spending with few branches to mispredict, for playouts. All that can be
// bought is one word, and each purchase narrows it by table.
#pragma once

#include "games/assyria/dice.h"
#include "games/assyria/spending.h"

namespace nomads::assyria::spree {

// The word has the cards where a pile has them, and all else in the gaps between.
struct Layout {
    Word used = OneOfEach;

    constexpr int take_run(int width) {
        int place = 0;
        while ((used & first(width) << place) != 0) ++place;
        used |= first(width) << place;
        return place;
    }

    constexpr Word take_bits(int bits) {
        Word taken = 0;
        for (; bits > 0; --bits) taken |= bit(take_run(1));
        return taken;
    }
};

// How many more times a good can be bought, stored so that the top bit is set until that is 0.
struct Counter {
    int place;
    int width;

    constexpr Word top() const { return bit(place + width - 1); }
    constexpr Word times(int n) const { return static_cast<Word>(n) << place; }
    constexpr Word mask() const { return first(width) << place; }
    constexpr Word holding(int n) const { return top() + times(n - 1); }
};

struct Shelves {
    std::array<Counter, NumDignitaries> visits;
    std::array<Counter, MaxOfferPerRound> offers;
    Word buildings;  // a bit for each site, here and below
    Word second_levels;
    Word third_levels;
    Word pass;
};

constexpr Shelves Shelf = [] {
    Layout layout;
    Shelves shelves{};
    for (const Dignitary dignitary : {Low, Middle, High}) {
        const int width = highest(count(ChairsAt[dignitary]) - 1) + 2;
        shelves.visits[dignitary] = {layout.take_run(width), width};
    }
    for (Counter& offer : shelves.offers) offer = {layout.take_run(3), 3};
    shelves.buildings = layout.take_bits(HutsPerTribe);
    shelves.second_levels = layout.take_bits(ZigguratsPerTribe);
    shelves.third_levels = layout.take_bits(ZigguratsPerTribe);
    shelves.pass = layout.take_bits(1);
    return shelves;
}();

// What the purchase at each bit does.
struct Effects {
    std::array<Word, 64> keeps;  // the goods that stay on sale
    std::array<Word, 64> uses;   // of the counters
    std::array<std::uint16_t, 64> chair;
    std::array<std::uint8_t, 64> price;
    std::array<Word, MaxCamels + 1> affordable;
};

inline constexpr Effects Effect = [] {
    Effects effects{};
    const auto sell = [&](Word goods, int price, bool once, Word ends = 0) {
        for (const int good : members(goods)) {
            effects.keeps[good] = ~(only_if(once, bit(good)) | ends);
            effects.price[good] = static_cast<std::uint8_t>(price);
            for (int camels = price; camels <= MaxCamels; ++camels)
                effects.affordable[camels] |= bit(good);
        }
    };
    for (const Cards card : Card)
        sell(card, TermsOf[lowest(card)].price, true,
             only_if(card != Card[Plow], OneOfEach & FoodDeck));
    for (const Dignitary dignitary : {High, Middle, Low}) {
        const Counter visit = Shelf.visits[dignitary];
        sell(visit.top(), TermsOf[FirstVisit + dignitary].price, false);
        effects.uses[lowest(visit.top())] = visit.times(1);
        effects.chair[lowest(visit.top())] = only_lowest(ChairsAt[dignitary]);
    }
    for (int i = 0; i < MaxOfferPerRound; ++i) {
        const Terms terms = TermsOf[FirstOffer + i];
        sell(Shelf.offers[i].top(), terms.price, false);
        for (const Counter offer : Shelf.offers)
            effects.uses[lowest(Shelf.offers[i].top())] += offer.times(terms.offering);
    }
    static_assert(2 * ZigguratPrice > MaxCamels, "a turn builds at most one ziggurat");
    sell(Shelf.buildings, ZigguratPrice, true);
    sell(Shelf.second_levels, SecondLevelPrice, true);
    sell(Shelf.third_levels, ThirdLevelPrice, true);
    sell(Shelf.pass, 0, false, ~Shelf.pass);
    return effects;
}();

// The lowest n bits of a shelf, by n.
template <Word Bits>
inline constexpr auto Stocked = [] {
    std::array<Word, count(Bits) + 1> stocked{};
    for (int n = 1; n <= count(Bits); ++n)
        stocked[n] = stocked[n - 1] | only_lowest(Bits & ~stocked[n - 1]);
    return stocked;
}();

constexpr int offer_room(int offering) {
    return std::min(MaxOfferPerRound, MaxOffering - offering);
}

// The counters, with every other bit set: by the place on the offering track, and no chair taken.
inline constexpr auto Counters = [] {
    std::array<Word, MaxOffering + 1> words{};
    for (int offering = 0; offering <= MaxOffering; ++offering) {
        Word word = ~Word{0};
        const auto set = [&](Counter counter, int n) {
            word = (word & ~counter.mask()) | counter.holding(n);
        };
        for (const Dignitary dignitary : {High, Middle, Low})
            set(Shelf.visits[dignitary], count(ChairsAt[dignitary]));
        for (int i = 0; i < MaxOfferPerRound; ++i) set(Shelf.offers[i], offer_room(offering) - i);
        words[offering] = word;
    }
    return words;
}();

constexpr Word AlwaysShelved = [] {
    Word goods = Shelf.pass;
    for (const Counter visit : Shelf.visits) goods |= visit.top();
    for (const Counter offer : Shelf.offers) goods |= offer.top();
    return goods;
}();

// A spree does not watch the stock of huts, so it needs enough for any number of visits.
inline bool is_possible(const Tribe& tribe) {
    return tribe.stock() >= tribe.camels / TermsOf[FirstVisit + Low].price;
}

inline Word lowest_members(Word set, int n) {
#ifdef __BMI2__
    if (FastPdep) [[likely]]
        return _pdep_u64(bit(n) - 1, set);
#endif
    Word rest = set;
    for (; n > 0; --n) rest &= rest - 1;
    return set ^ rest;
}

// Plays the turn from its start, and returns the number of steps.
inline int play(State& state, Tribe& tribe, Chairs taken, Dice dice) {
    const Hexes plots = buildable(state, tribe);
    const Hexes low = tribe.ziggurats & ~state.second_levels;
    const Hexes middling = tribe.ziggurats & state.second_levels & ~state.third_levels;
    Word counters = Counters[tribe.offering];
    for (const Dignitary dignitary : {High, Middle, Low})
        counters -= Shelf.visits[dignitary].times(count(taken & ChairsAt[dignitary]));
    const Word counters_before = counters;
    Word camels = tribe.camels;
    Word open = (AlwaysShelved | (state.spare & OneOfEach) | (Card[Plow] & ~tribe.hand) |
                 Stocked<Shelf.buildings>[count(plots)] | Stocked<Shelf.second_levels>[count(low)] |
                 Stocked<Shelf.third_levels>[count(middling)]) &
                counters & Effect.affordable[camels];

    Word bought = 0;
    Word chairs = taken;
    int steps = 0;
    const auto step = [&] {
        steps += static_cast<int>(open != Shelf.pass);
        const Word good = dice.only_one_of(open);
        const int place = lowest(good);
        bought |= good;
        camels -= Effect.price[place];
        counters -= Effect.uses[place];
        chairs |= chairs + Effect.chair[place];
        open &= Effect.keeps[place] & counters & Effect.affordable[camels];
    };
    // Most turns are over in two steps, and passing again changes nothing.
    step();
    step();
    while (open != Shelf.pass) step();

    const Cards card = bought & OneOfEach & FoodDeck;
    const Counter offers = Shelf.offers[0];
    tribe.camels = camels;
    tribe.chairs |= chairs ^ taken;
    tribe.offering += ((counters_before - counters) & offers.mask()) >> offers.place;
    tribe.hand = with(tribe.hand, card) | (bought & Card[Plow]);
    state.spare = without(state.spare, card);
    if ((bought & Shelf.buildings) != 0) {
        const Hexes site = dice.only_one_of(plots);
        tribe.huts ^= site;
        tribe.ziggurats |= site;
    }
    // Which of a tribe's equal ziggurats rise makes no odds to any score.
    state.second_levels |= lowest_members(low, count(bought & Shelf.second_levels));
    state.third_levels |= lowest_members(middling, count(bought & Shelf.third_levels));
    return steps;
}

}  // namespace nomads::assyria::spree
