"""Finished games, in columns."""

from __future__ import annotations

import operator
import tempfile
import threading
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from nomads._game import Game
from nomads._matches.schedule import Numbers, Schedule
from nomads._record import Record

# As the referee hands games over: flat arrays, with the moves of all games end to end.
Batch = dict[str, NDArray[Any]]

PER_SLOT = {
    "scores": np.int32,
    "decisions": np.int32,
    "simulations": np.int64,
    "seconds": np.float32,
}
PER_GAME = {"numbers": np.int64, "digests": np.uint64, "lengths": np.int32}
MOVE = np.dtype(np.uint16)

_MOVES_IN_MEMORY = 64 << 20  # bytes


class MoveStore:
    """Moves are most of a long match's bytes and are seldom read, so they spill to a file."""

    def __init__(self, data: bytes = b"") -> None:
        self._file = tempfile.SpooledTemporaryFile(_MOVES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._size = 0
        self.append(np.frombuffer(data, MOVE))

    def append(self, moves: NDArray[np.uint16]) -> int:
        """Returns where they start."""
        with self._lock:
            start = self._size
            self._file.seek(start * MOVE.itemsize)
            self._file.write(moves.data)
            self._size += len(moves)
        return start

    def read(self, start: int, count: int) -> NDArray[np.uint16]:
        with self._lock:
            self._file.seek(start * MOVE.itemsize)
            return np.frombuffer(self._file.read(count * MOVE.itemsize), MOVE)

    def __reduce__(self) -> tuple[Any, ...]:
        return MoveStore, (self.read(0, self._size).tobytes(),)


@dataclass(frozen=True, eq=False)
class Results:
    """Games in the order of their numbers. Arrays are [game] or [game, slot]."""

    schedule: Schedule
    moves: MoveStore
    numbers: Numbers
    digests: NDArray[np.uint64]
    starts: NDArray[np.int64]
    lengths: NDArray[np.int32]
    scores: NDArray[np.int32]
    decisions: NDArray[np.int32]
    simulations: NDArray[np.int64]
    seconds: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def deals(self) -> Numbers:
        return self.numbers // self.schedule.players

    @property
    def agents(self) -> Numbers:
        return self.schedule.lineups[self.schedule.lineup_of(self.numbers)]

    @property
    def seats(self) -> Numbers:
        return self.schedule.seats_of(self.numbers)

    @property
    def shares(self) -> NDArray[np.float64]:
        return shares_of(self.scores)

    @property
    def leads(self) -> NDArray[np.int32]:
        """Points ahead of the best other player."""
        ordered = np.sort(self.scores)
        best, second = ordered[:, -1:], ordered[:, -2:-1]
        return self.scores - np.where(self.scores == best, second, best)


def shares_of(scores: NDArray[np.int32]) -> NDArray[np.float64]:
    winners = scores == scores.max(axis=1, keepdims=True)
    return np.divide(winners, winners.sum(axis=1, keepdims=True), dtype=np.float64)


class Ledger:
    """Files games by number as they come in, in whatever order."""

    def __init__(self, schedule: Schedule) -> None:
        # Zeroed pages take no memory until they are written.
        self.schedule = schedule
        self.columns: Batch = {
            name: np.zeros(schedule.end, kind)
            for name, kind in (PER_GAME | {"starts": np.int64}).items()
        } | {
            name: np.zeros((schedule.end, schedule.players), kind)
            for name, kind in PER_SLOT.items()
        }
        self.played = np.zeros(schedule.end, np.bool_)
        self.count = 0
        self._end = 0
        self._moves = MoveStore()

    def add(self, batch: Batch) -> None:
        numbers, lengths = batch["numbers"], batch["lengths"]
        starts = self._moves.append(batch["moves"]) + np.cumsum(lengths) - lengths
        for name, column in self.columns.items():
            values = starts if name == "starts" else batch[name]
            # Whole rows as single items, which NumPy scatters several times as fast.
            row = np.dtype((np.void, column.strides[0]))
            column.reshape(-1).view(row)[numbers] = values.view(row)
        self.played[numbers] = True
        self.count += len(numbers)
        self._end = max(self._end, int(numbers.max()) + 1)

    def results(self, end: int | None = None) -> Results:
        """The games so far, or those with numbers below `end`."""
        played = self.played[: self._end if end is None else end]
        rows = slice(len(played)) if played.all() else np.flatnonzero(played)
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Results(self.schedule, self._moves, **columns)


class Records(Sequence[Record]):
    """One record for each game, made when it is asked for."""

    def __init__(self, game: Game, results: Results) -> None:
        self._game = game
        self._results = results

    def __len__(self) -> int:
        return len(self._results)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> list[Record]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Record | list[Record]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        if not -len(self) <= (row := operator.index(index)) < len(self):
            raise IndexError(f"there is no record {row}: {len(self)} games were played")
        results = self._results
        moves = results.moves.read(int(results.starts[row]), int(results.lengths[row]))
        return Record(self._game, tuple(map(self._game._move, moves.tolist())))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def __repr__(self) -> str:
        return f"<{len(self)} records of {self._game.name}>"
