#include "tests/games/assyria/match.h"

namespace nomads::assyria {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Not;
using testing::UnorderedElementsAre;

// Round 4 of two players. Seat 0 has these fields, and seat 1 a ziggurat and a camel to spend.
Match duel(const std::string& fields, const std::string& tribe, int camels = 0) {
    return Match(concat("'round': 4, 'expansion': [3, 2], 'camels': [", camels, ", 1], ", fields,
                        ", 'tribes': [{", tribe, "}, {'ziggurats': ['e6']}]"));
}

// The scores of a flood with these huts seated, among tribes that have nothing else.
std::string prizes(int players, int round, const std::string& seated,
                   const std::string& options = "") {
    const std::array<Names, 3> starts = {
        {{"b1", "b5"}, {"b5", "e2", "g6"}, {"b1", "b5", "i2", "i6"}}};
    Names tribes;
    for (const std::string& start : starts[players - 2])
        tribes.push_back("{'ziggurats': ['" + start + "']}");
    std::vector<int> camels(players);
    camels.back() = 1;
    return Match(concat("'phase': 'spend', 'round': ", round,
                        ", 'expansion': ", round == 2 ? "[4, 3]" : "[4, 2, 3]",
                        ", 'player': ", players - 1, ", 'camels': ", to_json(camels),
                        ", 'dignitaries': {", seated, "}, 'tribes': [", joined(tribes), "]"),
                 options)
        .play("pass")["scores"];
}

TEST(AssyriaSetUp, RowsAreOrderedBySizeThenAsDrawnWithWildsLast) {
    Match match(2);
    match.play("draw wild, draw salt3, draw date1, draw salt2, draw grape2, draw palm2");
    EXPECT_EQ(match["market"], "[['date1','salt3','wild'],['salt2','grape2','palm2']]");
    EXPECT_THAT(match.legal(), ElementsAre("start b1", "start b5", "start e2", "start e6"));
}

TEST(AssyriaSetUp, TheDraftRunsBackwardsAndColumnsGiveTheNewOrder) {
    Match match(2);
    match.play("draw salt1, draw salt1, draw salt1, draw date1, draw date2, draw date3");
    match.play("start b1, start e6, draw wild, draw palm2, draft wild, draft palm2, column 3");
    EXPECT_THAT(match.legal(), ElementsAre("column 1", "column 2"));
    match.play("column 1");
    EXPECT_EQ(match["order"], "[1,0]");
    EXPECT_EQ(match.tribe(1, "hand"), "['date1','plow','salt1','wild']");
    EXPECT_EQ(match["market"], "[['date2'],['salt1']]");
}

TEST(AssyriaMarket, TheDiscardsBecomeTheDeckAndThenPlacesStayEmpty) {
    Match match = hoarding({"salt1", "date3", "wild", "palm2"});
    Table table = match.game.table(match.state);
    table["discard"] = Names{"date3", "wild", "palm2"};
    match.state = match.game.state_from(table);
    EXPECT_THAT(match.play("expansion 3").legal(), ElementsAre("draw salt1"));
    EXPECT_EQ(match.play("draw salt1")["discard"], "[]");
    match.play("draw wild, draw date3, draw palm2");
    EXPECT_EQ(match["market"], "[['salt1','date3','wild'],['palm2']]");
    EXPECT_EQ(match.play("column 3, column 2").tribe(0, "hand"), "['wild']");
}

TEST(AssyriaMarket, AnEmptyColumnMayBeTaken) {
    Match match = hoarding({});
    EXPECT_THAT(match.play("expansion 3").legal(), ElementsAre("column 1", "column 2", "column 3"));
    EXPECT_EQ(match.play("column 3, column 2")["order"], "[1,0]");
}

TEST(AssyriaExpansion, EachHutOpensTheWayAndTheirOrderLeavesNoTrace) {
    Match match = duel("'phase': 'expand'", "'ziggurats': ['b1'], 'hand': ['plow']");
    Match other = match;
    EXPECT_THAT(match.legal(), ElementsAre("hut a1", "hut a2", "hut b2", "hut c1", "hut c2"));
    EXPECT_THAT(match.play("hut c2").legal(), Contains("hut c3"));
    EXPECT_TRUE(same_bytes(match.play("hut a1").state, other.play("hut a1, hut c2").state));
}

TEST(AssyriaExpansion, StopsWhenNoHexIsLeft) {
    Match match(
        "'round': 2, 'expansion': [4, 4], 'phase': 'expand', 'tribes': ["
        "{'ziggurats': ['b1'], 'hand': ['palm1']},"
        "{'ziggurats': ['e2'], 'huts': ['a2', 'b2', 'c1', 'c2']}]");
    EXPECT_THAT(match.legal(), ElementsAre("hut a1"));
    EXPECT_THAT(match.play("hut a1").legal(), ElementsAre("use palm1"));
}

TEST(AssyriaExpansion, IsSkippedWhenTheTribeIsHemmedIn) {
    Match match(
        "'round': 2, 'expansion': [4, 4], 'phase': 'supply', 'order': [1, 0], 'tribes': ["
        "{'ziggurats': ['b1']}, {'ziggurats': ['e2'], 'huts': ['a1', 'a2', 'b2', 'c1', 'c2'],"
        "'hand': ['palm1', 'date2', 'salt2']}]");
    match.play("use palm1, use date2, use salt2");
    EXPECT_EQ(match["phase"], "'spend'");
    EXPECT_EQ(match["scores"], "[1,4]");
}

TEST(AssyriaExpansion, PlacesNoMoreThanTheStockHolds) {
    Match match =
        duel("'phase': 'expand', 'dignitaries': {'low': [0, 0, 0, 0, 0], 'middle': [0, 0, 0, 0]}",
             "'ziggurats': ['b1'], 'hand': ['plow']");
    EXPECT_THAT(match.play("hut a1").legal(), ElementsAre("use plow"));
}

TEST(AssyriaSupply, HutsArePickedOnlyWhenTheCardFallsShortAndTheRestStarve) {
    Match match = duel("'phase': 'supply'",
                       "'ziggurats': ['b1'], 'huts': ['a1', 'b3', 'd2', 'a2', 'c1'],"
                       "'hand': ['palm2', 'date3', 'grape1']");
    EXPECT_THAT(match.legal(), ElementsAre("use palm2", "use date3"));
    EXPECT_THAT(match.play("use date3, use palm2").legal(),
                ElementsAre("feed a1", "feed b3", "feed d2"));
    match.play("feed b3, feed d2");
    EXPECT_EQ(match.tribe(0, "huts"), "['a2','b3','d2']");
    EXPECT_EQ(match.tribe(0, "hand"), "['grape1']");
    EXPECT_EQ(match["discard"], "['date3','palm2']");
}

TEST(AssyriaIncome, RiverHutsEarnCamelsButNoPoints) {
    Match match =
        duel("'phase': 'supply', 'hungry': ['a1']",
             "'ziggurats': {'b1': 2}, 'huts': ['a1', 'c3', 'b2', 'd2', 'c5'], 'hand': ['wild']");
    match.play("use wild");
    EXPECT_EQ(match["scores"], "[5,0]");
    EXPECT_EQ(match["camels"], "[8,1]");
}

TEST(AssyriaIncome, CamelsBeyondTenAreLost) {
    Match match =
        duel("'phase': 'supply'", "'ziggurats': ['b1'], 'huts': ['b2'], 'hand': ['plow']", 9);
    EXPECT_EQ(match.play("use plow")["camels"], "[10,1]");
}

TEST(AssyriaWells, ScoreByTheReignAndRunOut) {
    Match match = duel(
        "'phase': 'wells', 'wells': ['a5-a6-b5', 'a6-b5-b6', 'b5-b6-c6', 'b6-c6-c7',"
        "'c6-c7-d6', 'c6-d5-d6', 'c1-c2-d1']",
        "'ziggurats': ['b1'], 'huts': ['c1', 'c2', 'd1', 'd2', 'e1', 'e2']");
    EXPECT_THAT(match.legal(),
                UnorderedElementsAre("well c2-d1-d2", "well d1-d2-e2", "well d1-e1-e2", "pass"));
    match.play("well d1-e1-e2");
    EXPECT_EQ(match["player"], "1");
    EXPECT_EQ(match["scores"], "[10,0]");
}

TEST(AssyriaSpending, AZigguratAvoidsRiversAndWellsAndGainsOneLevelARound) {
    Match match = duel("'phase': 'spend', 'wells': ['c1-c2-d1']",
                       "'ziggurats': ['b1'], 'huts': ['a1', 'b2', 'c1']", 10);
    EXPECT_THAT(match.legal(), AllOf(Contains("ziggurat a1"), Not(Contains("ziggurat b2")),
                                     Not(Contains("ziggurat c1"))));
    EXPECT_THAT(match.play("ziggurat a1").legal(),
                AllOf(Contains("extend b1"), Not(Contains("extend a1"))));
    EXPECT_EQ(match.play("extend b1").tribe(0, "ziggurats"), "{'a1':1,'b1':2}");
    EXPECT_EQ(match["camels"], "[1,1]");
}

TEST(AssyriaSpending, OneCardAndThreeOfferingsARoundAndOnePlow) {
    Match match =
        duel("'phase': 'spend', 'market': ['salt1', 'wild']", "'ziggurats': {'b1': 3}", 10);
    match.play("buy salt1, buy plow, offer 2");
    EXPECT_THAT(match.legal(), ElementsAre("dignitary high", "dignitary middle", "dignitary low",
                                           "offer 1", "pass"));
    EXPECT_EQ(match["camels"], "[5,1]");
}

TEST(AssyriaSpending, EndsWithoutAPassWhenNothingCanBeBought) {
    Match match =
        duel("'phase': 'spend', 'dignitaries': {'high': [1, 1, 1]}", "'ziggurats': ['b1']", 4);
    EXPECT_THAT(match.legal(), Not(Contains("dignitary high")));
    EXPECT_EQ(match.play("dignitary low, dignitary low")["player"], "1");
}

TEST(AssyriaFlood, CardsFourTwoAndThreePayNineThenFive) {
    EXPECT_EQ(prizes(3, 5, "'low': [0, 0, 0, 1, 1, 2]"), "[9,5,2]");
    EXPECT_EQ(prizes(2, 5, "'low': [0, 0, 1]", "'influence': 'simple'"), "[9,5]");
    EXPECT_EQ(prizes(4, 5, "'low': [0, 1, 2, 3]", "'influence': 'simple'"), "[9,5,2,0]");
}

TEST(AssyriaFlood, TheSecondOfTwoGetsOnlyTheLowestCardAndNothingAtFirst) {
    EXPECT_EQ(prizes(2, 2, "'low': [0, 0, 1]"), "[7,0]");
    EXPECT_EQ(prizes(2, 5, "'low': [0, 0, 1]"), "[9,2]");
}

TEST(AssyriaFlood, FourPlayersHaveAnExtraCardAfterTheFirstReign) {
    EXPECT_EQ(prizes(4, 2, "'low': [0, 1, 2, 3]"), "[7,3,0,0]");
    EXPECT_EQ(prizes(4, 5, "'low': [0, 1, 2, 3]"), "[13,9,5,2]");
}

TEST(AssyriaFlood, TiesGoToMoreHutsThenToTheBestSeatAndNoInfluenceScoresNothing) {
    EXPECT_EQ(prizes(3, 5, "'middle': [0], 'low': [1, 1]"), "[5,9,0]");
    EXPECT_EQ(prizes(3, 5, "'middle': [2, 1], 'low': [1, 2]"), "[0,5,9]");
}

TEST(AssyriaFlood, HighGivesOneFourOrEight) {
    EXPECT_EQ(prizes(3, 5, "'high': [0, 1, 1]"), "[6,13,0]");
    EXPECT_EQ(prizes(3, 5, "'high': [1, 1, 1]"), "[0,17,0]");
}

TEST(AssyriaFlood, ClearsRiversPaysFavoursAndScoresOfferings) {
    Match match(
        "'round': 5, 'expansion': [4, 2, 3], 'phase': 'spend', 'player': 1, 'camels': [0, 1],"
        "'dignitaries': {'middle': [0], 'low': [0, 0]}, 'tribes': [{'ziggurats': {'b1': 3, 'a1': "
        "1},"
        "'huts': ['b2', 'c1'], 'offering': 7}, {'ziggurats': ['e6']}]");
    match.play("pass");
    EXPECT_EQ(match["scores"], "[17,0]");
    EXPECT_EQ(match["camels"], "[2,1]");
    EXPECT_EQ(match.tribe(0, "huts"), "['c1']");
    EXPECT_EQ(match.tribe(0, "hand"), "['plow']");
    EXPECT_EQ(match.tribe(0, "offering"), "0");
    EXPECT_EQ(Assyria::deck(match.state), 1);
}

TEST(AssyriaEnd, LevelsThePlowAndPairsOfCamelsScore) {
    Match match(
        "'round': 8, 'expansion': [4, 2, 3], 'phase': 'spend', 'camels': [5, 0], 'tribes': ["
        "{'ziggurats': {'b1': 3, 'a1': 1}, 'hand': ['plow']}, {'ziggurats': ['e6']}]");
    EXPECT_EQ(match.play("pass")["scores"], "[7,1]");
    EXPECT_EQ(Assyria::actor(match.state), Over);
}

TEST(AssyriaEnd, WithTheOptionAZigguratScoresOneWhateverItsLevels) {
    Match match(
        "'round': 8, 'expansion': [4, 2, 3], 'phase': 'spend', 'camels': [5, 0], 'tribes': ["
        "{'ziggurats': {'b1': 3, 'a1': 1}, 'hand': ['plow']}, {'ziggurats': ['e6']}]",
        std::string("'final_bonus': 'ziggurats'"));
    EXPECT_EQ(match.play("pass")["scores"], "[5,1]");
}

TEST(AssyriaBoard, ShiftsAgreeWithTheCoordinates) {
    for (int hex = 0; hex < NumHexes; ++hex) EXPECT_EQ(neighbours(bit(hex)), Adjacent[hex]);
    for (int corner = 0; corner < NumCorners; ++corner) {
        const Hexes three = hexes_around(Corner[corner]);
        EXPECT_EQ(numbers_of(corners_within(three)), bit(corner));
        for (const int hex : members(three)) {
            EXPECT_EQ(count(Adjacent[hex] & three), 2);
            EXPECT_EQ(hexes_completing(three ^ bit(hex), Corner[corner]), bit(hex));
        }
    }
}

}  // namespace
}  // namespace nomads::assyria
