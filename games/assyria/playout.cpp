// Random and guided play. A playout goes by the plain rules up to a phase where their fast copy can
// take over.
#include "fast/playout.h"

#include "assyria.h"
#include "fast/guided.h"
#include "fast/random.h"

namespace nomads::assyria {
namespace {

template <int Players, class Policy>
[[gnu::flatten, gnu::noinline]] int play_fast(State& state, Rng& rng, Scoring scoring) {
    fast::Playout<Players, Policy> playout(state, rng);
    const int steps = playout.run(scoring);
    rng = playout.rng();
    return steps;
}

template <class Policy, auto Choose>
int play_out(const Assyria& game, State& state, Rng& rng, Scoring scoring) {
    int steps = 0;
    for (; state.phase != Phase::Reveal && state.phase != Phase::Expand &&
           state.phase != Phase::Supply && state.phase != Phase::Spend;
         ++steps) {
        if (state.phase == Phase::Ended) return steps;
        game.play(state, (game.*Choose)(state, rng));
    }
    switch (game.players()) {
        case 2: return steps + play_fast<2, Policy>(state, rng, scoring);
        case 3: return steps + play_fast<3, Policy>(state, rng, scoring);
        default: return steps + play_fast<4, Policy>(state, rng, scoring);
    }
}

Move guided_harvest(const State& state, int players, Rng& rng) {
    std::array<Crop, MaxColumns> crops;
    for (int column = 0; column < MaxColumns; ++column) crops[column] = crop_of(state, column);
    return TakeColumn(guide::column(state.mover(), empty_hexes(state, players), crops,
                                    free_columns(state, players), rng));
}

Move guided_supply(const State& state) {
    const Cards usable = usable_cards(state.mover().hand, state.hungry);
    const Cards food = usable & ~Jokers;
    return UseCard(face_of(food != 0 ? guide::food_card(food, state.hungry) : usable).kind);
}

Move guided_purchase(const State& state, int players, Rng& rng) {
    const Tribe& tribe = state.mover();
    if (const Hexes sites = guide::sites_to_raise(state, tribe); sites != 0)
        return ((sites & tribe.huts) != 0 ? Build : Extend)(rng.one_of(sites));
    const Goods goods = goods_for(state, tribe, state.chairs_taken(players));
    return TermsOf[lowest(guide::Buyer(state, state.actor, players).choose(tribe, goods, rng))]
        .move;
}

}  // namespace

Move Assyria::guided_move(const State& state, Rng& rng) const {
    if (state.actor < 0 || state.phase == Phase::Start) return sample_move(state, rng);
    const Tribe& tribe = state.mover();
    switch (state.phase) {
        case Phase::Draft: return DraftCard(face_of(guide::card_to_draft(state.spare, rng)).kind);
        case Phase::Harvest: return guided_harvest(state, players_, rng);
        case Phase::Expand:
            return PlaceHut(rng.one_of(
                guide::hut_sites(frontier(tribe, empty_hexes(state, players_)),
                                 Meal(tribe.hand, tribe.huts), undug_corners(state, players_))));
        case Phase::Supply: return guided_supply(state);
        case Phase::Feed:
            return FeedHut(rng.one_of(guide::huts_to_feed(state.hungry & FoodHexes[state.feeding],
                                                          guide::well_huts(state, tribe))));
        case Phase::Wells: return DigWell(rng.one_of(numbers_of(well_sites(state, tribe.huts))));
        default: return guided_purchase(state, players_, rng);
    }
}

int Assyria::playout(State& state, Rng& rng) const {
    return play_out<fast::RandomPolicy, &Assyria::sample_move>(*this, state, rng, scoring_);
}

int Assyria::guided_playout(State& state, Rng& rng) const {
    return play_out<fast::GuidedPolicy, &Assyria::guided_move>(*this, state, rng, scoring_);
}

}  // namespace nomads::assyria
