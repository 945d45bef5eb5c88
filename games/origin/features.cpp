// What a network sees of a view. Weights depend on the layout, so a change needs a new version.
//
// Version 1 has 13 shared words of 64 bits, then 8 for each seat, from the viewer on. `Packer`
// fills a word from bit 0 up, and its calls below give each field's width. Regions, cards and
// straits are numbered as in the components file, and tiles by name. Further copies of cards follow
// the last name. With other components, what does not fit a field is dropped or folded in.
//
// A seat's arrivals are the regions that it could reach with its next action, if it has one. An
// objective's gap is how far it is from its `count`, and it is ripe if one action could meet it.
//
// Shared words
//   0, 1     Regions with a pawn of height 2 or more; of height 3
//   2        Pawns out of the reserve (32 bits); pawns that the viewer could evolve (32)
//   3        For each green region, its token's value less 2, at least 1, as a thermometer (8)
//   4        For each unclaimed strait, whether it is worth up to 3, 4, 5 or more (4)
//   5, 6, 7  Cards played; in the viewer's hand; drawn by the viewer
//   8        Objectives in hand with gap 0 (32); with gap up to 1 (32)
//   9        With gap up to 2 (32); ripe (32)
//   10       The points and numbers of those objectives, and orange cards that can be played
//   11       endings(): how near each stock is to running out
//   12       clock(): the round, the turns left, the viewer's seat, and two options
//
// A seat's words
//   0        Villages
//   1        Arrivals with a token, or at an unclaimed strait
//   2        pawns(): villages by kind of pawn and colour of region, and straits
//   3        holdings(): villages by continent, tiles by level, orange effects, cards by colour
//   4        Tiles (32); unseen objectives that the seat meets, groups apart (32)
//   5        openings(): the tiles, tokens, straits and swaps within its reach
//   6        standing(): its lead, the unseen objectives that suit it, and its turns to come
//   7        step(): the phase and any pending reward. Zero but for the mover
#include "../../core/packer.h"
#include "origin.h"
#include "outlook.h"
#include "referee.h"

namespace nomads::origin {
namespace {

constexpr int SharedWords = 13;
constexpr int WordsPerSeat = 8;
constexpr Progress FreshTurn;

class Writer {
  public:
    Writer(const Setup& setup, const View& view)
        : setup_(setup),
          map_(setup.map),
          cards_(setup.cards),
          now_(view.position),
          own_(view.secrets),
          viewer_(static_cast<Seat>(view.seat)),
          first_objective_(cards_.first_objective() % 64),
          open_shores_(open_shores(map_, now_)) {
        // Seats mostly have the same births, which are slow to find.
        Births births;
        std::pair<Regions, const Heredity*> known = {0, nullptr};
        for (Seat seat = 0; seat < setup.players; ++seat) {
            acts_[seat] = seat == now_.mover && action_pending(now_);
            goes_on_[seat] = has_another_turn(setup, now_, seat);
            if (!acts_[seat] && !goes_on_[seat]) continue;
            const Choices next = choices(seat);
            if (const std::pair wanted(next.parents(), &next.heredity());
                std::exchange(known, wanted) != wanted)
                births = births_of(next);
            prospects_[seat] = prospects_of(map_, next, births);
            contested_ |= prospects_[seat].arrivals;
        }
    }

    void write(Word* out) const {
        const Board& board = now_.board;
        *out++ = board.height[1] | board.height[2];
        *out++ = board.height[2];
        *out++ = halves(~board.reserve & first(Pawns), prospects_[viewer_].births.pawns);
        *out++ = hunting_tokens();
        *out++ = strait_tokens();
        *out++ = cards_.all & ~now_.unplayed;
        *out++ = own_.hand;
        *out++ = own_.drawn;
        out = write_objectives(out);
        *out++ = endings();
        *out++ = clock();
        for (int i = 0, seat = viewer_; i < setup_.players; ++i) {
            const Tribe& tribe = now_.tribes[seat];
            const Attainment attainment = attainment_of(setup_, board, tribe);
            const Word unseen = now_.unplayed & ~own_.hand & ~own_.drawn;
            *out++ = tribe.villages;
            *out++ = prospects_[seat].arrivals & (now_.prey | open_shores_);
            *out++ = pawns(tribe);
            *out++ = holdings(tribe);
            *out++ = halves(tribe.tiles, (attainment.met & unseen) >> first_objective_);
            *out++ = openings(seat);
            *out++ = standing(seat, attainment, unseen & ~own_.ruled_out[seat]);
            *out++ = seat == now_.mover ? step() : 0;
            seat = seat + 1 == setup_.players ? 0 : seat + 1;
        }
    }

