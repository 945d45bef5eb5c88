"""Reading text as people save it."""

import codecs
import json
import os
import re
import sys
import unicodedata
from pathlib import Path
from typing import Any

from nomads._base.checks import printable, quoted

PathLike = str | os.PathLike[str]

MAX_TEXT_BYTES = 1 << 20
MAX_NESTING = 16

# A string that is never closed runs to the end of its line, which keeps every scan linear.
STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_JSON_TOKEN = re.compile(
    rf"{STRING}|(?P<comment>(?:#|//).*)|(?P<word>[A-Za-z]++)|(?P<last_comma>,(?=\s*+[]}}]))"
)
_BRACKET = re.compile(rf"{STRING}|#.*|[][{{}}]")
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f\u3000\f\v", " ")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff\xad\x1a", "")
    | dict.fromkeys("\u2010\u2011\u2013\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | {chr(ord(letter) + 0xFEE0): letter for letter in map(chr, range(0x21, 0x7F))}  # full width
)
_FENCE = re.compile(r"^[ \t]*+```\w*+[ \t]*+$", re.MULTILINE)
# In short runs, since Python's time to normalise grows with the square of a run of accents.
_ACCENTED = re.compile(r".?[^\0-\x7f]{1,64}")
_CURLY_STRING = re.compile(rf"{STRING}|[\u201c\u201d\u201e]")

_MARKS = [  # the UTF-32 marks begin like the UTF-16 ones, so they come first
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


class MissingFileError(FileNotFoundError, ValueError):
    """Bad input like any other, and also what Python callers expect of a missing file."""


def typed_path(path: PathLike) -> Path:
    """As in a shell, `~name` is that user's home, and stays as it is if there is no such user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111  (Path.expanduser raises)


def _missing(path: PathLike) -> MissingFileError:
    return MissingFileError(f"{printable(os.fspath(path))}: there is no such file")


def require_existing(path: Path) -> None:
    if not path.exists():
        raise _missing(path)


def read_bytes(path: PathLike, limit: int) -> bytes:
    """At most `limit` bytes, or an error that names the file."""
    name = printable(os.fspath(path))
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise _missing(path) from None
    except OSError as error:
        raise ValueError(f"{name}: cannot be read: {error.strerror}") from None
    check_size(len(data), limit, name)
    return data


def check_size(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise ValueError(f"{name}: the file is larger than the limit of {limit >> 20} MB")


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with every line ending turned into a newline."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:64]:
        encoding = "utf-16-be" if data[:64:2].count(0) > data[1:64:2].count(0) else "utf-16-le"
    if encoding is None:
        text = "".join(map(_decode_line, data.splitlines(keepends=True)))
    else:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            raise ValueError(f"{name}: this is not a text file, or it is cut short") from None
    if "\0" in text:
        raise ValueError(f"{name}: this is not a text file")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")


def read_text(path: PathLike) -> str:
    return decode(read_bytes(path, MAX_TEXT_BYTES), printable(os.fspath(path)))


def read_standard_input(name: str) -> str:
    data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1) if sys.stdin else b""
    check_size(len(data), MAX_TEXT_BYTES, name)
    return decode(data, name)


def composed(text: str) -> str:
    """A letter and its accent as one character, however the keyboard wrote them."""
    return _ACCENTED.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)


def plain(text: str) -> str:
    """The text without what a word processor or a chat adds: odd spaces, quotes and fences."""
    text = _FENCE.sub("", composed(text.translate(_LOOKALIKES)))
    return _CURLY_STRING.sub(lambda found: found[0] if found[0][0] == '"' else '"', text)


def check_nesting(text: str, name: str) -> None:
    """Refuses deep JSON or TOML before a parser recurses into it."""
    depth = 0
    for token in _BRACKET.finditer(text):
        depth = max(0, depth + (token[0] in "[{") - (token[0] in "]}"))
        if depth > MAX_NESTING:
            raise ValueError(f"{name}: it is nested deeper than the limit of {MAX_NESTING} levels")


def parse_json(text: str, name: str) -> Any:
    """JSON as people edit it: with a title, comments or a last comma."""
    text = plain(text)
    if not text.strip():
        raise ValueError(f"{name}: it is empty")
    if title := re.match(r"(?:[^][{}\"\n]*+\n)++(?=[ \t]*+[{[])", text):
        text = "\n" * title[0].count("\n") + text[title.end() :]
    return parse_strict_json(_JSON_TOKEN.sub(_strict_token, text), name)


def parse_strict_json(text: str, name: str) -> Any:
    """JSON as programs write it. No key may be repeated."""
    check_nesting(text, name)
    try:
        return json.loads(text, object_pairs_hook=_distinct_keys)
    except json.JSONDecodeError as error:
        raise ValueError(f"{name}:{error.lineno}: not valid JSON: {error.msg}") from None
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _strict_token(token: re.Match[str]) -> str:
    if token["word"]:
        return token[0].lower()
    return "" if token["comment"] or token["last_comma"] else token[0]


def _distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if key in entries:
            raise ValueError(f"the key {quoted(key)} is given twice")
        entries[key] = value
    return entries
