"""The one grammar for records, and for TOML and JSON as people type them.

file    = { heading | entry | object | moves }, each ending its line
heading = "[" keys "]" | "[[" keys "]]"
entry   = keys ("=" | ":") [ value { "," value } ]
object  = "{" { keys ("=" | ":") value "," } "}", the last comma optional
list    = "[" { value "," } "]", likewise
value   = object | list | string | word
"""

import contextlib
import functools
import itertools
import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NoReturn

from nomads._base.checks import quoted
from nomads._base.errors import in_file

MAX_NESTING = 16
TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING} levels"
PLAYER_KEYS = ["names", "colours", "colors"]
HEADER_KEYS = ["game", "players", "seat", "version", "rules", "fingerprint", "moves", *PLAYER_KEYS]
TITLE_KEYS = ("title", "name", "date", "event")

_VERBATIM_KEYS = (*TITLE_KEYS, "game", "components", "fingerprint")  # never lists or numbers

_BLANKS = r"[^\S\n]*+"
_COMMENT = r"(?:#|//).*+"
_GAP = rf"(?:\s|{_COMMENT}|^[,;][,;]++$)*+"  # a spreadsheet adds empty rows
_END = rf"[,; \t]*+(?:{_COMMENT})?$"  # and empty cells
_CURLY = "|".join(f"[{marks}][^{marks}\n]*+[{marks}]" for marks in ('"“”„', "'\u2018\u2019"))
_STRING = rf""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|{_CURLY}"""
_LONG_STRING = r'(?s:"""(?:[^\\]|\\.)*?"{3,5}' + r"|'''.*?'{3,5})"
_WORD = r'(?:[^][{}"=,#/\n]|/(?!/))++'
_FREE_TEXT = r"""[^[{"'“”„\u2018\u2019,;#\n][^#\n]*+"""
_KEY = rf"(?>{_STRING}|\w[\w \t-]*+)"
_KEYS = rf"(?P<keys>{_KEY}(?:{_BLANKS}\.{_BLANKS}{_KEY})*+){_BLANKS}"
_HEADING = rf"\[(?P<many>\[)?{_BLANKS}{_KEYS}](?(many)])"
_ENTRY = rf"(?!\d++{_BLANKS}:){_KEYS}(?P<sign>=|:[,;]*+)"  # "12: pass" is a numbered move
_MOVE_LINES = r"(?:(?!(?i:moves))\w[^\n#=:]*+\n)++"  # nothing else can begin so
_LITERAL = r"true|false|null|-?(?:0|[1-9]\d{0,14})(?:\.\d++)?"

KeyPath = tuple[str, ...]
Place = tuple[dict[str, Any], KeyPath]


def key_of(text: str) -> str:
    """`Max turns` and `max-turns` are `max_turns`."""
    return "_".join(text.lower().replace("-", " ").split())


class Parser:
    """Recursive descent, with a method for each rule. Errors call the text `name`."""

    def __init__(self, text: str, name: str) -> None:
        self.syntax = "record"
        """Until a sign of "TOML" or "JSON" is met."""
        self.entries: dict[str, Any] = {}
        self.moves: list[tuple[int, str]] = []
        self.lines: dict[KeyPath, int] = {}
        self._text, self._name = text, name
        self._at, self._line = 0, 1

    def read(self) -> None:
        section: Place = (self.entries, ())
        while self._take(_GAP) and self._at < len(self._text):
            if run := self._take(_MOVE_LINES):  # most of a record, so they are taken at once
                lines = run[0].split("\n")[:-1]
                self.moves += enumerate(lines, self._line - len(lines))
                continue
            if self._take(rf"(?i:\[?{_BLANKS}moves{_BLANKS}[]:]?)?{_END}"):
                continue
            if heading := self._take(_HEADING):
                self._enter("TOML")
                section = self._section(heading)
            elif entry := self._take(_ENTRY):
                self._enter("TOML" if entry["sign"] == "=" else "record")
                self._entry(*self._place(*section, entry))
            elif self._take(r"\{"):
                self._enter("JSON")
                self._object(self.entries, ())
            else:
                self.moves.append((self._line, self._expect(r"[^#\n]++", "a move")[0]))
            self._expect(_END, "the end of the line")

    def _enter(self, syntax: str) -> None:
        self.syntax = syntax if self.syntax == "record" else self.syntax
        if self.moves and self.syntax != "record":
            self._line = self.moves[0][0]
            self._refuse("expected a key and its value, since moves come after the last entry")

    def _section(self, heading: re.Match[str]) -> Place:
        table, path = self._place(self.entries, (), heading)
        self.lines.setdefault(path, self._line)
        kind = list if heading["many"] else dict
        if not isinstance(table.setdefault(path[-1], kind()), kind):
            self._refuse("its name already has another kind of value")
        if heading["many"]:
            table[path[-1]].append({})
        section, path = self._inside(table, path)
        self.lines[path] = self._line
        return section, path

    def _entry(self, table: dict[str, Any], path: KeyPath) -> None:
        line, values = self._line, list[Any]()
        if path[-1] in _VERBATIM_KEYS and (text := self._take(_FREE_TEXT)):
            values.append(text[0].strip(",; \t"))
        while not self._take(_END):
            if values:
                self._expect(",", "the end of the line")
            values.append(self._value(path))
        # A form may have blanks, but in a record "pass:" must not drop a move.
        if values or self.syntax == "record":
            self._add(table, path, values if len(values) > 1 else next(iter(values), None), line)

    def _value(self, path: KeyPath) -> Any:
        self.lines.setdefault(path, self._line)
        if len(path) > MAX_NESTING:
            raise in_file(TOO_DEEP, self._name)
        if self._take(r"\{"):
            return self._object({}, path)
        if self._take(r"\["):
            return [self._value((*path, str(index))) for index in self._items("]")]
        if string := self._take(f"{_LONG_STRING}|{_STRING}"):
            return self._unquoted(string[0].lstrip())
        word = self._expect(_WORD, "a value")[0].strip("; \t")
        literal = word.lower().removeprefix("+")
        return json.loads(literal) if re.fullmatch(_LITERAL, literal, re.ASCII) else word

    def _object(self, entries: dict[str, Any], path: KeyPath) -> dict[str, Any]:
        for _ in self._items("}"):
            table, inner = self._place(entries, path, self._expect(_KEYS, "a key"))
            line = self._line
            self._take(_GAP)
            self._expect(f"[=:]{_GAP}", "a colon or = after the key")
            self._add(table, inner, self._value(inner), line)
        return entries

    def _items(self, closer: str) -> Iterator[int]:
        """Stops before each item of a list or an object, for the caller to read it."""
        for index in itertools.count():
            if self._take(_GAP + closer):
                return
            self._take(_GAP)
            yield index
            self._take(_GAP)
            self._expect(f",|(?={closer})", f"a comma or {closer}")

    def _place(self, table: Any, path: KeyPath, found: re.Match[str]) -> Place:
        """The table that holds the last of some dotted keys, and the whole path to that key."""
        *parents, last = map(self._key, re.findall(_KEY, found["keys"]))
        if parents and len(path) + len(parents) >= MAX_NESTING:
            raise in_file(TOO_DEEP, self._name, self._line)
        for key in parents:
            table, path = self._inside(table, (*path, key if path else key_of(key)))
        return table, (*path, last if path else key_of(last))

    def _inside(self, table: dict[str, Any], path: KeyPath) -> Place:
        """The table under the last key of the path, or the latest of several."""
        inner = table.setdefault(path[-1], {})
        if isinstance(inner, list) and inner:
            inner, path = inner[-1], (*path, str(len(inner) - 1))
        if not isinstance(inner, dict):
            self._refuse("its name already has another kind of value")
        return inner, path

    def _add(self, table: dict[str, Any], path: KeyPath, value: Any, line: int) -> None:
        if path[-1] in table:
            raise in_file(f"{quoted(path[-1])} is given twice", self._name, line)
        table[path[-1]], self.lines[path] = value, line

    def _key(self, typed: str) -> str:
        text = typed if re.match(r"\w", typed) else self._unquoted(typed)
        return "-".join(map(str.strip, text.lower().split("-")))

    def _unquoted(self, string: str) -> str:
        if "\\" not in string and not string.startswith(('"""', "'''")):
            return string[1:-1]
        with contextlib.suppress(ValueError):
            return str(json.loads(string))
        try:
            return str(tomllib.loads(f"text = {string}")["text"])
        except ValueError:
            self._refuse("between double quotes, a backslash is written \\\\")

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := _compiled(pattern).match(self._text, self._at):
            self._at, self._line = found.end(), self._line + found[0].count("\n")
        return found

    def _expect(self, pattern: str, what: str) -> re.Match[str]:
        return self._take(pattern) or self._refuse(f"expected {what}")

    def _refuse(self, why: str) -> NoReturn:
        lines = self._text.rstrip().split("\n")[: self._line]
        syntax = "a valid header line" if self.syntax == "record" else f"valid {self.syntax}"
        raise in_file(f"{quoted(lines[-1].strip())} is not {syntax}: {why}", self._name, len(lines))


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Blanks may stand before any token."""
    return re.compile(f"{_BLANKS}(?:{pattern})", re.MULTILINE)
