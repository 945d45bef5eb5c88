// The options, and the moves that a position offers.
#include "assyria.h"

#include "../../core/field.h"
#include "rules.h"
#include "spending.h"

namespace nomads::assyria {

static_assert(OpenGame<Assyria> && HasChance<Assyria>);

namespace {

const Names& influence_names() {
    static const Names Choices = {"published", "simple"};
    return Choices;
}

const Names& final_bonus_names() {
    static const Names Choices = {"levels", "ziggurats"};
    return Choices;
}

// Shows `take` the mover's options in ascending order, as sets with the move for each member.
[[gnu::always_inline]] inline auto with_options(const State& state, int players, auto take) {
    const auto card_moves = [](Verb verb) {
        return [verb](int place) { return verb(Faces[place].kind); };
    };
    const Tribe& tribe = state.mover();
    switch (state.phase) {
        case Phase::Start: return take(free_starts(state, players), StartAt);
        case Phase::Draft: return take(state.spare & OneOfEach, card_moves(DraftCard));
        case Phase::Harvest: return take(free_columns(state, players), TakeColumn);
        case Phase::Expand: return take(frontier(tribe, empty_hexes(state, players)), PlaceHut);
        case Phase::Supply:
            return take(usable_cards(tribe.hand, state.hungry), card_moves(UseCard));
        case Phase::Feed: return take(state.hungry & FoodHexes[state.feeding], FeedHut);
        default:
            assert(state.phase == Phase::Wells);
            return take(numbers_of(well_sites(state, tribe.huts)) | bit(NumCorners),
                        [](int corner) { return corner < NumCorners ? DigWell(corner) : Pass(); });
    }
}

}  // namespace

Assyria::Assyria(int players, const Table& options) : players_(players) {
    const Field root(options);
    root.allow_only({"influence", "final_bonus"}, "option");
    if (const auto rule = root.find("influence"))
        scoring_.influence = static_cast<Influence>(rule->choice("rule", influence_names()));
    if (const auto rule = root.find("final_bonus"))
        scoring_.final_bonus = static_cast<FinalBonus>(rule->choice("rule", final_bonus_names()));
}

Table Assyria::options() const {
    return Table::Dict{
        {"influence", influence_names()[static_cast<int>(scoring_.influence)]},
        {"final_bonus", final_bonus_names()[static_cast<int>(scoring_.final_bonus)]}};
}

void Assyria::legal_moves(const State& state, MoveList<Assyria>& moves) const {
    if (state.actor < 0) return;
    const auto list = [&](Word options, auto move_of) {
        for (const int option : members(options)) moves.push_back(move_of(option));
    };
    if (state.phase != Phase::Spend) return with_options(state, players_, list);
    const Purchases open = purchases(state, state.mover(), players_);
    list(open.buildings, Build);
    list(open.extensions, Extend);
    list(open.goods | Nothing, [](int good) { return TermsOf[good].move; });
}

void Assyria::chances(const State& state, OddsList<Assyria>& odds) {
    if (state.actor != Chance) return;
    if (state.phase == Phase::Reveal) {
        for (int value = LeastExpansion; value <= MostExpansion; ++value)
            if (const int copies = count(state.expansion_deck & ExpansionsOf[value]); copies > 0)
                odds.push_back({TurnExpansion(value - LeastExpansion), copies});
    } else {
        for (const int place : members(state.deck & OneOfEach))
            odds.push_back({DrawCard(Faces[place].kind), lowest(~(state.deck >> place))});
    }
}

Move Assyria::sample_move(const State& state, Rng& rng) const {
    if (state.actor == Chance)
        return state.phase == Phase::Reveal
                   ? TurnExpansion(ExpansionValue[rng.one_of(state.expansion_deck)] -
                                   LeastExpansion)
                   : DrawCard(Faces[rng.one_of(state.deck)].kind);
    if (state.phase != Phase::Spend)
        return with_options(state, players_, [&](Word options, auto move_of) {
            return move_of(rng.one_of(options));
        });
    return random_purchase(purchases(state, state.mover(), players_), rng);
}

}  // namespace nomads::assyria
