"""The folder of a match or a tournament: its settings, and a line for each game."""

import contextlib
import functools
import json
import os
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from nomads._agents.registry import respelled
from nomads._base.checks import checked_seed, printable, quoted, real_number, seed_of, whole_number
from nomads._base.files import PathLike, typed_path
from nomads._base.saving import write_atomically
from nomads._compare.results import MOVE, PER_GAME, PER_SLOT, Batch, Ledger, per_slot
from nomads._compare.schedule import MAX_GAMES, Schedule
from nomads._formats.match_folder import (
    GAMES,
    REPORT,
    SETTINGS,
    VERSION,
    damaged,
    lines_in,
    read_settings,
)
from nomads._formats.stamps import check_version
from nomads._model.game import Game

_LINES_A_BATCH = 1024
_SYNC_SECONDS = 1.0
_ADVICE = "Give the same settings to go on, or another folder"


def write_json(path: Path, data: Mapping[str, Any]) -> None:
    write_atomically(path, json.dumps(data, indent=2, allow_nan=False).encode() + b"\n")


def digests_in(folder: PathLike) -> list[object]:
    """Of the stored agents' weights. Settings that are amiss are left for `claim` to report."""
    try:
        return [agent["weights"] for agent in read_settings(typed_path(folder))["agents"]]
    except (OSError, ValueError, KeyError, TypeError):
        return []


def claim(
    folder: Path,
    game: Game,
    settings: Mapping[str, Any],
    notes: Mapping[str, Any],
    seed: int | None,
) -> dict[str, Any]:
    """Stores the settings, or checks them against the stored ones. Returns those that now stand.

    The `notes` may change from run to run.
    """
    path = folder / SETTINGS
    if path.exists():
        stored = read_settings(folder)
        try:
            _check_settings(stored, game, settings, seed)
        except ValueError as error:
            raise ValueError(f"{printable(path)}: {error}. {_ADVICE}") from None
    else:
        for name in (GAMES, REPORT):
            if (folder / name).exists():
                raise ValueError(f"{printable(folder)}: it holds {name}, but no {SETTINGS}")
        stored = {}
    components = {key: value for key, value in game.options.items() if key == "components"}
    wanted = (stored or {**settings, "seed": seed_of(seed)}) | {"games": settings["games"]}
    if wanted["version"] > 1:
        wanted |= notes
    if stored != (wanted := wanted | components):
        (folder / REPORT).unlink(missing_ok=True)  # it would be of fewer games than are saved
        write_json(path, wanted)
    return wanted


def _check_settings(
    stored: Mapping[str, Any], game: Game, settings: Mapping[str, Any], seed: int | None
) -> None:
    _require_same("format", stored.get("format"), settings["format"])
    check_version(stored, VERSION)
    game._check_whole_stamp(stored)
    ignored = {"version", "features", "options", "games"}  # older forms play alike
    for key, value in settings.items():
        if key not in ignored:
            _require_same(key, stored.get(key), value)
    stored_seed = checked_seed(stored.get("seed"))
    _require_same("seed", stored_seed, stored_seed if seed is None else seed)
    # No game depends on how many follow it, so their number may grow.
    if whole_number("games", stored.get("games"), 1, MAX_GAMES) > settings["games"]:
        was, now = stored["games"], settings["games"]
        raise ValueError(f"games was {was}, and is now {now}, but it can only be raised")


def _require_same(name: str, stored: Any, given: Any) -> None:
    """Names the innermost setting that differs."""
    if isinstance(stored, list) and isinstance(given, list) and len(stored) == len(given):
        for index, pair in enumerate(zip(stored, given, strict=True)):
            _require_same(f"{name}[{index}]", *pair)
    elif isinstance(stored, dict) and isinstance(given, dict):
        for key in given:
            _require_same(f"{name}.{key}", stored.get(key), given[key])
    elif stored != given and not (name.endswith(".spec") and respelled(stored) == given):
        was, now = (json.dumps(value)[:400] for value in (stored, given))
        raise ValueError(f"it was made with other settings: {name} was {was}, and is now {now}")


