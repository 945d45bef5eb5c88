// What a seat learns from each card step, and the deals that agree with all that it has learnt.
#pragma once

#include "games/origin/notation.h"
#include "games/origin/state.h"

namespace nomads::origin {

// The cards in the decks and in the other players' hands.
inline Pile unseen(const Cards& cards, const Public& position, const Secrets& secrets) {
    return cards.minus(cards.minus(position.unplayed, secrets.hand), secrets.drawn);
}

// Updates a seat's hand and memory for a step that is about to be made from `position`. Of
// another seat's secret step it reads only the verb.
void witness(const Setup& setup, const Public& position, Step step, Seat seat, Secrets& secrets);

// The seats, starting with the one that can hold the fewest of a deck's cards. What is ruled out
// for one is then ruled out for all before it, since those drew longer ago.
PerSeat<Seat> dealing_order(const Setup& setup, const Secrets& secrets, int deck);

// Can the other hands be filled from the unseen cards, with none that is ruled out?
bool can_be_dealt(const Setup& setup, const View& view);

}  // namespace nomads::origin
