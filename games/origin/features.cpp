// What a network sees of a view. docs/origin.md has the layout, which is fixed for its version.
#include "games/origin/origin.h"
#include "games/origin/outlook.h"
#include "games/origin/referee.h"

namespace nomads::origin {
namespace {

constexpr int SharedWords = 13;
constexpr int WordsPerSeat = 8;
constexpr Progress FreshTurn;

// Fills a word from its lowest bit up.
class Packer {
  public:
    Packer& set(Word bits, int width) {
        assert(used_ + width <= 64);
        word_ |= (bits & first(width)) << used_;
        used_ += width;
        return *this;
    }
    Packer& flag(bool value) { return set(Word{value}, 1); }

    // Thermometers. A tally is known to be from 0 to 63, which saves the clamping.
    Packer& tally(int value, int width) { return set(bit(value) - 1, width); }
    Packer& number(int value, int width) { return tally(std::clamp(value, 0, width), width); }

    // More bits as a stock runs out, and none while it is plentiful.
    Packer& shortage(int left, int width) { return tally(std::max(width - left, 0), width); }

    Word word() const { return word_; }

  private:
    Word word_ = 0;
    int used_ = 0;
};

Word halves(Word low, Word high) { return Packer().set(low, 32).set(high, 32).word(); }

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
        *out++ = Packer()
                     .number(points[0], 14)
                     .number(scores_now ? points[0] : 0, 8)
                     .number(points[1], 12)
                     .number(ripe_points, 10)
                     .number(points[2] / 2, 6)
                     .tally(count(kinds[0]), 3)
                     .tally(count(kinds[Far]), 3)
                     .number(count(Choices(setup_, now_, viewer_, FreshTurn).timely(own_.hand) &
                                   cards_.deck[Orange]),
                             3)
                     .shortage(best_drawn, Far)
                     .word();
        return out;
    }

    Word endings() const {
        int tiles = count(now_.bag);
        for (const Pile area : now_.display) tiles += count(area);
        const int yellow = now_.deck_size[Yellow];
        const int orange = now_.deck_size[Orange];
        const int purple = now_.deck_size[Purple];
        return Packer()
            .shortage(yellow, 10)
            .shortage(orange, 10)
            .shortage((purple + 1) / 2, 7)
            .shortage((tiles + 1) / 2, 10)
            .shortage(count(now_.board.reserve) + count(now_.board.doubles), 6)
            .shortage(Villages * setup_.players + 1 - count(now_.board.occupied), 6)
            .shortage(std::min({yellow, orange, purple}), 5)
            .set(levels_in(setup_.tiles.kinds_in(now_.on_display())) >> 2, 3)
            .shortage(count((now_.bag | now_.on_display()) & setup_.tiles.of_level(Levels)), 2)
            .word();
    }

    Word clock() const {
        const int round = now_.turn / setup_.players;
        return Packer()
            .tally((round + 1) / 2, 16)
            .shortage(setup_.max_turns - round, 6)
            .set(bit(now_.turns_left) >> 1, MaxSeats)
            .flag(now_.turns_left > 0)
            .flag(now_.turns_left == 0 && exhausted(setup_, now_))
            .set(bit(viewer_), MaxSeats)
            .shortage(count(now_.prey), 5)
            .shortage(count(now_.unclaimed), 11)
            .flag(setup_.evolve_from_own)
            .flag(!setup_.recolour)
            .word();
    }

    // The words of each seat.

    Word pawns(const Tribe& tribe) const {
        const auto in = [&](Regions regions) { return count(tribe.villages & regions); };
        const Board& board = now_.board;
        Packer packer;
        packer.tally(count(tribe.villages), Villages)
            .tally(in(board.height[1]), 4)
            .tally(in(board.height[2]), 5)
            .tally(in(board.strength[1]), 4)
            .tally(in(board.strength[2]), 4);
        for (const Regions regions : board.colour) packer.tally(in(regions), 4);
        for (const Regions regions : map_.coloured) packer.tally(in(regions), 3);
        return packer.tally(count(tribe.straits), 8).word();
    }

    Word holdings(const Tribe& tribe) const {
        constexpr std::size_t Continents = 8;
        Word settled = 0;
        for (std::size_t i = 0; i < std::min(map_.continents.size(), Continents); ++i)
            settled |= Packer().tally(count(tribe.villages & map_.continents[i]), 3).word()
                       << 3 * i;
        Packer packer;
        packer.set(settled, 3 * Continents)
            .tally(tribe.pyramid.at(1), 5)
            .tally(tribe.pyramid.at(2), 4)
            .tally(tribe.pyramid.at(3), 3)
            .tally(tribe.pyramid.at(4), 2)
            .tally(tribe.pyramid.at(5), 2);
        for (const Byte amount : tribe.power) packer.flag(amount > 0);
        return packer.number(tribe.held[Yellow], 7)
            .number(tribe.held[Orange], 6)
            .number(tribe.held[Purple], 4)
            .word();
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
            .set(levels_in(now_.on_display() & fitting), Levels)
            .number(best_hunt - 2, 7)
            .tally(count(arrivals & now_.prey), 3)
            .number(best_strait - 2, 4)
            .tally(count(crossings & open_shores_), 3)
            .tally(count(opposite & open_shores_), 4)
            .tally(count(arrivals & open_shores_ & ~opposite) / 2, 4)
            .tally(count(contested_ & tribe.villages), 4)
            .tally(count(contested_ & tribe.villages & open_shores_), 2)
            .tally(count(arrivals & now_.board.occupied), 4)
            .tally(count(arrivals) / 7, 6)
            .flag(births.regions == 0)
            .word();
    }

    // `unknown` holds the cards that the seat might have, or draw.
    Word standing(Seat seat, const Attainment& attainment, Pile unknown) const {
        int best_other = 0;
        for (Seat other = 0; other < setup_.players; ++other)
            if (other != seat) best_other = std::max(best_other, now_.tribes[other].score());
        const int lead = now_.tribes[seat].score() - best_other;
        return Packer()
            .number(std::min(lead, 10 + (lead - 10) / 3), 20)
            .number(setup_.players > 2 ? (2 - lead) / 3 : 0, 12)  // with two, the other's lead
            .number(count(attainment.met & unknown), 8)
            .tally(count(attainment.near & ~attainment.met & unknown) / 2, 5)
            .flag(acts_[seat])
            .flag(!goes_on_[seat])
            .flag(!goes_on_[seat] && !acts_[seat])
            .set(levels_in(now_.tribes[seat].fitting(setup_.tiles)) >> 2, 3)
            .word();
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
            .set(bit(static_cast<int>(now_.phase)), 13)
            .set(progress.played, Decks)
            .set(bit(static_cast<int>(progress.boost)) >> 1, 5)
            .flag(progress.interrupted)
            .set(only_if(drawing, bit(progress.deck)), Decks)
            .set(only_if(rewarded, bit(mover.reward_colour())), Colours)
            .number(hunting ? hunt_points(setup_, now_, progress.arrival) : 0, 10)
            .flag(may_draw)
            .flag(may_draw && tiles != 0)
            .set(levels_in(tiles), Levels)
            .tally(count(tiles), 3)
            .tally(brown ? count(mover.second_tiles().designs()) : 0, 2)
            .flag((drawing || may_draw) && deck == Purple &&
                  mover.tribe().held[Purple] >= mover.tribe().objective_limit())
            .flag((drawing || may_draw) && now_.deck_size[deck] + progress.drawn == 1)
            .word();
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
