// Play by a policy, which is MoveSampler or Guide: one step, or all the steps to the end.
#include "guide.h"
#include "memory.h"
#include "origin.h"
#include "referee.h"

namespace nomads::origin {

template <class Policy>
[[gnu::noinline]] Move Origin::choose(const State& state, Rng& rng) const {
    const Public& now = state.position;
    const Secrets& own = state.secrets[now.mover];
    const Cards& cards = setup_.cards;
    const Choices choices(setup_, now);
    const auto id = [&](Step step) { return notation_.move(step); };
    Policy policy(setup_, now, rng);
    switch (now.phase) {
        case Phase::Action: return policy.action(own.hand, id);
        case Phase::Reward: return policy.reward(own.hand, id);
        case Phase::SecondTile: return policy.second_tile(id);
        case Phase::Invention: return id(policy.tile(Verb::Tile, choices.fitting_tiles()));
        case Phase::Raid: return id(policy.tile(Verb::Raid, choices.raid_tiles()));
        case Phase::Keep:
            return id(Step(Verb::Keep, policy.card_to_keep(cards.kinds_in(own.drawn))));
        case Phase::Discard:
            return id(Step(Verb::Discard,
                           policy.card_to_discard(cards.kinds_in(own.hand & cards.deck[Purple]))));
        default: {
            const auto [verb, stock, pile] = next_draw(now, state.decks);
            return id(Step(verb, stock.draw_from(pile, rng)));
        }
    }
}

template <class Policy>
[[gnu::flatten]] int Origin::play_out(State& state, Rng& shared_rng) const {
    int steps = 0;
    for (; state.position.turn == 0 || state.position.progress.drawn > 0; ++steps)
        play(state, choose<Policy>(state, shared_rng));

    Rng rng = shared_rng;
    Public& now = state.position;
    const Cards& cards = setup_.cards;
    Referee referee(setup_, now);
    const auto own = [&]() -> Secrets& { return state.secrets[now.mover]; };
    const auto policy = [&] { return Policy(setup_, now, rng); };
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
        const int kind = policy().card_to_keep(kinds);
        state.decks = decks ^ only_lowest(decks & cards.copies[kind]);
        own().hand = cards.with(own().hand, kind);
        referee.keep();
        ++steps;
    };
    while (now.phase != Phase::Over) {
        if (now.phase == Phase::Action) policy().action(own().hand, take);
        if (now.phase == Phase::Reward) policy().reward(own().hand, take);
        if (now.phase == Phase::SecondTile) policy().second_tile(take);
        if (now.phase == Phase::Invention)
            take(policy().tile(Verb::Tile, Choices(setup_, now).fitting_tiles()));
        if (now.phase == Phase::Raid)
            take(policy().tile(Verb::Raid, Choices(setup_, now).raid_tiles()));
        if (now.phase == Phase::Draw) {
            Pile& hand = own().hand;
            hand = cards.with(hand, cards.kind_of[lowest(draw())]);
        }
        if (now.phase == Phase::DrawToKeep) draw_and_keep();
        if (now.phase == Phase::Discard)
            take(Step(Verb::Discard,
                      policy().card_to_discard(cards.kinds_in(own().hand & cards.deck[Purple]))));
        while (now.phase == Phase::Reveal)
            take(Step(Verb::Reveal, setup_.tiles.draw_from(now.bag, rng)));
    }
    shared_rng = rng;
    return steps;
}

Move Origin::sample_move(const State& state, Rng& rng) const {
    return choose<MoveSampler>(state, rng);
}
Move Origin::guided_move(const State& state, Rng& rng) const { return choose<Guide>(state, rng); }
int Origin::playout(State& state, Rng& rng) const { return play_out<MoveSampler>(state, rng); }
int Origin::guided_playout(State& state, Rng& rng) const { return play_out<Guide>(state, rng); }

}  // namespace nomads::origin
