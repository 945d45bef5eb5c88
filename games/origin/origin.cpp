// The options, the lists of moves, and playing one.
#include "origin.h"

#include "../../core/field.h"
#include "memory.h"
#include "referee.h"

namespace nomads::origin {

static_assert(HiddenGame<Origin> && HasChance<Origin>);

namespace {

Setup read_setup(int players, const Field& options) {
    options.allow_only({"components", "evolve_from", "recolour", "starting_objective", "max_turns"},
                       "option");
    const std::optional<Field> file = options.find("components");
    Setup setup = {file ? read_components(*file) : built_in_components(), players};
    if (const auto field = options.find("evolve_from"))
        setup.evolve_from_own = field->choice("choice", Names{"any", "own"}) == 1;
    if (const auto field = options.find("recolour")) setup.recolour = field->boolean();
    if (const auto field = options.find("starting_objective"))
        setup.starting_objective = field->boolean();
    if (const auto field = options.find("max_turns")) setup.max_turns = field->integer(2, MaxTurns);
    return setup;
}

Key fingerprint_of(const Components& box) { return hash_text(to_json(file_of(box, false))); }

// The tokens that are left once the first `placed` have been turned up.
Pile spare_tokens(const Tokens& tokens, std::span<const Byte> kinds, int placed) {
    Pile pile = tokens.all;
    for (const int kind : kinds.first(placed)) pile = tokens.without(pile, kind);
    return pile;
}

}  // namespace

Public bare_table(const Setup& setup) {
    Public position{};
    position.board.reserve = first(Pawns);
    for (Pawn pawn = 0; pawn < Pawns; ++pawn)
        if (setup.players == 4 && TraitsOf[pawn].height == 1) position.board.doubles |= bit(pawn);
    position.board.bring_in(NeutralPawn, setup.map.start);
    for (int area = 0; area < Areas; ++area)
        if (setup.tiles.display[area] > 0) position.short_areas |= bit(area);
    position.bag = setup.tiles.all;
    position.unplayed = setup.cards.all;
    for (int deck = 0; deck < Decks; ++deck)
        position.deck_size[deck] = count(setup.cards.deck[deck]);
    return position;
}

Origin::Origin(int players, const Table& options)
    : setup_(read_setup(players, Field(options))), notation_(setup_) {
    static const Table BuiltInFile = file_of(built_in_components());
    static const Key BuiltInFingerprint = fingerprint_of(built_in_components());
    built_in_ = !Field(options).find("components") || components() == BuiltInFile;
    fingerprint_ = built_in_ ? BuiltInFingerprint : fingerprint_of(setup_);
}

Table Origin::options() const {
    Table options = Table::Dict{{"evolve_from", setup_.evolve_from_own ? "own" : "any"},
                                {"recolour", setup_.recolour},
                                {"starting_objective", setup_.starting_objective},
                                {"max_turns", setup_.max_turns}};
    if (!built_in_) options["components"] = components();
    return options;
}

Names Origin::warnings() const {
    Names warnings;
    if (setup_.evolve_from_own && !setup_.recolour && players() > 2)
        warnings.emplace_back(
            "with evolve_from=own, recolour=false and 3 or 4 players, the last seat can be left "
            "with no pawn to place");
    if (exhausted(setup_, bare_table(setup_)))
        warnings.emplace_back(
            "these components have an empty deck or no tiles, so the first turn triggers the end");
    return warnings;
}

State Origin::start() const {
    State state = {bare_table(setup_), setup_.cards.all, {}};
    Referee(setup_, state.position).set_up();
    return state;
}

void Origin::add_moves(Moves& moves, Verb verb, int source, Word objects) const {
    const int base = notation_.move(Step(verb, source, 0)).id;
    for (const int object : members(objects)) moves.push_back(Move(base + object));
}

void Origin::list_actions(const Public& position, Moves& moves) const {
    const Choices choices(setup_, position);
    const int before = moves.size();
    std::array<Regions, Pawns> births{};
    PawnSet newcomers = 0;
    for (const Region parent : members(choices.parents())) {
        newcomers |= choices.offspring(parent);
        for (const Pawn pawn : members(choices.offspring(parent)))
            births[pawn] |= choices.nurseries(parent);
    }
    for (const Pawn pawn : members(newcomers)) add_moves(moves, Verb::Evolve, pawn, births[pawn]);

    const Journeys journeys = choices.journeys();
    for (const Region from : members(choices.tribe().villages))
        add_moves(moves, Verb::Migrate, from, journeys.from(from) & choices.empty());
    for (const Region from : members(choices.tribe().villages))
        add_moves(moves, Verb::Swap, from, journeys.from(from) & ~choices.empty());
    if (moves.size() == before) add_moves(moves, Verb::Pass, 0, 1);
}

// The mover's moves, if these cards were in hand and drawn.
void Origin::list_moves(const Public& position, Pile hand, Pile drawn, Moves& moves) const {
    const Choices choices(setup_, position);
    const Cards& cards = setup_.cards;
    const auto add_if = [&](bool legal, Verb verb) { add_moves(moves, verb, 0, Word{legal}); };
    const auto add_tiles = [&](Verb verb) {
        const TileOffer offer = choices.tiles();
        for (int source = 0; source < Areas; ++source)
            add_moves(moves, verb, source, offer.from(source));
    };

    switch (position.phase) {
        case Phase::Action:
            list_actions(position, moves);
            return add_moves(moves, Verb::Play, 0, choices.playable(hand));
        case Phase::Reward:
            add_if(true, Verb::Pass);
            add_if(choices.can_hunt(), Verb::Hunt);
            add_if(choices.can_draw(), Verb::Cards);
            add_tiles(Verb::Tile);
            return add_moves(moves, Verb::Play, 0, choices.playable(hand));
        case Phase::SecondTile: add_if(true, Verb::Pass); return add_tiles(Verb::Tile);
        case Phase::Invention: return add_tiles(Verb::Tile);
        case Phase::Raid: return add_tiles(Verb::Raid);
        case Phase::Keep: return add_moves(moves, Verb::Keep, 0, cards.kinds_in(drawn));
        case Phase::Discard:
            return add_moves(moves, Verb::Discard, 0, cards.kinds_in(hand & cards.deck[Purple]));
        default: return;
    }
}

void Origin::legal_moves(const State& state, Moves& moves) const {
    const Secrets& own = state.secrets[state.position.mover];
    list_moves(state.position, own.hand, own.drawn, moves);
}

// All the cards of the colours that the mover has in hand.
Pile Origin::colours_held(const Public& position) const {
    Pile cards = 0;
    for (int deck = 0; deck < Decks; ++deck)
        cards |= only_if(position.tribes[position.mover].held[deck] > 0, setup_.cards.deck[deck]);
    return cards;
}

void Origin::possible_moves(const State& state, Moves& moves) const {
    const Public& position = state.position;
    list_moves(position, position.unplayed & colours_held(position),
               position.unplayed & setup_.cards.deck[position.progress.deck], moves);
}

Origin::Draw Origin::next_draw(const Public& position, Pile decks) const {
    switch (position.phase) {
        case Phase::Reveal: return {Verb::Reveal, setup_.tiles, position.bag};
        case Phase::Token:
            return {
                Verb::Token, setup_.hunting_tokens,
                spare_tokens(setup_.hunting_tokens, position.hunting_token, count(position.prey))};
        case Phase::Strait:
            return {Verb::Strait, setup_.strait_tokens,
                    spare_tokens(setup_.strait_tokens, position.strait_token,
                                 count(position.unclaimed))};
        default:
            return {Verb::Deal, setup_.cards, decks & setup_.cards.deck[position.progress.deck]};
    }
}

void Origin::chances(const State& state, Outcomes& outcomes) const {
    const auto [verb, stock, pile] = next_draw(state.position, state.decks);
    for (const int kind : members(stock.kinds_in(pile)))
        outcomes.push_back({notation_.move(Step(verb, kind)), stock.count_of(pile, kind)});
}

// The three decks of cards, then the bag and the two sorts of token.
int Origin::deck(const State& state) {
    const int past_cards = static_cast<int>(state.position.phase) - static_cast<int>(Phase::Reveal);
    return past_cards < 0 ? state.position.progress.deck : Decks + past_cards;
}

void Origin::play(State& state, Move move) const {
    const Step step = notation_.step(move);
    if (step.verb >= Verb::Play && step.verb <= Verb::Deal) {
        for (Seat seat = 0; seat < setup_.players; ++seat)
            witness(setup_, state.position, step, seat, state.secrets[seat]);
        move_card(setup_.cards, state.position.phase, step, state.secrets[state.position.mover],
                  state.decks);
    }
    Referee(setup_, state.position).apply(step);
}

}  // namespace nomads::origin
