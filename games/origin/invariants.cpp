// The rules that every position obeys. Whatever passes these checks can be played to its end.
#include "../../core/faults.h"
#include "memory.h"
#include "referee.h"

namespace nomads::origin {
namespace {

// Counts pieces out of the box, so that none is in two places.
class Tally {
  public:
    Tally(const Stock& stock, std::string_view sort) : Tally(stock, sort, stock.all) {}
    Tally(const Stock& stock, std::string_view sort, Pile left)
        : stock_(stock), sort_(sort), left_(left) {}

    void take(int kind) {
        require(has(left_, kind), "the ", sort_, " ", stock_.names[kind], " is in too many places");
        left_ = stock_.without(left_, kind);
    }
    void take_all(Pile pile) {
        Pile strays = pile & ~stock_.all;  // and copies that skip an earlier one of their kind
        for (const int piece : members(pile & ~stock_.firsts))
            strays |= stock_.copies[stock_.kind_of[piece]] & first(piece) & ~pile;
        require(strays == 0, "a pile of ", sort_, "s is corrupt");
        for (const int piece : members(pile)) take(stock_.kind_of[piece]);
    }
    Pile left() const { return left_; }

  private:
    const Stock& stock_;
    std::string_view sort_;
    Pile left_;
};

void check_board(const Setup& setup, const Public& position, Faults& faults) {
    const Map& map = setup.map;
    Regions settled = bit(map.start);
    Board board = bare_table(setup).board;
    for (Seat seat = 0; seat < setup.players; ++seat) {
        const Regions villages = position.tribes[seat].villages;
        faults.require_in("pawns", count(villages) <= Villages, "seat ", seat, " has ",
                          count(villages), " villages, but a player has only ", Villages);
        faults.require_in("pawns", (villages & (settled | ~map.all)) == 0,
                          "a region holds one pawn at most");
        settled |= villages;
        for (const Region region : members(villages))
            board.bring_in(position.board.pawn[region], region);
        for (const int strait : members(position.unclaimed))
            faults.require_in("straits", (map.shores[strait] & ~villages) != 0, "seat ", seat,
                              " has villages on both sides of ", map.strait_names[strait],
                              ", so it has been claimed");
    }
    faults.require_in("pawns", same_bytes(board, position.board),
                      "the board disagrees with the villages");
}

void check_tokens(const Setup& setup, const Public& position, Faults& faults) {
    Tally hunting(setup.hunting_tokens, "hunting token");
    Tally straits(setup.strait_tokens, "strait token");
    for (const Region region : members(position.prey))
        hunting.take(position.hunting_token[setup.map.green_rank[region]]);
    Word placed = position.unclaimed;
    for (const Tribe& tribe : position.tribes) {
        hunting.take_all(tribe.hunted);
        faults.require_in("straits", (placed & tribe.straits) == 0,
                          "a strait has one owner at most");
        placed |= tribe.straits;
    }
    for (const int strait : members(placed)) straits.take(position.strait_token[strait]);

    const Regions green = setup.map.coloured[Green];
    const int turned = count(setup.hunting_tokens.all) - count(hunting.left());
    if (position.phase == Phase::Token)
        faults.require_in("tokens",
                          turned < count(green) && placed == 0 &&
                              position.prey == (green & first(nth(green, turned))),
                          "the green regions get their tokens first, in order");
    else
        faults.require_in(
            "tokens", turned == count(green), "each of the ", count(green),
            " green regions had a token, but the tokens on the map and hunted come to ", turned);

    const Word missing = first(setup.map.straits()) & ~placed;
    if (position.phase == Phase::Strait)
        faults.require_in("straits", missing != 0 && placed == first(count(placed)),
                          "the straits get their tokens in order");
    else if (position.phase != Phase::Token)
        for (const int strait : members(missing))
            faults.require_in("straits", false, setup.map.strait_names[strait], " has no token");
}

void check_tiles(const Setup& setup, const Public& position, Faults& faults) {
    Tally tiles(setup.tiles, "tile");
    for (int area = 0; area < Areas; ++area) {
        faults.require_in("display", count(position.display[area]) <= setup.tiles.display[area],
                          "the ", area_names()[area], " area holds ", +setup.tiles.display[area],
                          " tiles at most");
        tiles.take_all(position.display[area]);
    }
    for (Seat seat = 0; seat < setup.players; ++seat) {
        const Tribe& tribe = position.tribes[seat];
        tiles.take_all(tribe.tiles);
        for (int level = 2; level <= Levels; ++level)
            faults.require_in(ItemField{"tribes", seat, "tiles"},
                              tribe.pyramid.at(level) <= tribe.pyramid.at(level - 1),
                              "each tile of level ", level, " needs its own tile of level ",
                              level - 1);
    }
    require(tiles.left() == position.bag, "the bag must hold all the other tiles");
}

void check_public_cards(const Setup& setup, const Public& position, Faults& faults) {
    const Cards& cards = setup.cards;
    Tally tally(cards, "card");
    tally.take_all(position.unplayed);
    for (Seat seat = 0; seat < setup.players; ++seat) {
        const Tribe& tribe = position.tribes[seat];
        tally.take_all(tribe.shown);
        faults.require_in(ItemField{"tribes", seat, "permanents"},
                          (tribe.shown & cards.deck[Orange] & ~cards.firsts) == 0,
                          "a player cannot play two of the same name");
        const bool discarding = position.phase == Phase::Discard && seat == position.mover;
        faults.require_in("phase", !discarding || tribe.held[Purple] == tribe.objective_limit() + 1,
                          "only a player with one objective too many discards");
        faults.require_in(ItemField{"tribes", seat, "hand"},
                          discarding || tribe.held[Purple] <= tribe.objective_limit(),
                          "this player may hold ", tribe.objective_limit(), " objectives at most");
    }
    require((tally.left() & ~cards.deck[Yellow]) == 0, "only yellow cards leave the game");
    for (int deck = 0; deck < Decks; ++deck) {
        int hidden = position.deck_size[deck];
        for (Seat seat = 0; seat < setup.players; ++seat)
            hidden += position.hidden_cards(seat, deck);
        require(hidden == count(position.unplayed & cards.deck[deck]), "the ", deck_names()[deck],
                " cards do not add up");
    }
}

void check_set_up(const Setup& setup, const Public& position) {
    const Phase phase = position.phase;
    const bool dealing = phase == Phase::DrawToKeep || phase == Phase::Keep;
    require_in("phase",
               dealing ? setup.starting_objective && position.progress.deck == Purple
                       : phase >= Phase::Reveal && phase != Phase::Over && position.mover == 0,
               "there is no such step in the set-up, which is turn 0");
    bool untouched = position.unplayed == setup.cards.all && position.turns_left == 0 &&
                     (phase < Phase::Token || position.on_display() == 0);
    for (Seat seat = 0; seat < setup.players; ++seat) {
        Tribe tribe{};
        tribe.held[Purple] = seat < position.mover ? 1 : 0;
        untouched = untouched && same_bytes(tribe, position.tribes[seat]);
    }
    const Progress draw = {.deck = position.progress.deck, .drawn = position.progress.drawn};
    require_in("turn", untouched && position.progress == draw,
               "nothing is placed or played during the set-up, which is turn 0");
}

void check_clock(const Setup& setup, const Public& position) {
    require_in("player", position.mover == (position.turn - 1) % setup.players, "turn ",
               +position.turn, " belongs to seat ", (position.turn - 1) % setup.players);
    require_in("turns_left",
               position.turns_left <= setup.players &&
                   (position.phase != Phase::Over || position.turns_left == 0),
               "each player has one more turn once the end is triggered");
    const int ending = position.phase == Phase::Over ? 1
                       : position.turns_left > 0     ? position.turns_left
                                                     : setup.players + 1;
    require_in("turn", position.turn + ending - 1 <= setup.players * setup.max_turns,
               "a player has ", setup.max_turns, " turns at most");
}

void check_progress(const Setup& setup, const Public& position) {
    const Phase phase = position.phase;
    const Progress& progress = position.progress;
    const Tribe& mover = position.tribes[position.mover];
    if (phase >= Phase::Reveal)
        return require_in("phase", progress == Progress{},
                          "nothing of a turn lasts into this step");

    const bool drawing = is_drawing(phase);
    const bool choosing = phase == Phase::Keep || phase == Phase::DrawToKeep;
    require_in("deck", drawing || progress.deck == Colour{}, "no card is being drawn");
    require_in("drawn", choosing || progress.drawn == 0, "no cards await a keep");
    const int left = position.deck_size[progress.deck];
    if (phase == Phase::Keep)
        require_in("drawn",
                   progress.drawn > 0 && progress.drawn == std::min(mover.cards_to_choose_from(),
                                                                    progress.drawn + left),
                   "this player draws ", mover.cards_to_choose_from(),
                   " cards, or all that the deck holds");
    else if (drawing)
        require_in("phase", left > 0 && progress.drawn < mover.cards_to_choose_from(),
                   "there is no card left to draw");
    if (position.turn == 0) return;

    const bool by_yellow = phase == Phase::Invention || phase == Phase::Raid;
    const bool by_purple =
        phase == Phase::Draw && progress.deck == Purple && has(progress.played, Purple);
    require_in("interrupted", progress.interrupted ? by_yellow || by_purple : !by_yellow,
               "only an invention, a raid or an objective's draw interrupts a step");
    require_in("played",
               has(progress.played, Yellow) || (!by_yellow && progress.boost == Boost::None),
               "a yellow card is in force, so yellow has been played");

    if (progress.arrival == NoRegion)
        require_in("region", phase == Phase::Action || progress.interrupted,
                   "a reward needs the region where the pawn arrived");
    else
        require_in("region", phase != Phase::Action && has(mover.villages, progress.arrival),
                   "a reward is for a region where the mover's pawn has just arrived");

    const Choices choices(setup, position);
    if (phase == Phase::SecondTile)
        require_in("phase", choices.reward_colour() == Brown,
                   "only a brown region gives a second tile");
    if (phase == Phase::SecondTile || by_yellow)
        require_in("phase", !choices.tiles().empty(), "there is no tile to take");
    if (drawing && !progress.interrupted)
        require_in("deck", choices.reward_colour() == progress.deck,
                   "a reward is of its region's colour");
}

void check_display_filled(const Setup& setup, const Public& position, Faults& faults) {
    const Word unfilled = position.bag != 0 ? position.short_areas : 0;
    if (position.phase == Phase::Reveal)
        require_in("phase", unfilled != 0, "there is no tile to reveal");
    const bool turn_begins = position.phase == Phase::Action && position.progress.played == 0;
    const bool due = turn_begins || (position.turn == 0 && position.phase < Phase::Reveal);
    for (const int area : members(unfilled))
        faults.require_in("display", !due, "the ", area_names()[area], " area is filled to ",
                          +setup.tiles.display[area],
                          " tiles before a turn, while the bag has any");
}

void check_secrets(const Setup& setup, const View& view) {
    const Cards& cards = setup.cards;
    const Public& position = view.position;
    const Secrets& secrets = view.secrets;
    const auto remembers = [&](bool holds, const auto&... rule) {
        if (!holds) fail_in(concat("memory.p", view.seat), rule...);
    };
    Tally tally(cards, "card", position.unplayed);
    tally.take_all(secrets.hand);
    tally.take_all(secrets.drawn);
    require_in(
        "drawn",
        count(secrets.drawn) == (view.seat == position.mover ? position.progress.drawn : 0) &&
            (secrets.drawn & ~cards.deck[position.progress.deck]) == 0,
        "the cards come from one deck, and are the mover's");

    for (int deck = 0; deck < Decks; ++deck) {
        require_in(ItemField{"tribes", view.seat, "hand"},
                   count(secrets.hand & cards.deck[deck]) == position.tribes[view.seat].held[deck],
                   "the cards do not match their public count");
        Pile previous = tally.left();
        for (const Seat other : dealing_order(setup, secrets, deck)) {
            const Pile ruled_out = secrets.ruled_out[other] & cards.deck[deck];
            if (ruled_out == 0) continue;
            const int held = position.tribes[other].held[deck];
            remembers(other != view.seat && held > 0 && held == position.hidden_cards(other, deck),
                      "only an opponent who holds ", deck_names()[deck],
                      " cards, and is not drawing them, can have one ruled out");
            remembers((ruled_out & ~tally.left()) == 0,
                      "a card that was put back cannot be in this hand or played");
            remembers((ruled_out & ~previous) == 0, "what is ruled out for seat ", other,
                      " is also ruled out for whoever drew longer ago");
            previous = ruled_out;
        }
    }
    remembers(can_be_dealt(setup, view), "too few cards are left for the other hands");
}

// The true hands must be one of the deals that the seat thinks possible.
void check_memory_is_true(const Setup& setup, const State& state, Seat seat) {
    const Cards& cards = setup.cards;
    const Secrets& secrets = state.secrets[seat];
    Pile ruled_out = 0;
    for (const Pile pile : secrets.ruled_out) ruled_out |= pile;
    for (int deck = 0; deck < Decks; ++deck) {
        if ((ruled_out & cards.deck[deck]) == 0) continue;
        Pile elsewhere = unseen(cards, state.position, secrets);
        for (const Seat other : dealing_order(setup, secrets, deck)) {
            if (other == seat) continue;
            elsewhere = cards.minus(elsewhere, state.secrets[other].hand);
            if ((secrets.ruled_out[other] & cards.deck[deck] & ~elsewhere) != 0)
                fail_in(concat("memory.p", seat), "seat ", other,
                        " holds a card that is ruled out");
        }
    }
}

void check_position(const Setup& setup, const Public& position, Faults& faults) {
    faults.attempt(
        [&] { position.turn == 0 ? check_set_up(setup, position) : check_clock(setup, position); });
    faults.require_in(
        "phase",
        position.turn == 0 || (position.phase != Phase::Token && position.phase != Phase::Strait),
        "tokens are placed in the set-up, which is turn 0");
    for (const auto check : {check_board, check_tokens, check_tiles, check_public_cards})
        faults.attempt([&] { check(setup, position, faults); });
    if (!faults.any()) faults.attempt([&] { check_progress(setup, position); });
    faults.attempt([&] { check_display_filled(setup, position, faults); });
}

void check_all_secrets(const Setup& setup, const State& state) {
    Tally tally(setup.cards, "card", state.position.unplayed);
    for (const Secrets& secrets : state.secrets) {
        tally.take_all(secrets.hand);
        tally.take_all(secrets.drawn);
    }
    require(tally.left() == state.decks, "the decks must hold all the other cards");
    for (Seat seat = 0; seat < setup.players; ++seat) {
        check_secrets(setup, {state.position, state.secrets[seat], seat});
        check_memory_is_true(setup, state, seat);
    }
}

}  // namespace

void check_view(const Setup& setup, const View& view) {
    Faults faults;
    check_position(setup, view.position, faults);
    if (!faults.any()) faults.attempt([&] { check_secrets(setup, view); });
    faults.throw_any();
}

void check_state(const Setup& setup, const State& state) {
    Faults faults;
    check_position(setup, state.position, faults);
    if (!faults.any()) faults.attempt([&] { check_all_secrets(setup, state); });
    faults.throw_any();
}

}  // namespace nomads::origin
