"""What a text file says, whatever its syntax. The strict parsers have the first word."""

import contextlib
import functools
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

from nomads._base.checks import quoted
from nomads._base.errors import InputError, in_file, together
from nomads._base.files import plain
from nomads._base.grammar import MAX_NESTING, TOO_DEEP, KeyPath, Parser, key_of

_MOST_TITLES = 1000  # lines, each of which is compared with every key and every move
_MOST_DOTS = 32  # in a line for tomllib, whose memory grows with the square of a dotted key


class Document:
    """Lines of a title, then entries, then lines of moves."""

    def __init__(self, text: str, name: str, is_title: Callable[[str], bool]) -> None:
        lines = plain(text).split("\n")
        self.name = name
        self.titles: dict[int, str] = {}
        self.moves: list[tuple[int, str]] = []
        for row, line in enumerate(lines):
            if title := line.partition("#")[0].strip():
                if not is_title(title):
                    break
                if len(self.titles) == _MOST_TITLES:
                    raise in_file(f"no header follows the first {_MOST_TITLES:,} lines", name)
                self.titles[row + 1] = title
            lines[row] = ""
        self._body = "\n".join(lines)
        try:
            self.syntax, self.entries = _strictly(self._body, name)
        except (ValueError, RecursionError):
            loose = Parser(self._body, name)
            loose.read()
            self.syntax, self.entries, self.moves = loose.syntax, loose.entries, loose.moves
            self._lines = loose.lines

    def add(self, entries: dict[str, Any]) -> None:
        for key, value in entries.items():
            if key_of(key) in self.entries:
                raise self.error(f"{quoted(key_of(key))} is given twice", key_of(key))
            self.entries[key_of(key)] = value

    def lift(self, keys: list[str]) -> None:
        """Takes these keys out of TOML's sections, where a line added at the end falls."""
        for name, value in list(self.entries.items()):
            for section in value if isinstance(value, list) else [value]:
                if self.syntax == "TOML" and isinstance(section, dict) and name != "components":
                    self.add({key: section.pop(key) for key in [*section] if key_of(key) in keys})

    def error(
        self, problem: Exception | str, field: str | None = None, line: int | None = None
    ) -> InputError:
        """The problem at this line, or else at that of its own field, or else of this one."""
        if isinstance(problem, InputError) and problem.faults:
            return together([self.error(fault, field, line) for fault in problem.faults])
        own = problem.field if isinstance(problem, InputError) else None
        error = in_file(problem, self.name, line or self._line_of(own) or self._line_of(field))
        error.field = own or field
        return error

    @contextlib.contextmanager
    def blame(self, field: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise self.error(error, field) from None

    def follows_moves(self, key: str) -> bool:
        return bool(self.moves) and self._lines.get((key,), 0) > self.moves[0][0]

    @functools.cached_property
    def _lines(self) -> dict[KeyPath, int]:
        """No strict parser says where a key stood, so the grammar is asked, as far as it gets."""
        loose = Parser(self._body, self.name)
        if self.syntax != "JSON" or "\n" in self._body.strip():
            with contextlib.suppress(ValueError):
                loose.read()
        return loose.lines

    def _line_of(self, field: str | None) -> int | None:
        path = tuple(re.findall(r"[^][.]+", (field or "").removeprefix("components.")))
        while path:
            # By its end, since a key may stand deeper in the file than it does in the table.
            if fitting := [each for each in self._lines if each[-len(path) :] == path]:
                return self._lines[min(fitting, key=len)]
            path = path[:-1]
        return None


def json_file(text: str, name: str) -> Document:
    """One JSON object, perhaps under a title."""
    document = Document(text, name, is_title=lambda line: not line.startswith("{"))
    if document.syntax != "JSON":
        problem = "expected a JSON object" if document.titles else "it is empty"
        raise document.error(problem)
    for line, extra in document.moves:
        raise in_file(f"{quoted(extra)} is not valid JSON: the object has ended", name, line)
    return document


def _strictly(text: str, name: str) -> tuple[str, dict[str, Any]]:
    if text.lstrip().startswith("{"):
        syntax, entries = "JSON", parse_json(text, name)
    elif all(line.count(".") <= _MOST_DOTS for line in text.split("\n")):
        syntax, entries = "TOML", _shallow(tomllib.loads(text))
    else:
        raise ValueError(TOO_DEEP)
    return syntax, _distinct([(key_of(key), value) for key, value in entries.items()])


def parse_json(text: str, name: str) -> Any:
    """JSON as programs write it. No key may be repeated."""
    try:
        return _shallow(json.loads(text, object_pairs_hook=_distinct))
    except json.JSONDecodeError as error:
        raise in_file(f"not valid JSON: {error.msg}", name, error.lineno) from None
    except RecursionError:
        raise in_file(TOO_DEEP, name) from None
    except ValueError as error:
        raise in_file(error, name) from None


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if key in entries:
            raise ValueError(f"the key {quoted(key)} is given twice")
        entries[key] = value
    return entries


def _shallow(part: Any, depth: int = 0) -> Any:
    if isinstance(part, dict | list):
        if depth == MAX_NESTING:
            raise ValueError(TOO_DEEP)
        for item in part.values() if isinstance(part, dict) else part:
            _shallow(item, depth + 1)
    return part
