#include "core/conformance.h"
#include "tests/games/origin/fixtures.h"
#include "tests/support/guided.h"

namespace nomads::origin {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

TEST(OriginRules, ConformsWithEveryNumberOfPlayersAndOtherComponents) {
    for (int players = 2; players <= 4; ++players)
        EXPECT_NO_THROW(check_conformance(game_with(small_components(), players), 3));
    const Table literal = json("{'evolve_from': 'own', 'recolour': false, 'max_turns': 12}");
    EXPECT_NO_THROW(check_conformance(Origin(4, literal), 4));
}

TEST(OriginRules, ANewPawnIsTallerStrongerOrRecoloured) {
    const auto in_sahel = [](const Sitting& sitting) {
        Names pawns;
        for (const std::string& move : sitting.moves("evolve"))
            if (move.ends_with("sahel")) pawns.push_back(words_of(move)[1]);
        return pawns;
    };
    EXPECT_THAT(in_sahel(Sitting("{}")), ElementsAre("white12", "white21", "black11", "tan11"));
    EXPECT_THAT(in_sahel(Sitting("{}", "{'recolour': false}")), ElementsAre("white12", "white21"));
    EXPECT_THAT(in_sahel(Sitting("{'tribes': [{'permanents': ['herbs']}]}")), Contains("white22"));
    EXPECT_EQ(
        in_sahel(Sitting("{'tribes': [{'hand': ['mutation']}]}").play("play mutation")).size(),
        26U);
}

TEST(OriginRules, AnOpponentsPawnIsAParentUnlessEvolvingFromOwn) {
    const std::string table = "{'pawns': {'gobi': 'tan11 p1'}}";
    EXPECT_THAT(Sitting(table).moves(), Contains("evolve tan21 china"));
    EXPECT_THAT(Sitting(table, "{'evolve_from': 'own'}").moves(),
                Not(Contains("evolve tan21 china")));
}

TEST(OriginRules, ReachIsHeightAndPassesOverPawns) {
    Sitting sitting(
        "{'pawns': {'zealand': 'tan21 p0', 'murray': 'tan23 p1'},"
        " 'tribes': [{'hand': ['Long March']}]}");
    EXPECT_THAT(sitting.moves("migrate"),
                UnorderedElementsAre("migrate zealand outback", "migrate zealand queensland",
                                     "migrate zealand ross", "migrate zealand wilkes"));
    EXPECT_THAT(sitting.play("play long-march").moves(), Contains("migrate zealand sunda"));
}

TEST(OriginRules, ASwapNeedsAWeakerPawnAndNeverTheNeutralOne) {
    const std::string pawns =
        "{'pawns': {'sahel': 'tan12 p0', 'nile': 'tan11 p1', 'rift': 'black12 p1',"
        " 'guinea': 'tan13 p1'}, 'tribes': ";
    EXPECT_THAT(Sitting(pawns + "[]}").moves("swap"), ElementsAre("swap sahel nile"));
    EXPECT_THAT(Sitting(pawns + "[{'permanents': ['bow']}]}").moves("swap"),
                ElementsAre("swap sahel nile", "swap sahel rift"));
    EXPECT_THAT(
        Sitting(pawns + "[{'hand': ['tribal-war']}]}").play("play tribal-war").moves("swap"),
        ElementsAre("swap sahel guinea", "swap sahel nile", "swap sahel rift"));
}

TEST(OriginRules, ASwapCanHandAStraitToTheOpponent) {
    Sitting sitting("{'pawns': {'nile': 'tan12 p0', 'sahel': 'tan11 p1', 'levant': 'tan13 p1'}}");
    EXPECT_EQ(sitting.play("swap nile sahel").score(1), 5);
    EXPECT_EQ(sitting.score(0), 0);
}

TEST(OriginRules, AHuntingTokenIsTakenOnce) {
    Sitting sitting("{'pawns': {'sahel': 'tan11 p0'}, 'tribes': [{'hand': ['abundance']}]}");
    EXPECT_THAT(sitting.play("migrate sahel horn, play abundance, hunt").moves(),
                ElementsAre("pass"));
    EXPECT_EQ(sitting.score(0), 7);
}

TEST(OriginRules, OnlyATileFromTheBrownAreaBringsASecond) {
    EXPECT_THAT(Sitting("{}").play("evolve tan11 rift, tile brown 1d").moves(),
                ElementsAre("pass", "tile brown 1e", "tile brown 2d"));
    EXPECT_EQ(Sitting("{}").play("evolve tan11 rift, tile yellow 1a").actor(), Chance);
    EXPECT_THAT(Sitting("{'tribes': [{'permanents': ['parchment']}]}")
                    .play("evolve tan11 rift, tile yellow 1a")
                    .moves(),
                Contains("tile purple 2c"));
}

TEST(OriginRules, ARaidCannotPullATileFromUnderAnother) {
    Sitting sitting("{'tribes': [{'hand': ['raid'], 'tiles': ['1b']}, {'tiles': ['1a', '2a']}]}");
    EXPECT_THAT(sitting.play("play raid").moves(), ElementsAre("raid p1 2a"));
    EXPECT_THAT(Sitting("{'tribes': [{'hand': ['raid']}, {'tiles': ['1a', '2a']}]}").moves("play"),
                IsEmpty());
}

TEST(OriginRules, OneCardOfEachColourMayBePlayedInATurn) {
    Sitting sitting(
        "{'tribes': [{'hand': ['mutation', 'abundance', 'totem', 'drum', 'bow'], 'tiles': "
        "['1a']}]}");
    EXPECT_THAT(sitting.play("play mutation, evolve tan33 sahel").moves("play"),
                ElementsAre("play totem", "play drum"));
    EXPECT_THAT(sitting.play("play drum").moves("play"), IsEmpty());
}

TEST(OriginRules, AThirdObjectiveForcesADiscard) {
    Sitting sitting("{'pawns': {'sahel': 'tan11 p0'}, 'tribes': [{'hand': ['clan', 'giants']}]}");
    sitting.play("migrate sahel nile, cards, deal africa, deal miners, deal nation");
    EXPECT_EQ(sitting.score(0), 2);
    EXPECT_THAT(sitting.play("keep miners").moves(),
                UnorderedElementsAre("discard miners", "discard clan", "discard giants"));
}

TEST(OriginRules, ACorridorMustLeaveItsContinentAndANationMustNot) {
    const auto plays = [](const std::string& fourth) {
        return Sitting(
                   "{'pawns': {'sahel': 'tan11 p0', 'nile': 'tan12 p0', 'sahara': 'tan13 p0', '" +
                   fourth + "': 'tan21 p0'}, 'tribes': [{'hand': ['nation', 'corridor']}]}")
            .moves("play");
    };
    EXPECT_THAT(plays("rift"), ElementsAre("play nation"));
    EXPECT_THAT(plays("levant"), ElementsAre("play corridor"));
    EXPECT_THAT(plays("cape"), IsEmpty());
}

TEST(OriginRules, AnActionPassEndsTheTurnEvenUnderSecondWind) {
    Sitting sitting(game_with(small_components()), json(R"({
        'pawns': {'b': 'tan11 p0', 'c': 'tan12 p1', 'd': 'tan13 p1', 'e': 'tan21 p1', 'f': 'tan22 p1'},
        'straits': {'c-d': 9}, 'display': {'brown': ['1a']}, 'tribes': [{'hand': ['again']}]})"));
    EXPECT_THAT(sitting.moves(), ElementsAre("pass", "play again"));
    EXPECT_EQ(sitting.play("play again, pass").actor(), 1);
}

TEST(OriginRules, ASecondActionWithNoMoveIsPassed) {
    Sitting sitting(game_with(small_components()), json(R"({
        'pawns': {'c': 'tan12 p1', 'd': 'tan13 p1', 'e': 'tan21 p1', 'f': 'tan22 p1'},
        'straits': {'c-d': 9}, 'display': {'brown': ['1a']}, 'tribes': [{'hand': ['again']}]})"));
    EXPECT_THAT(sitting.play("evolve tan11 b, play again, pass").moves(), ElementsAre("pass"));
    EXPECT_EQ(sitting.play("pass").actor(), 1);
}

TEST(OriginRules, EveryoneHasOneMoreTurnAfterADeckRunsOut) {
    Sitting sitting(game_with(small_components()), json(R"({
        'straits': {'c-d': 9}, 'display': {'brown': ['1a']},
        'spent': ['run', 'run', 'run', 'war', 'war', 'again', 'again']})"));
    EXPECT_EQ(sitting.play("evolve tan11 b, cards, deal feast, keep feast").at("turns_left"), 2);
    EXPECT_EQ(sitting.play("evolve tan12 c, pass").actor(), 0);
    EXPECT_EQ(sitting.play("evolve tan13 d, pass").actor(), Over);
}

TEST(OriginRules, NobodyHasMoreThanMaxTurns) {
    const Origin game(3, json("{'max_turns': 4}"));
    Rng rng(1);
    State state = game.start();
    stepwise_playout(game, state, rng);
    EXPECT_EQ(game.table(state)["turn"], 12);
}

TEST(OriginRules, RulesOfThumbBeatRandomPlay) {
    const Origin game(2, Table());
    Rng rng(2);
    EXPECT_GE(guided_wins(game, rng), 98);
}

}  // namespace
}  // namespace nomads::origin
