// A game of Assyria that tests set up from a table and drive by notation.
#pragma once

#include <gmock/gmock.h>

#include "core/field.h"
#include "core/playout.h"
#include "core/view.h"
#include "games/assyria/assyria.h"

namespace nomads::assyria {

// JSON without the outer braces, and with single quotes.
inline Table table_of(std::string text) {
    std::ranges::replace(text, '\'', '"');
    return parse_json("{" + text + "}");
}

class Match {
  public:
    explicit Match(int players) : game(players, Table()), state(game.start()) {}

    explicit Match(const std::string& position, const std::string& options = "")
        : Match(table_of(position), table_of(options)) {}

    Names legal() const {
        MoveList<Assyria> moves;
        next_moves(game, state, moves);
        Names names;
        for (const Move move : moves) names.push_back(Assyria::name(move));
        return names;
    }

    // Moves between commas. Each must be legal, and leave a position that its table gives back.
    Match& play(std::string_view moves) {
        for (const std::string& text : split(moves, ',')) {
            const Move move = Assyria::parse(words_of(text));
            require(std::ranges::count(legal(), Assyria::name(move)) == 1, text, " is not among ",
                    joined(legal()));
            game.play(state, move);
            EXPECT_TRUE(same_bytes(game.state_from(game.table(state)), state)) << text;
        }
        return *this;
    }

    // An entry of the table, or of a tribe's, as JSON with single quotes.
    std::string operator[](std::string_view key) const { return text_of(game.table(state)[key]); }
    std::string tribe(Seat seat, std::string_view key) const {
        const Table table = game.table(state);
        return text_of(Field(table)["tribes"].items(MaxSeats)[seat][key].table());
    }

    Assyria game;
    State state;

  private:
    Match(const Table& position, const Table& options)
        : game(static_cast<int>(Field(position)["tribes"].items(MaxSeats).size()), options),
          state(game.state_from(position)) {}

    static std::string text_of(const Table& table) {
        std::string text = to_json(table);
        std::ranges::replace(text, '"', '\'');
        return text;
    }
};

// Two tribes that hold every food card but `left_out`, at the turn of round 7's expansion card.
inline Match hoarding(const Names& left_out) {
    Names hand;
    for (const int place : members(FoodDeck))
        hand.push_back(words_of(Assyria::name(UseCard(Faces[place].kind)))[1]);
    for (const std::string& card : left_out) hand.erase(std::ranges::find(hand, card));
    return Match(
        "'round': 7, 'phase': 'reveal', 'expansion': [3], 'tribes': [{'ziggurats': ['b1']},"
        "{'ziggurats': ['e6'], 'hand': " +
        to_json(hand) + "}]");
}

}  // namespace nomads::assyria
