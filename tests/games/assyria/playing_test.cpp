// Playouts, the rules of thumb and the features.
#include <set>

#include "core/conformance.h"
#include "tests/games/assyria/match.h"
#include "tests/support/guided.h"

namespace nomads::assyria {
namespace {

std::vector<Word> features(const Match& match, Seat seat) {
    std::vector<Word> words(match.game.feature_words(), ~Word{0});
    match.game.features(match.state, seat, words);
    return words;
}

void expect_playouts_match_steps(const Match& match) {
    EXPECT_NO_THROW(
        Conformance(match.game, 1).check_playouts_from(match.state, 4000, /*sigmas=*/5));
}

TEST(AssyriaPlayout, ConformsUnderSimpleInfluence) {
    for (const int players : {2, 4})
        EXPECT_NO_THROW(check_conformance(Assyria(players, table_of("'influence': 'simple'")), 3));
}

TEST(AssyriaPlayout, MatchesStepwisePlayWhenTheCardsRunOut) {
    expect_playouts_match_steps(hoarding({"salt1", "wild"}));
}

TEST(AssyriaPlayout, MatchesStepwisePlayWithManyCamelsAndFewSeatsOrHuts) {
    for (const std::string seated : {"'high': [0, 0], 'middle': [0, 0, 0], 'low': [0, 0, 0, 0, 0]",
                                     "'low': [1, 1, 1, 1, 1]", "'low': [1, 1, 1, 1, 1, 1]"})
        expect_playouts_match_steps(
            Match("'round': 8, 'expansion': [4, 2, 3], 'phase': 'spend', 'camels': [1, 10],"
                  "'market': ['salt1', 'wild'], 'dignitaries': {" +
                  seated +
                  "}, 'tribes': [{'ziggurats': ['b1']},"
                  "{'ziggurats': {'e6': 1, 'e7': 1, 'f6': 2}, 'huts': ['d5', 'd6', 'c6', 'e5'], "
                  "'offering': 5}]"));
}

TEST(AssyriaGuided, BeatsRandomPlayAndVaries) {
    const Assyria game(2, Table());
    Rng rng(2);
    EXPECT_GE(guided_wins(game, rng), 97);

    const Match match(
        "'phase': 'expand', 'tribes': [{'ziggurats': ['b1']}, {'ziggurats': ['e6']}]");
    std::set<Move> moves;
    for (int i = 0; i < 20; ++i) moves.insert(game.guided_move(match.state, rng));
    EXPECT_GT(moves.size(), 1);
}

TEST(AssyriaFeatures, DoNotDependOnSeatNumbers) {
    const std::string common = "'round': 4, 'expansion': [3, 2], 'phase': 'expand', ";
    const std::string one = "{'ziggurats': ['b1'], 'huts': ['c2'], 'hand': ['date2']}";
    const std::string other = "{'ziggurats': {'e6': 2}, 'offering': 2}";
    const Match match(concat(common, "'scores': [9, 4], 'dignitaries': {'low': [1]}, 'tribes': [",
                             one, ",", other, "]"));
    const Match swapped(concat(
        common, "'scores': [4, 9], 'dignitaries': {'low': [0]}, 'order': [1, 0], 'tribes': [",
        other, ",", one, "]"));
    EXPECT_EQ(features(match, 0), features(swapped, 1));
    EXPECT_EQ(features(match, 1), features(swapped, 0));
    EXPECT_NE(features(match, 0), features(match, 1));
}

TEST(AssyriaFeatures, ForetellWhichHutsStarve) {
    const Match match(
        "'round': 4, 'expansion': [3, 2], 'phase': 'supply', 'tribes': [{'ziggurats': ['b1'],"
        "'huts': ['a2', 'c2', 'c1', 'c3'], 'hand': ['date1', 'plow']}, {'ziggurats': ['e6']}]");
    EXPECT_EQ(features(match, 0)[9], hexes_named("c2 c3"));
    EXPECT_EQ(features(match, 0)[10], hexes_named("a2 c1"));
}

// Trained weights depend on every bit. A change here needs a new features_version.
TEST(AssyriaFeatures, KeepTheLayoutOfVersionOne) {
    Key key = 0;
    Rng rng(3);
    for (int players = 2; players <= 4; ++players)
        for (int i = 0; i < 10; ++i)
            for (Match match(players); Assyria::actor(match.state) != Over;) {
                MoveList<Assyria> moves;
                next_moves(match.game, match.state, moves);
                match.game.play(match.state, moves[rng.below(moves.size())]);
                for (const Word word : features(match, i % players)) key = mix(key, word);
            }
    EXPECT_EQ(key, 14172424958184015823U);
}

}  // namespace
}  // namespace nomads::assyria
