#include "games/origin/origin.h"

namespace nomads::origin {

Move Origin::sample_move(const State& state, Rng& rng) const {
    if (actor(state) == Chance) {
        const auto [verb, stock, pile] = next_draw(state.position, state.decks);
        return notation_.move(Step(verb, stock.draw_from(pile, rng)));
    }
    Moves moves;
    legal_moves(state, moves);
    return moves[rng.below(moves.size())];
}

}  // namespace nomads::origin
