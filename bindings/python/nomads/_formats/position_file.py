"""Writing what people edit: a position as commented TOML, and components as JSON."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from nomads._games.kit import GameKit, kit_of
from nomads._games.seats import UNNAMED, Seats
from nomads._model.game import Game
from nomads._model.record import header_of
from nomads._model.state import State, Table, View

VERSION = 1
NAMED_VERSION = 2
"""Of a record or a position that names its players. Any other file stays at version 1."""

_TOP = """\
A position in {game}. Change it to match your table, then:
  nomads show FILE    to check it
  nomads best FILE    for advice
Seats count from 0. Empty lists may be left out."""
_END = "Moves made since may follow here, one a line, as in a record."
_NOTES = {
    "seat": "who sees the table",
    "player": "the seat to move",
    "history": "the steps so far. Any that the seat did not see are made up",
    "names": "of the players, by seat",
    "colours": 'by seat, like ["red", "white"]',
}


def position_text(
    position: State | View, left_out: Collection[str] = (), seats: Seats = UNNAMED
) -> str:
    """A file that loads as this position. The keys `left_out` are written as comments."""
    table = kit_of(position.game.name)._in_full(position.table())
    return _text(position.game, table, players_header(seats), left_out)


def players_header(seats: Seats) -> Table:
    entries = seats.entries()
    return {"version": NAMED_VERSION, **entries} if entries else {}


def blank_text(game: Game, seat: int | None) -> str:
    """A file to fill in, which has no value but those that the rules fix."""
    unset = ["seat"] * (game._facts.hidden and seat is None) + ["names", "colours"]
    table = kit_of(game.name)._blank(game) | {"seat": seat}
    return _text(game, table, dict.fromkeys(unset), ())


def _text(game: Game, table: Table, players: Table, left_out: Collection[str]) -> str:
    kit = kit_of(game.name)
    notes = {**_NOTES, **kit.notes}
    header = header_of(game, table.pop("seat", None), VERSION) | players
    sections = {key: value for key, value in table.items() if _is_section(value)}
    entries = {key: value for key, value in table.items() if key not in sections}

    lines = [*_comment(_TOP.format(game=game._title)), *_comment(notes.get("top", ""))]
    for group in (header, entries):
        lines.append("")
        for key, value in group.items():
            if value is not None or key in notes:
                lines += _entry(key, value, notes.get(key), key in left_out, key in kit._rows)
    for key, value in sections.items():
        if key not in left_out:
            lines += _section(key, value, kit)
    lines += ["", *_comment(_END)]
    return "".join(f"{line}\n" for line in lines)


def components_text(game: Game) -> str:
    """A components file, with each region or card on a line of its own."""
    if not game.components:
        raise ValueError(f"{game.name} has no components")
    entries = []
    for key, value in game.components.items():
        text = json.dumps(value)
        if isinstance(value, list) and len(text) > 80:
            text = "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"
        entries.append(f"  {json.dumps(key)}: {text}")
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _is_section(value: Any) -> bool:
    return isinstance(value[0] if value and isinstance(value, list) else value, dict)


def _comment(note: str) -> Iterator[str]:
    return (f"# {line}".rstrip() for line in note.splitlines())


def _entry(
    key: str, value: Any, note: str | None, left_out: bool = False, in_rows: bool = False
) -> Iterator[str]:
    line = _assignment(key, value, in_rows)
    if left_out or value is None:
        line = f"# {line}"
    if note is None:
        yield line
    elif "\n" not in line + note and max(len(line), 28) + len(note) < 96:
        yield f"{line:28}  # {note}"
    else:
        yield from (*_comment(note), line)


def _section(key: str, value: Any, kit: GameKit) -> Iterator[str]:
    for index, part in enumerate(value if isinstance(value, list) else [value]):
        yield ""
        if index == 0:
            yield from _comment(kit.notes.get(key, ""))
        yield f"[[{key}]]  # seat {index}" if isinstance(value, list) else f"[{key}]"
        for name, item in part.items():
            note = kit.notes.get(f"{key}.{name}") if index == 0 else None
            yield from _entry(name, kit._brief(item), note)


def _assignment(key: str, value: Any, in_rows: bool) -> str:
    import tomlkit

    name = tomlkit.key(key).as_string()
    if value is None:
        return f"{name} = "
    array = tomlkit.array()  # within one, a table is written on a single line
    if in_rows:
        array.extend(value)
        return f"{name} = {array.multiline(True).as_string()}"
    array.append(_without_nones(value))
    return f"{name} = {array.as_string()[1:-1]}"


def _without_nones(value: Any) -> Any:
    """TOML has no such value, and a key that is left out means the same."""
    if isinstance(value, dict):
        return {key: _without_nones(item) for key, item in value.items() if item is not None}
    return list(map(_without_nones, value)) if isinstance(value, list) else value
