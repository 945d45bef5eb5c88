// Rules of thumb for playouts. They read the public position and the mover's own cards alone.
#pragma once

#include "move_sampler.h"
#include "outlook.h"

namespace nomads::origin {

// The first of the sets that is not empty.
constexpr Word preferably(Word best, auto... others) {
    ((best |= only_if(best == 0, others)), ...);
    return best;
}

// It has the methods of MoveSampler.
class Guide {
  public:
    Guide(const Setup& setup, const Public& position, Rng& rng)
        : setup_(setup),
          map_(setup.map),
          cards_(setup.cards),
          now_(position),
          choices_(setup, position),
          rng_(rng) {}

    auto action(Pile hand, auto take) {
        if (const Word kinds = choices_.playable(objectives_in(hand)); kinds != 0)
            return take(play(kinds));
        const Plan plan = plan_for(hand);
        if (plan.targets == 0 || rng_.below(OneRandomActionIn) == 0)
            return take(random_action(setup_, now_, hand, rng_));
        const Region to = rng_.one_of(plan.targets);
        if (has(plan.births, to)) return take(Step(Verb::Evolve, tallest_newcomer(to), to));

        Regions able = 0;
        Regions rest = choices_.tribe().villages;
#pragma GCC unroll 9
        for (int i = 0; i < Villages; ++i, rest &= rest - 1)
            able |= only_if(has(plan.destinations[i], to), only_lowest(rest));
        const Region from =
            rng_.one_of(preferably(able & plan.idle, able & ~map_.across[to], able));
        return has(choices_.empty(), to) ? take(Step(Verb::Migrate, from, to))
                                         : take(Step(Verb::Swap, from, to));
    }

    auto reward(Pile hand, auto take) {
        const TileOffer offer = choices_.reward_tiles();
        if (const Word kinds = choices_.playable(worth_playing(hand, offer)); kinds != 0)
            return take(play(kinds));
        if (choices_.can_hunt()) return take(Step(Verb::Hunt));
        if (offer.empty())
            return choices_.can_draw() ? take(Step(Verb::Cards)) : take(Step(Verb::Pass));
        const TileOffer brown = offer & TileOffer(0, 0, 0, ~Designs{0});  // may bring a second
        return take(tile(Verb::Tile, brown.size() > 1 ? brown : offer));
    }

    auto second_tile(auto take) { return take(tile(Verb::Tile, choices_.second_tiles())); }

    // Designs are numbered in order of level.
    static Step tile(Verb verb, const TileOffer& offer) {
        const auto best = static_cast<Designs>(bit(highest(offer.designs())));
        const TileOffer copies = offer & best;
        const auto [source, design] = copies.nth_tile(copies.size() - 1);
        return {verb, source, design};
    }

    int card_to_keep(Word kinds) const { return best_by_worth(kinds, 1); }
    int card_to_discard(Word kinds) const { return best_by_worth(kinds, -1); }

  private:
    static constexpr int OneRandomActionIn = 16;

    struct Plan {
        std::array<Regions, Villages> destinations;  // of each village in turn
        Regions births;
        Regions idle;  // the pawns that serve no purpose where they stand
        Regions targets;
    };

    [[gnu::noinline]] static Step random_action(const Setup& setup, const Public& position,
                                                Pile hand, Rng& rng) {
        return MoveSampler(setup, position, rng).action(hand, [](Step step) { return step; });
    }

    int best_by_worth(Word kinds, int sign) const {
        int best = 0;
        for (const int kind : members(kinds))
            best = std::max(best, (sign * worth(cards_[kind]) + 1024) << 6 | kind);
        return best & 63;
    }

    Word objectives_in(Pile hand) const { return cards_.kinds_in(hand & cards_.deck[Purple]); }
    Word with(Boost boost) const { return cards_.with_boost[static_cast<int>(boost)]; }
    static Step play(Word kinds) { return Step(Verb::Play, highest(kinds)); }

    int worth(const Card& card) const {
        if (card.colour == Purple)
            return card.points - 3 * gap_to(card, map_, now_.board, choices_.tribe());
        if (card.colour == Orange) return card.power == StraitBonus ? 2 : 0;
        if (card.boost == Boost::ExtraAction) return 3;
        return card.boost == Boost::ExtraReward || card.boost == Boost::StealTile ? 2 : 0;
    }

    // A card in hand is a point, so most are better kept.
    Pile worth_playing(Pile hand, const TileOffer& offer) const {
        return hand & (cards_.deck[Purple] | with(Boost::ExtraAction) | with(Boost::StealTile) |
                       only_if(offer.size() > 1, with(Boost::ExtraReward)) |
                       only_if(choices_.tribe().straits != 0, cards_.with_power[StraitBonus]));
    }

    Plan plan_for(Pile hand) const {
        const Regions villages = choices_.tribe().villages;
        const Regions shores = open_shores(map_, now_);
        Regions wanted = shores;
        for (const int kind : members(objectives_in(hand)))
            wanted |= regions_for(cards_[kind], map_);
        Regions with_tile = 0;
        const TileOffer tiles = choices_.fitting_tiles();
#pragma GCC unroll 4
        for (int area = 0; area < Areas; ++area)
            with_tile |= only_if(tiles.from(area) != 0, map_.coloured[area]);

        Plan plan;
        plan.births = births_of(choices_).regions;
        plan.idle = villages & ~wanted;
        Regions easy = plan.births;
        Regions crossings = plan.births;
        Regions arrivals = plan.births;
        Regions opposite = 0;
        const Journeys journeys = choices_.journeys();
        Regions rest = villages;
#pragma GCC unroll 9
        for (int i = 0; i < Villages; ++i, rest &= rest - 1) {
            const Region from = lowest(rest);
            const Regions regions = plan.destinations[i] = journeys.from(from);
            easy |= only_if((plan.idle & only_lowest(rest)) != 0, regions);
            arrivals |= regions;
            crossings |= regions & ~map_.across[from];
            opposite |= map_.across[from];
        }

        const Regions prizes = (arrivals & now_.prey) | (crossings & opposite & shores);
        const Regions useful = easy & wanted;
        plan.targets = preferably(prizes, useful & with_tile, plan.births & with_tile, useful,
                                  easy & with_tile, arrivals);
        return plan;
    }

    Pawn tallest_newcomer(Region nursery) {
        static constexpr auto OfHeight = [] {
            std::array<Word, Grades> sets{};
            for (Pawn pawn = 0; pawn < Pawns; ++pawn) sets[TraitsOf[pawn].height] |= bit(pawn);
            return sets;
        }();
        PawnSet pawns = 0;
        for (const Region parent : members(map_.adjacent(nursery) & choices_.parents()))
            pawns |= choices_.offspring(parent);
        return rng_.one_of(preferably(pawns & OfHeight[2], pawns & OfHeight[1], pawns));
    }

    const Setup& setup_;
    const Map& map_;
    const Cards& cards_;
    const Public& now_;
    Choices choices_;
    Rng& rng_;
};

}  // namespace nomads::origin
