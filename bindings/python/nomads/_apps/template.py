"""A position for a person to start writing from."""

from nomads._agents.registry import agent
from nomads._model.game import Game
from nomads._model.state import State, View

_CHOICES_FOR_EACH_SEAT = 16


def sample_position(game: Game, seat: int | None = None) -> State | View:
    """Early in a quickly played game, at the start of a turn, with something in most lists.

    In a game with hidden cards it is a view: of `seat`, or else of seat 0.
    """
    state, player = game.new_state(), agent("mcts:simulations=30,playouts=random", seed=1)
    state.deal(seed=1)
    found, choices = state.copy(), 0
    enough = _CHOICES_FOR_EACH_SEAT * game.players if game._facts.chance else game.players
    while not state.is_over:
        if state.player == (seat or 0) and "phase" not in state.table():
            found = state.copy()
            if choices >= enough:
                break
        state.play(player.choose(state))
        state.deal(seed=1)
        choices += 1
    return found.view(seat or 0) if game._facts.hidden or seat is not None else found
