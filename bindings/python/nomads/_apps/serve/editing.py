"""A game's editor while it is open on the page."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from nomads._apps.serve.requests import Edit
from nomads._base.checks import printable, quoted
from nomads._base.errors import InputError
from nomads._formats.session import Session
from nomads._games.drawing.canvas import Canvas
from nomads._games.editor import Button, Row
from nomads._games.kit import kit_of
from nomads._games.seats import Seats
from nomads._model.game import Game
from nomads._model.state import Table

_LONGEST_NUMBER = 4


class Editing:
    """Rows and buttons go by their words, so that quick taps mean the same whatever came first."""

    def __init__(self, game: Game, table: Table, seats: Seats) -> None:
        if (editor := kit_of(game.name)._editor) is None:
            raise ValueError(f"{game._title} has no editor")
        self._editor, self._seats = editor(game, table), seats
        self._open: str | None = None

    def session(self) -> Session:
        """The game from this table on, or else an error with all that is wrong with it."""
        table = {key: value for key, value in self._editor.finished().items() if value is not None}
        session = Session.from_table(self._editor.game, table)
        session.seats = self._seats
        return session

    def obey(self, edit: Edit) -> None:
        key = self._open if edit.row is None else edit.row
        if (row := {name: row for _, name, row in self._rows()}.get(key or "")) is None:
            raise ValueError("open a row first, such as the pieces of a seat")
        if edit.button is not None:
            if (button := dict(_keyed(row)).get(edit.button)) is None:
                raise ValueError(f"that cannot be chosen now under {quoted(row.label)}")
            button.press()
        elif edit.spot is not None:
            if edit.spot not in row.spots:
                raise ValueError(f"that cannot be chosen now under {quoted(row.label)}")
            row.spots[edit.spot]()
        elif edit.number is not None and row.number is not None:
            digits = edit.number.strip()
            if digits and not (digits.isdecimal() and len(digits) <= _LONGEST_NUMBER):
                raise ValueError(
                    f"{row.label}: expected a whole number from 0 to 9999, not {quoted(digits)}"
                )
            row.number[1](int(digits) if digits else None)
        else:
            self._open = None if key == self._open else key

    def description(self) -> dict[str, Any]:
        rows = list(self._rows())
        spots = next((list(row.spots) for _, key, row in rows if key == self._open), [])
        canvas, faults, notes = Canvas(self._seats), [], []
        picture = canvas.finish(*self._editor.draw(canvas, spots), "The table so far")
        try:
            notes = self.session().notes
        except ValueError as error:
            faults = list(getattr(error, "faults", ()) or [error])
        return {
            "picture": picture,
            "spots": spots,
            "rows": [self._row(*each) for each in rows],
            "faults": [self._seats.named(_worded(fault)) for fault in faults],
            "notes": list(map(self._seats.named, notes)),
        }

    def _rows(self) -> Iterator[tuple[str, str, Row]]:
        for section, rows in self._editor.sections().items():
            yield from ((section, f"{section}/{row.label}", row) for row in rows)

    def _row(self, section: str, key: str, row: Row) -> dict[str, Any]:
        is_open, named = key == self._open, self._seats.named
        opens = bool(row.offered or row.spots)
        buttons = [
            {"key": name, "label": named(each.label), "on": each.is_on, "removes": each.removes}
            for name, each in _keyed(row)
        ]
        return {
            "key": key,
            "section": named(section),
            "label": row.label,
            "opens": opens,
            "open": is_open,
            "hint": named(row.hint) if is_open or not opens else "",
            "buttons": buttons if is_open else buttons[: len(row.buttons)],
            "number": row.number and ("" if row.number[0] is None else str(row.number[0])),
        }


def _worded(fault: ValueError) -> str:
    """Whoever clicks has not seen the file, where a seat's huts are `tribes[1].huts`."""
    if not isinstance(fault, InputError) or not fault.field:
        return printable(fault)
    place = re.sub(r"\[\d+]", "", re.sub(r"^\w+\[(\d)]\.", r"Seat \1.", fault.field))
    return printable(f"{place.replace('.', ', ').replace('_', ' ')}: {fault.reason}")


def _keyed(row: Row) -> Iterator[tuple[str, Button]]:
    """Like "+wild", or "-wild" and "--wild" for two that are there to take away."""
    seen = Counter[tuple[str, bool]]()
    for button in [*row.buttons, *row.offered]:
        seen[button.label, button.removes] += 1
        sign = "-" if button.removes else "+"
        yield sign * seen[button.label, button.removes] + button.label, button
