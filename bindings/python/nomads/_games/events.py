"""What a step of a game does, in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nomads._base.checks import counted


class Event(NamedTuple):
    seat: int | None
    words: str
    """What follows the seat's name, or a whole clause if there is no seat."""
    points: int = 0
    part: str = ""
    """The part of the score that changes. With no points: the count that the event states."""
    lost: tuple[str, ...] = ()
    """The spots whose pieces leave the board."""

    def __str__(self) -> str:
        return self.told_to(None)

    def told_to(self, mover: int | None) -> str:
        """The mover's own events need no subject."""
        return self.words if self.seat in (None, mover) else f"seat {self.seat} {self.words}"

    def replaces(self, earlier: Event) -> bool:
        states_a_count = bool(self.part) and not self.points and not earlier.points
        return states_a_count and (self.seat, self.part) == (earlier.seat, earlier.part)


def told(events: Iterable[Event], mover: int | None) -> str:
    return "; ".join(event.told_to(mover) for event in events)


def scored(seat: int, points: int, part: str = "", cause: str = "") -> Iterator[Event]:
    """The event of a change in a score, if there is one. Its cause is the part, unless given."""
    if points:
        words = f"{'gains' if points > 0 else 'loses'} {counted(abs(points), 'point')}"
        yield Event(seat, f"{words} for {cause or part}" if part else words, points, part or "play")