  private:
    // At the seat's next action step.
    Choices choices(Seat seat) const {
        return {setup_, now_, seat, acts_[seat] ? now_.progress : FreshTurn};
    }

    Word levels_in(Designs designs) const {
        Word levels = 0;
        for (int i = 0; i < Levels; ++i)
            levels |= Word{(designs & setup_.tiles.of_level(i + 1)) != 0} << i;
        return levels;
    }

    // The shared words.

    Word hunting_tokens() const {
        Word word = 0;
        for (const Region region : members(now_.prey))
            word |= (bit(std::clamp(hunt_points(setup_, now_, region) - 2, 1, 8)) - 1)
                    << (map_.green_rank[region] % 8 * 8);
        return word;
    }

    Word strait_tokens() const {
        Word word = 0;
        for (const int strait : members(now_.unclaimed))
            word |= bit(4 * strait + std::clamp(strait_points(setup_, now_, strait) - 3, 0, 3));
        return word;
    }

    // Three words, about the viewer's own cards.
    Word* write_objectives(Word* out) const {
        constexpr int Far = 3;
        const Tribe& tribe = now_.tribes[viewer_];
        std::array<Word, Far + 1> kinds{};  // by gap
        std::array<int, Far + 1> points{};
        Word ripe = 0;  // an action could meet them
        int ripe_points = 0;
        for (const int kind : members(cards_.kinds_in(own_.hand & cards_.deck[Purple]))) {
            const Card& card = cards_[kind];
            const int gap = std::min(gap_to(card, map_, now_.board, tribe), Far);
            kinds[gap] |= bit(kind - first_objective_);
            points[gap] += card.points;
            if (gap == 1 && can_advance(card, map_, choices(viewer_), prospects_[viewer_])) {
                ripe |= bit(kind - first_objective_);
                ripe_points += card.points;
            }
        }
        int best_drawn = Far;
        for (const int kind : members(cards_.kinds_in(own_.drawn & cards_.deck[Purple])))
            best_drawn = std::min(best_drawn, gap_to(cards_[kind], map_, now_.board, tribe));

        const bool scores_now = now_.mover == viewer_ && !has(now_.progress.played, Purple) &&
                                (action_pending(now_) || reward_pending(now_));
        if (!scores_now && !goes_on_[viewer_]) points = {};
        *out++ = halves(kinds[0], kinds[0] | kinds[1]);
        *out++ = halves(kinds[0] | kinds[1] | kinds[2], ripe);
        const Word timely = Choices(setup_, now_, viewer_, FreshTurn).timely(own_.hand);
        *out++ = Packer()
                     .clamped_level(points[0], 14)
                     .clamped_level(scores_now ? points[0] : 0, 8)
                     .clamped_level(points[1], 12)
                     .clamped_level(ripe_points, 10)
                     .clamped_level(points[2] / 2, 6)
                     .level(count(kinds[0]), 3)
                     .level(count(kinds[Far]), 3)
                     .clamped_level(count(timely & cards_.deck[Orange]), 3)
                     .shortfall(best_drawn, Far);
        return out;
    }

