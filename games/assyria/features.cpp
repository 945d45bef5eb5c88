// The network's view of a position: the pieces, and what a player would work out from them.
// Weights depend on the layout, so a change needs a new version.
//
// Version 1 has 30, 41 or 52 words of 64 bits for 2, 3 or 4 players: nine shared, and ten for each
// tribe from the viewer on, with one more after each rival's. `Packer` fills a word from bit 0 up,
// and its calls below give each field's width. A set of hexes has a1 at bit 0, a2 at bit 1 and so
// on. A pile has a bit for each copy of grape1, grape2 ... wild, plow, and a gap after each kind.
//
// Shared words
//   0        The round, the phase, the mover, the expansion cards, the first prize, wells left
//   1        What the deck holds, and how far the mover is in its step. Full dignitaries
//   2        The mover's hungry huts
//   3, 4     Wells, in their two orientations, each on its first hex
//   5        The draft, or the cards that the harvest left, as a pile
//   6 to 8   The market by column, one-hot in 16 bits for each place. From bit 32 of word 8, the
//            column that each tribe took, in 5 bits
//
// Between a tribe's harvest and its income, its supply is forecast, giving up the huts that earn
// the least. Its kept huts are those that would live, and at other times all. Jokers are wilds and
// the plow.
//
// A tribe's words
//   0, 1, 2  Kept huts; the others; ziggurats
//   3        Empty hexes that would complete a well
//   4        Its hand, its place in the order, and its stage in the round
//   5        Until its income: its balance of food, huts that would starve, what it has to spare,
//            huts to place, and before its harvest the most that a column relieves
//   6        After its harvest, the like for the next round, and cards on sale that help
//   7        Kept huts by zone, wells to dig, hexes in reach, its stock, coming points for huts
//   8        Camels to spend and held, ziggurats by level, their points to come, the offering's
//   9        Huts with each dignitary, influence, rank, its margin, their points; the offering
//
// A rival's extra word has the viewer's lead in score, and then the lead counting the points to
// come in words 7 to 9.
#include "../../core/packer.h"
#include "assyria.h"
#include "forecast.h"
#include "rules.h"
#include "spending.h"

namespace nomads::assyria {
namespace {

constexpr int SharedWords = 9;
constexpr int WordsPerTribe = 10;

// A lead as two thermometers, ahead and behind, whose steps are finest where the game is close.
Word lead_bits(int lead) {
    static constexpr std::array Steps = {1, 2, 3, 4, 6, 8, 10, 13, 16, 20, 24, 29, 35, 42, 50, 60};
    static constexpr auto Bits = [] {
        std::array<std::uint32_t, 2 * Steps.back() + 1> bits{};
        for (int points = 0; points <= Steps.back(); ++points) {
            const auto ahead = static_cast<std::uint32_t>(
                first(static_cast<int>(std::ranges::upper_bound(Steps, points) - Steps.begin())));
            bits[Steps.back() + points] = ahead;
            bits[Steps.back() - points] = ahead << Steps.size();
        }
        return bits;
    }();
    return Bits[Steps.back() + std::clamp(lead, -Steps.back(), Steps.back())];
}

// For each food a byte: up to four portions short, and up to four over.
Packer balance_fields(const Balance& balance) {
    const auto levels = [](PerFood counts) {
        const auto at_least = [&](Word least) {
            return ((counts + (0x80 - least) * EachFood) >> 7) & EachFood;
        };
        return at_least(1) | at_least(2) << 1 | at_least(3) << 2 | at_least(4) << 3;
    };
    return Packer().bits(levels(balance.lack) | levels(balance.surplus) << 4, 8 * NumFoods);
}

// How far a tribe has come in the round.
enum Stage : std::uint8_t { ToHarvest, ToSupply, ToSpend, Done };

template <int Players>
class Encoder {
  public:
    Encoder(const State& state, Influence rule)
        : state_(state),
          empty_(empty_hexes(state, Players)),
          land_(building_land(state)),
          wells_left_(wells_left(state, Players)),
          prizes_(influence_prizes(state, Players, rule)),
          ranks_(influence_ranks(state, Players)) {
        for (int turn = 0; turn < Players; ++turn) turns_[state.order[turn]] = turn;
    }

    void write(Seat viewer, Word* words) const {
        write_shared(viewer, words);
        words += SharedWords;
        const int own_to_come = write_tribe(viewer, words);
        words += WordsPerTribe;
        for (int i = 1; i < Players; ++i) {
            const Seat rival = (viewer + i) % Players;
            const int lead = state_.tribes[viewer].score - state_.tribes[rival].score;
            const int outlook = lead + own_to_come - write_tribe(rival, words);
            words += WordsPerTribe;
            *words++ = halves(lead_bits(lead), lead_bits(outlook));
        }
    }

