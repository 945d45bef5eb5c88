// What a player may do, as sets. Everything here is public: no hand is read.
#pragma once

#include "games/origin/goals.h"

namespace nomads::origin {

// The new pawns that each parent allows.
using Heredity = std::array<PawnSet, Pawns>;

constexpr Heredity heredity(bool recolour, bool double_growth, bool any_pawn) {
    Heredity offspring{};
    for (Pawn parent = 0; parent < Pawns; ++parent)
        for (Pawn child = 0; child < Pawns; ++child) {
            const int taller = TraitsOf[child].height - TraitsOf[parent].height;
            const int stronger = TraitsOf[child].strength - TraitsOf[parent].strength;
            const bool same_colour = TraitsOf[child].colour == TraitsOf[parent].colour;
            const bool same_build = taller == 0 && stronger == 0;
            const bool grown = (taller == 1 && stronger == 0) || (taller == 0 && stronger == 1) ||
                               (taller == 1 && stronger == 1 && double_growth);
            if (any_pawn || (same_colour ? same_build || grown : same_build && recolour))
                offspring[parent] |= bit(child);
        }
    return offspring;
}

inline constexpr auto Heredities = [] {
    std::array<Heredity, 8> tables{};
    for (int i = 0; i < 8; ++i) tables[i] = heredity(has(i, 0), has(i, 1), has(i, 2));
    return tables;
}();

// The tiles that could be taken from each display area, or from each seat.
using TileOffer = std::array<Designs, Areas>;
static_assert(Areas == MaxSeats);

constexpr Designs designs_in(const TileOffer& offer) {
    return offer[0] | offer[1] | offer[2] | offer[3];
}
constexpr bool any(const TileOffer& offer) { return designs_in(offer) != 0; }

// The whole set or nothing, with no branch to mispredict.
constexpr Word only_if(bool condition, Word set) { return set & -Word{condition}; }

class Choices {
  public:
    Choices(const Setup& setup, const Public& position)
        : Choices(setup, position, position.mover, position.progress) {}

    // For a seat whose turn has got as far as `progress`.
    Choices(const Setup& setup, const Public& position, Seat seat, const Progress& progress)
        : setup_(setup), position_(position), tribe_(position.tribes[seat]), progress_(progress) {}

    const Tribe& tribe() const { return tribe_; }

    // The action step.

    Regions empty() const { return setup_.map.all & ~position_.board.occupied; }

    // None for a player with no village to spare.
    Regions parents() const {
        return only_if(tribe_.has_spare_village(), setup_.evolve_from_own
                                                       ? tribe_.villages | bit(setup_.map.start)
                                                       : position_.board.occupied);
    }

    const Heredity& heredity() const {
        return Heredities[int{setup_.recolour} + 2 * int{tribe_.power[DoubleGrowth] != 0} +
                          4 * int{progress_.boost == Boost::AnyPawn}];
    }

    // A parent allows any of its offspring in any of its nurseries.
    PawnSet offspring(Region parent) const {
        return heredity()[position_.board.pawn[parent]] & position_.board.reserve;
    }
    Regions nurseries(Region parent) const { return setup_.map.adjacent(parent) & empty(); }

    // Where a pawn of each strength may end a move: on an empty region, or on a pawn to swap with.
    std::array<Regions, Grades> landings() const {
        const Board& board = position_.board;
        const Regions rivals = board.occupied & ~tribe_.villages & ~bit(setup_.map.start);
        Regions weaker = only_if(progress_.boost == Boost::IgnoreStrength, rivals);
        std::array<Regions, Grades> landings;
        for (int strength = 0; strength < Grades; ++strength) {
            const Regions equal = rivals & board.strength[strength];
            landings[strength] =
                empty() | weaker | only_if(tribe_.power[EqualStrength] != 0, equal);
            weaker |= equal;
        }
        return landings;
    }

    // Where the pawn in `from` may migrate or swap to. NoRegion gives nothing.
    Regions destinations(Region from, const std::array<Regions, Grades>& landings) const {
        const Traits pawn = TraitsOf[position_.board.pawn[from % MaxRegions]];
        const int reach = pawn.height + 1 + tribe_.power[ExtraReach] + progress_.extra_reach;
        return setup_.map.within[reach][from] & landings[pawn.strength];
    }

    // The reward step.

    Colour reward_colour() const { return setup_.map.colour[progress_.arrival]; }
    bool can_hunt() const { return has(position_.prey, progress_.arrival); }

    bool can_draw() const {
        const Colour colour = reward_colour();
        return colour < Decks && position_.deck_size[colour] > 0;
    }

    TileOffer reward_tiles() const {
        const Colour colour = reward_colour();
        const bool anywhere = colour == Brown || (colour != Green && tribe_.power[AnyArea] != 0);
        return tiles_in(anywhere ? first(Areas) : bit(colour));
    }

    // The further steps.

    TileOffer second_tiles() const {
        return tiles_in(tribe_.power[AnyArea] != 0 ? first(Areas) : bit(Brown));
    }

    TileOffer invention_tiles() const { return tiles_in(first(Areas)); }

    // A raid may not pull a tile from under another.
    TileOffer raid_tiles() const {
        TileOffer offer{};
        for (Seat seat = 0; seat < setup_.players; ++seat) {
            const Tribe& victim = position_.tribes[seat];
            Designs loose = setup_.tiles.of_level[Levels];
            for (int i = 1; i < Levels; ++i)
                loose |= only_if(victim.per_level[i - 1] > victim.per_level[i],
                                 setup_.tiles.of_level[i]);
            offer[seat] = victim.tiles & loose & tribe_.fitting;  // one's own tiles never fit
        }
        return offer;
    }

    // The tiles of whichever step is under way.
    TileOffer tiles() const {
        switch (position_.phase) {
            case Phase::Reward: return reward_tiles();
            case Phase::SecondTile: return second_tiles();
            case Phase::Invention: return invention_tiles();
            case Phase::Raid: return raid_tiles();
            default: return {};
        }
    }

    // Cards. A kind can be played if it is timely and its condition holds.

    Word timely(Pile cards) const {
        const Cards& box = setup_.cards;
        const Pile unlocked = box.unlocked_by[tribe_.levels] & ~tribe_.shown;
        return box.kinds_in(cards) & (only_if(!has(progress_.played, Yellow), box.deck[Yellow]) |
                                      only_if(!has(progress_.played, Orange), unlocked) |
                                      only_if(!has(progress_.played, Purple), box.deck[Purple]));
    }

    bool condition_holds(int kind) const {
        const Card& card = setup_.cards[kind];
        if (card.colour == Purple) return gap_to(card, setup_.map, position_.board, tribe_) == 0;
        if (card.boost == Boost::FreeTile) return any(invention_tiles());
        return card.boost != Boost::StealTile || any(raid_tiles());
    }

    Word playable(Pile cards) const {
        Word kinds = 0;
        for (const int kind : members(timely(cards)))
            kinds |= only_if(condition_holds(kind), bit(kind));
        return kinds;
    }

  private:
    TileOffer tiles_in(Word areas) const {
        TileOffer offer;
        for (int area = 0; area < Areas; ++area)
            offer[area] = only_if(has(areas, area), position_.display[area] & tribe_.fitting);
        return offer;
    }

    const Setup& setup_;
    const Public& position_;
    const Tribe& tribe_;
    const Progress& progress_;
};

}  // namespace nomads::origin
