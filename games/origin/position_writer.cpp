// A position as a table.
#include <algorithm>

#include "origin.h"
#include "position.h"

namespace nomads::origin {
namespace {

// A seat's secrets, or null where the table does not show them.
using Known = PerSeat<const Secrets*>;

Names names_in(const Stock& stock, Pile pile) {
    Names names;
    for (const int piece : members(pile)) names.push_back(stock.names[stock.kind_of[piece]]);
    std::ranges::sort(names);
    return names;
}

Table owner_of(const Public& position, auto owns) {
    const auto found = std::ranges::find_if(position.tribes, owns);
    return found == position.tribes.end() ? Table() : Table(found - position.tribes.begin());
}

Table pawns_of(const Map& map, const Public& position) {
    Table::Dict pawns;
    for (const Region region : members(position.board.occupied)) {
        const auto owns = [&](const Tribe& tribe) { return has(tribe.villages, region); };
        pawns.emplace_back(map.names[region],
                           Table::Dict{{"pawn", pawn_names()[position.board.pawn[region]]},
                                       {"owner", owner_of(position, owns)}});
    }
    std::ranges::sort(pawns, {}, &Table::Dict::value_type::first);
    return pawns;
}

Table tokens_of(const Setup& setup, const Public& position) {
    Table::Dict tokens;
    for (const Region region : members(position.prey)) {
        const int kind = position.hunting_token[setup.map.green_rank[region]];
        tokens.emplace_back(setup.map.names[region], setup.hunting_tokens.points[kind]);
    }
    return tokens;
}

Table straits_of(const Setup& setup, const Public& position) {
    Word placed = position.unclaimed;
    for (const Tribe& tribe : position.tribes) placed |= tribe.straits;
    Table::Dict straits;
    for (const int strait : members(placed)) {
        const auto owns = [&](const Tribe& tribe) { return has(tribe.straits, strait); };
        straits.emplace_back(
            setup.map.strait_names[strait],
            Table::Dict{{"points", setup.strait_tokens.points[position.strait_token[strait]]},
                        {"owner", owner_of(position, owns)}});
    }
    return straits;
}

Table tribe_of(const Setup& setup, const Tribe& tribe, const Secrets* secrets) {
    const Cards& cards = setup.cards;
    Names hand = names_in(cards, secrets != nullptr ? secrets->hand : 0);
    for (int deck = 0; deck < Decks && secrets == nullptr; ++deck)
        hand.insert(hand.end(), tribe.held[deck], unknown_card_names()[deck]);
    std::vector<int> hunted;
    for (const int piece : members(tribe.hunted))
        hunted.push_back(setup.hunting_tokens.points[setup.hunting_tokens.kind_of[piece]]);
    std::ranges::sort(hunted);

    return Table::Dict{{"hand", hand},
                       {"tiles", names_in(setup.tiles, tribe.tiles)},
                       {"permanents", names_in(cards, tribe.shown & cards.deck[Orange])},
                       {"objectives", names_in(cards, tribe.shown & cards.deck[Purple])},
                       {"hunted", hunted}};
}

// For each seat, the cards that each opponent cannot hold.
void write_memory(Table& table, const Setup& setup, const Known& known) {
    for (Seat seat = 0; seat < setup.players; ++seat)
        for (Seat other = 0; other < setup.players && known[seat] != nullptr; ++other)
            if (const Pile cards = known[seat]->ruled_out[other]; cards != 0)
                table["memory"][seat_names()[seat]][seat_names()[other]] =
                    names_in(setup.cards, cards);
}

void write_progress(Table& table, const Cards& cards, const Public& position,
                    const Secrets* mover) {
    const Progress& progress = position.progress;
    Names played;
    for (const int deck : members(progress.played)) played.push_back(deck_names()[deck]);
    if (!played.empty()) table["played"] = played;
    for (const int kind : members(cards.with_boost[static_cast<int>(progress.boost)]))
        if (cards[kind].amount == progress.extra_reach) table["in_force"] = cards.names[kind];
    if (progress.interrupted) table["interrupted"] = true;
    if (is_drawing(position.phase)) table["deck"] = deck_names()[progress.deck];
    if (progress.drawn > 0)
        table["drawn"] = mover != nullptr
                             ? names_in(cards, mover->drawn)
                             : Names(progress.drawn, unknown_card_names()[progress.deck]);
}

Table table_of(const Setup& setup, const Public& position, const Known& known) {
    const Cards& cards = setup.cards;
    Table::Dict display;
    for (int area = 0; area < Areas; ++area)
        display.emplace_back(area_names()[area], names_in(setup.tiles, position.display[area]));
    Table::List tribes;
    Table::List scores;
    for (Seat seat = 0; seat < setup.players; ++seat) {
        tribes.push_back(tribe_of(setup, position.tribes[seat], known[seat]));
        scores.emplace_back(position.tribes[seat].score());
    }
    const Pile spent = cards.minus(cards.all, position.unplayed) & cards.deck[Yellow];
    const bool ending = position.turns_left > 0 || position.phase == Phase::Over;

    Table table =
        Table::Dict{{"pawns", pawns_of(setup.map, position)},
                    {"display", display},
                    {"tokens", tokens_of(setup, position)},
                    {"straits", straits_of(setup, position)},
                    {"spent", names_in(cards, spent)},
                    {"turn", position.turn},
                    {"turns_left", ending ? Table(position.turns_left) : Table()},
                    {"tribes", tribes},
                    {"player", position.phase < Phase::Draw ? Table(position.mover) : Table()},
                    {"scores", scores}};
    if (position.phase != Phase::Action)
        table["phase"] = phase_names()[static_cast<int>(position.phase)];
    if (position.progress.arrival != NoRegion)
        table["region"] = setup.map.names[position.progress.arrival];
    write_progress(table, cards, position, known[position.mover]);
    write_memory(table, setup, known);
    return table;
}

}  // namespace

const Names& phase_names() {
    static const Names Words = words_of(
        "action reward second_tile invention raid keep discard draw draw_to_keep reveal token "
        "strait over");
    return Words;
}

const Names& unknown_card_names() {
    static const Names Words = {"?yellow", "?orange", "?purple"};
    return Words;
}

Table Origin::table(const State& state) const {
    Known known{};
    for (Seat seat = 0; seat < players(); ++seat) known[seat] = &state.secrets[seat];
    return table_of(setup_, state.position, known);
}

Table Origin::table(const View& view) const {
    Known known{};
    known[view.seat] = &view.secrets;
    Table table = table_of(setup_, view.position, known);
    table["seat"] = view.seat;
    return table;
}

}  // namespace nomads::origin
