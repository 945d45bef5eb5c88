"""The moves of a match, which are most of its bytes and are seldom read."""

import tempfile
import threading
import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np

from nomads._base.version import NOMADS_VERSION
from nomads._compare.contestants import Contestant
from nomads._compare.jobs import Job
from nomads._compare.results import MOVE, Batch
from nomads._compare.schedule import Schedule
from nomads._model.game import Game

_BYTES_IN_MEMORY = 64 << 20


class StoredMoves:
    """In memory at first, and in a temporary file once there are many."""

    def __init__(self, games: int, data: bytes = b"") -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._file.write(data)
        self._lock = threading.Lock()
        self._starts = np.zeros(games, np.int64)
        self._sizes = np.zeros(games, np.int32)

    def add(self, batch: Batch) -> None:
        sizes = batch["lengths"] * MOVE.itemsize
        with self._lock:
            self._starts[batch["numbers"]] = self._file.seek(0, 2) + np.cumsum(sizes) - sizes
            self._sizes[batch["numbers"]] = sizes
            self._file.write(batch["moves"].data)

    def moves(self, number: int) -> list[int]:
        with self._lock:
            self._file.seek(self._starts[number])
            return list(np.frombuffer(self._file.read(self._sizes[number]), MOVE).tolist())

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            self._file.seek(0)
            index = {"_starts": self._starts, "_sizes": self._sizes}
            return StoredMoves, (0, self._file.read()), index


@dataclass(frozen=True, eq=False)
class ReplayedMoves:
    """For agents that do not search, playing a game again costs about as much as storing it."""

    game: Game
    contestants: list[Contestant]
    schedule: Schedule
    seed: int
    release: str = NOMADS_VERSION

    def add(self, batch: Batch) -> None:
        pass

    def moves(self, number: int) -> list[int]:
        if self.release != NOMADS_VERSION:  # a pickle from a release with other games
            raise ValueError(f"these records can be read only with nomads {self.release}")
        numbers = np.array([number])
        (agents,) = self.schedule.agents_of(numbers)
        lineup = [self.contestants[agent] for agent in agents]
        played: list[Batch] = []
        Job(self.game, lineup, self.schedule.cut_to(numbers), self.seed, numbers, 1).play(
            played.append
        )
        return list(played[0]["moves"].tolist())
