// What the native fuzzers share.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <iostream>

#include "bindings/any_game.h"

namespace nomads::fuzz {

using Bytes = FuzzedDataProvider;

template <class Parse>
auto accepted(const Parse& parse) -> std::optional<decltype(parse())> {
    try {
        return parse();
    } catch (const Error& error) {
        require(*error.what() != '\0', "an error has no message");
        return std::nullopt;
    }
}

// A game, and the tables of every state and view along two random games of it.
struct Subject {
    std::shared_ptr<const AnyGame> game;
    std::vector<Table> states;
    std::vector<Table> views;
};

inline Move random_move(const AnyPosition& position, Rng& rng) {
    const std::vector<Move> moves = position.next_moves();
    require(!moves.empty(), "there is no move, but the game is not over");
    return moves[rng.below(static_cast<int>(moves.size()))];
}

inline Subject subject_of(std::string_view name, int players) {
    Subject subject = {make_game(name, players), {}, {}};
    Rng rng(players);
    for (int i = 0; i < 2; ++i)
        for (const auto state = subject.game->start();; state->play(random_move(*state, rng))) {
            subject.states.push_back(state->table());
            subject.views.push_back(state->view(rng.below(players))->table());
            if (state->actor() == Over) break;
        }
    return subject;
}

template <class T>
const T& any_of(const std::vector<T>& items, Bytes& bytes) {
    return items[bytes.ConsumeIntegralInRange<std::size_t>(0, items.size() - 1)];
}

inline const Subject& any_subject(Bytes& bytes) {
    static const std::vector<Subject> Subjects = [] {
        std::vector<Subject> subjects;
        for (const About& about : registered_games())
            for (int players = about.min_players; players <= about.max_players; ++players)
                subjects.push_back(subject_of(about.name, players));
        return subjects;
    }();
    return any_of(Subjects, bytes);
}

// Shows the input that was accepted, should it prove unsound.
void given(const Table& input, const auto& check) {
    try {
        check();
    } catch (...) {
        std::cerr << "Accepted: " << to_json(input) << '\n';
        throw;
    }
}

}  // namespace nomads::fuzz
