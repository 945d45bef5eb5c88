"""Reading records and position files."""

import os
import re
from pathlib import Path

from nomads._base.checks import printable
from nomads._base.files import (
    MAX_TEXT_BYTES,
    PathLike,
    check_size,
    read_standard_input,
    read_text,
    typed_path,
)
from nomads._formats.load.meaning import session_of
from nomads._formats.load.syntax import document_of
from nomads._formats.session import Session
from nomads._model.state import State, View

STANDARD_INPUT = "-"


def parse(text: str, name: str = "<input>", folder: Path | None = None) -> Session:
    """The game that a record or a position describes. Errors call the text `name`.

    A `components` path starts from `folder`. With no folder it is refused, and no file is read.
    """
    name = printable(name)
    check_size(len(text.encode(errors="replace")), MAX_TEXT_BYTES, name)
    return session_of(document_of(re.sub(r"\r\n?", "\n", text), name), folder)


def read_session(path: PathLike) -> Session:
    if path == STANDARD_INPUT:
        return parse(read_standard_input("<stdin>"), "<stdin>", Path())
    file = typed_path(path)
    return parse(read_text(file), os.fspath(path), file.parent)


def load(path: PathLike) -> State | View:
    """The position at the end of a record or a position file. The path "-" is standard input.

    It is a View if the file names a seat or leaves cards unknown, and else a State.
    """
    return read_session(path).position
