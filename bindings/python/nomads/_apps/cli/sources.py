"""From the arguments of a command to its game."""

import contextlib
import sys
from pathlib import Path

from nomads._apps.cli.common import tell
from nomads._base.checks import hint, printable, quoted
from nomads._formats.load import STANDARD_INPUT, load, read_session
from nomads._formats.session import Session
from nomads._games.kit import example_path
from nomads._model.game import Game, game, game_names, state_of
from nomads._model.registry import is_game
from nomads._model.state import State


def game_from(name: str, players: int | None, options: list[str] | None) -> Game:
    named = {}
    for option in options or []:
        key, equals, value = option.partition("=")
        key = key.strip().lower()
        if not equals or key in ("name", "players"):
            raise ValueError(f"write --option as NAME=VALUE of the game, not {quoted(option)}")
        if key in named:
            raise ValueError(f"--option {printable(key)} is given twice")
        named[key] = value.strip()
    return game(name, players, **named)


def starts_from(game: Game, files: list[Path] | None) -> list[State] | None:
    return [state_of(game, load(file), printable(file)) for file in files] if files else None


def session_from(file: str | None, example: str | None) -> Session:
    """It tells the user what had to be assumed."""
    session = _read(file, example)
    for note in session.notes:
        tell(session.seats.named(note))
    return session


def _read(file: str | None, example: str | None) -> Session:
    if example is not None:
        if file is not None:
            raise ValueError("give a file or --example, not both")
        return read_session(example_path(example))
    if file is None and (sys.stdin is None or sys.stdin.isatty()):
        raise ValueError("give a record or a position file, or try --example assyria")
    try:
        return read_session(STANDARD_INPUT if file is None else file)
    except FileNotFoundError as error:
        with contextlib.suppress(ValueError):
            name = example_path(str(file).rpartition("/")[2]).name.removesuffix(".txt")
            error = FileNotFoundError(f"{error}. For the one that ships, use --example {name}")
        raise error from None


def names_a_game(source: str | None) -> bool:
    return source is not None and is_game(source)


def new_or_saved(
    source: str | None, example: str | None, players: int | None, options: list[str] | None
) -> Session:
    """For an argument that is a game's name or a file."""
    if source is not None and example is None:
        if names_a_game(source):
            return Session(game_from(source, players, options).new_state())
        if source.isidentifier() and not Path(source).exists():
            nearest = hint(source.lower(), game_names())
            raise ValueError(f"there is no game or file {printable(source)}{nearest}")
    if players is not None or options:
        raise ValueError("--players and --option go with a game's name: a file has its own")
    return session_from(source, example)
