"""The players' names and colours."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nomads._base.checks import hint, printable, quoted
from nomads._base.errors import InputError

LONGEST_NAME = 30

_LIGHT, _DARK = "#ffffff", "#2b2620"
COLOURS = {  # each with the ink that can be read on it
    "blue": ("#1d5fae", _LIGHT),
    "red": ("#c23b22", _LIGHT),
    "green": ("#1b7548", _LIGHT),
    "black": ("#3d3548", _LIGHT),
    "yellow": ("#f0c419", _DARK),
    "white": ("#f6f6f6", _DARK),
    "orange": ("#f08a24", _DARK),
    "purple": ("#7b3fa0", _LIGHT),
    "pink": ("#f29ac0", _DARK),
    "brown": ("#7a4a24", _LIGHT),
    "grey": ("#6b7076", _LIGHT),
}


@dataclass(frozen=True, slots=True)
class Seats:
    """Each is empty, or has an entry for every seat. A seat with a blank name goes by number."""

    names: tuple[str, ...] = ()
    colours: tuple[str, ...] = ()

    @classmethod
    def of(cls, players: int, names: Sequence[object], colours: Sequence[object]) -> Seats:
        """From what a person wrote."""
        seats = cls(_texts("names", names, players), _texts("colours", colours, players))
        chosen = tuple(colour.lower().replace("gray", "grey") for colour in seats.colours)
        for colour in chosen:
            if colour not in COLOURS:
                problem = f"there is no colour {quoted(colour)}{hint(colour, COLOURS)}"
                raise InputError(f"colours: {problem}", field="colours")
            if chosen.count(colour) > 1:
                raise InputError(f"colours: two seats are {colour}", field="colours")
        usual = chosen == tuple(COLOURS)[:players]
        return cls(seats.names if any(seats.names) else (), () if usual else chosen)

    def name(self, seat: int) -> str:
        return (self.names and self.names[seat]) or f"Seat {seat}"

    def colour(self, seat: int) -> str:
        return (self.colours or tuple(COLOURS))[seat]

    def paint(self, seat: int) -> tuple[str, str]:
        """The fill, and the ink to write on it."""
        return COLOURS[self.colour(seat)]

    def named(self, text: str) -> str:
        """A game's words, which say "seat 1", with that player's name in its place."""
        names = {str(seat): name for seat, name in enumerate(self.names) if name}
        return re.sub(r"\b[Ss]eat (\d)\b", lambda found: names.get(found[1], found[0]), text)

    def key(self) -> Iterator[str]:
        """Who is who, for a board that shows seats by number."""
        if count := len(self.names or self.colours):
            yield ", ".join(f"{n} is {self.name(n)} ({self.colour(n)})" for n in range(count))

    def entries(self) -> dict[str, list[str]]:
        """For the header of a file."""
        both = {"names": self.names, "colours": self.colours}
        return {key: list(values) for key, values in both.items() if values}


UNNAMED = Seats()


def _texts(key: str, values: Sequence[object], players: int) -> tuple[str, ...]:
    texts = tuple(printable(" ".join(str(value).split())) for value in values)
    if len(texts) not in (0, players) or not all(isinstance(v, str | int) for v in values):
        raise InputError(f"{key}: expected one for each of the {players} seats", field=key)
    if max(map(len, texts), default=0) > LONGEST_NAME:
        raise InputError(f"{key}: each has at most {LONGEST_NAME} characters", field=key)
    return texts
