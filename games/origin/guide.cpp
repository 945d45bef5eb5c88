// Rules of thumb for playouts. They read the public position and the mover's own cards alone.
#include <optional>

#include "games/origin/origin.h"
#include "games/origin/outlook.h"

namespace nomads::origin {
namespace {

constexpr int OneRandomActionIn = 16;

// The first of the sets that is not empty.
constexpr Word preferably(Word best, auto... others) {
    ((best |= only_if(best == 0, others)), ...);
    return best;
}

int best_of(Word set, auto worth) {
    int best = 0;
    for (const int member : members(set))
        best = std::max(best, (worth(member) + 1024) << 6 | member);
    return best & 63;
}

class Guide {
  public:
    Guide(const Setup& setup, const State& state, Rng& rng)
        : map_(setup.map),
          cards_(setup.cards),
          now_(state.position),
          own_(state.secrets[now_.mover]),
          choices_(setup, now_),
          rng_(rng) {}

    // Nothing, where a random move should be made.
    std::optional<Step> step() {
        switch (now_.phase) {
            case Phase::Action:
                if (const Word kinds = cards_to_play(); kinds != 0) return play(kinds);
                return rng_.below(OneRandomActionIn) == 0 ? std::nullopt : action();
            case Phase::Reward:
                if (const Word kinds = cards_to_play(); kinds != 0) return play(kinds);
                return reward();
            case Phase::Raid: return highest_tile(Verb::Raid, choices_.tiles());
            case Phase::Keep:
                return Step(Verb::Keep, best_of(cards_.kinds_in(own_.drawn),
                                                [&](int kind) { return worth(cards_[kind]); }));
            case Phase::Discard:
                return Step(Verb::Discard,
                            best_of(objectives(), [&](int kind) { return -worth(cards_[kind]); }));
            default: return highest_tile(Verb::Tile, choices_.tiles());
        }
    }

  private:
    Word objectives() const { return cards_.kinds_in(own_.hand & cards_.deck[Purple]); }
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
    Word cards_to_play() const {
        Word wanted = cards_.deck[Purple];
        if (now_.phase == Phase::Reward) {
            wanted |= with(Boost::ExtraAction) | with(Boost::StealTile);
            if (choices_.reward_tiles().size() > 1) wanted |= with(Boost::ExtraReward);
            for (const int kind : members(cards_.kinds_in(own_.hand & cards_.deck[Orange])))
                wanted |= only_if(
                    cards_[kind].power == StraitBonus && choices_.tribe().straits != 0, bit(kind));
        }
        return choices_.playable(own_.hand & wanted);
    }

    // Designs are numbered in order of level.
    static Step highest_tile(Verb verb, const TileOffer& offer) {
        const auto best = static_cast<Designs>(bit(highest(offer.designs())));
        const TileOffer copies = offer & best;
        const auto [source, design] = copies.nth_tile(copies.size() - 1);
        return {verb, source, design};
    }

    Step reward() const {
        if (choices_.can_hunt()) return Step(Verb::Hunt);
        const TileOffer offer = choices_.reward_tiles();
        if (offer.empty()) return Step(choices_.can_draw() ? Verb::Cards : Verb::Pass);
        const TileOffer brown = offer & TileOffer(0, 0, 0, ~Designs{0});  // may bring a second
        return highest_tile(Verb::Tile, brown.size() > 1 ? brown : offer);
    }

    std::optional<Step> action() {
        const Prospects prospects = prospects_of(map_, choices_, births_of(choices_));
        if (prospects.arrivals == 0) return std::nullopt;
        const Regions shores = open_shores(map_, now_);
        const Regions births = prospects.births.regions;
        Regions wanted = 0;
        for (const int kind : members(objectives())) wanted |= regions_for(cards_[kind], map_);
        Regions with_tile = 0;
        const TileOffer tiles = choices_.fitting_tiles();
        for (int area = 0; area < Areas; ++area)
            with_tile |= only_if(tiles.from(area) != 0, map_.coloured[area]);

        // The pawns that serve no plan where they stand, and where they could go.
        const Journeys journeys = choices_.journeys();
        const Regions idle = choices_.tribe().villages & ~wanted & ~shores;
        Regions easy = births;
        for (const Region from : members(idle)) easy |= journeys.from(from);

        const Regions prizes = (prospects.arrivals & now_.prey) | (prospects.crossings & shores);
        const Regions useful = easy & (wanted | shores);
        const Region to = rng_.one_of(preferably(prizes, useful & with_tile, births & with_tile,
                                                 useful, easy & with_tile, prospects.arrivals));
        if (has(births, to)) return Step(Verb::Evolve, tallest_newcomer(to), to);

        Regions able = 0;
        for (const Region from : members(choices_.tribe().villages))
            able |= only_if(has(journeys.from(from), to), bit(from));
        const Region from = rng_.one_of(preferably(able & idle, able & ~map_.across[to], able));
        return Step(has(choices_.empty(), to) ? Verb::Migrate : Verb::Swap, from, to);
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

    const Map& map_;
    const Cards& cards_;
    const Public& now_;
    const Secrets& own_;
    Choices choices_;
    Rng& rng_;
};

}  // namespace

Move Origin::guided_move(const State& state, Rng& rng) const {
    const std::optional<Step> step = Guide(setup_, state, rng).step();
    return step ? notation_.move(*step) : sample_move(state, rng);
}

}  // namespace nomads::origin
