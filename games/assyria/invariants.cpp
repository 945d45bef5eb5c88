// What holds in every position. Each complaint names the field of the table that is at fault.
// Play relies on all of this, and on nothing more.
#include "../../core/faults.h"
#include "assyria.h"
#include "notation.h"
#include "rules.h"
#include "spending.h"

namespace nomads::assyria {
namespace {

class Inspector {
  public:
    Inspector(const State& state, int players) : state_(state), players_(players) {}

    void check() const {
        check_clock();
        check_expansions();
        Hexes occupied = 0;
        for (Seat seat = 0; seat < players_; ++seat) check_pieces(seat, occupied);
        check_wells();
        check_reign();
        faults_.attempt([&] { check_cards(); });
        check_rows();
        check_market();
        if (state_.round == 1 && state_.phase <= Phase::Harvest) check_set_up();
        if (state_.actor >= 0 && !faults_.any()) check_turn();
        if (!faults_.any()) check_spent_fields();
        faults_.throw_any();
    }

  private:
    template <class... Parts>
    void require_in(const auto& field, bool holds, const Parts&... rule) const {
        faults_.require_in(field, holds, rule...);
    }

    // Names each of the hexes that break a rule.
    template <class... Parts>
    void forbid(Hexes wrong, const auto& field, const Parts&... rule) const {
        for (const int hex : members(wrong)) require_in(field, false, Map[hex].name, " ", rule...);
    }

    bool in(Phase phase) const { return state_.phase == phase; }
    int round() const { return state_.round; }
    bool has_spent(Seat seat) const {  // in this round
        return in(Phase::Spend) &&
               std::ranges::find(state_.order, seat) < state_.order.begin() + state_.turn;
    }
    static ItemField field(Seat seat, std::string_view key) { return {"tribes", seat, key}; }

    void check_clock() const {
        require_in("round", round() >= 1 && round() <= NumRounds, "there are 8 rounds");
        require_in("phase",
                   round() == 1 || !(in(Phase::Start) || in(Phase::Deal) || in(Phase::Draft)),
                   "the set-up belongs to round 1");
        require_in("phase", round() > 1 || !in(Phase::Reveal),
                   "no expansion card is turned in round 1");
        require_in("phase", round() == NumRounds || !in(Phase::Ended),
                   "the game ends after round 8");
        Word seats = 0;
        for (int turn = 0; turn < players_; ++turn) seats |= bit(state_.order[turn]);
        require_in("order", seats == first(players_), "each seat comes once");
        require_in("player", state_.actor < 0 || state_.actor == state_.order[state_.turn],
                   "it is another seat's turn");
    }

    void check_expansions() const {
        const int pending = in(Phase::Reveal) ? 1 : 0;
        const int turned = rounds_into_reign(round()) + 1 - pending;
        for (int i = 0; i < std::ssize(state_.expansions); ++i)
            require_in("expansion", (state_.expansions[i] != 0) == (i < turned), "by now in round ",
                       round(), " this reign has turned ", turned, turned == 1 ? " card" : " cards",
                       "; list them with the latest last");
        require_in("expansion", reign_of(round()) > 0 || state_.expansions[0] == FirstExpansion,
                   "the card of round 1 is a 4");
        const int size = count(ExpansionDeck) + 1 - round() + pending;
        require_in("expansion_deck", count(state_.expansion_deck) == size, "by now in round ",
                   round(), " it holds ", size, ", not ", count(state_.expansion_deck));
    }

    void check_pieces(Seat seat, Hexes& occupied) const {
        const Tribe& tribe = state_.tribes[seat];
        const ItemField huts = field(seat, "huts");
        const ItemField ziggurats = field(seat, "ziggurats");
        const auto place = [&](Hexes pieces, ItemField key) {
            forbid(pieces & ~HexesInPlay[players_], key, "is not in play with ", players_,
                   " players");
            forbid(pieces & occupied, key, "is taken, and a hex holds one piece");
            occupied |= pieces;
        };
        place(tribe.ziggurats, ziggurats);
        place(tribe.huts, huts);
        require_in(huts, tribe.stock() >= 0,
                   "a tribe has 10 huts, counting those with the dignitaries");
        require_in(ziggurats, count(tribe.ziggurats) <= ZigguratsPerTribe,
                   "a tribe has 4 ziggurats");
        forbid(tribe.ziggurats & Rivers, ziggurats, "is on a river, where no ziggurat can stand");
        forbid(tribe.ziggurats & ~building_land(state_), ziggurats,
               "touches a well, which no ziggurat can");
        const bool started =
            round() > 1 || state_.phase > Phase::Start || (in(Phase::Start) && seat < state_.turn);
        require_in(ziggurats, started || tribe.ziggurats == 0, "this tribe has not yet started");
        if (started && (tribe.ziggurats & StartingHexes[players_]) == 0) {
            Names starts;
            for (const int hex : members(StartingHexes[players_]))
                starts.push_back(hex_names()[hex]);
            require_in(ziggurats, false, "a tribe's first ziggurat stands on one of ",
                       joined(starts));
        }
        for (const int hex : members(tribe.ziggurats)) {
            const bool raised = has_spent(seat) || has(state_.spending.raised, hex);
            require_in(ziggurats, state_.levels(bit(hex)) <= round() + int{raised}, Map[hex].name,
                       " is too high, as a ziggurat gains one level a round");
        }
        require_in("camels", tribe.camels <= MaxCamels, "a tribe keeps at most 10");
        require_in("tribes", tribe.offering <= MaxOffering, "the offering track ends at 7");
    }

