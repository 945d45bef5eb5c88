// Uniform choices straight from the sets of Choices, with no list of moves. The candidates are
// numbered, and if the one picked turns out to be illegal, or a duplicate, another is picked.
#pragma once

#include "choices.h"
#include "notation.h"

namespace nomads::origin {

// Each method hands its step to `take`, and returns the result. Once inlined, `take` knows the
// verb, so that a playout branches once for a step, not twice.
class MoveSampler {
  public:
    MoveSampler(const Setup& setup, const Public& position, Rng& rng)
        : choices_(setup, position), map_(setup.map), rng_(rng) {}

    auto action(Pile hand, auto take) {
        // Each own pawn has a run of numbers for its journeys, and each parent one for its births.
        std::array<int, Villages + 1> pawn_starts;
        std::array<Regions, Villages> destinations;
        const Journeys journeys = choices_.journeys();
        const Regions villages = choices_.tribe().villages;
        pawn_starts[0] = 0;
        Regions rest = villages;
#pragma GCC unroll 9
        for (int i = 0; i < Villages; ++i, rest &= rest - 1) {
            destinations[i] = journeys.from(lowest(rest));
            pawn_starts[i + 1] = pawn_starts[i] + count(destinations[i]);
        }
        int actions = pawn_starts.back();

        alignas(32) std::array<std::int16_t, 48> parent_ends;
        parent_ends.fill(INT16_MAX);
        const Regions parents = choices_.parents();
        for (auto* end = parent_ends.data(); const Region parent : members(parents))
            *end++ = actions +=
                count(choices_.offspring(parent)) * count(choices_.nurseries(parent));

        Word cards = choices_.timely(hand);
        while (true) {
            const int pick = rng_.below(std::max(actions, 1) + count(cards));
            if (pick < pawn_starts.back()) {
                int i = 0;
#pragma GCC unroll 9
                for (int j = 1; j < Villages; ++j) i += pawn_starts[j] <= pick;
                const Region from = nth(villages, i);
                const Region to = nth(destinations[i], pick - pawn_starts[i]);
                return has(choices_.empty(), to) ? take(Step(Verb::Migrate, from, to))
                                                 : take(Step(Verb::Swap, from, to));
            }
            if (pick >= actions) [[unlikely]] {
                if (pick == 0) return take(Step(Verb::Pass));
                if (const int kind = rng_.one_of(cards); confirm(kind, cards))
                    return take(Step(Verb::Play, kind));
                continue;
            }
            std::int16_t i = 0;
            for (const std::int16_t end : parent_ends) i += end <= static_cast<std::int16_t>(pick);
            const Region parent = nth(parents, i);
            const Pawn pawn = rng_.one_of(choices_.offspring(parent));
            const Region to = rng_.one_of(choices_.nurseries(parent));
            if (is_first_parent(parent, pawn, to)) return take(Step(Verb::Evolve, pawn, to));
        }
    }

    auto reward(Pile hand, auto take) {
        const TileOffer offer = choices_.reward_tiles();
        const int tiles = offer.size();
        // A region offers a hunt or cards, never both.
        const int others = tiles + 1 + int{choices_.can_hunt()} + int{choices_.can_draw()};
        Word cards = choices_.plausible(hand);
        while (true) {
            const int pick = rng_.below(others + count(cards));
            if (pick < tiles) return take(nth_tile(Verb::Tile, offer, pick));
            if (pick == tiles) return take(Step(Verb::Pass));
            if (pick < others)
                return choices_.can_hunt() ? take(Step(Verb::Hunt)) : take(Step(Verb::Cards));
            if (const int kind = nth(cards, pick - others); confirm(kind, cards))
                return take(Step(Verb::Play, kind));
        }
    }

    auto second_tile(auto take) {
        const TileOffer offer = choices_.second_tiles();
        const int pick = rng_.below(offer.size() + 1);
        return pick < offer.size() ? take(nth_tile(Verb::Tile, offer, pick))
                                   : take(Step(Verb::Pass));
    }

    Step tile(Verb verb, const TileOffer& offer) {
        return nth_tile(verb, offer, rng_.below(offer.size()));
    }

    int card_to_keep(Word kinds) { return rng_.one_of(kinds); }
    int card_to_discard(Word kinds) { return rng_.one_of(kinds); }

  private:
    static Step nth_tile(Verb verb, const TileOffer& offer, int n) {
        const auto [source, design] = offer.nth_tile(n);
        return {verb, source, design};
    }

    // A card's condition is tested only when it is picked. If it fails, the card drops out.
    bool confirm(int kind, Word& cards) const {
        cards ^= bit(kind);
        return choices_.condition_holds(kind);
    }

    // Several parents may allow one birth, and only the first counts.
    bool is_first_parent(Region parent, Pawn pawn, Region nursery) const {
        Regions others = map_.adjacent(nursery) & choices_.parents() & (bit(parent) - 1);
        PawnSet earlier = 0;
        do {  // two at a time, which is nearly always all of them
            for (int i = 0; i < 2; ++i, others &= others - 1)
                earlier |= only_if(others != 0, choices_.offspring(lowest(others)));
        } while (others != 0);
        return !has(earlier, pawn);
    }

    Choices choices_;
    const Map& map_;
    Rng& rng_;
};

}  // namespace nomads::origin
