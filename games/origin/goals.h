// How far a player has come towards an objective.
#pragma once

#include <algorithm>

#include "state.h"

namespace nomads::origin {

// The best measure of any connected group of villages, which must not fall as a group grows. Only
// regions in `bounds(village)` can join it. One loop takes each village once, to spare branches.
inline int best_group(const Map& map, Regions villages, auto bounds, auto measure) {
    int best = 0;
    for (Regions rest = villages, group = 0; rest != 0;) {
        const Regions fringe = group & rest;
        const Region next = lowest(fringe | only_if(fringe == 0, rest));
        rest ^= bit(next);
        group =
            only_if(fringe != 0, group) | bit(next) | (map.adjacent(next) & rest & bounds(next));
        best = std::max(best, measure(group));
    }
    return best;
}

// The number that must come to the card's count. Inlined, so that a known goal costs no branch.
[[gnu::always_inline]] inline int progress_towards(const Card& objective, const Map& map,
                                                   const Board& board, const Tribe& tribe) {
    const Regions villages = tribe.villages;
    const auto in = [&](Regions regions) { return count(villages & regions); };
    const auto continent_of = [&](Region region) { return map.continents[map.continent[region]]; };

    switch (objective.goal) {
        case Goal::Colour: return in(map.coloured[objective.of]);
        case Goal::Continent: return in(map.continents[objective.of]);
        case Goal::Height: return in(board.height[objective.of]);
        case Goal::Strength: return in(board.strength[objective.of]);
        case Goal::EachPawnColour:
            return std::min({in(board.colour[0]), in(board.colour[1]), in(board.colour[2])});
        case Goal::OnePawnColour:
            return std::max({in(board.colour[0]), in(board.colour[1]), in(board.colour[2])});
        case Goal::Straits: return count(tribe.straits);
        case Goal::TileLevel: return tribe.pyramid.top();
        case Goal::Continents: {
            int settled = 0;
            for (const Regions continent : map.continents)
                settled += static_cast<int>((villages & continent) != 0);
            return settled;
        }
        case Goal::GroupWithinContinent: return best_group(map, villages, continent_of, count);
        case Goal::GroupAcrossContinents:
            // A group inside one continent stays a village short, however large it is.
            return best_group(
                map, villages, [&](Region) { return map.all; },
                [&](Regions group) {
                    const bool crosses = (group & ~continent_of(lowest(group) % MaxRegions)) != 0;
                    return std::min(count(group), crosses ? Villages : objective.count - 1);
                });
    }
    return 0;
}

inline int gap_to(const Card& objective, const Map& map, const Board& board, const Tribe& tribe) {
    return std::max(objective.count - progress_towards(objective, map, board, tribe), 0);
}

}  // namespace nomads::origin
