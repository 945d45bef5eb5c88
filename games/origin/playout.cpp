// Uniformly random play: one step, or all the steps to the end.
#include "games/origin/memory.h"
#include "games/origin/move_sampler.h"
#include "games/origin/origin.h"
#include "games/origin/referee.h"

namespace nomads::origin {

[[gnu::noinline]] Move Origin::sample_move(const State& state, Rng& rng) const {
    const Public& now = state.position;
    const Secrets& own = state.secrets[now.mover];
    const Cards& cards = setup_.cards;
    const Choices choices(setup_, now);
    const auto id = [&](Step step) { return notation_.move(step); };
    MoveSampler sampler(setup_, now, rng);
    switch (now.phase) {
        case Phase::Action: return sampler.action(own.hand, id);
        case Phase::Reward: return sampler.reward(own.hand, id);
        case Phase::SecondTile: return sampler.second_tile(id);
        case Phase::Invention: return id(sampler.tile(Verb::Tile, choices.fitting_tiles()));
        case Phase::Raid: return id(sampler.tile(Verb::Raid, choices.raid_tiles()));
        case Phase::Keep: return id(Step(Verb::Keep, rng.one_of(cards.kinds_in(own.drawn))));
        case Phase::Discard:
            return id(
                Step(Verb::Discard, rng.one_of(cards.kinds_in(own.hand & cards.deck[Purple]))));
        default: {
            const auto [verb, stock, pile] = next_draw(now, state.decks);
            return id(Step(verb, stock.draw_from(pile, rng)));
        }
    }
}

[[gnu::flatten]] int Origin::playout(State& state, Rng& shared_rng) const {
    int steps = 0;
    for (; state.position.turn == 0 || state.position.progress.drawn > 0; ++steps)
        play(state, sample_move(state, shared_rng));

    Rng rng = shared_rng;
    Public& now = state.position;
    const Cards& cards = setup_.cards;
    Referee referee(setup_, now);
    const auto own = [&]() -> Secrets& { return state.secrets[now.mover]; };
    const auto sampler = [&] { return MoveSampler(setup_, now, rng); };
    const auto take = [&](Step step) {
        move_card(cards, now.phase, step, own(), state.decks);
        referee.apply(step);
        ++steps;
    };
    // From here on the decks hold any copies, not the lowest, so that a draw is one bit to clear.
    const auto draw = [&] {
        const Pile piece = rng.only_one_of(state.decks & cards.deck[now.progress.deck]);
        state.decks ^= piece;
        referee.deal();
        ++steps;
        return piece;
    };
    const auto draw_and_keep = [&] {
        const Pile decks = state.decks;
        Word kinds = 0;
        while (now.phase == Phase::DrawToKeep) kinds |= bit(cards.kind_of[lowest(draw())]);
        const int kind = rng.one_of(kinds);
        state.decks = decks ^ only_lowest(decks & cards.copies[kind]);
        own().hand = cards.with(own().hand, kind);
        referee.keep();
        ++steps;
    };
    while (now.phase != Phase::Over) {
        if (now.phase == Phase::Action) sampler().action(own().hand, take);
        if (now.phase == Phase::Reward) sampler().reward(own().hand, take);
        if (now.phase == Phase::SecondTile) sampler().second_tile(take);
        if (now.phase == Phase::Invention)
            take(sampler().tile(Verb::Tile, Choices(setup_, now).fitting_tiles()));
        if (now.phase == Phase::Raid)
            take(sampler().tile(Verb::Raid, Choices(setup_, now).raid_tiles()));
        if (now.phase == Phase::Draw) {
            Pile& hand = own().hand;
            hand = cards.with(hand, cards.kind_of[lowest(draw())]);
        }
        if (now.phase == Phase::DrawToKeep) draw_and_keep();
        if (now.phase == Phase::Discard)
            take(Step(Verb::Discard, rng.one_of(cards.kinds_in(own().hand & cards.deck[Purple]))));
        while (now.phase == Phase::Reveal)
            take(Step(Verb::Reveal, setup_.tiles.draw_from(now.bag, rng)));
    }
    shared_rng = rng;
    return steps;
}

}  // namespace nomads::origin
