// A player by rules of thumb, cheap enough for playouts. Its weights were tuned by self-play.
#include <limits>

#include "games/assyria/assyria.h"
#include "games/assyria/forecast.h"
#include "games/assyria/rules.h"
#include "games/assyria/spending.h"

namespace nomads::assyria {
namespace {

// The member with the most worth, after adding to each a little noise.
int best_of(Word options, Rng& rng, auto worth) {
    constexpr int Noise = 8;
    Word noise = rng.next();
    int best = std::numeric_limits<int>::min();
    for (const int option : members(options)) {
        best = std::max(best, (worth(option) + static_cast<int>(noise % Noise)) * 64 + option);
        noise /= Noise;
    }
    return best & 63;
}

Move draft(const State& state, Rng& rng) {
    const int place =
        best_of(state.spare & OneOfEach, rng, [](int card) { return 8 * Faces[card].size; });
    return DraftCard(Faces[place].kind);
}

// Food for the huts that stand and for the hexes within reach, and an early turn.
Move harvest(const State& state, int players, Rng& rng) {
    const Tribe& tribe = state.mover();
    const PerFood lack = Meal(tribe.hand, tribe.huts).balance.lack;
    const PerFood reach = huts_by_food(frontier(tribe, empty_hexes(state, players)));
    return TakeColumn(best_of(free_columns(state, players), rng, [&](int column) {
        const Crop crop = crop_of(state, column);
        return 8 * crop.relief(lack) + 16 * crop.relief(lack + reach) + 6 * total(crop.food) -
               4 * crop.wilds - 10 * column;
    }));
}

Move expand(const State& state, int players, Rng& rng) {
    const Tribe& tribe = state.mover();
    const Meal meal(tribe.hand, tribe.huts);
    const Hexes well_spots = hexes_completing(tribe.huts, undug_corners(state, players));
    const Hexes fertile = hexes_with(meal.balance.surplus);
    const Hexes worth_a_joker = only_if(meal.jokers >= total(meal.balance.lack), well_spots);
    Hexes sites = frontier(tribe, empty_hexes(state, players));
    for (const Hexes liked : {fertile | worth_a_joker, ~OutsideHexes, Rivers, well_spots, fertile})
        sites = preferring(sites, liked);
    return PlaceHut(rng.one_of(sites));
}

// Food before jokers, and the smallest card that feeds all its huts, or else the largest.
Move supply(const State& state) {
    const Cards usable = preferring(usable_cards(state.mover().hand, state.hungry), ~Jokers);
    const Food food = face_of(usable).food;
    if (food == AnyFood) return UseCard(face_of(usable).kind);
    const Cards cards = usable & cards_of(food);
    const int need = std::min(count(state.hungry & FoodHexes[food]), 3);
    const Cards enough = cards & -Card[3 * food + need - 1];
    return UseCard(Faces[enough != 0 ? lowest(enough) : highest(cards)].kind);
}

Move feed(const State& state, Rng& rng) {
    Hexes huts = state.hungry & FoodHexes[state.feeding];
    huts = preferring(huts, hexes_around(well_sites(state, state.mover().huts)));
    return FeedHut(rng.one_of(preferring(preferring(huts, ~OutsideHexes), Rivers)));
}

// Influence is worth more when it wins a prize or the first rank, and less when far ahead.
int worth_of_visit(const Tribe& tribe, Chairs chairs, int margin, bool flooding) {
    const int gain = influence(only_lowest(chairs));
    const int high_bonus = chairs == ChairsAt[High] ? 4 + 12 * count(tribe.chairs & chairs) : 0;
    return 10 * gain + high_bonus + (tribe.chairs == 0 ? 8 : 0) +
           (margin <= 0 && margin + gain > 0 ? 12 : 0) - (margin > 2 ? 8 : 0) + (flooding ? 8 : 0);
}

int worth_of_offer(const Tribe& tribe, int steps, bool flooding) {
    const int gain = OfferingFactor[tribe.offering + steps] - OfferingFactor[tribe.offering];
    return 4 * gain * count(tribe.ziggurats) + (flooding ? 0 : 2 * steps);
}

int worth_of_card(const Tribe& tribe, Face face) {
    if (face.food == AnyFood) return 12;
    return 8 + 10 * face.size + ((tribe.huts & FoodHexes[face.food]) != 0 ? 14 : 0);
}

// Ziggurats come first while they have time to pay.
Move spend(const State& state, int players, Rng& rng) {
    const Tribe& tribe = state.mover();
    const Purchases open = purchases(state, tribe, players);
    if (open.buildings != 0 && state.round <= 3)
        return Build(rng.one_of(preferring(open.buildings, OutsideHexes)));
    if (open.extensions != 0 && state.round <= 5)
        return Extend(rng.one_of(preferring(open.extensions, state.second_levels)));

    const int rounds_left = NumRounds - state.round;
    const int worth_of_camel = rounds_left == 0 ? 4 : 2 + rounds_left;
    const bool flooding = ends_in_flood(state.round);
    const int margin = influence_margin(state, state.actor, players);
    const int good = best_of(open.goods | Nothing, rng, [&](int place) {
        const Terms& terms = TermsOf[place];
        const int cost = worth_of_camel * terms.price;
        if (terms.chairs != 0) return worth_of_visit(tribe, terms.chairs, margin, flooding) - cost;
        if (terms.offering != 0) return worth_of_offer(tribe, terms.offering, flooding) - cost;
        if (place < FirstVisit && rounds_left > 0) return worth_of_card(tribe, Faces[place]) - cost;
        return -cost;
    });
    return TermsOf[good].move;
}

}  // namespace

Move Assyria::guided_move(const State& state, Rng& rng) const {
    switch (state.phase) {
        case Phase::Draft: return draft(state, rng);
        case Phase::Harvest: return harvest(state, players_, rng);
        case Phase::Expand: return expand(state, players_, rng);
        case Phase::Supply: return supply(state);
        case Phase::Feed: return feed(state, rng);
        case Phase::Wells:
            return DigWell(rng.one_of(numbers_of(well_sites(state, state.mover().huts))));
        case Phase::Spend: return spend(state, players_, rng);
        default: return sample_move(state, rng);
    }
}

}  // namespace nomads::assyria
