"""Telling records, TOML and JSON apart, and splitting each into a title, entries and moves."""

import functools
import re
from typing import Any

from nomads._files import STRING, parse_json, plain
from nomads._load.document import Document
from nomads._load.keys import HEADER_KEYS, every_game, key_of, option_keys, table_keys
from nomads._load.toml import read_toml

_CODE = re.compile(rf'(?:{STRING}|[^#"])*+')
_HEADER_LINE = re.compile(r"([^\W\d][\w -]*+)\s*+:(.*)")
_TOML_LINE = re.compile(r"""[\w"'][\w "'.-]*+\s*+=|\[\[?+\s*+[\w.]++\s*+]]?+$""")
_STRUCTURE = re.compile(r"""[]=[{}"]|[^\W\d]\s*+:""")
_MOVES_HEADING = re.compile(r"\[?\s*+moves\s*+[]:]?", re.IGNORECASE)
_MOVE_NUMBER = re.compile(r"\(?\d++(?:\s*+[.):,;-]++|\t|\s++(?=\D))\s*+(?=\S)|[-*\u2022]\s++")


def document_of(text: str, name: str) -> Document:
    lines = [_code_of(line) for line in plain(text).split("\n")]
    lines = ["" if _MOVES_HEADING.fullmatch(line) else line for line in lines]
    if not any(lines):
        raise ValueError(f"{name}: it is empty. A record starts with a line like game: assyria")
    is_json = any(line.startswith("{") for line in lines) and not any(map(_TOML_LINE.match, lines))
    if is_json or any(map(_is_toml_entry, lines)):
        return _position_of(lines, is_json, name)
    return _record_of(lines, name)


def _code_of(line: str) -> str:
    """The line without its comment, or the empty cells that a spreadsheet adds."""
    code = _CODE.match(line)
    assert code is not None
    text = code[0].strip()
    return text if text.strip(",; \t") or text == "," else ""


def _is_toml_entry(line: str) -> bool:
    return "=" in line and _TOML_LINE.match(line) is not None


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
    if key in HEADER_KEYS or key in _keys_of_games():
        return False
    looks_like_a_setting = re.fullmatch(r"[a-z_]+", key) and re.fullmatch(r"\w+", value)
    names_people = "_" in key and value.istitle()
    return key in ("title", "name", "date", "event") or names_people or not looks_like_a_setting


@functools.cache
def _keys_of_games() -> set[str]:
    return {key for each in every_game() for key in option_keys(each) + table_keys(each)}


def _header_value(text: str, where: str) -> Any:
    text = text.strip(",; \t")
    return parse_json(text, where) if text.startswith(("{", '"')) else text


def _position_of(lines: list[str], is_json: bool, name: str) -> Document:
    """The title ends where the entries begin, and the moves begin where they end."""
    document = Document(name, is_record=False)
    first = next(index for index, line in enumerate(lines) if _begins_entries(line, is_json))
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


def _begins_entries(line: str, is_json: bool) -> bool:
    if is_json:
        return line.startswith("{")
    entry = _HEADER_LINE.match(line)
    return _TOML_LINE.match(line) is not None or (
        entry is not None and not _is_title(*entry.groups())
    )