    Word endings() const {
        int tiles = count(now_.bag);
        for (const Pile area : now_.display) tiles += count(area);
        const int yellow = std::min<int>(now_.deck_size[Yellow], 63);  // it could hold all 64 cards
        const int orange = std::min<int>(now_.deck_size[Orange], 63);
        const int purple = now_.deck_size[Purple];
        const int top_tiles = count((now_.bag | now_.on_display()) & setup_.tiles.of_level(Levels));
        return Packer()
            .shortfall(yellow, 10)
            .shortfall(orange, 10)
            .shortfall((purple + 1) / 2, 7)
            .shortfall((tiles + 1) / 2, 10)
            .shortfall(count(now_.board.reserve) + count(now_.board.doubles), 6)
            .shortfall(Villages * setup_.players + 1 - count(now_.board.occupied), 6)
            .shortfall(std::min({yellow, orange, purple}), 5)
            .bits(levels_in(setup_.tiles.kinds_in(now_.on_display())) >> 2, 3)
            .shortfall(std::min(top_tiles, 63), 2);
    }

    Word clock() const {
        const int round = now_.turn / setup_.players;
        return Packer()
            .level((round + 1) / 2, 16)
            .shortfall(setup_.max_turns - round, 6)
            .bits(bit(now_.turns_left) >> 1, MaxSeats)
            .flag(now_.turns_left > 0)
            .flag(now_.turns_left == 0 && exhausted(setup_, now_))
            .one_hot(viewer_, MaxSeats)
            .shortfall(count(now_.prey), 5)
            .shortfall(count(now_.unclaimed), 11)
            .flag(setup_.evolve_from_own)
            .flag(!setup_.recolour);
    }

    // The words of each seat.

    Word pawns(const Tribe& tribe) const {
        const auto in = [&](Regions regions) { return count(tribe.villages & regions); };
        const Board& board = now_.board;
        Packer packer;
        packer.level(count(tribe.villages), Villages)
            .level(in(board.height[1]), 4)
            .level(in(board.height[2]), 5)
            .level(in(board.strength[1]), 4)
            .level(in(board.strength[2]), 4);
        for (const Regions regions : board.colour) packer.level(in(regions), 4);
        for (const Regions regions : map_.coloured) packer.level(in(regions), 3);
        return packer.level(count(tribe.straits), 8);
    }

    Word holdings(const Tribe& tribe) const {
        constexpr std::size_t Continents = 8;
        Word settled = 0;
        for (std::size_t i = 0; i < std::min(map_.continents.size(), Continents); ++i)
            settled |= Packer().level(count(tribe.villages & map_.continents[i]), 3) << 3 * i;
        Packer packer;
        packer.bits(settled, 3 * Continents)
            .level(tribe.pyramid.at(1), 5)
            .level(tribe.pyramid.at(2), 4)
            .level(tribe.pyramid.at(3), 3)
            .level(tribe.pyramid.at(4), 2)
            .level(tribe.pyramid.at(5), 2);
        for (const Byte amount : tribe.power) packer.flag(amount > 0);
        return packer.clamped_level(tribe.held[Yellow], 7)
            .clamped_level(tribe.held[Orange], 6)
            .clamped_level(tribe.held[Purple], 4);
    }

    Word openings(Seat seat) const {
        const Tribe& tribe = now_.tribes[seat];
        const auto& [births, arrivals, crossings, opposite] = prospects_[seat];
        const Designs fitting = tribe.fitting(setup_.tiles);
        int best_hunt = 0;
        for (const Region region : members(arrivals & now_.prey))
            best_hunt = std::max(best_hunt, hunt_points(setup_, now_, region));
        int best_strait = 0;
        for (const Region region : members(crossings & open_shores_))
            best_strait = std::max(
                best_strait,
                strait_points(setup_, now_, lowest(map_.straits_at[region] & now_.unclaimed)));

        Packer packer;
        for (int area = 0; area < Areas; ++area) {
            const bool reached = (arrivals & map_.coloured[area]) != 0;
            const Designs offered = now_.display[area] & fitting;
            packer.flag(!reached)
                .flag(offered != 0)
                .flag((offered & setup_.tiles.of_level(Levels)) != 0);
        }
        return packer.flag(several(now_.display[Brown] & fitting))
            .bits(levels_in(now_.on_display() & fitting), Levels)
            .clamped_level(best_hunt - 2, 7)
            .level(count(arrivals & now_.prey), 3)
            .clamped_level(best_strait - 2, 4)
            .level(count(crossings & open_shores_), 3)
            .level(count(opposite & open_shores_), 4)
            .level(count(arrivals & open_shores_ & ~opposite) / 2, 4)
            .level(count(contested_ & tribe.villages), 4)
            .level(count(contested_ & tribe.villages & open_shores_), 2)
            .level(count(arrivals & now_.board.occupied), 4)
            .level(count(arrivals) / 7, 6)
            .flag(births.regions == 0);
    }

