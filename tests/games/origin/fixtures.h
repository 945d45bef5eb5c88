// Positions and components for the tests, written as a user would write them.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/view.h"
#include "games/origin/origin.h"

namespace nomads::origin {

// JSON with ' for ", which reads better in C++.
inline Table json(std::string text) {
    std::ranges::replace(text, '\'', '"');
    return parse_json(text);
}

inline Table merged(Table table, const std::string& changes) {
    const Table entries = json(changes);
    for (const auto& [key, value] : *entries.get_if<Table::Dict>()) table[key] = value;
    return table;
}

// The first turn with the built-in components, but for `changes`.
inline Table position(const std::string& changes) {
    return merged(json(R"({
        'display': {'yellow': ['1a', '2a', '3a'], 'orange': ['1b', '2b', '3b'],
                    'purple': ['1c', '2c', '3c'], 'brown': ['1d', '1e', '2d', '4a', '4b', '5a']},
        'tokens': {'horn': 7, 'siberia': 5, 'sunda': 3, 'yukon': 6, 'amazon': 8},
        'straits': {'maghreb-iberia': 5, 'nile-levant': 5, 'horn-arabia': 4, 'indochina-sunda': 4,
                    'chukotka-alaska': 3, 'scandinavia-greenland': 4, 'mexico-orinoco': 3,
                    'senegal-cerrado': 3, 'patagonia-graham': 5, 'zealand-ross': 3, 'cape-maud': 4}
        })"),
                  changes);
}

// A row of regions, a to f, and so few cards that every deal can be listed.
inline Table small_components(const std::string& changes = "{}") {
    return merged(json(R"({
        'start': 'a',
        'regions': [{'name': 'a', 'continent': 'x', 'colour': 'brown'},
                    {'name': 'b', 'continent': 'x', 'colour': 'yellow'},
                    {'name': 'c', 'continent': 'x', 'colour': 'yellow'},
                    {'name': 'd', 'continent': 'y', 'colour': 'yellow'},
                    {'name': 'e', 'continent': 'y', 'colour': 'yellow'},
                    {'name': 'f', 'continent': 'y', 'colour': 'purple'}],
        'borders': [['a', 'b'], ['b', 'c'], ['d', 'e'], ['e', 'f']],
        'straits': [['c', 'd']], 'strait_tokens': [9], 'tiles': {'1a': 3, '2a': 1},
        'display': {'yellow': 0, 'orange': 0, 'purple': 0, 'brown': 1},
        'action_cards': [{'name': 'run', 'copies': 3, 'effect': 'extra_reach', 'amount': 3},
                         {'name': 'war', 'copies': 2, 'effect': 'ignore_strength'},
                         {'name': 'again', 'copies': 2, 'effect': 'extra_action'},
                         {'name': 'feast', 'effect': 'extra_reward'}],
        'permanent_cards': [{'name': 'bow', 'level': 1, 'effect': 'equal_strength'}],
        'objective_cards': [{'name': 'pair', 'copies': 2, 'points': 2, 'goal': 'continents', 'count': 2},
                            {'name': 'east', 'copies': 4, 'points': 7, 'goal': 'continent', 'of': 'y', 'count': 1}]
        })"),
                  changes);
}

inline Origin game_with(const Table& components, int players = 2,
                        const std::string& options = "{}") {
    return {players, merged(Table::Dict{{"components", components}}, options)};
}

inline Names names_of(const Origin& game, const Origin::Moves& moves) {
    Names names;
    for (const Move move : moves) names.push_back(game.name(move));
    return names;
}

// A game in progress, which refuses an illegal move.
struct Sitting {
    Origin game;
    State state;

    Sitting(Origin rules, const Table& table)
        : game(std::move(rules)), state(game.state_from(table)) {}
    explicit Sitting(const std::string& changes, const std::string& options = "{}")
        : Sitting(Origin(2, json(options)), position(changes)) {}

    Names moves(const std::string& prefix = "") const {
        Origin::Moves list;
        next_moves(game, state, list);
        Names names = names_of(game, list);
        std::erase_if(names, [&](const std::string& name) { return !name.starts_with(prefix); });
        return names;
    }

    Sitting& play(const std::string& list) {
        for (const std::string& text : split(list, ',')) {
            game.play(state, game.parse(words_of(legal(normalised(text)))));
            game.check(state);
        }
        return *this;
    }

    int score(Seat seat) const { return Origin::score(state, seat); }
    Seat actor() const { return Origin::actor(state); }
    Table at(const std::string& key) const { return game.table(state)[key]; }

  private:
    std::string legal(const std::string& move) const {
        index_of("legal move", move, moves());
        return move;
    }
};

}  // namespace nomads::origin
