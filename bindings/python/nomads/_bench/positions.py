"""The fixed positions that are timed. They depend on the rules alone, and not on search."""

import functools

import nomads
from nomads._state import State

STAGES = {"opening": 0.0, "middle": 0.5, "late": 0.85}

_FIRST_REAL_CHOICE = {"assyria": "hut", "origin": "evolve"}


@functools.cache
def _choices(name: str, players: int) -> list[State]:
    """Each real choice of one seeded game between greedy agents, from the first that counts."""
    state, agent = nomads.game(name, players).new_state(), nomads.agent("greedy", seed=1)
    choices: list[State] = []
    state.deal(seed=1)
    while not state.is_over:
        moves = state.legal_moves()
        begun = choices or any(
            move.text.startswith(_FIRST_REAL_CHOICE.get(name, "")) for move in moves
        )
        if begun and len(moves) > 1:
            choices.append(state.copy())
        state.play(agent.choose(state))
        state.deal(seed=1)
    return choices


def position(name: str, players: int, stage: str = "opening") -> State:
    choices = _choices(name, players)
    return choices[int(STAGES[stage] * len(choices))].copy()
