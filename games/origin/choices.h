// What a player may do, as sets. Everything here is public: no hand is read.
#pragma once

#include "goals.h"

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
class TileOffer {
  public:
    static_assert(Areas == 4 && MaxSeats == 4 && MaxDesigns == 32);

    constexpr TileOffer() = default;
    constexpr TileOffer(Designs a, Designs b, Designs c, Designs d)
        : early_(a | Word{b} << 32), late_(c | Word{d} << 32) {}

    constexpr TileOffer operator&(const TileOffer& other) const {
        return {early_ & other.early_, late_ & other.late_};
    }
    constexpr TileOffer operator&(Designs wanted) const {
        return *this & TileOffer(wanted, wanted, wanted, wanted);
    }

    Designs from(int source) const { return (source < 2 ? early_ : late_) >> source % 2 * 32; }
    Designs designs() const { return (early_ | late_) | (early_ | late_) >> 32; }
    bool empty() const { return (early_ | late_) == 0; }
    int size() const { return count(early_) + count(late_); }

    // The source and the design of the tile of rank n.
    std::array<int, 2> nth_tile(int n) const {
        const bool late = n >= count(early_);
        const unsigned place = nth(early_ ^ only_if(late, early_ ^ late_),
                                   n - static_cast<int>(only_if(late, count(early_))));
        return {static_cast<int>(2 * late + place / 32), static_cast<int>(place % 32)};
    }

  private:
    constexpr TileOffer(Word early, Word late) : early_(early), late_(late) {}

    Word early_ = 0;  // two sources a word
    Word late_ = 0;
};

// Where a player's pawns may migrate or swap to.
class Journeys {
  public:
    Journeys(const Map& map, const Board& board, const Tribe& tribe, const Progress& progress)
        : board_(board) {
        const auto* within = &map.within[1 + tribe.power[ExtraReach] + progress.extra_reach];
        ranges_ = {within, within + 1, within + 2};
        const Regions open = map.all & ~tribe.villages & ~bit(map.start);
        const Regions as_strong = only_if(tribe.power[EqualStrength] == 0, open);
        const auto& [weak, middling, strong] = board.strength;
        landings_ = {open & ~(strong | middling | (weak & as_strong)),
                     open & ~(strong | (middling & as_strong)), open & ~(strong & as_strong)};
        if (progress.boost == Boost::IgnoreStrength) [[unlikely]]
            landings_.fill(open);
    }

    // NoRegion gives nothing.
    Regions from(Region region) const {
        const Traits& pawn = TraitsOf[board_.pawn[region]];
        return (*ranges_[pawn.height])[region] & landings_[pawn.strength];
    }

  private:
    const Board& board_;
    std::array<const ByRegion<Regions>*, Grades> ranges_;  // by height
    std::array<Regions, Grades> landings_;  // by strength: empty, or with a pawn to swap with
};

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

    Journeys journeys() const { return {setup_.map, position_.board, tribe_, progress_}; }

    // The reward step.

    Colour reward_colour() const { return setup_.map.colour[progress_.arrival]; }
    bool can_hunt() const { return has(position_.prey, progress_.arrival); }

    bool can_draw() const { return position_.deck_size[reward_colour()] > 0; }

    TileOffer reward_tiles() const {
        constexpr Designs All = ~Designs{0};
        constexpr TileOffer Anywhere = {All, All, All, All};
        static constexpr std::array<std::array<TileOffer, Colours>, 2> AreasFor = {
            {{{{All, 0, 0, 0}, {0, All, 0, 0}, {0, 0, All, 0}, Anywhere, {}}},
             {{Anywhere, Anywhere, Anywhere, Anywhere, {}}}}};
        return fitting_tiles() & AreasFor[tribe_.power[AnyArea] != 0][reward_colour()];
    }

    // The further steps.

    TileOffer second_tiles() const {
        const Designs elsewhere = only_if(tribe_.power[AnyArea] != 0, ~Word{0});
        return fitting_tiles() & TileOffer(elsewhere, elsewhere, elsewhere, ~Designs{0});
    }

    // On display in any area, as for an invention.
    TileOffer fitting_tiles() const {
        const auto& [yellow, orange, purple, brown] = position_.display;
        return TileOffer(yellow, orange, purple, brown) & tribe_.fitting(setup_.tiles);
    }

    // One's own tiles never fit.
    TileOffer raid_tiles() const {
        const auto loose = [&](Seat seat) { return position_.tribes[seat].loose(setup_.tiles); };
        return TileOffer(loose(0), loose(1), loose(2), loose(3)) & tribe_.fitting(setup_.tiles);
    }

    // The tiles of whichever step is under way.
    TileOffer tiles() const {
        switch (position_.phase) {
            case Phase::Reward: return reward_tiles();
            case Phase::SecondTile: return second_tiles();
            case Phase::Invention: return fitting_tiles();
            case Phase::Raid: return raid_tiles();
            default: return {};
        }
    }

    // Cards. A kind can be played if it is timely and its condition holds.

    Word timely(Pile cards) const {
        const Cards& box = setup_.cards;
        return cards & box.not_of[progress_.played] & box.unlocked_by[tribe_.pyramid.top()] &
               ~(tribe_.shown & box.deck[Orange]);
    }

    // Without the objectives that are plainly not met. No branch depends on the usual two in hand.
    Word plausible(Pile cards) const {
        Word kinds = timely(cards);
        Word objectives = kinds & setup_.cards.deck[Purple];
        for (int i = 0; i < ObjectiveLimit; ++i, objectives &= objectives - 1) {
            const auto [regions, villages] = setup_.cards.prerequisite[lowest(objectives)];
            kinds ^= only_if(count(tribe_.villages & regions) < villages, only_lowest(objectives));
        }
        return kinds;
    }

    [[gnu::noinline]] bool condition_holds(int kind) const {
        const Card& card = setup_.cards[kind];
        if (card.colour == Purple) return gap_to(card, setup_.map, position_.board, tribe_) == 0;
        if (card.boost == Boost::FreeTile) return !fitting_tiles().empty();
        return card.boost != Boost::StealTile || !raid_tiles().empty();
    }

    Word playable(Pile cards) const {
        Word kinds = 0;
        for (const int kind : members(plausible(cards)))
            kinds |= only_if(condition_holds(kind), bit(kind));
        return kinds;
    }

  private:
    const Setup& setup_;
    const Public& position_;
    const Tribe& tribe_;
    const Progress& progress_;
};

}  // namespace nomads::origin
