"""Telling records, TOML and JSON apart, and splitting each into a title, entries and moves."""

import functools
import itertools
import re
from typing import Any

from nomads._base.checks import hint
from nomads._base.files import STRING, parse_json, plain
from nomads._formats.load.document import Document
from nomads._formats.load.keys import (
    HEADER_KEYS,
    every_game,
    guess_in,
    key_of,
    option_keys,
    table_keys,
)
from nomads._formats.load.toml import read_toml
from nomads._model.game import game_names

_CODE = re.compile(rf'(?:{STRING}|[^#"])*+')
_HEADER_LINE = re.compile(r"([^\W\d][\w -]*+)\s*+:(.*)")
_TOML_LINE = re.compile(r"""[\w"'][\w "'.-]*+\s*+=|\[\[?+\s*+[\w.]++\s*+]]?+$""")
_TITLE_KEYS = ("title", "name", "date", "event")
_STRUCTURE = re.compile(r"""[]=[{}"]|[^\W\d]\s*+:""")
_MOVES_HEADING = re.compile(r"\[?\s*+moves\s*+[]:]?", re.IGNORECASE)
_MOVE_NUMBER = re.compile(r"\(?\d++(?:\s*+[.):,;-]++|\t|\s++(?=\D))\s*+(?=\S)|[-*\u2022]\s++")


def document_of(text: str, name: str) -> Document:
    lines = [_code_of(line) for line in plain(text).split("\n")]
    lines = ["" if _MOVES_HEADING.fullmatch(line) else line for line in lines]
    if not any(lines):
        raise ValueError(f"{name}: it is empty. A record starts with a line like game: assyria")
    body = list(itertools.dropwhile(lambda line: not _begins_entries(line), lines))
    is_json = any(line.startswith("{") for line in body) and not any(map(_TOML_LINE.match, body))
    if is_json or any(map(_is_toml_entry, body)):
        return _position_of(lines, is_json, name)
    return _record_of(lines, name)


def _code_of(line: str) -> str:
    """The line without its comment, or the empty cells that a spreadsheet adds."""
    code = _CODE.match(line)
    assert code is not None
    text = code[0].strip()
    return text if text.strip(",; \t") or text == "," else ""


def _is_toml_entry(line: str) -> bool:
    return ("=" in line or line.startswith("[[")) and _TOML_LINE.match(line) is not None


def _move_of(line: str) -> str:
    number = _MOVE_NUMBER.match(line)
    return line[number.end() if number else 0 :].rstrip(",;. \t")


def _record_of(lines: list[str], name: str) -> Document:
    document = Document(name, is_record=True)
    for number, line in enumerate(lines, 1):
        entry = _HEADER_LINE.match(line)
        if entry and (document.entries or not _is_title(entry[1], entry[2])):
            document.add(entry[1], _header_value(entry[2], f"{name}:{number}"), number)
        elif line and document.entries:
            document.moves.append((number, _move_of(line)))
        elif line:
            document.titles.append((number, _move_of(line)))
    return document


def _is_title(key: str, value: str) -> bool:
    """`Friday: Anna and Bo` is a title, but `plyers: 3` is a mistake that must be reported."""
    key, value = key_of(key), value.strip()
    if key == "game":
        return " " in value and not _is_near(key_of(value.strip("\"',; \t")), game_names())
    if key in _known_keys():
        return False
    if key in _TITLE_KEYS or key in game_names():
        return True
    names_something = value.istitle() and not _is_near(key, _known_keys())
    return names_something or not (re.fullmatch(r"[a-z_]+", key) and re.fullmatch(r"\w+", value))


def _is_title_like_toml(line: str) -> bool:
    """`[Friday]` and `Anna = red, Bo = blue` are titles, but `socres = 3, 4` is a mistake."""
    typed, equals, value = line.strip("[]").partition("=")
    key = key_of(typed)
    is_prose = typed.istitle() and (not equals or re.match(r"\s*+[^\W\d]++,? \w", value))
    return key in _TITLE_KEYS or (bool(is_prose) and not _is_near(key, _known_keys()))


def _is_near(name: str, known: list[str]) -> bool:
    return name in known or (len(name) < 40 and guess_in(hint(name, known)) is not None)


@functools.cache
def _known_keys() -> list[str]:
    of_games = [key for each in every_game() for key in option_keys(each) + table_keys(each)]
    return [*HEADER_KEYS, *of_games, "phase", "moves"]


def _header_value(text: str, where: str) -> Any:
    text = text.strip(",; \t")
    return parse_json(text, where) if text.startswith(("{", '"')) else text


def _position_of(lines: list[str], is_json: bool, name: str) -> Document:
    """The title ends where the entries begin, and the moves begin where they end."""
    document = Document(name, is_record=False)
    begins = (line.startswith("{") if is_json else _begins_entries(line) for line in lines)
    first = next(itertools.compress(itertools.count(), begins))
    end = 1 + max(index for index, line in enumerate(lines) if _STRUCTURE.search(line))
    document.titles = [(number, line) for number, line in enumerate(lines[:first], 1) if line]
    body = [""] * first + lines[first:end]
    if is_json:
        for key, value in parse_json("\n".join(body), name).items():
            document.add(key, value)
    else:
        read_toml(body, document)

    listed = document.entries.pop("moves", [])
    listed = listed.splitlines() if isinstance(listed, str) else listed
    if not isinstance(listed, list) or not all(isinstance(move, str | int) for move in listed):
        raise document.error(
            'moves: expected a list like ["hut c3", "pass"]', document.lines.get("moves")
        )
    numbered = [(document.lines.get("moves"), str(move).strip()) for move in listed]
    numbered += enumerate(lines[end:], end + 1)
    document.moves = [(number, _move_of(line)) for number, line in numbered if line]
    return document


def _begins_entries(line: str) -> bool:
    if _TOML_LINE.match(line):
        return not _is_title_like_toml(line)
    entry = _HEADER_LINE.match(line)
    return line.startswith("{") or (entry is not None and not _is_title(*entry.groups()))
