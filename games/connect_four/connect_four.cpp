#include "connect_four.h"

#include "../../core/field.h"

namespace nomads::connect_four {

static_assert(OpenGame<ConnectFour>);

ConnectFour::ConnectFour(int /*players*/, const Table& options) {
    Field(options).allow_only({}, "option");
}

std::string ConnectFour::name(Move move) { return std::to_string(move.id + 1); }

Move ConnectFour::parse(const Names& words) {
    static const Names ColumnNames = {"1", "2", "3", "4", "5", "6", "7"};
    return Move(index_of("column", joined(words, " "), ColumnNames));
}

void ConnectFour::check(const State& state) {
    require((state.mover & state.waiter) == 0, "a cell holds one disc");
    require((state.filled() & (state.filled() + Bottom)) == 0, "a disc cannot float above a gap");
    require(count(state.waiter) - count(state.mover) == state.turn(),
            "x moves first, so x has as many discs as o, or one more");
    require(!has_four(state.mover), "the game ends as soon as there are four in a line");
}

Table ConnectFour::table(const State& state) {
    Names rows;
    for (int row = Rows - 1; row >= 0; --row) {
        std::string& line = rows.emplace_back();
        for (int cell = row; cell < Columns * Stride; cell += Stride)
            line += has(state.discs(0), cell) ? 'x' : has(state.discs(1), cell) ? 'o' : '.';
    }
    return Table::Dict{{"board", rows},
                       {"player", actor(state) == Over ? Table() : Table(state.turn())},
                       {"scores", std::vector{score(state, 0), score(state, 1)}}};
}

ConnectFour::State ConnectFour::state_from(const Table& table) {
    const Field root(table);
    root.allow_only({"board", "player", "scores"});
    const std::vector<Field> rows = root["board"].items(Rows);  // empty rows on top may be left out
    std::array<Cells, 2> discs{};
    int row = static_cast<int>(rows.size());
    for (const Field& field : rows) {
        --row;
        const std::string line = joined(words_of(field.word()), "");
        if (line.size() != Columns || line.find_first_not_of("xo.") != std::string::npos)
            field.fail("a row is seven of x, o and ., not ", in_quotes(line));
        for (int column = 0; column < Columns; ++column)
            if (line[column] != '.')
                discs[line[column] == 'x' ? 0 : 1] |= bit(column * Stride + row);
    }
    const Seat turn = count(discs[0] | discs[1]) % 2;
    const State state = {discs[turn], discs[1 - turn]};
    check(state);

    if (const auto player = root.find("player"); player && player->integer(0, 1) != actor(state))
        player->fail("the board says otherwise");
    if (const auto scores = root.find("scores")) {
        Seat seat = 0;
        for (const Field& points : scores->items(2))
            if (points.integer(0, 1) != score(state, seat++))
                points.fail("the board says otherwise");
    }
    return state;
}

// Version 1 has four words, in which a cell is at 7 * column + row, from 0 at the bottom left: the
// viewer's discs, with bit 63 set on its turn; the opponent's; and the empty cells that would give
// each of the two four in a line.
void ConnectFour::features(const State& state, Seat seat, std::span<Word> words) {
    const Cells empty = Board & ~state.filled();
    words[0] = state.discs(seat) | (seat == state.turn() ? bit(63) : 0);
    words[1] = state.discs(1 - seat);
    words[2] = threats(state.discs(seat)) & empty;
    words[3] = threats(state.discs(1 - seat)) & empty;
}

}  // namespace nomads::connect_four
