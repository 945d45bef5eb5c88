"""Reading files within a limit of size, and text as people save it."""

import io
import os
import re
import unicodedata
from pathlib import Path
from typing import BinaryIO

from nomads._base.checks import printable
from nomads._base.errors import MissingFileError, in_file

PathLike = str | os.PathLike[str]

MAX_TEXT_BYTES = 1 << 20

_NARROW_ENCODINGS = ["utf_8", "cp1252", "latin_1"]
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]  # a digit has a zero byte in these
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f\u3000\f\v", " ")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff\xad\x1a", "")
    | dict.fromkeys("\u2010\u2011\u2013\u2212", "-")
    | {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full width
    | {"\uff02": "\u201d", "\uff07": "\u2019"}  # as straight quotes, these might end a string
)


def typed_path(path: PathLike) -> Path:
    """As in a shell, `~name` is that user's home, and stays as it is if there is no such user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111  (Path.expanduser raises)


def _missing(name: str) -> MissingFileError:
    return MissingFileError(f"{name}: there is no such file", file=name)


def require_existing(path: Path) -> None:
    if not path.exists():
        raise _missing(printable(path))


def check_size(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise in_file(f"the file is larger than the limit of {limit >> 20} MB", name)


def read_bytes(path: PathLike, limit: int) -> bytes:
    """At most `limit` bytes, or an error that names the file."""
    name = printable(os.fspath(path))
    try:
        with Path(path).open("rb") as file:
            check_size(os.fstat(file.fileno()).st_size, limit, name)
            return read_stream(file, limit, name)
    except FileNotFoundError:
        raise _missing(name) from None
    except OSError as error:
        raise in_file(f"cannot be read: {error.strerror}", name) from None


def read_stream(stream: BinaryIO, limit: int, name: str) -> bytes:
    """In pieces, since a pipe has no size, and `read(limit)` would allocate the whole limit."""
    data = io.BytesIO()
    while piece := stream.read(MAX_TEXT_BYTES):
        data.write(piece)
        check_size(data.tell(), limit, name)
    return data.getvalue()


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # The library goes by looks, and beside prose a short list of moves looks like noise. So it is
    # offered only what the bytes allow, turns nothing down, and may not overrule sound UTF-8.
    encodings = _WIDE_ENCODINGS if b"\0" in data else _NARROW_ENCODINGS
    found = from_bytes(data, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    best = min(found, key=lambda reading: reading.encoding != "utf_8", default=None)
    if best is None or "\0" in str(best):
        raise in_file("this is not a text file, or it is cut short", name)
    return str(best).removeprefix("\xef\xbb\xbf")  # UTF-8's mark, if a line was added in Latin-1


def read_text(path: PathLike) -> str:
    return decode(read_bytes(path, MAX_TEXT_BYTES), printable(os.fspath(path)))


def composed(text: str) -> str:
    """A letter and its accent as one character, however the keyboard wrote them."""
    # In short runs, since Python's time to normalise grows with the square of a run of accents.
    return re.sub(r".?[^\0-\x7f]{1,64}", lambda run: unicodedata.normalize("NFC", run[0]), text)


def plain(text: str) -> str:
    """The text without what a word processor or a chat adds: odd spaces, dashes and fences."""
    text = re.sub(r"\r\n?", "\n", composed(text.translate(_LOOKALIKES)))
    return re.sub(r"(?m)^[ \t]*+```\w*+[ \t]*+$", "", text)
