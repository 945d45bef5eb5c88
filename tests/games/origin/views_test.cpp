#include <cmath>
#include <map>
#include <set>

#include "tests/games/origin/fixtures.h"

namespace nomads::origin {
namespace {

using testing::Contains;
using testing::Not;

std::vector<Word> features(const Origin& game, const View& view) {
    std::vector<Word> words(game.feature_words());
    game.features(view, words);
    return words;
}

void for_each_state(const Origin& game, int games, auto visit) {
    Rng rng(7);
    for (int i = 0; i < games; ++i)
        for (State state = game.start(); Origin::actor(state) != Over;
             game.play(state, game.sample_move(state, rng)))
            visit(state);
}

Names observable(const Origin& game, const View& view) {
    Origin::Moves moves;
    game.observable_moves(view, moves);
    return names_of(game, moves);
}

TEST(OriginViews, OthersSecretsChangeNothingThatASeatSees) {
    const std::string turn = "evolve tan11 guinea, cards, ";
    Sitting one("{'tribes': [{'hand': ['clan']}, {'hand': ['bow', 'giants']}]}");
    Sitting other("{'tribes': [{'hand': ['africa']}, {'hand': ['bow', 'giants']}]}");
    one.play(turn + "deal raid, deal raid, deal mutation, keep raid");
    other.play(turn + "deal abundance, deal invention, deal mutation, keep invention");
    const Origin& game = one.game;
    const View a = Origin::view(one.state, 1);
    const View b = Origin::view(other.state, 1);
    EXPECT_TRUE(same_bytes(a, b));
    EXPECT_EQ(features(game, a), features(game, b));
    EXPECT_EQ(game.table(a), game.table(b));
    EXPECT_EQ(Origin::key(one.state, 1), Origin::key(other.state, 1));
    EXPECT_NE(Origin::key(one.state, 0), Origin::key(other.state, 0));
    for (Word seed = 0; seed < 50; ++seed) {
        Rng first_rng(seed);
        Rng second_rng(seed);
        EXPECT_EQ(game.guided_move(one.state, first_rng),
                  game.guided_move(other.state, second_rng));
    }
}

TEST(OriginViews, EveryPublicDifferenceShowsInTheView) {
    const std::array changes = {"{}",
                                "{'turn': 3}",
                                "{'turns_left': 2}",
                                "{'pawns': {'nile': 'tan11 p0'}}",
                                "{'pawns': {'nile': 'tan11 p1'}}",
                                "{'pawns': {'nile': 'tan12 p1'}}",
                                "{'spent': ['raid']}",
                                "{'spent': ['mutation']}",
                                "{'spent': ['mutation'], 'played': ['yellow']}",
                                "{'spent': ['mutation'], 'in_force': 'mutation'}",
                                "{'tribes': [{}, {'hand': ['raid']}]}",
                                "{'tribes': [{}, {'hand': ['bow']}]}",
                                "{'tribes': [{}, {'tiles': ['1a']}]}",
                                "{'tribes': [{}, {'tiles': ['1b']}]}",
                                "{'tribes': [{}, {'permanents': ['bow']}]}",
                                "{'tribes': [{}, {'objectives': ['clan']}]}",
                                "{'tribes': [{}, {'objectives': ['giants']}]}"};
    std::set<Key> views;
    for (const char* change : changes)
        views.insert(hash_of(Origin::view(Sitting(change).state, 0)));
    EXPECT_EQ(views.size(), changes.size());
}

TEST(OriginViews, ACardPutBackIsRuledOutUntilTheOpponentDraws) {
    Sitting sitting("{'tribes': [{}, {'hand': ['abundance']}], 'spent': ['mutation']}");
    sitting.play("evolve tan11 guinea, cards, deal mutation, deal raid, deal raid, keep raid");
    const auto seen = [&] { return observable(sitting.game, Origin::view(sitting.state, 0)); };
    EXPECT_EQ(sitting.at("memory"), json("{'p0': {'p1': ['mutation', 'raid']}}"));
    EXPECT_THAT(seen(), Not(Contains("play mutation")));
    sitting.play("evolve tan12 sahara, tile yellow 1a, deal invention, reveal 5b");
    sitting.play("evolve tan21 sahel, pass");
    EXPECT_THAT(seen(), Contains("play mutation"));
}

// The yellow cards of each seat, in hand and then drawn, as sorted names.
using Deal = std::array<Names, MaxSeats + 1>;

Names names_in(const Table& list) {
    Names names;
    if (const auto* items = list.get_if<Table::List>())
        for (const Table& item : *items) names.push_back(*item.get_if<std::string>());
    return names;
}

const Names& yellow_cards() {
    static const Names Cards = words_of("again again feast run run run war war");
    return Cards;
}

Deal deal_in(Table table, const Names& counted) {
    Deal deal;
    Seat seat = 0;
    for (Table tribe : *table["tribes"].get_if<Table::List>())
        deal[seat++] = names_in(tribe["hand"]);
    deal.back() = names_in(table["drawn"]);
    for (Names& names : deal)
        std::erase_if(names,
                      [&](const auto& name) { return std::ranges::count(counted, name) == 0; });
    return deal;
}

// Counts the ways to give out the physical cards, from the view's table alone. The copies that are
// ruled out for a seat are taken to be the first ones of their name.
std::map<Deal, int> every_deal(Table table, Seat seat) {
    const Deal places = deal_in(table, {"?yellow"});
    Deal deal = deal_in(table, yellow_cards());
    Names cards = yellow_cards();
    for (const Names& known : {deal[seat], deal.back(), names_in(table["spent"])})
        for (const std::string& name : known) cards.erase(std::ranges::find(cards, name));
    Deal ruled_out;
    for (Seat other = 0; other < MaxSeats; ++other)
        ruled_out[other] = names_in(table["memory"][seat_names()[seat]][seat_names()[other]]);

    std::map<Deal, int> ways;
    const auto give = [&](auto& self, std::size_t next) -> void {
        if (next == cards.size()) {
            for (std::size_t i = 0; i < deal.size(); ++i)
                if (deal[i].size() < places[i].size()) return;
            ++ways[deal];
            return;
        }
        self(self, next + 1);
        const auto copy =
            std::count(cards.begin(), cards.begin() + static_cast<int>(next), cards[next]);
        for (std::size_t i = 0; i < deal.size(); ++i) {
            if (deal[i].size() >= places[i].size() ||
                copy < std::ranges::count(ruled_out[i], cards[next]))
                continue;
            deal[i].push_back(cards[next]);
            self(self, next + 1);
            deal[i].pop_back();
        }
    };
    give(give, 0);
    return ways;
}

bool remembers_unequally(const View& view) {
    std::set<Pile> memories(view.secrets.ruled_out.begin(), view.secrets.ruled_out.end());
    return memories.size() > 2;
}

class OriginSamples : public testing::TestWithParam<int> {
  protected:
    Origin game_ = game_with(small_components(), GetParam(), "{'starting_objective': false}");
};

TEST_P(OriginSamples, AreUniformOverTheDealsThatAgreeWithMemory) {
    constexpr int Samples = 3000;
    Rng rng(1);
    double chi_squared = 0;
    double freedom = 0;
    int views = 0;
    for_each_state(game_, 10000, [&](const State& state) {
        const View view = Origin::view(state, 0);
        if (!remembers_unequally(view) || views >= 60 || rng.below(3) > 0) return;
        const std::map<Deal, int> ways = every_deal(game_.table(view), 0);
        EXPECT_TRUE(ways.contains(deal_in(game_.table(state), yellow_cards())));

        if (ways.size() < 3) return;
        ++views;

        std::map<Key, Deal> deals;  // since a table is slow to write
        std::map<Deal, int> drawn;
        for (int i = 0; i < Samples; ++i) {
            const State world = game_.sample(view, rng);
            const auto [entry, fresh] = deals.try_emplace(hash_of(world));
            if (fresh) entry->second = deal_in(game_.table(world), yellow_cards());
            ++drawn[entry->second];
        }
        double total = 0;
        for (const auto& [deal, number] : ways) total += number;
        for (const auto& [deal, number] : ways)
            chi_squared +=
                std::pow(drawn[deal] - Samples * number / total, 2) / (Samples * number / total);
        EXPECT_EQ(drawn.size(), ways.size());
        freedom += static_cast<double>(ways.size()) - 1;
    });
    EXPECT_GT(freedom, 100);
    EXPECT_LT(chi_squared, freedom + 4 * std::sqrt(2 * freedom));
}

TEST_P(OriginSamples, NeverExcludeTheTrueHands) {
    for_each_state(game_, 150, [&](const State& state) { ASSERT_NO_THROW(game_.check(state)); });
}

TEST_P(OriginSamples, ShowExactlyTheObservableMoves) {
    Rng rng(2);
    for_each_state(game_, 400, [&](const State& state) {
        const View view = Origin::view(state, 0);
        if (!remembers_unequally(view) && rng.below(50) > 0) return;
        std::set<Move> seen;
        for (int i = 0; i < 300; ++i) {
            const State world = game_.sample(view, rng);
            Origin::Moves moves;
            next_moves(game_, world, moves);
            for (const Move move : moves) seen.insert(game_.observed(world, move, 0));
        }
        Origin::Moves observable;
        game_.observable_moves(view, observable);
        ASSERT_TRUE(std::ranges::equal(observable, seen)) << to_json(game_.table(view));
    });
}

INSTANTIATE_TEST_SUITE_P(Players, OriginSamples, testing::Values(3, 4));

TEST(OriginViews, ACardThatAnOpponentMustHoldCannotBeDealt) {
    const Origin game = game_with(small_components());
    const View view = game.view_from(json(R"({
        'seat': 0, 'pawns': {'b': 'tan11 p0'}, 'straits': {'c-d': 9}, 'display': {'brown': ['1a']},
        'region': 'b', 'phase': 'draw_to_keep', 'deck': 'yellow', 'tribes': [{}, {'hand': ['?yellow']}],
        'spent': ['run', 'run', 'run', 'war', 'war', 'again'], 'memory': {'p0': {'p1': ['again']}}})"));
    EXPECT_EQ(observable(game, view), Names{"deal again"});
}

TEST(OriginFeatures, ShowAnObjectiveAsRipeAndThenAsMet) {
    constexpr int Africa = 5;  // its place among the objectives
    Sitting sitting(
        "{'pawns': {'nile': 'tan11 p0', 'cape': 'tan12 p0'}, 'tribes': [{'hand': ['africa']}]}");
    const auto before = features(sitting.game, Origin::view(sitting.state, 0));
    EXPECT_EQ(before[8], bit(32 + Africa));
    EXPECT_EQ(before[9], bit(Africa) | bit(32 + Africa));
    const auto after =
        features(sitting.game, Origin::view(sitting.play("evolve tan21 sahel").state, 0));
    EXPECT_EQ(after[8], bit(Africa) | bit(32 + Africa));
}

// Trained weights depend on every bit. A new layout needs a new features_version.
TEST(OriginFeatures, KeepTheLayoutOfVersionOne) {
    Key digest = 0;
    Rng rng(3);
    for (int i = 0; i < 30; ++i) {
        const Origin game(2 + i % 3, Table());
        for (State state = game.start(); Origin::actor(state) != Over;) {
            for (const Word word : features(game, Origin::view(state, i % 2)))
                digest = mix(digest, word);
            Origin::Moves moves;
            next_moves(game, state, moves);
            game.play(state, moves[rng.below(moves.size())]);
        }
    }
    EXPECT_EQ(digest, 13563660759743291983U);
}

}  // namespace
}  // namespace nomads::origin
