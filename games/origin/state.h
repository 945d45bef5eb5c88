// A position: what lies on the table, and what each seat alone knows. Equal positions have equal
// bytes, so fields that can be worked out are changed only by the methods here.
#pragma once

#include "components.h"

namespace nomads::origin {

// The pawns on the map, by region and as a set of regions for each grade of each trait.
struct Board {
    std::array<Regions, Grades> colour;
    std::array<Regions, Grades> height;
    std::array<Regions, Grades> strength;
    Regions occupied;
    std::array<Byte, MaxRegions + 8> pawn;  // 0 where there is none, and at NoRegion
    PawnSet reserve;                        // the pawns of which one at least is left
    PawnSet doubles;                        // and two

    void bring_in(Pawn newcomer, Region region) {
        const auto one = static_cast<PawnSet>(bit(newcomer));
        reserve ^= one & ~doubles;
        doubles &= ~one;
        pawn[region] = static_cast<Byte>(newcomer);
        occupied |= bit(region);
        toggle(newcomer, bit(region));
    }

    // Exchanges a pawn with whatever is in another region.
    void exchange(Region from, Region to) {
        const Regions both = bit(from) | bit(to);
        const Regions if_swap = has(occupied, to) ? both : 0;
        toggle(pawn[from], both);
        toggle(pawn[to], if_swap);
        occupied ^= both ^ if_swap;
        std::swap(pawn[from], pawn[to]);
    }

  private:
    void toggle(Pawn which, Regions regions) {
        const Traits traits = TraitsOf[which];
        colour[traits.colour] ^= regions;
        height[traits.height] ^= regions;
        strength[traits.strength] ^= regions;
    }
};

// A player's tiles, counted by level. Each rests on a tile of its own in the level below.
class Pyramid {
  public:
    int at(int level) const { return static_cast<Byte>(counts_ >> shift(level)); }
    int top() const { return static_cast<int>(std::bit_width(counts_) + 7) / 8; }
    void add(int level) { counts_ += bit(shift(level)); }
    void remove(int level) { counts_ -= bit(shift(level)); }

    // The set, from bit 0, of the levels with more tiles than the level above.
    Word uncovered() const {
        constexpr Word Ones = 0x0101010101;
        const Word spare = (counts_ + 0x7f * Ones - (counts_ >> 8)) >> 7 & Ones;
        return spare * 0x0102040810000000 >> 56;  // gathers a bit from each byte
    }

  private:
    static int shift(int level) { return 8 * (level - 1); }

    Word counts_;  // a byte a level
};

// What everyone can see of a player.
struct Tribe {
    Regions villages;
    Pile shown;  // the permanents and objectives played
    Pyramid pyramid;
    Designs tiles;
    std::uint32_t hunted;  // a pile of tokens
    std::int32_t points;   // for objectives, tokens, straits and tiles
    StraitSet straits;
    std::array<Byte, Powers> power;
    std::array<Byte, Decks> held;  // cards in hand

    int objective_limit() const { return ObjectiveLimit + power[ExtraObjectiveSlot]; }
    int cards_to_choose_from() const { return CardsToChooseFrom + power[ExtraChoice]; }
    bool has_spare_village() const { return count(villages) < Villages; }

    int score() const {
        return points + count(straits) * power[StraitBonus] + held[Yellow] + held[Orange] +
               held[Purple];
    }

    // The tiles that this player could take, and those that a raid could take from them.
    Designs fitting(const Tiles& box) const {
        return box.of_levels[(pyramid.uncovered() << 1 | 1) & first(Levels)] & ~tiles;
    }
    Designs loose(const Tiles& box) const { return box.of_levels[pyramid.uncovered()] & tiles; }

    void gain_tile(const Tiles& box, int design) {
        tiles |= bit(design);
        pyramid.add(box.level[design]);
        points += tile_points(box.level[design]);
    }

    void lose_tile(const Tiles& box, int design) {
        tiles ^= bit(design);
        pyramid.remove(box.level[design]);
        points -= tile_points(box.level[design]);
    }

    // Lays down a permanent or an objective.
    void show(const Cards& cards, int kind) {
        shown = cards.with(shown, kind);
        power[cards[kind].power] += cards[kind].amount;
        points += cards[kind].points;
    }
};

// The decisions, then the chance steps.
enum class Phase : Byte {
    Action,
    Reward,
    SecondTile,
    Invention,
    Raid,
    Keep,
    Discard,
    Draw,
    DrawToKeep,
    Reveal,
    Token,
    Strait,
    Over
};

constexpr bool is_drawing(Phase phase) {
    return phase == Phase::Draw || phase == Phase::DrawToKeep || phase == Phase::Keep;
}

// How far the mover has got. The next turn starts from Progress{}.
struct Progress {
    Byte arrival = NoRegion;   // where the action led, until the next action step
    Byte played = 0;           // the set of the colours of the cards played
    Boost boost{};             // of the yellow card, until it is used up
    Byte extra_reach = 0;      // from the yellow card
    bool interrupted = false;  // a card's own steps come before an action or reward step
    Colour deck{};             // during a draw
    Byte drawn = 0;            // the cards that await `keep`

    bool operator==(const Progress&) const = default;
};

struct Public {
    Board board;
    PerSeat<Tribe> tribes;
    std::array<Pile, Areas> display;
    Pile bag;
    Pile unplayed;                              // the cards in hands and decks
    Regions prey;                               // the green regions that have a token
    std::array<Byte, MaxTokens> hunting_token;  // the kinds, by Map::green_rank
    std::array<Byte, MaxStraits> strait_token;
    StraitSet unclaimed;
    Byte short_areas;  // the set of the display areas that are not full

    std::array<Byte, 10> deck_size;  // by colour, and padded with zeros
    Byte turn;                       // from 1, over all players; 0 during the set-up
    Byte turns_left;                 // this one included; 0 until the end is triggered
    Byte mover;
    Phase phase;
    Progress progress;

    void put_on_display(const Tiles& box, int area, int design) {
        display[area] = box.with(display[area], design);
        bag = box.without(bag, design);
        short_areas &= ~(Word{count(display[area]) >= box.display[area]} << area);
    }

    void take_from_display(const Tiles& box, int area, int design) {
        display[area] = box.without(display[area], design);
        short_areas |= bit(area);
    }

    Pile on_display() const { return display[0] | display[1] | display[2] | display[3]; }

    // In hand, or drawn and awaiting `keep`.
    int hidden_cards(Seat seat, int deck) const {
        return tribes[seat].held[deck] +
               (seat == mover && deck == progress.deck ? progress.drawn : 0);
    }
};

struct Secrets {
    Pile hand;
    Pile drawn;
    // For each opponent, the unseen cards that they cannot hold: this seat put them back after that
    // opponent's last draw. Nothing is kept for a colour of which the opponent holds no card.
    PerSeat<Pile> ruled_out;
};

struct State {
    Public position;
    Pile decks;
    PerSeat<Secrets> secrets;
};

struct View {
    Public position;
    Secrets secrets;
    std::int64_t seat;
};

// The table before any token or tile is turned.
Public bare_table(const Setup& setup);

// Each throws an Error that names the rule that is broken.
void check_view(const Setup& setup, const View& view);
void check_state(const Setup& setup, const State& state);

}  // namespace nomads::origin
