"""Reading records and position files."""

import os
import sys
import warnings
from pathlib import Path

from nomads._base.checks import printable, quoted
from nomads._base.document import Document
from nomads._base.errors import in_file
from nomads._base.files import (
    MAX_TEXT_BYTES,
    PathLike,
    check_size,
    decode,
    read_stream,
    read_text,
    typed_path,
)
from nomads._formats.load.header import game_in, is_title, players_in
from nomads._formats.load.moves import is_move, moves_in
from nomads._formats.load.table import start_in
from nomads._formats.match_folder import holds_games
from nomads._formats.session import Session
from nomads._model.state import State, View

STANDARD_INPUT = "-"


def load(path: PathLike) -> State | View:
    """The position at the end of a record or a position file. The path "-" is standard input.

    It is a View if the file names a seat or leaves cards unknown, and else a State. Whatever had
    to be assumed is a warning.
    """
    session = read_session(path)
    for note in session.notes:
        warnings.warn(f"{printable(path)}: {note}", stacklevel=2)
    return session.position


def read_session(path: PathLike) -> Session:
    if path == STANDARD_INPUT:
        data = read_stream(sys.stdin.buffer, MAX_TEXT_BYTES, "<stdin>") if sys.stdin else b""
        return parse(decode(data, "<stdin>"), "<stdin>", Path())
    file = typed_path(path)
    if holds_games(file):
        advice = "nomads review --game N judges one, and a report's records has them all"
        raise in_file(f"it holds the games of a match. {advice}", printable(path))
    return parse(read_text(file), os.fspath(path), file.parent)


def parse(text: str, name: str = "<input>", folder: Path | None = None) -> Session:
    """The game that a record or a position describes. Errors call the text `name`.

    A `components` path starts from `folder`. With no folder it is refused, and no file is read.
    """
    name = printable(name)
    check_size(len(text.encode(errors="replace")), MAX_TEXT_BYTES, name)
    document = Document(text, name, is_title)
    game = game_in(document, folder)
    moves = moves_in(document, game)
    session = start_in(document, game)
    session.seats = players_in(document, game)
    for line, move in moves:
        try:
            session.play(move)
        except ValueError as error:
            if "?" in move and session.seat is None and is_move(game, move):
                advice = "a game with unknown cards needs a line like seat: 0, to say who saw it"
                raise document.error(f"{quoted(move)}: {advice}", "moves", line) from None
            raise document.error(error, "moves", line) from None
    return session
