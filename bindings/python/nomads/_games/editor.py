"""A table that is set up by clicking. A game describes it as rows of buttons."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from nomads._games.drawing.canvas import Canvas, Point
from nomads._model.game import Game
from nomads._model.state import Table

_MOST_ITEMS = 64
_FEW = 4  # options, which are shown without opening their row

Change = Callable[[], object]


class Button(NamedTuple):
    label: str
    press: Change
    is_on: bool = False
    removes: bool = False


@dataclass(frozen=True)
class Row:
    """One question about the table. Only one row is open at a time."""

    label: str
    buttons: Sequence[Button] = ()
    offered: Sequence[Button] = ()
    """Further buttons, while it is open."""
    spots: Mapping[str, Change] = field(default_factory=dict)
    """What a click on the board does, while it is open."""
    hint: str = ""
    number: tuple[int | None, Callable[[int | None], object]] | None = None
    """A number to type, and how to set it."""


class Editor(ABC):
    """`table` need not obey the rules. A value of None is left for the reader to work out."""

    def __init__(self, game: Game, table: Table) -> None:
        self.game, self.table = game, table
        self.seats = {f"Seat {seat}": seat for seat in range(game.players)}

    @abstractmethod
    def sections(self) -> Mapping[str, Sequence[Row]]:
        """The rows for the table as it is now, under their headings."""

    @abstractmethod
    def draw(self, canvas: Canvas, spots: Sequence[str]) -> Point:
        """As a kit draws, with these spots among the rest."""

    @abstractmethod
    def finished(self) -> Table:
        """What the game is to read."""


def labelled(values: Iterable[Any]) -> dict[str, Any]:
    return {str(value): value for value in values}


def choices(holder: Any, key: Any, options: Mapping[str, Any]) -> list[Button]:
    """Buttons that each set `holder[key]`."""
    now = holder.get(key) if isinstance(holder, dict) else holder[key]
    return [
        Button(label, partial(holder.__setitem__, key, value), value == now)
        for label, value in options.items()
    ]


def items(label: str, held: list[Any], options: Mapping[str, Any], most: int = _MOST_ITEMS) -> Row:
    """A list. A click on an option adds it, and a click on an item takes it away."""
    labels = {value: name for name, value in options.items()}
    taken = [
        Button(labels.get(item, str(item)), partial(held.pop, place), removes=True)
        for place, item in enumerate(held)
    ]
    more = [Button(name, partial(held.append, value)) for name, value in options.items()]
    more = more if len(held) < most else []
    return Row(label, more + taken) if len(options) <= _FEW else Row(label, taken, more)


def toggles(label: str, held: list[str], verb: str, places: Iterable[str], hint: str) -> Row:
    """A set of places, each of which is the spot "VERB PLACE"."""

    def toggle(place: str) -> None:
        (held.remove if place in held else held.append)(place)

    taken = [Button(place, partial(toggle, place), removes=True) for place in held]
    spots = {f"{verb} {place}": partial(toggle, place) for place in places}
    return Row(label, taken, spots=spots, hint=hint)