    // `unknown` holds the cards that the seat might have, or draw.
    Word standing(Seat seat, const Attainment& attainment, Pile unknown) const {
        int best_other = 0;
        for (Seat other = 0; other < setup_.players; ++other)
            if (other != seat) best_other = std::max(best_other, now_.tribes[other].score());
        const int lead = now_.tribes[seat].score() - best_other;
        const int behind = setup_.players > 2 ? (2 - lead) / 3 : 0;  // with two, the other's lead
        return Packer()
            .clamped_level(std::min(lead, 10 + (lead - 10) / 3), 20)
            .clamped_level(behind, 12)
            .clamped_level(count(attainment.met & unknown), 8)
            .level(count(attainment.near & ~attainment.met & unknown) / 2, 5)
            .flag(acts_[seat])
            .flag(!goes_on_[seat])
            .flag(!goes_on_[seat] && !acts_[seat])
            .bits(levels_in(now_.tribes[seat].fitting(setup_.tiles)) >> 2, 3);
    }

    // Only the mover has this word, so that the first layer can tell whose gain is pending.
    Word step() const {
        const Progress& progress = now_.progress;
        const Choices mover(setup_, now_);
        const bool rewarded = reward_pending(now_);
        const bool drawing = is_drawing(now_.phase);
        const bool further = now_.phase > Phase::Reward && now_.phase <= Phase::Raid;
        const bool may_draw = rewarded && mover.can_draw();
        const Colour deck = drawing ? progress.deck : mover.reward_colour();
        const Designs tiles = further    ? mover.tiles().designs()
                              : rewarded ? mover.reward_tiles().designs()
                                         : 0;
        const bool brown = rewarded && mover.reward_colour() == Brown;
        const bool hunting = rewarded && mover.can_hunt();
        return Packer()
            .flag(true)
            .one_hot(static_cast<int>(now_.phase), 13)
            .bits(progress.played, Decks)
            .bits(bit(static_cast<int>(progress.boost)) >> 1, 5)
            .flag(progress.interrupted)
            .bits(only_if(drawing, bit(progress.deck)), Decks)
            .bits(only_if(rewarded, bit(mover.reward_colour())), Colours)
            .clamped_level(hunting ? hunt_points(setup_, now_, progress.arrival) : 0, 10)
            .flag(may_draw)
            .flag(may_draw && tiles != 0)
            .bits(levels_in(tiles), Levels)
            .level(count(tiles), 3)
            .level(brown ? count(mover.second_tiles().designs()) : 0, 2)
            .flag((drawing || may_draw) && deck == Purple &&
                  mover.tribe().held[Purple] >= mover.tribe().objective_limit())
            .flag((drawing || may_draw) && now_.deck_size[deck] + progress.drawn == 1);
    }

    const Setup& setup_;
    const Map& map_;
    const Cards& cards_;
    const Public& now_;
    const Secrets& own_;
    Seat viewer_;
    int first_objective_;
    Regions open_shores_;
    Regions contested_ = 0;    // where anyone could arrive
    PerSeat<bool> acts_{};     // again in this turn
    PerSeat<bool> goes_on_{};  // to another turn
    PerSeat<Prospects> prospects_;
};

}  // namespace

int Origin::feature_words() const { return SharedWords + WordsPerSeat * players(); }

[[gnu::flatten]] void Origin::features(const View& view, std::span<Word> words) const {
    assert(std::ssize(words) >= feature_words());
    Writer(setup_, view).write(words.data());
}

}  // namespace nomads::origin
