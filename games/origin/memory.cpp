// Views: following a game from one seat, and sampling the cards that it cannot see.
#include "memory.h"

#include "origin.h"
#include "referee.h"

namespace nomads::origin {
namespace {

void put_back(const Setup& setup, const Public& position, int kind, Secrets& secrets) {
    for (Seat other = 0; other < setup.players; ++other)
        if (other != position.mover && position.tribes[other].held[setup.cards[kind].colour] > 0)
            secrets.ruled_out[other] = setup.cards.with(secrets.ruled_out[other], kind);
}

void witness_own(const Setup& setup, const Public& position, Step step, Secrets& secrets) {
    const Cards& cards = setup.cards;
    const int kind = step.what;
    if (step.verb == Verb::Deal) {
        for (Pile& ruled_out : secrets.ruled_out)  // it may be the very copy that was put back
            if (has(ruled_out, kind)) ruled_out = cards.without(ruled_out, kind);
    } else if (step.verb == Verb::Keep) {
        for (const int piece : members(cards.without(secrets.drawn, kind)))
            put_back(setup, position, cards.kind_of[piece], secrets);
    } else if (step.verb == Verb::Discard) {
        put_back(setup, position, kind, secrets);
    }
}

void witness_other(const Setup& setup, const Public& position, Step step, Secrets& secrets) {
    const Cards& cards = setup.cards;
    Pile& for_mover = secrets.ruled_out[position.mover];
    if (step.verb == Verb::Deal || step.verb == Verb::UnseenDeal) {
        for_mover &= ~cards.deck[position.progress.deck];
    } else if (step.verb == Verb::Play) {
        // The card may be a copy that was ruled out for those who drew before the mover did.
        const int kind = step.what;
        for (Pile& ruled_out : secrets.ruled_out)
            if ((ruled_out & ~for_mover & cards.copies[kind]) != 0)
                ruled_out = cards.without(ruled_out, kind);
        const Colour colour = cards[kind].colour;
        if (position.tribes[position.mover].held[colour] == 1) for_mover &= ~cards.deck[colour];
    }
}

Verb unseen_verb(Phase phase) {
    switch (phase) {
        case Phase::Draw:
        case Phase::DrawToKeep: return Verb::UnseenDeal;
        case Phase::Keep: return Verb::UnseenKeep;
        default: return Verb::UnseenDiscard;
    }
}

bool is_secret(Phase phase) { return phase >= Phase::Keep && phase <= Phase::DrawToKeep; }

}  // namespace

void witness(const Setup& setup, const Public& position, Step step, Seat seat, Secrets& secrets) {
    (seat == position.mover ? witness_own : witness_other)(setup, position, step, secrets);
}

PerSeat<Seat> dealing_order(const Setup& setup, const Secrets& secrets, int deck) {
    const auto barred = [&](Seat seat) {
        return count(secrets.ruled_out[seat] & setup.cards.deck[deck]);
    };
    PerSeat<Seat> order = {0, 1, 2, 3};
    if (setup.players > 2)
        for (int i = 1; i < setup.players; ++i)
            for (int j = i; j > 0 && barred(order[j]) > barred(order[j - 1]); --j)
                std::swap(order[j], order[j - 1]);
    return order;
}

bool can_be_dealt(const Setup& setup, const View& view) {
    const Pile hidden = unseen(setup.cards, view.position, view.secrets);
    for (int deck = 0; deck < Decks; ++deck) {
        int dealt = 0;
        for (const Seat other : dealing_order(setup, view.secrets, deck)) {
            if (other == view.seat || other >= setup.players) continue;
            dealt += view.position.hidden_cards(other, deck);
            const Pile cards = setup.cards.deck[deck];
            if (dealt > count(hidden & cards) - count(view.secrets.ruled_out[other] & cards))
                return false;
        }
    }
    return true;
}

// Each opponent in turn draws from the cards that they may hold. These sets nest, so the number of
// cards to draw from never depends on the earlier draws, and every deal is as likely.
State Origin::sample(const View& view, Rng& rng) const {
    const Cards& cards = setup_.cards;
    const Public& position = view.position;
    const Pile hidden = unseen(cards, position, view.secrets);
    State state = {position, hidden, {}};
    state.secrets[view.seat] = view.secrets;

    PerSeat<Pile> allowed;
    for (Seat other = 0; other < setup_.players; ++other)
        allowed[other] = cards.minus(hidden, view.secrets.ruled_out[other]);

    Pile undealt = hidden;
    const auto deal = [&](Pile& pile, int number, Pile from) {
        for (; number > 0; --number) {
            const Pile piece = rng.only_one_of(from & undealt);
            const int kind = cards.kind_of[lowest(piece)];
            undealt ^= piece;
            pile = cards.with(pile, kind);
            state.decks = cards.without(state.decks, kind);
        }
    };
    for (int deck = 0; deck < Decks; ++deck) {
        const PerSeat<Seat> order = dealing_order(setup_, view.secrets, deck);
        for (const Seat other : std::span(order).first(setup_.players))
            if (other != view.seat)
                deal(state.secrets[other].hand, position.tribes[other].held[deck],
                     allowed[other] & cards.deck[deck]);
    }
    if (position.mover != view.seat)  // who has just drawn, so that nothing is ruled out
        deal(state.secrets[position.mover].drawn, position.progress.drawn,
             cards.deck[position.progress.deck]);
    return state;
}

Move Origin::observed(const State& state, Move move, Seat seat) const {
    const Phase phase = state.position.phase;
    const bool hidden = is_secret(phase) && seat != state.position.mover;
    return hidden ? notation_.move(Step(unseen_verb(phase))) : move;
}

void Origin::follow(View& view, Move move) const {
    const Step step = notation_.step(move);
    witness(setup_, view.position, step, static_cast<Seat>(view.seat), view.secrets);
    if (view.position.mover == view.seat) {
        Pile decks =
            unseen(setup_.cards, view.position, view.secrets);  // which a view does not keep
        move_card(setup_.cards, view.position.phase, step, view.secrets, decks);
    }
    Referee(setup_, view.position).apply(step);
}

void Origin::observable_moves(const View& view, Moves& moves) const {
    const Public& position = view.position;
    const bool own_step = position.mover == view.seat;
    if (is_secret(position.phase) && !own_step)
        return moves.push_back(notation_.move(Step(unseen_verb(position.phase))));

    const Pile hidden = unseen(setup_.cards, position, view.secrets);
    Moves candidates;
    if (actor(position) == Chance) {
        const Draw draw = next_draw(position, hidden);
        add_moves(candidates, draw.verb, 0, draw.stock.kinds_in(draw.pile));
    } else if (own_step) {
        return list_moves(position, view.secrets.hand, view.secrets.drawn, moves);
    } else {
        const Pile allowed = setup_.cards.minus(hidden, view.secrets.ruled_out[position.mover]);
        list_moves(position, allowed & colours_held(position), 0, candidates);
    }

    // A card cannot turn up here if the other hands could not be filled without it.
    for (const Move move : candidates) {
        const Verb verb = notation_.step(move).verb;
        if (verb == Verb::Deal || verb == Verb::Play) {
            View next = view;
            follow(next, move);
            if (!can_be_dealt(setup_, next)) continue;
        }
        moves.push_back(move);
    }
}

}  // namespace nomads::origin
