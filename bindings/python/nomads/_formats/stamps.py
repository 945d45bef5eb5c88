"""The header that says which format a stored file has, and which game it was made for."""

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from nomads._base.checks import native_text, printable, whole_number
from nomads._base.errors import in_file
from nomads._model.game import Game

Header = dict[str, Any]


def stamp(kind: str, version: int, game: Game) -> Header:
    return {"format": f"nomads-{kind}", "version": version, **game._stamp()}


def check_version(header: Mapping[str, Any], known: int) -> None:
    if header.get("version") not in range(1, known + 1):
        found = printable(header.get("version"))[:80]
        raise ValueError(f"it has version {found}, but this nomads knows only up to {known}")


def stamped_game(header: Header) -> Game:
    """The game that a header describes, with any components that it holds."""
    options = dict(header["options"])
    if header.get("components") is not None:
        options["components"] = header["components"]
    players = whole_number("players", header["players"], 1, 99)
    return Game(native_text("the game", header["game"]), players, options)


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """A fault in using what a file holds is the file's."""
    try:
        yield
    except (KeyError, TypeError) as error:
        raise in_file(f"its header is damaged ({printable(error)})", printable(path)) from None
    except ValueError as error:
        raise in_file(error, printable(path)) from None