  private:
    void write_shared(Seat viewer, Word* words) const {
        const auto from_viewer = [&](Seat seat) { return (seat + Players - viewer) % Players; };
        const int round = state_.round;
        words[0] = Packer()
                       .one_hot(round - 1, NumRounds)
                       .level(round - 1, NumRounds - 1)
                       .one_hot(2 - round % 3, 3)  // rounds until the flood
                       .one_hot(static_cast<int>(state_.phase), NumPhases)
                       .bits(state_.actor >= 0 ? bit(from_viewer(state_.actor)) : 0, MaxSeats)
                       .bits(bit(state_.expansion()) >> LeastExpansion, 3)
                       .level(prizes_[0] / 2, 8)
                       .bits(state_.expansion_deck, 8)
                       .shortfall(wells_left_, 8);

        Packer progress;
        const PerFood in_deck = portions(state_.deck);
        for (int food = 0; food < NumFoods; ++food) progress.level(part(in_deck, food) / 4, 3);
        const bool feeding = state_.phase == Phase::Feed;
        const Hexes may_rise =
            state_.phase == Phase::Spend
                ? state_.mover().ziggurats & ~state_.third_levels & ~state_.spending.raised
                : 0;
        words[1] = progress.level(count(state_.deck & Jokers), 5)
                       .level(count(state_.deck) / 6, 6)
                       .bits(only_if(feeding, bit(state_.feeding)), NumFoods + 1)
                       .level(feeding ? state_.left : 0, 3)
                       .level(static_cast<int>(state_.spending.offered), MaxOfferPerRound)
                       .flag(state_.spending.bought != 0)
                       .level(count(may_rise & ~state_.second_levels), 3)
                       .level(count(may_rise & state_.second_levels), 3)
                       .bits((Visits & ~open_visits(state_.chairs_taken(Players))) >> FirstVisit,
                             NumDignitaries);
        words[2] = state_.hungry;
        words[3] = state_.wells.lower;
        words[4] = state_.wells.upper;
        words[5] = state_.spare;

        words[6] = words[7] = words[8] = 0;
        if (state_.phase > Phase::Harvest) return;
        for (int column = 0; column <= Players; ++column)
            for (int row = 0; row < 2; ++row)
                words[6 + column / 2] |= (bit(state_.market[row][column]) >> 1)
                                         << (32 * (column % 2) + 16 * row);
        for (Seat seat = 0; seat < Players; ++seat)
            words[8] |= (bit(state_.tribes[seat].column) >> 1)
                        << (32 + MaxColumns * from_viewer(seat));
    }

    Stage stage_of(Seat seat) const {
        const Phase phase = state_.phase;
        const int at_phase_start =
            int{phase > Phase::Harvest} + int{phase > Phase::Wells} + int{phase > Phase::Spend};
        const bool had_turn = turns_[seat] < state_.turn;
        return static_cast<Stage>(at_phase_start +
                                  static_cast<int>(only_if(had_turn, phase >= Phase::Harvest)));
    }

