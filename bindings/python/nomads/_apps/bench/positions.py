"""The fixed positions that are timed. They depend on the rules alone, and not on search."""

import functools

from nomads._agents.registry import agent
from nomads._games.kit import kit_of
from nomads._model.game import game
from nomads._model.state import State

STAGES = {"opening": 0.0, "middle": 0.5, "late": 0.85}


@functools.cache
def _choices(name: str, players: int) -> list[State]:
    """Each real choice of one seeded game between greedy agents, from the first that counts."""
    state, player = game(name, players).new_state(), agent("greedy", seed=1)
    choices: list[State] = []
    state.deal(seed=1)
    while not state.is_over:
        moves = state.legal_moves()
        begun = choices or any(move.text.startswith(kit_of(name)._first_verb) for move in moves)
        if begun and len(moves) > 1:
            choices.append(state.copy())
        state.play(player.choose(state))
        state.deal(seed=1)
    return choices


def position(name: str, players: int, stage: str = "opening") -> State:
    choices = _choices(name, players)
    return choices[int(STAGES[stage] * len(choices))].copy()