    void check_wells() const {
        forbid(hexes_around(state_.wells) & ~HexesInPlay[players_], "wells", "is not in play with ",
               players_, " players");
        require_in("wells", wells_left(state_, players_) >= 0, "there are only ",
                   WellsPerPlayer * players_, " with ", players_, " players");
    }

    // The flood clears the rivers, the chairs and the offerings, and they refill only so fast.
    void check_reign() const {
        const bool ended = in(Phase::Ended);
        const int spendings = ended ? 0 : rounds_into_reign(round()) + (in(Phase::Spend) ? 1 : 0);
        const bool flooded =
            ended || (round() > 1 && spendings == 0 && state_.phase <= Phase::Harvest);
        int seated = 0;
        for (Seat seat = 0; seat < players_; ++seat) {
            const Tribe& tribe = state_.tribes[seat];
            if (flooded)
                forbid(tribe.huts & Rivers, field(seat, "huts"),
                       "is on a river, which the flood has just cleared");
            const int turns = ended ? 0 : rounds_into_reign(round()) + int{has_spent(seat)};
            const auto offered = seat == state_.actor ? state_.spending.offered : 0;
            require_in(field(seat, "offering"),
                       tribe.offering <= MaxOfferPerRound * turns + offered,
                       "the track starts each reign at 0, and gains at most 3 a round; \"offered\" "
                       "is what the mover has added in this one");
            seated += count(tribe.chairs);
        }
        const Chairs taken = state_.chairs_taken(players_);
        require_in("dignitaries", spendings > 0 || taken == 0,
                   "nobody has spent camels in this reign");
        require_in("dignitaries", count(taken) == seated, "a seat holds one hut");
        for (const Chairs chairs : ChairsAt)
            require_in("dignitaries",
                       (taken & chairs) == first(count(taken & chairs)) << lowest(chairs),
                       "a hut takes the first free seat");
    }

    void check_cards() const {
        std::array<int, NumKinds> copies{};
        const auto tally = [&](Cards pile, Cards allowed) {
            require((pile & ~allowed) == 0 && (pile & ~OneOfEach & ~(pile << 1)) == 0,
                    "a pile of cards is corrupt");
            for (const int place : members(pile)) ++copies[Faces[place].kind];
        };
        for (const Cards pile : {state_.deck, state_.discard, state_.spare}) tally(pile, FoodDeck);
        for (const Tribe& tribe : state_.tribes) tally(tribe.hand, AllCards);
        for (const Row& row : state_.market)
            for (const Place place : row) tally(CardAt[place], FoodDeck);
        for (int kind = 0; kind < NumFoodKinds; ++kind)
            if (copies[kind] != copies_of(kind))
                fail("the game has ", copies_of(kind), " copies of ", card_names()[kind], ", not ",
                     copies[kind]);
    }

    // Sowing fills the places in order, and only a harvest makes gaps.
    void check_rows() const {
        const Word untaken = free_columns(state_, players_);
        bool stopped = false;
        for (int row = 0; row < 2; ++row) {
            int rank = 0;
            for (int column = 0; column <= players_; ++column) {
                const Cards card = CardAt[state_.market[row][column]];
                if (card == 0) {
                    stopped = stopped || has(untaken, column);
                    continue;
                }
                require_in(ItemField{"market", row}, has(untaken, column), "column ", column + 1,
                           " is taken, so write \"-\" for its cards");
                require_in(ItemField{"market", row}, !stopped,
                           "the first row is filled before the second, each from the left, with ",
                           players_ + 1, " cards");
                require_in(
                    ItemField{"market", row}, face_of(card).rank >= rank,
                    "a row is ordered by size, with the smallest on the left and wilds last");
                rank = face_of(card).rank;
            }
        }
        if (in(Phase::Sow))
            require_in("phase", stopped && state_.deck != 0, "there is no card left to sow");
        else if (in(Phase::Reveal) || state_.phase > Phase::Harvest)
            require_in("market", state_.cards_in_rows() == 0,
                       "it is sown after the expansion card is turned");
        else
            require_in("market", !stopped || (state_.deck | state_.discard) == 0,
                       "the harvest needs two rows of ", players_ + 1,
                       " cards, unless the deck and the discards have run out; later in the round, "
                       "give the phase");
    }