class Journal:
    """The file of games. Whatever happens, every line but the last is whole."""

    def __init__(self, file: BinaryIO, game: Game, schedule: Schedule) -> None:
        self._file = file
        self._game = game
        self._schedule = schedule
        self._synced = time.monotonic()
        self._failed = False

    def append(self, batch: Batch) -> None:
        if self._failed:  # the last line may be cut short, and must stay the last
            return
        self._failed = True
        try:
            data = memoryview("".join(self._lines(batch)).encode())
            while data:
                data = data[self._file.write(data) :]
            if time.monotonic() - self._synced > _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()
        except OSError as error:
            advice = f"{error.strerror}. The games saved so far are kept, and a new run goes on"
            raise OSError(error.errno, advice, os.fspath(self._file.name)) from None
        self._failed = False

    def _lines(self, batch: Batch) -> Iterator[str]:
        numbers, players = batch["numbers"], self._game.players
        agents = self._schedule.agents_of(numbers)
        columns = {"game": numbers, "agents": agents, "seats": self._schedule.seats_of(numbers)}
        if self._schedule.starts:
            columns["start"] = self._schedule.start_numbers(numbers)
        columns |= {name: batch[name].reshape(-1, players) for name in PER_SLOT}
        columns["seconds"] = columns["seconds"].astype(float).round(7)
        ids, which = np.unique(batch["moves"], return_inverse=True)
        texts = np.array([self._game._move(move).text for move in ids.tolist()], dtype=object)
        games = np.split(texts[which], np.cumsum(batch["lengths"])[:-1])
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        for row, digest, moves in zip(rows, batch["digests"].tolist(), games, strict=True):
            line = dict(zip(columns, row, strict=True))
            line |= {"digest": f"{digest:016x}", "moves": moves.tolist()}
            yield json.dumps(line, separators=(",", ":")) + "\n"


def read_games(path: Path, game: Game, ledger: Ledger) -> int:
    """Adds the file's games to the ledger, and returns where its last whole line ends."""

    @functools.cache
    def id_of(text: Any) -> int:
        if not isinstance(text, str):
            raise ValueError(f"a move is text, not {quoted(text)}")
        return game.move(text).id

    pending: dict[int, dict[str, Any]] = {}
    end = 0
    for line, entry, end in lines_in(path):  # noqa: B007
        try:
            row = _row(entry, game, ledger.schedule, id_of)
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(path, line, error) from None
        if not ledger.played[row["numbers"]]:
            pending.setdefault(row["numbers"], row)
        if len(pending) == _LINES_A_BATCH:
            ledger.add(_batch_of(game, list(pending.values())))
            pending.clear()
    if pending:
        ledger.add(_batch_of(game, list(pending.values())))
    return end


def _row(entry: Any, game: Game, schedule: Schedule, id_of: Callable[[Any], int]) -> dict[str, Any]:
    if not isinstance(entry, dict) or not isinstance(entry["moves"], list):
        raise ValueError("a game is an object with a list of moves")
    number = whole_number("game", entry["game"], 0, schedule.end - 1)
    if not schedule.includes(np.array(number)):
        raise ValueError(f"game {number} is not in the schedule")
    row = {"numbers": number, "moves": list(map(id_of, entry["moves"]))}
    row["lengths"] = len(entry["moves"])
    row["digests"] = whole_number("digest", int(entry["digest"], 16), 0, 2**64 - 1)
    entry.setdefault("forfeits", [0] * schedule.players)  # version 1 had none
    for name, kind in per_slot(game).items():
        if len(entry[name]) != schedule.players:
            raise ValueError(f"{name} needs {schedule.players} values")
        if np.issubdtype(kind, np.integer):
            limits = np.iinfo(kind)
            row[name] = [whole_number(name, x, limits.min, limits.max) for x in entry[name]]
        else:
            least = -1e12 if name == "scores" else 0
            row[name] = [real_number(name, x, least, 1e12) for x in entry[name]]
    return row


def _batch_of(game: Game, rows: list[dict[str, Any]]) -> Batch:
    kinds = PER_GAME | per_slot(game)
    batch = {name: np.array([row[name] for row in rows], kinds[name]).ravel() for name in kinds}
    return batch | {"moves": np.concatenate([np.array(row["moves"], MOVE) for row in rows])}


@contextlib.contextmanager
def open_journal(folder: Path, game: Game, ledger: Ledger) -> Iterator[Journal]:
    with (folder / GAMES).open("ab", buffering=0) as file:
        end = read_games(folder / GAMES, game, ledger)
        file.truncate(end)  # a last line that was cut short goes, and the one before is ended
        file.write(b"\n" if end else b"")
        yield Journal(file, game, ledger.schedule)
        os.fsync(file.fileno())
