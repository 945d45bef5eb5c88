"""Reading the folder of a match, a sequential test or a tournament."""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nomads._base.checks import counted, printable, whole_number
from nomads._base.document import json_file
from nomads._base.errors import InputError, in_file
from nomads._base.files import MAX_TEXT_BYTES, read_bytes, read_text, require_existing
from nomads._formats.session import Session
from nomads._formats.stamps import Header, check_version, reading, stamped_game
from nomads._model.game import Game
from nomads._model.starts import Starts, starts_in

VERSION = 2
SETTINGS, GAMES, REPORT, STARTS = "settings.json", "games.jsonl", "report.json", "starts.jsonl"

_MAX_STARTS_BYTES = 1 << 30


def holds_games(path: Path) -> bool:
    """Whether this is such a folder, or its file of games."""
    games = path if path.name == GAMES else path / GAMES
    return os.path.isfile(games)  # noqa: PTH113  (Path.is_file raises for a name that is too long)


def read_settings(folder: Path) -> Header:
    return json_file(read_text(folder / SETTINGS), printable(folder / SETTINGS)).entries


def lines_in(path: Path) -> Iterator[tuple[int, Any, int]]:
    """Each line's number, its JSON, and the offset of its end. A last line may be cut short."""
    offset = 0
    # With this encoding a character is a byte, so lengths are offsets.
    with path.open(encoding="latin-1", newline="") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_TEXT_BYTES), ""), 1):
            if text := line.encode("latin-1").decode("utf-8-sig", "replace").strip():
                try:
                    entry = json.loads(text)
                except (ValueError, RecursionError):
                    if file.read(MAX_TEXT_BYTES).strip():
                        raise damaged(path, number, "this is not JSON in UTF-8") from None
                    return
                yield number, entry, offset + len(line.rstrip("\r\n"))
            offset += len(line)


def damaged(path: Path, line: int, error: Exception | str) -> InputError:
    problem = f"the key {error} is missing" if isinstance(error, KeyError) else printable(error)
    advice = "Delete the line, and its game is played again"
    return in_file(f"{problem}. {advice}", printable(path), line)


def open_folder(path: Path) -> tuple[Path, Header, Game]:
    """From its path or that of its games: the folder, its settings and its game."""
    require_existing(path)
    if not holds_games(path):
        raise in_file(f"this is no folder of a match, nor its {GAMES}", printable(path))
    folder = path if path.is_dir() else path.parent
    settings = read_settings(folder)
    with reading(folder / SETTINGS):
        check_version(settings, VERSION)
        game = stamped_game(settings)
        if "components" not in settings and settings["fingerprint"] != game._stamp()["fingerprint"]:
            raise ValueError("it lacks its components. Running the same match again adds them")
        game._check_whole_stamp(settings)
    return folder, settings, game


def read_starts(folder: Path, settings: Header, game: Game) -> Starts:
    if settings.get("starts") is None:
        return ()
    data = read_bytes(folder / STARTS, _MAX_STARTS_BYTES)
    with reading(folder / STARTS):
        if hashlib.sha256(data).hexdigest() != settings["starts"]:
            raise ValueError("it has changed. Running the same match again restores it")
        return starts_in(game, map(json.loads, data.splitlines()))


def read_game(path: Path, number: int) -> tuple[Session, int]:
    """The game with this number, and the seat of its first agent."""
    folder, settings, game = open_folder(path)
    starts, saved = read_starts(folder, settings, game), set()
    for line, entry, _ in lines_in(folder / GAMES):
        try:
            if entry["game"] == number:
                seat = whole_number("seats", entry["seats"][0], 0, game.players - 1)
                if not starts:
                    return Session(game.new_state(), entry["moves"]), seat
                start = whole_number("start", entry["start"], 0, len(starts) - 1)
                return Session(starts[start], entry["moves"]), seat
            saved.add(whole_number("game", entry["game"], 0, 2**63))
        except (LookupError, TypeError, ValueError) as error:
            raise damaged(folder / GAMES, line, error) from None
    span = f", from {min(saved)} to {max(saved)}" if saved else ""
    problem = f"there is no game {number}: it holds {counted(len(saved), 'game')}{span}"
    raise in_file(problem, printable(folder / GAMES))
