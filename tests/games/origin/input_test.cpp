#include "core/playout.h"
#include "tests/games/origin/fixtures.h"
#include "tests/support/errors.h"

namespace nomads::origin {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(OriginNotation, NamesTheNearestWord) {
    const Origin game(2, Table());
    for (const auto& entry : Cases{{"evolve white21 sahell", "did you mean sahel?"},
                                   {"migrat sahel nile", "did you mean migrate?"},
                                   {"play tribalwar", "did you mean tribal-war?"},
                                   {"discard raid", "there is no objective raid"},
                                   {"play ?", "there is no card ?"},
                                   {"swap nile", "swap <region> <region>"}})
        EXPECT_ERROR(game.parse(words_of(entry.first)), entry.second);
    EXPECT_GE(game.parse(words_of("Keep ?")).id, game.num_moves());
    EXPECT_EQ(game.name(game.parse(words_of("play Long March"))), "play long-march");
    EXPECT_EQ(game.name(game.parse(words_of("evolve tan 13 nile"))), "evolve tan13 nile");
}

TEST(OriginOptions, HoldComponentsOnlyIfTheyAreNotBuiltIn) {
    const Origin standard(2, Table());
    EXPECT_EQ(game_with(standard.components()).options(), standard.options());

    const Origin renamed = game_with(merged(standard.components(), "{'name': 'mine'}"));
    EXPECT_EQ(renamed.options()["components"], renamed.components());
    EXPECT_EQ(renamed.fingerprint(), standard.fingerprint());
    EXPECT_NE(game_with(merged(standard.components(), "{'start': 'nile'}")).fingerprint(),
              standard.fingerprint());
}

TEST(OriginOptions, WarnThatTheLastSeatCanBeWalledIn) {
    const Table options = json("{'evolve_from': 'own', 'recolour': false}");
    EXPECT_EQ(Origin(3, options).warnings().size(), 1U);
    EXPECT_EQ(Origin(2, options).warnings().size(), 0U);
    EXPECT_ERROR(Origin(2, json("{'max_turns': 61}")), "max_turns");
}

TEST(OriginComponents, AreRefusedByField) {
    const Cases cases = {
        {"{'action_cards': [{'name': 'thief', 'effect': 'steal_card'}]}",
         "components.action_cards[0].effect: there is no effect steal_card"},
        {"{'action_cards': [{'name': 'run', 'effect': 'extra_reach'}]}", "\"amount\" is missing"},
        {"{'action_cards': [{'name': 'bow', 'effect': 'any_pawn'}]}",
         "permanent_cards[0].name: the name bow is used twice"},
        {"{'action_cards': [{'name': 'tribal war', 'effect': 'any_pawn'}]}",
         "name: a name is one word"},
        {"{'action_cards': [{'name': '?', 'effect': 'any_pawn'}]}", "name: a name is one word"},
        {"{'action_cards': [{'name': 'm', 'copies': 64, 'effect': 'any_pawn'}]}", "the most is 64"},
        {"{'objective_cards': [{'name': 'o', 'points': 1, 'goal': 'luck', 'count': 1}]}",
         "objective_cards[0].goal: there is no goal luck"},
        {"{'borders': [['a', 'z']]}", "borders[0][1]: there is no region z"},
        {"{'straits': [['c', 'c']]}", "straits[0]: c cannot be joined to itself"},
        {"{'strait_tokens': []}", "strait_tokens has 0 tokens for 1 straits"},
        {"{'tiles': {'6a': 1}}", "tiles.6a: a tile is named by its level"},
        {"{'version': 2}", "version: this release reads only version 1"},
        {"{'boarders': []}", "did you mean borders?"}};
    for (const auto& entry : cases)
        EXPECT_ERROR(game_with(small_components(entry.first)), entry.second);
}

// A ring of regions with as many straits, designs and cards as a file may have.
Table largest_components(int regions) {
    const auto region = [&](int i) { return concat("r", i % regions); };
    Table::List places, borders, straits, objectives;
    for (int i = 0; i < regions; ++i) {
        places.emplace_back(Table::Dict{
            {"name", region(i)}, {"continent", region(i / 2)}, {"colour", colour_names()[i % 5]}});
        borders.emplace_back(Names{region(i), region(i + 1)});
        if (i < MaxStraits) straits.emplace_back(Names{region(i), region(regions - 2 - i)});
        if (i < MaxCards - 9)
            objectives.push_back(json(concat("{'name': 'o", i, "', 'points': 3, 'count': 1,",
                                             "'goal': 'continent', 'of': '", region(i / 2), "'}")));
    }
    Table file = small_components("{'start': 'r0', 'tiles': {}}");
    for (int i = 0; i < MaxDesigns; ++i) file["tiles"][concat(1 + i % Levels, "d", i)] = 2;
    file["regions"] = places;
    file["borders"] = borders;
    file["straits"] = straits;
    file["objective_cards"] = objectives;
    file["strait_tokens"] = file["hunting_tokens"] = std::vector(MaxTokens, 4);
    return file;
}

TEST(OriginComponents, MayReachEveryLimitButNotPassIt) {
    const Origin game = game_with(largest_components(MaxRegions), 4);
    Rng rng(1);
    std::vector<Word> words(game.feature_words());
    for (State state = game.start(); Origin::actor(state) != Over;
         game.play(state, game.sample_move(state, rng))) {
        ASSERT_TRUE(same_bytes(game.state_from(game.table(state)), state));
        game.features(Origin::view(state, 3), words);
    }
    EXPECT_ERROR(game_with(largest_components(MaxRegions + 1)),
                 "regions: has 65 entries, but the most is 64");
}

TEST(OriginPositions, AreRefusedByTheRuleThatTheyBreak) {
    const Cases cases = {
        {"{'tribes': [{'hand': ['clan']}, {'objectives': ['clan']}]}",
         "tribes[1].objectives[0]: clan is in too many places"},
        {"{'tribes': [{'hand': ['?purple']}]}", "needs \"seat\""},
        {"{'tribes': [{'hand': ['clan', 'giants', 'africa']}]}", "2 objectives at most"},
        {"{'tribes': [{'tiles': ['2a']}]}", "tribes[0].tiles: each tile of level 2 needs"},
        {"{'tribes': [{'tiles': ['5a']}]}", "5a is in too many places"},
        {"{'tribes': [{'permanents': ['bow', 'bow']}]}", "two of the same name"},
        {"{'tribes': [{'hunted': [4]}]}", "tokens: each of the 5 green regions"},
        {"{'pawns': {'nile': 'tan21 p0', 'cape': 'tan21 p1'}}", "pawns.cape: tan21 is in too many"},
        {"{'pawns': {'nile': 'tan21'}}", "needs an owner"},
        {"{'pawns': {'congo': 'tan21 p0'}}", "the neutral white11 stays"},
        {"{'pawns': {'nile': 'tan21 p2'}}", "there is no seat p2"},
        {"{'straits': {}}", "straits: maghreb-iberia has no token"},
        {"{'display': {}}", "display: the yellow area is filled to 3"},
        {"{'turn': 2, 'player': 0}", "player: turn 2 belongs to seat 1"},
        {"{'phase': 'reward'}", "region: a reward needs"},
        {"{'phase': 'raid'}", "there is no tile to take"},
        {"{'scores': [1, 0]}", "scores[0]: the pieces of this seat score 0"},
        {"{'tribes': [{}, {'hand': ['clan']}], 'memory': {'p0': {'p1': ['clan']}}}",
         "holds a card that is ruled out"},
        {"{'tribe': []}", "did you mean tribes?"}};
    for (const auto& entry : cases) EXPECT_ERROR(Sitting{entry.first}, entry.second);
}

TEST(OriginPositions, LeaveOutWhatCanBeWorkedOut) {
    const Origin game(2, Table());
    Table table = game.table(game.view_from(position(R"({
        'seat': 1, 'pawns': {'Nile': 'Tan11 0', 'levant': {'pawn': 'tan12', 'owner': 'p0'}},
        'tribes': [{'hand': ['?purple']}]})")));
    EXPECT_EQ(table["player"], 1);
    EXPECT_EQ(table["scores"], json("[6, 0]"));
    EXPECT_EQ(table["straits"]["nile-levant"]["owner"], 0);
    EXPECT_EQ(table["pawns"]["congo"]["pawn"], "white11");
}

// Changes, drops or repeats one entry, somewhere in the table.
Table mutated(const Table& table, Rng& rng) {
    static const Table Values =
        json(R"([null, 0, 1, 2, 3, 64, -1, true, [], {}, '', 'yellow', 'purple',
        'reward', 'keep', 'draw', 'discard', 'reveal', 'over', 'token', 'run', 'east', '?yellow', 'b'])");
    const auto change = [&](auto items, auto value_of) -> Table {
        const auto chosen = items.begin() + rng.below(static_cast<int>(items.size()));
        const int way = rng.below(8);
        if (way == 0) items.erase(chosen);
        if (way == 1) items.push_back(typename decltype(items)::value_type(*chosen));
        if (way > 1) value_of(*chosen) = mutated(value_of(*chosen), rng);
        return items;
    };
    if (const auto* list = table.get_if<Table::List>(); list != nullptr && !list->empty())
        return change(*list, [](Table& item) -> Table& { return item; });
    if (const auto* dict = table.get_if<Table::Dict>(); dict != nullptr && !dict->empty())
        return change(*dict, [](auto& entry) -> Table& { return entry.second; });
    const Table::List& values = *Values.get_if<Table::List>();
    return values[rng.below(static_cast<int>(values.size()))];
}

void play_out(const Origin& game, State state, Rng& rng) {
    State copy = state;
    game.playout(copy, rng);
    std::vector<Word> words(game.feature_words());
    while (Origin::actor(state) != Over) {
        game.features(Origin::view(state, 0), words);
        const bool guided = Origin::actor(state) != Chance && rng.below(2) == 0;
        game.play(state, guided ? game.guided_move(state, rng) : game.sample_move(state, rng));
        ASSERT_NO_THROW(game.check(state));
    }
}

constexpr int Mutations = 1500;

TEST(OriginPositions, ThatAreAcceptedCanBePlayedToTheEnd) {
    const Origin game = game_with(small_components(), 3, "{'max_turns': 6}");
    Rng rng(4);
    int accepted = 0;
    State state = game.start();
    for (int i = 0; i < Mutations; ++i) {
        if (Origin::actor(state) == Over) state = game.start();
        game.play(state, game.sample_move(state, rng));
        const bool whole = i % 2 == 0;
        const Table table =
            mutated(whole ? game.table(state) : game.table(Origin::view(state, 1)), rng);
        State loaded;
        try {
            loaded = whole ? game.state_from(table) : game.sample(game.view_from(table), rng);
        } catch (const Error&) {
            continue;
        }
        ++accepted;
        SCOPED_TRACE(to_json(table));
        play_out(game, loaded, rng);
    }
    EXPECT_GT(accepted, Mutations / 20);
}

TEST(OriginComponents, ThatAreAcceptedCanBePlayedToTheEnd) {
    Rng rng(5);
    int accepted = 0;
    for (int i = 0; i < Mutations; ++i) {
        const Table file = mutated(small_components(), rng);
        std::optional<Origin> game;
        try {
            game = game_with(file, 2 + i % 3, "{'max_turns': 6}");
        } catch (const Error&) {
            continue;
        }
        ++accepted;
        SCOPED_TRACE(to_json(file));
        play_out(*game, game->start(), rng);
    }
    EXPECT_GT(accepted, Mutations / 20);
}

}  // namespace
}  // namespace nomads::origin
