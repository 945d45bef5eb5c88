// What a seat learns from each card step, and the deals that agree with all that it has learnt.
#pragma once

#include <utility>

#include "notation.h"
#include "state.h"

namespace nomads::origin {

// The cards in the decks and in the other players' hands.
inline Pile unseen(const Cards& cards, const Public& position, const Secrets& secrets) {
    return cards.minus(cards.minus(position.unplayed, secrets.hand), secrets.drawn);
}

// Moves the card of a step between the decks and the mover's hand, before the step is made.
inline void move_card(const Cards& cards, Phase phase, Step step, Secrets& mover, Pile& decks) {
    const int kind = step.what;
    if (step.verb == Verb::Deal) {
        Pile& pile = phase == Phase::Draw ? mover.hand : mover.drawn;
        pile = cards.with(pile, kind);
        decks = cards.without(decks, kind);
    } else if (step.verb == Verb::Keep) {
        mover.hand = cards.with(mover.hand, kind);
        decks = cards.plus(decks, cards.without(std::exchange(mover.drawn, 0), kind));
    } else if (step.verb == Verb::Play || step.verb == Verb::Discard) {
        mover.hand = cards.without(mover.hand, kind);
        if (step.verb == Verb::Discard) decks = cards.with(decks, kind);
    }
}

// Updates a seat's memory for a step that is about to be made from `position`. Of another seat's
// secret step it reads only the verb.
void witness(const Setup& setup, const Public& position, Step step, Seat seat, Secrets& secrets);

// The seats, starting with the one that can hold the fewest of a deck's cards. What is ruled out
// for one is then ruled out for all before it, since those drew longer ago.
PerSeat<Seat> dealing_order(const Setup& setup, const Secrets& secrets, int deck);

// Can the other hands be filled from the unseen cards, with none that is ruled out?
bool can_be_dealt(const Setup& setup, const View& view);

}  // namespace nomads::origin
