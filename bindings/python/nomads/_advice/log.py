"""A game told turn by turn, with what each turn did, and the parts of each score."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from nomads._advice.advice import Line
from nomads._formats.session import Session
from nomads._games.events import Event
from nomads._games.kit import events_of, kit_of
from nomads._model.state import State, View


class Entry(NamedTuple):
    """Steps that one seat, or chance, made in a row."""

    step: int
    """How many came before."""
    player: int | None
    moves: Line
    stage: str
    events: tuple[Event, ...]


def log_of(session: Session) -> Iterator[Entry]:
    step = 0
    for player, run in itertools.groupby(session.steps(), lambda pair: pair[0].player):
        positions, moves = zip(*run, strict=True)
        yield Entry(step, player, moves, *_stage_and_events(positions[0], moves))
        step += len(moves)


@functools.lru_cache(maxsize=2000)  # the page asks for the whole log after every click
def _stage_and_events(start: State | View, moves: Line) -> tuple[str, tuple[Event, ...]]:
    return kit_of(start.game.name)._stage(start), tuple(events_of(start, moves))


def score_parts(session: Session) -> list[dict[str, int]]:
    """For each seat. They come to its score."""
    kit, seats = kit_of(session.game.name), range(session.game.players)
    parts = [Counter(kit._score_parts(session.start, seat)) for seat in seats]
    for event in (event for entry in log_of(session) for event in entry.events):
        if event.seat is not None:
            parts[event.seat][event.part] += event.points
    names = [
        name for name in dict.fromkeys(itertools.chain(*parts)) if any(own[name] for own in parts)
    ]
    return [{name: own[name] for name in names} for own in parts]