    // Returns the points that the tribe's pieces are still to bring, as they stand.
    int write_tribe(Seat seat, Word* words) const {
        const Tribe& tribe = state_.tribes[seat];
        const Stage stage = stage_of(seat);
        const bool unpaid = stage <= ToSupply;
        const bool moving = seat == state_.actor && state_.phase >= Phase::Expand;

        // This round's supply. From here on, the huts that it would starve count as gone.
        Hexes kept = tribe.huts;
        Cards saved = tribe.hand;
        Balance now{};
        int to_place = 0;
        words[5] = 0;
        if (unpaid) {
            const Meal meal = moving ? next_meal(state_) : Meal(tribe.hand, tribe.huts);
            now = meal.balance;
            if (!moving) to_place = huts_to_place(tribe, state_.expansion());
            if (moving && state_.phase == Phase::Expand) to_place = state_.left;
            if (stage == ToSupply) {
                kept &= ~meal.starving();
                saved = meal.leftovers();
            }
            const int lack = total(now.lack);
            words[5] =
                balance_fields(now)
                    .level(std::max(0, lack - meal.jokers), 6)
                    .level(std::max(0, meal.jokers - lack), 3)
                    .level(std::min(total(now.surplus), 6), 6)
                    .level(to_place, 4)
                    .level(stage == ToHarvest ? best_relief(state_, now.lack, Players) : 0, 5);
        }

        // The next round's, with the cards that this one leaves.
        words[6] = 0;
        if (stage != ToHarvest && state_.round < NumRounds) {
            const Meal next(saved, kept & ~only_if(ends_in_flood(state_.round), Rivers));
            words[6] = balance_fields(next.balance)
                           .level(std::max(0, total(next.balance.lack) - next.jokers), 8)
                           .level(count(saved & Jokers & FoodDeck), 3)
                           .flag((saved & Card[Plow]) != 0)
                           .level(std::min(total(next.food), 8), 8)
                           .level(count(state_.spare &
                                        cards_feeding(next.hungry & hexes_with(next.balance.lack))),
                                  2);
        }

        const Corners undug = undug_corners(state_, Players);
        const int wells = std::min(wells_left_, (corners_within(kept) & undug).size());
        const Hexes well_spots = hexes_completing(kept, undug) & empty_;
        const Hexes reach = frontier(tribe, empty_);
        const Hexes fertile = only_if(to_place > 0, reach & hexes_with(now.surplus));
        words[0] = kept;
        words[1] = tribe.huts & ~kept;
        words[2] = tribe.ziggurats;
        words[3] = well_spots;
        words[4] =
            Packer().bits(tribe.hand, FirstVisit).one_hot(turns_[seat], MaxSeats).level(stage, 3);

        const int harvest_points = unpaid ? hut_points(kept) : 0;
        words[7] = Packer()
                       .level(count(kept & TigrisHexes), 4)
                       .level(count(kept & EuphratesHexes), 4)
                       .level(count(kept & InsideHexes), 4)
                       .level(count(kept & OutsideHexes), 6)
                       .level(count(kept & land_), 2)
                       .level(unpaid ? wells : 0, 4)
                       .level(count(well_spots), 4)
                       .level(count(well_spots & fertile), 2)
                       .level(count(fertile & TigrisHexes), 2)
                       .level(count(fertile & EuphratesHexes), 2)
                       .level(count(fertile & InsideHexes), 2)
                       .level(count(fertile & OutsideHexes), 3)
                       .flag((reach & TigrisHexes) == 0)
                       .flag((reach & EuphratesHexes) == 0)
                       .shortfall(count(reach), 5)
                       .shortfall(HutsPerTribe - count(kept) - count(tribe.chairs), 6)
                       .level(harvest_points, 12);

        const int camels = std::min(MaxCamels, tribe.camels + (unpaid ? camel_income(kept) : 0));
        const int scorings =
            state_.phase == Phase::Ended ? 0 : NumRounds - state_.round + (unpaid ? 2 : 1);
        const int ziggurat_points = state_.levels(tribe.ziggurats) * scorings;
        words[8] = Packer()
                       .level(stage == Done ? 0 : camels, MaxCamels)
                       .level(stage == ToSpend ? 0 : tribe.camels, MaxCamels)
                       .level(std::max(0, count(tribe.ziggurats) - 1), 3)
                       .level(count(tribe.ziggurats & state_.second_levels), 4)
                       .level(count(tribe.ziggurats & state_.third_levels), 4)
                       .level(ziggurat_points / 3, 16)
                       .level(offering_points(tribe), 16);

        const int court = court_points(tribe, prizes_[ranks_[seat]]);
        const int margin = influence_margin(state_, seat, Players);
        words[9] = Packer()
                       .level(count(tribe.chairs & ChairsAt[High]), 3)
                       .level(count(tribe.chairs & ChairsAt[Middle]), 4)
                       .level(count(tribe.chairs & ChairsAt[Low]), 6)
                       .level(influence(tribe.chairs), 10)
                       .bits(only_if(tribe.chairs != 0, bit(ranks_[seat])), MaxSeats)
                       .level(std::max(0, margin), 7)
                       .level(std::max(0, -margin), 7)
                       .level(court, 16)
                       .level(tribe.offering, MaxOffering);

        return harvest_points + (unpaid ? wells * well_points(state_.round) : 0) + ziggurat_points +
               offering_points(tribe) + court;
    }

    const State& state_;
    Hexes empty_;
    Hexes land_;
    int wells_left_;
    PerSeat<int> prizes_;
    PerSeat<int> ranks_;
    PerSeat<int> turns_{};
};

}  // namespace

int Assyria::feature_words() const { return SharedWords + WordsPerTribe * players_ + players_ - 1; }

[[gnu::flatten]] void Assyria::features(const State& state, Seat seat,
                                        std::span<Word> words) const {
    assert(std::ssize(words) >= feature_words());
    switch (players_) {
        case 2: return Encoder<2>(state, scoring_.influence).write(seat, words.data());
        case 3: return Encoder<3>(state, scoring_.influence).write(seat, words.data());
        default: return Encoder<4>(state, scoring_.influence).write(seat, words.data());
    }
}

}  // namespace nomads::assyria
