// What a player would work out from a position: where each seat can go next, and how near it is to
// the objectives. These are estimates for features and rules of thumb, not rules.
#pragma once

#include "choices.h"

namespace nomads::origin {

inline int hunt_points(const Setup& setup, const Public& position, Region region) {
    return setup.hunting_tokens.points[position.hunting_token[setup.map.green_rank[region]]];
}

inline int strait_points(const Setup& setup, const Public& position, int strait) {
    return setup.strait_tokens.points[position.strait_token[strait]];
}

inline bool has_another_turn(const Setup& setup, const Public& position, Seat seat) {
    const int wait = seat - position.mover + (seat > position.mover ? 0 : setup.players);
    return position.phase != Phase::Over &&
           (position.turns_left == 0 || wait < position.turns_left);
}

// Has the mover an action step, or a reward step, still to finish in this turn?
inline bool action_pending(const Public& position) {
    const Progress& progress = position.progress;
    return position.phase == Phase::Action || progress.boost == Boost::ExtraAction ||
           (progress.interrupted && progress.arrival == NoRegion);
}

inline bool reward_pending(const Public& position) {
    const Progress& progress = position.progress;
    return progress.arrival != NoRegion &&
           (position.phase == Phase::Reward || progress.interrupted ||
            progress.boost == Boost::ExtraReward);
}

// Both ends of every unclaimed strait.
inline Regions open_shores(const Map& map, const Public& position) {
    return map.all_shores[0][position.unclaimed % 256] |
           map.all_shores[1][position.unclaimed / 256];
}

// Where a seat could evolve, and which pawns it could bring in.
struct Births {
    Regions regions = 0;
    PawnSet pawns = 0;
};

inline Births births_of(const Choices& choices) {
    Births births;
    for (const Region parent : members(choices.parents())) {
        const Regions nurseries = choices.nurseries(parent);
        const PawnSet offspring = choices.offspring(parent);
        births.regions |= only_if(offspring != 0, nurseries);
        births.pawns |= only_if(nurseries != 0, offspring);
    }
    return births;
}

// Where one action could take a seat.
struct Prospects {
    Births births;
    Regions arrivals = 0;
    Regions crossings = 0;  // the arrivals that leave a village on each side of a strait
    Regions opposite = 0;   // over a strait from a village
};

inline Prospects prospects_of(const Map& map, const Choices& choices, const Births& births) {
    Prospects prospects = {births, births.regions, births.regions};
    const Journeys journeys = choices.journeys();
    for (const Region from : members(choices.tribe().villages)) {
        const Regions regions = journeys.from(from);
        prospects.arrivals |= regions;
        prospects.crossings |= regions & ~map.across[from];
        prospects.opposite |= map.across[from];
    }
    prospects.crossings &= prospects.opposite;
    return prospects;
}

// The regions that count for an objective, if it counts regions.
inline Regions regions_for(const Card& objective, const Map& map) {
    if (objective.goal == Goal::Colour) return map.coloured[objective.of];
    return objective.goal == Goal::Continent ? map.continents[objective.of] : 0;
}

// Could one action bring an objective a step nearer? Only the simpler goals are looked into.
inline bool can_advance(const Card& objective, const Map& map, const Choices& choices,
                        const Prospects& prospects) {
    const Regions villages = choices.tribe().villages;
    Word ways = 0;
    if (const Regions wanted = regions_for(objective, map) & prospects.arrivals; wanted != 0) {
        const Journeys journeys = choices.journeys();
        ways = prospects.births.regions & wanted;
        for (const Region from : members(villages & ~regions_for(objective, map)))
            ways |= journeys.from(from) & wanted;
    } else if (objective.goal == Goal::Continents) {
        ways = prospects.arrivals;
        for (const Regions continent : map.continents)
            ways &= ~only_if((continent & villages) != 0, continent);
    } else if (objective.goal == Goal::Height || objective.goal == Goal::Strength) {
        const auto trait = objective.goal == Goal::Height ? &Traits::height : &Traits::strength;
        for (const Pawn pawn : members(prospects.births.pawns))
            ways |= Word{TraitsOf[pawn].*trait == objective.of};
    }
    return ways != 0;
}

// The kinds of objective that a seat has met, and those that it is at most one short of.
struct Attainment {
    Word met = 0;
    Word near = 0;
};

// All the objectives at once, but for the groups, which are slow to find.
inline Attainment attainment_of(const Setup& setup, const Board& board, const Tribe& tribe) {
    Attainment attainment;
    const auto measure = [&]<Goal Counted>(std::size_t variants) {
        const auto* met = setup.cards.met_with.data() + measure_of(Counted, 0);
        for (std::size_t of = 0; of < variants; ++of) {
            const int progress = progress_towards({.goal = Counted, .of = static_cast<Byte>(of)},
                                                  setup.map, board, tribe);
            attainment.met |= met[of][progress];
            attainment.near |= met[of][progress + 1];
        }
    };
    measure.operator()<Goal::Colour>(Colours);
    measure.operator()<Goal::Continent>(setup.map.continents.size());
    measure.operator()<Goal::Continents>(1);
    measure.operator()<Goal::Height>(Grades);
    measure.operator()<Goal::Strength>(Grades);
    measure.operator()<Goal::EachPawnColour>(1);
    measure.operator()<Goal::OnePawnColour>(1);
    measure.operator()<Goal::Straits>(1);
    measure.operator()<Goal::TileLevel>(1);
    return attainment;
}

}  // namespace nomads::origin
