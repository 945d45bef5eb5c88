// Writing a position as a table. position.cpp reads it back.
#include "assyria.h"
#include "notation.h"
#include "rules.h"

namespace nomads::assyria {
namespace {

Names sorted_names(Word set, const Names& names) {
    Names chosen;
    for (const int member : members(set)) chosen.push_back(names[member]);
    std::ranges::sort(chosen);
    return chosen;
}

Names pile_names(Cards pile) {
    Names names;
    for (const int place : members(pile)) names.push_back(card_names()[Faces[place].kind]);
    std::ranges::sort(names);
    return names;
}

Table market_table(const State& state, int players) {
    std::vector<Names> rows(2);
    if (state.phase > Phase::Harvest) {
        int row = 0;
        for (const std::string& name : pile_names(state.spare)) rows[row++].push_back(name);
        return rows;
    }
    const Word untaken = free_columns(state, players);
    for (int row = 0; row < 2; ++row)
        for (int column = 0; column <= players; ++column) {
            const Place place = state.market[row][column];
            if (place == 0 && has(untaken, column)) break;
            rows[row].push_back(place == 0 ? "-" : card_names()[place - 1]);
        }
    return rows;
}

Table dignitaries_table(const State& state, int players) {
    Table table;
    for (const Dignitary dignitary : {High, Middle, Low}) {
        Table::List seats;
        for (const int chair : members(ChairsAt[dignitary]))
            for (Seat seat = 0; seat < players; ++seat)
                if (has(state.tribes[seat].chairs, chair)) seats.emplace_back(seat);
        table[dignitary_names()[dignitary]] = seats;
    }
    return table;
}

Table tribe_table(const State& state, const Tribe& tribe) {
    Table::Dict ziggurats;
    for (const int hex : members(tribe.ziggurats))
        ziggurats.emplace_back(hex_names()[hex], state.levels(bit(hex)));
    return Table::Dict{{"huts", sorted_names(tribe.huts, hex_names())},
                       {"ziggurats", ziggurats},
                       {"hand", pile_names(tribe.hand)},
                       {"offering", tribe.offering}};
}

// Only what differs from the start of a harvest, or of the mover's part in the phase.
void add_progress(Table& table, const State& state) {
    const Phase phase = state.phase;
    if (phase != Phase::Harvest) table["phase"] = phase_names()[static_cast<int>(phase)];
    if (phase < Phase::Harvest && state.spare != 0) table["draft"] = pile_names(state.spare);
    if (phase == Phase::Harvest && state.turn > 0) {
        Table::List columns;
        for (int turn = 0; turn < state.turn; ++turn)
            columns.emplace_back(state.tribes[state.order[turn]].column);
        table["columns"] = columns;
    }
    if (phase == Phase::Expand && state.left != huts_to_place(state.mover(), state.expansion()))
        table["to_place"] = state.left;
    if (state.hungry != 0 && state.hungry != state.mover().huts)
        table["hungry"] = sorted_names(state.hungry, hex_names());
    if (phase == Phase::Feed) {
        table["feeding"] = food_names()[state.feeding];
        if (state.left > 1) table["to_feed"] = state.left;
    }
    if (state.spending.raised != 0)
        table["raised"] = sorted_names(state.spending.raised, hex_names());
    if (state.spending.offered != 0) table["offered"] = state.spending.offered;
    if (state.spending.bought != 0) table["bought"] = true;
}

}  // namespace

Table Assyria::table(const State& state) const {
    Table::List order;
    Table::List tribes;
    Table::List scores;
    Table::List camels;
    for (Seat seat = 0; seat < players_; ++seat) {
        order.emplace_back(state.order[seat]);
        tribes.push_back(tribe_table(state, state.tribes[seat]));
        scores.emplace_back(state.tribes[seat].score);
        camels.emplace_back(state.tribes[seat].camels);
    }
    Table::List expansions;
    Table::List expansion_deck;
    for (const int value : state.expansions)
        if (value != 0) expansions.emplace_back(value);
    for (const int card : members(state.expansion_deck))
        expansion_deck.emplace_back(ExpansionValue[card]);

    Table table = Table::Dict{{"round", state.round},
                              {"order", order},
                              {"expansion", expansions},
                              {"market", market_table(state, players_)},
                              {"wells", sorted_names(numbers_of(state.wells), corner_names())},
                              {"discard", pile_names(state.discard)},
                              {"dignitaries", dignitaries_table(state, players_)},
                              {"tribes", tribes},
                              {"expansion_deck", expansion_deck},
                              {"player", state.actor < 0 ? Table() : Table(state.actor)},
                              {"scores", scores},
                              {"camels", camels}};
    add_progress(table, state);
    return table;
}

}  // namespace nomads::assyria