    void check_market() const {
        const int spare = count(state_.spare);
        if (in(Phase::Deal))
            require_in("draft", spare < players_, "all its cards are drawn, so the phase is draft");
        else if (in(Phase::Draft))
            require_in("draft", spare == state_.turn + 1,
                       "it holds a card for each seat yet to choose, and the last seat chooses "
                       "first");
        else if (state_.phase > Phase::Harvest && !in(Phase::Ended))
            require_in("market", spare + static_cast<int>(state_.spending.bought) <= 2,
                       "the harvest leaves one column, so at most 2 cards, less those bought");
        else
            require_in("market", spare == 0,
                       "what was left of it is discarded at the end of the round");

        const int harvested = in(Phase::Harvest) ? state_.turn : 0;
        for (int turn = 0; turn < players_; ++turn)
            require_in("player",
                       (state_.tribes[state_.order[turn]].column != 0) == (turn < harvested),
                       "the harvest goes in turn order, so \"columns\" needs one entry for "
                       "each seat before this one in \"order\"");
        require_in("columns", count(free_columns(state_, players_)) == players_ + 1 - harvested,
                   "a column is taken only once");
    }

    void check_set_up() const {
        require_in("wells", !state_.wells.any(), "none is dug before the first harvest");
        require_in("discard", state_.discard == 0, "it is empty until the first harvest is over");
        for (Seat seat = 0; seat < players_; ++seat) {
            const Tribe& tribe = state_.tribes[seat];
            require_in("order", state_.order[seat] == seat, "the game starts in seat order");
            require_in(field(seat, "huts"), tribe.huts == 0,
                       "none is placed before the first harvest; give the round or the phase");
            require_in(field(seat, "ziggurats"), !several(tribe.ziggurats),
                       "a tribe starts with one");
            require_in("scores", tribe.score == 0, "nobody scores before the first harvest");
            require_in("camels", tribe.camels == 0, "nobody has any before the first harvest");
            const bool drafted = in(Phase::Harvest) || (in(Phase::Draft) && seat > state_.turn);
            const int cards = (drafted ? 1 : 0) + (tribe.column != 0 ? 2 : 0);
            require_in(field(seat, "hand"),
                       (tribe.hand & Card[Plow]) != 0 && count(tribe.hand & FoodDeck) == cards,
                       "at this point of round 1 it holds the plow and ", cards,
                       " of the food cards");
        }
    }

    // The mover must have a move, since a step with none is skipped.
    void check_turn() const {
        const Tribe& tribe = state_.mover();
        const Seat seat = state_.actor;
        const int left = state_.left;
        const auto needs = [&](Phase phase, auto possible, std::string_view lack) {
            require_in("phase", !in(phase) || possible(), "seat ", seat, " ", lack,
                       ", so this step is skipped");
        };
        forbid(state_.hungry & ~tribe.huts, "hungry", "is not a hut of seat ", seat);
        forbid(state_.spending.raised & ~tribe.ziggurats, "raised", "is not a ziggurat of seat ",
               seat);
        require_in("offered", state_.spending.offered <= tribe.offering,
                   "the offering track of seat ", seat, " is lower than that");
        needs(
            Phase::Expand,
            [&] { return left > 0 && frontier(tribe, empty_hexes(state_, players_)) != 0; },
            "can place no hut");
        needs(
            Phase::Supply, [&] { return usable_cards(tribe.hand, state_.hungry) != 0; },
            "can feed no hungry hut");
        needs(
            Phase::Wells, [&] { return can_dig(state_, tribe.huts, players_); }, "can dig no well");
        needs(
            Phase::Spend, [&] { return purchases(state_, state_.mover(), players_).any(); },
            "can buy nothing");
        if (in(Phase::Expand))
            require_in("to_place", left <= huts_to_place(tribe, state_.expansion()),
                       "that is more than the expansion card or the stock allows");
        if (in(Phase::Feed)) {
            require_in("to_feed", left == 1 || state_.feeding != AnyFood,
                       "a wild or the plow feeds one hut");
            require_in("feeding",
                       left > 0 && left < count(state_.hungry & FoodHexes[state_.feeding]),
                       "huts are picked only when more are hungry than the card can feed");
        }
    }

    void check_spent_fields() const {
        const bool counting =
            in(Phase::Sow) || in(Phase::Deal) || in(Phase::Expand) || in(Phase::Feed);
        const Spending& spending = state_.spending;
        require_in(
            "phase",
            (state_.left != 0) == counting &&
                (state_.hungry != 0) == (in(Phase::Supply) || in(Phase::Feed)) &&
                (in(Phase::Feed) || state_.feeding == Food{}) &&
                (in(Phase::Spend) || (spending.raised | spending.offered | spending.bought) == 0),
            "progress is left over from another phase");
    }

    const State& state_;
    int players_;
    mutable Faults faults_;
};

}  // namespace

void Assyria::check(const State& state) const { Inspector(state, players_).check(); }

}  // namespace nomads::assyria
