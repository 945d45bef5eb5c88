// A whole turn of random spending with few branches to mispredict, for playouts. All that can be
// bought is one word, and each purchase narrows it by table.
#pragma once

#include "../spending.h"
#include "dice.h"

namespace nomads::assyria::fast_spending {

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

// Where each good lies in the word.
struct Slots {
    std::array<Counter, NumDignitaries> visits;
    std::array<Counter, MaxOfferPerRound> offers;
    Word buildings;  // a bit for each site, here and below
    Word second_levels;
    Word third_levels;
    Word pass;
};

constexpr Slots Slot = [] {
    Layout layout;
    Slots slots{};
    for (const Dignitary dignitary : {Low, Middle, High}) {
        const int width = highest(count(ChairsAt[dignitary]) - 1) + 2;
        slots.visits[dignitary] = {layout.take_run(width), width};
    }
    for (Counter& offer : slots.offers) offer = {layout.take_run(3), 3};
    slots.buildings = layout.take_bits(HutsPerTribe);
    slots.second_levels = layout.take_bits(ZigguratsPerTribe);
    slots.third_levels = layout.take_bits(ZigguratsPerTribe);
    slots.pass = layout.take_bits(1);
    return slots;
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
        const Counter visit = Slot.visits[dignitary];
        sell(visit.top(), TermsOf[FirstVisit + dignitary].price, false);
        effects.uses[lowest(visit.top())] = visit.times(1);
        effects.chair[lowest(visit.top())] = only_lowest(ChairsAt[dignitary]);
    }
    for (int i = 0; i < MaxOfferPerRound; ++i) {
        const Terms terms = TermsOf[FirstOffer + i];
        sell(Slot.offers[i].top(), terms.price, false);
        for (const Counter offer : Slot.offers)
            effects.uses[lowest(Slot.offers[i].top())] += offer.times(terms.offering);
    }
    static_assert(2 * ZigguratPrice > MaxCamels, "a turn builds at most one ziggurat");
    sell(Slot.buildings, ZigguratPrice, true);
    sell(Slot.second_levels, SecondLevelPrice, true);
    sell(Slot.third_levels, ThirdLevelPrice, true);
    sell(Slot.pass, 0, false, ~Slot.pass);
    return effects;
}();

// The lowest n of some slots, by n.
template <Word Bits>
inline constexpr auto FirstSlots = [] {
    std::array<Word, count(Bits) + 1> slots{};
    for (int n = 1; n <= count(Bits); ++n)
        slots[n] = slots[n - 1] | only_lowest(Bits & ~slots[n - 1]);
    return slots;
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
            set(Slot.visits[dignitary], count(ChairsAt[dignitary]));
        for (int i = 0; i < MaxOfferPerRound; ++i) set(Slot.offers[i], offer_room(offering) - i);
        words[offering] = word;
    }
    return words;
}();

constexpr Word AlwaysOnSale = [] {
    Word goods = Slot.pass;
    for (const Counter visit : Slot.visits) goods |= visit.top();
    for (const Counter offer : Slot.offers) goods |= offer.top();
    return goods;
}();

// play() does not watch the stock of huts, so it needs enough for any number of visits.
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
        counters -= Slot.visits[dignitary].times(count(taken & ChairsAt[dignitary]));
    const Word counters_before = counters;
    Word camels = tribe.camels;
    Word open =
        (AlwaysOnSale | (state.spare & OneOfEach) | (Card[Plow] & ~tribe.hand) |
         FirstSlots<Slot.buildings>[count(plots)] | FirstSlots<Slot.second_levels>[count(low)] |
         FirstSlots<Slot.third_levels>[count(middling)]) &
        counters & Effect.affordable[camels];

    Word bought = 0;
    Word chairs = taken;
    int steps = 0;
    const auto step = [&] {
        steps += static_cast<int>(open != Slot.pass);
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
    while (open != Slot.pass) step();

    const Cards card = bought & OneOfEach & FoodDeck;
    const Counter offers = Slot.offers[0];
    tribe.camels = camels;
    tribe.chairs |= chairs ^ taken;
    tribe.offering += ((counters_before - counters) & offers.mask()) >> offers.place;
    tribe.hand = with(tribe.hand, card) | (bought & Card[Plow]);
    state.spare = without(state.spare, card);
    if ((bought & Slot.buildings) != 0) {
        const Hexes site = dice.only_one_of(plots);
        tribe.huts ^= site;
        tribe.ziggurats |= site;
    }
    // Which of a tribe's equal ziggurats rise makes no odds to any score.
    state.second_levels |= lowest_members(low, count(bought & Slot.second_levels));
    state.third_levels |= lowest_members(middling, count(bought & Slot.third_levels));
    return steps;
}

}  // namespace nomads::assyria::fast_spending
