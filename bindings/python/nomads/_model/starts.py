"""Positions for games to begin from, in place of the game's own start."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from nomads._model.game import Game, state_of
from nomads._model.state import State

MAX_STARTS = 100_000

Starts = tuple[State, ...]


def starts_of(game: Game, given: Iterable[State] | None) -> Starts:
    """Empty if games begin as usual."""
    if given is None:
        return ()
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise TypeError(f"starts must be a list of states, not {type(given).__name__}")
    starts = []
    for index, start in enumerate(given):
        if index == MAX_STARTS:
            raise ValueError(f"there can be at most {MAX_STARTS:,} starts")
        starts.append(state_of(game, start, f"starts[{index}]"))
        if start.is_over:
            raise ValueError(f"starts[{index}] is a game that is over")
    if not starts:
        raise ValueError("the list of starts is empty: leave it out to begin games as usual")
    return tuple(starts)


def start_for(starts: Starts, number: int) -> State | None:
    """Games take them in turn."""
    return starts[number % len(starts)] if starts else None


def starts_in(game: Game, tables: Iterable[Mapping[str, Any]]) -> Starts:
    """From a stored file."""
    return tuple(state_of(game, game.from_table(table), "a start") for table in tables)


def starts_text(starts: Starts) -> bytes:
    """A line of JSON for each."""
    return "".join(json.dumps(start.table(), sort_keys=True) + "\n" for start in starts).encode()


def starts_digest(starts: Starts) -> str | None:
    return hashlib.sha256(starts_text(starts)).hexdigest() if starts else None
