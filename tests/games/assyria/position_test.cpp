#include "tests/games/assyria/match.h"
#include "tests/support/errors.h"

namespace nomads::assyria {
namespace {

using testing::ElementsAre;

std::string spelt(std::string_view text) { return Assyria::name(Assyria::parse(words_of(text))); }

// The harvest of round 4, with some keys replaced.
Table harvest_with(const std::string& changes) {
    Table table = table_of(
        "'round': 4, 'expansion': [3, 2],"
        "'market': [['salt1', 'date2', 'wild'], ['palm1', 'palm1', 'grape3']],"
        "'tribes': [{'ziggurats': ['b1'], 'huts': ['c1']}, {'ziggurats': {'e6': 2}}]");
    const Table changed = table_of(changes);
    for (const auto& [key, field] : Field(changed).entries()) table[key] = field.table();
    return table;
}

std::string first_tribe(const std::string& fields) {
    return "'tribes': [{" + fields + "}, {'ziggurats': ['e6']}]";
}

TEST(AssyriaNotation, AcceptsItalianFoodsAndAWellsHexesInAnyOrder) {
    EXPECT_EQ(spelt("USE  uva2"), "use grape2");
    EXPECT_EQ(spelt("draw palma1"), "draw palm1");
    EXPECT_EQ(spelt("buy sale3"), "buy salt3");
    EXPECT_EQ(spelt("draft orzo 2"), "draft barley2");
    EXPECT_EQ(spelt("use datteri3"), "use date3");
    EXPECT_EQ(spelt("well c2-B1-c1"), "well b1-c1-c2");
    EXPECT_EQ(spelt("well c2 b1 c1"), "well b1-c1-c2");
}

TEST(AssyriaNotation, AMistakeGetsItsCauseAndTheNearestName) {
    for (const auto& mistake :
         std::vector<std::pair<std::string, std::string>>{{"hut c9", "there is no hex c9"},
                                                          {"zigurat c3", "did you mean ziggurat?"},
                                                          {"use grpe2", "did you mean grape2?"},
                                                          {"dignitary hihg", "did you mean high?"},
                                                          {"draw plow", "not a food card"},
                                                          {"well b1-c1", "three hexes"},
                                                          {"well b2-b3-c3", "between the rivers"},
                                                          {"offer 4", "choose from 1, 2, 3"},
                                                          {"hut", "like \"hut a1\""},
                                                          {"pass 1", "nothing comes after"}})
        EXPECT_ERROR(spelt(mistake.first), mistake.second);
}

TEST(AssyriaOptions, UnknownOnesAreRefused) {
    EXPECT_ERROR(Assyria(2, table_of("'influence': 'simpel'")), "did you mean simple?");
    EXPECT_ERROR(Assyria(2, table_of("'wells': 3")), "no option wells");
}

TEST(AssyriaTable, WhatIsLeftOutIsFilledInAndAHarvestHasNoFurtherKeys) {
    const Assyria game(2, Table());
    EXPECT_EQ(
        to_json(game.table(game.state_from(harvest_with("")))),
        to_json(table_of(
            "'round': 4, 'order': [0, 1], 'expansion': [3, 2],"
            "'market': [['salt1', 'date2', 'wild'], ['palm1', 'palm1', 'grape3']], 'wells': [],"
            "'discard': [], 'dignitaries': {'high': [], 'middle': [], 'low': []}, 'tribes': ["
            "{'huts': ['c1'], 'ziggurats': {'b1': 1}, 'hand': [], 'offering': 0},"
            "{'huts': [], 'ziggurats': {'e6': 2}, 'hand': [], 'offering': 0}],"
            "'expansion_deck': [2, 3, 3, 3, 4], 'player': 0, 'scores': [0, 0], 'camels': [0, 0]")));
}

TEST(AssyriaTable, OneGapInTheMarketTellsWhoHasHarvested) {
    const Match match(
        "'round': 2, 'expansion': [4, 3], 'order': [1, 0],"
        "'market': [['salt1', '-', 'wild'], ['palm1', '-', 'uva3']]," +
        first_tribe("'ziggurats': ['b1']"));
    EXPECT_EQ(match["player"], "0");
    EXPECT_EQ(match["columns"], "[2]");
    EXPECT_THAT(match.legal(), ElementsAre("column 1", "column 3"));
}

TEST(AssyriaTable, AnImpossiblePositionIsRefusedWithItsFieldAndRule) {
    const Assyria game(2, Table());
    const std::string later = "'market': [], 'phase': ";
    for (const auto& fault : std::vector<std::pair<std::string, std::string>>{
             {"'markte': []", "did you mean market?"},
             {"'market': ['salt1', 'wild']", "If the harvest is over, add a phase"},
             {"'round': 9", "round: expected a whole number from 1 to 8"},
             {"'round': 5", "expansion: by now in round 5 this reign has turned 3 cards"},
             {"'round': 2", "expansion: the card of round 1 is a 4"},
             {"'round': 3, 'expansion': 3, 'dignitaries': {'low': [0]}",
              "dignitaries: nobody has spent"},
             {"'expansion_deck': [2, 2]",
              "expansion_deck[1]: the expansion deck has only 2 cards of 2"},
             {"'expansion_deck': [3]", "expansion_deck: by now in round 4 it holds 5, not 1"},
             {"'order': [1, 1]", "order[1]: seat 1 is listed twice"},
             {"'scores': [1, 2, 3]", "scores: needs an entry for each of the 2 players"},
             {"'camels': [11, 0]", "camels[0]: expected a whole number from 0 to 10"},
             {"'player': 1", "player: the harvest goes in turn order"},
             {"'columns': [1]", "market[0]: column 1 is taken"},
             {"'discard': ['palm1', 'palm1']", "discard[1]: the game has only 3 copies of palm1"},
             {"'market': [['salt1', 'date2', 'wild']]", "market: the harvest needs two rows of 3"},
             {"'market': [['wild', 'date2', 'salt1']]", "market[0]: a row is ordered by size"},
             {"'wells': ['f1-f2-g2']", "wells: g2 is not in play with 2 players"},
             {"'wells': ['b1-c1-c2']", "tribes[0].ziggurats: b1 touches a well"},
             {"'dignitaries': {'high': [0, 0, 1, 1]}", "dignitaries.high: has 4 entries"},
             {"'hungry': ['c1']", "hungry: belongs to the phase supply"},
             {"'phase': 'expand'", "market: the harvest leaves one column"},
             {later + "'expand', 'to_place': 3", "to_place: that is more than"},
             {later + "'supply'", "seat 0 can feed no hungry hut"},
             {later + "'supply', 'hungry': ['a1']", "hungry: a1 is not a hut of seat 0"},
             {later + "'feed', 'feeding': 'salt'", "feeding: huts are picked only when"},
             {later + "'wells'", "seat 0 can dig no well"},
             {later + "'spend'", "seat 0 can buy nothing"},
             {later + "'over'", "phase: the game ends after round 8"},
             {first_tribe("'ziggurats': ['a1']"), "first ziggurat stands on one of b1, b5, e2, e6"},
             {first_tribe("'ziggurats': ['b1', 'b2']"), "tribes[0].ziggurats: b2 is on a river"},
             {first_tribe("'ziggurats': ['b1', 'a1', 'a2', 'c1', 'd1']"),
              "a tribe has 4 ziggurats"},
             {first_tribe("'ziggurats': ['b1'], 'huts': ['b1']"), "tribes[0].huts: b1 is taken"},
             {first_tribe("'ziggurats': ['b1'], 'huts': ['c1', 'C1']"),
              "huts[1]: c1 is listed twice"},
             {first_tribe("'ziggurats': ['b1'], 'hand': ['plow', 'plow']"), "at most one plow"},
             {first_tribe("'ziggurats': ['b1'], 'offering': 4"), "gains at most 3 a round"},
             {"'round': 3, 'expansion': [3]," + first_tribe("'ziggurats': ['b1'], 'huts': ['b2']"),
              "the flood has just cleared"},
             {"'dignitaries': {'low': [0, 0, 0, 0, 0, 0], 'middle': [0, 0, 0, 0]}",
              "tribes[0].huts: a tribe has 10 huts"}})
        EXPECT_ERROR(game.state_from(harvest_with(fault.first)), fault.second) << fault.first;
}

TEST(AssyriaCheck, NoticesALostOrDoubledCard) {
    Match match(2);
    match.state.deck = without(match.state.deck, Card[Wild]);
    EXPECT_ERROR(match.game.check(match.state), "5 copies of wild, not 4");
    match.state.deck = FoodDeck;
    match.state.tribes[1].hand |= Card[0];
    EXPECT_ERROR(match.game.check(match.state), "3 copies of grape1, not 4");
}

}  // namespace
}  // namespace nomads::assyria
