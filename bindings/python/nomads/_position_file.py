"""Writing a position as commented TOML."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from nomads._position_notes import NOTES
from nomads._record import header_of
from nomads._state import State, View

VERSION = 1


def position_text(position: State | View, left_out: Collection[str] = ()) -> str:
    """A file that loads as this position. The keys `left_out` are written as comments."""
    table = position.table()
    notes = NOTES[""] | NOTES.get(position.game.name, {})
    header = header_of(position.game, table.pop("seat", None), VERSION)
    sections = {key: value for key, value in table.items() if _is_section(value)}
    entries = {key: value for key, value in table.items() if key not in sections}

    lines = [*_comment(notes["top"])]
    for group in (header, entries):
        lines.append("")
        for key, value in group.items():
            if value is not None or key in notes:
                lines += _entry(key, value, notes.get(key), key in left_out)
    for key, value in sections.items():
        if key not in left_out:
            lines += _section(key, value, notes)
    lines += ["", *_comment(notes["end"])]
    return "".join(f"{line}\n" for line in lines)


def _is_section(value: Any) -> bool:
    return isinstance(value[0] if value and isinstance(value, list) else value, dict)


def _comment(note: str) -> Iterator[str]:
    return (f"# {line}".rstrip() for line in note.splitlines())


def _entry(key: str, value: Any, note: str | None, left_out: bool = False) -> Iterator[str]:
    line = f"{_key(key)} = {'' if value is None else _value(value)}"
    if isinstance(value, list) and value and key in ("market", "board"):  # rows, as on the table
        line = "\n".join([f"{key} = [", *(f"  {_value(row)}," for row in value), "]"])
    if left_out or value is None:
        line = f"# {line}"
    if note is None:
        yield line
    elif "\n" not in line + note and max(len(line), 28) + len(note) < 96:
        yield f"{line:28}  # {note}"
    else:
        yield from (*_comment(note), line)


def _section(key: str, value: Any, notes: dict[str, str]) -> Iterator[str]:
    for index, part in enumerate(value if isinstance(value, list) else [value]):
        yield ""
        if index == 0:
            yield from _comment(notes.get(key, ""))
        yield f"[[{key}]]  # seat {index}" if isinstance(value, list) else f"[{key}]"
        for name, item in part.items():
            note = notes.get(f"{key}.{name}") if index == 0 else None
            yield from _entry(name, _short(item), note)


def _short(item: Any) -> Any:
    """The brief forms of Origin's pawns and straits."""
    match item:
        case {"pawn": pawn, "owner": owner}:
            return pawn if owner is None else f"{pawn} p{owner}"
        case {"points": points, "owner": None}:
            return points
    return item


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, dict):
        pairs = [f"{_key(key)} = {_value(item)}" for key, item in value.items() if item is not None]
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    return json.dumps(value, ensure_ascii=False)
