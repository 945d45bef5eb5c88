"""The lines of play that a person has tried."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Iterator

from nomads._formats.session import Session

MOST_LINES = 50

_NUMBERS = itertools.count()


class Lines:
    """Whole games, by number. One is current, and the others are its side lines."""

    def __init__(self, session: Session) -> None:
        self.number = next(_NUMBERS)
        self._lines = {self.number: session.copy()}

    @property
    def current(self) -> Session:
        return self._lines[self.number]

    def copy(self) -> Lines:
        twin = copy.copy(self)
        twin._lines = dict(self._lines)
        return twin

    def switch(self, number: int) -> None:
        if number not in self._lines:
            raise ValueError(f"there is no line {number}")
        self.number = number

    def follow(self, session: Session) -> None:
        """Makes a line current that goes through this game, and adds one if there is none."""
        for number in [self.number, *self._lines]:
            if session.leads_to(self._lines[number]):
                self.number = number
                return
        if not self.current.leads_to(session):
            self.number = next(_NUMBERS)
        self._lines[self.number] = session.copy()
        if len(self._lines) > MOST_LINES:  # the oldest side line, for the first is the game itself
            del self._lines[list(self._lines)[1]]

    def others(self) -> Iterator[tuple[int, Session, int | None]]:
        """Each with the step at which it leaves the current one, or None if its start differs."""
        current = self.current
        for number, line in self._lines.items():
            if number != self.number:
                pairs = enumerate(zip(line.moves, current.moves, strict=False))
                fork = next((step for step, (own, other) in pairs if own != other), None)
                yield number, line, fork if line.given == current.given else None
