"""Finished games, in columns."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from nomads._compare.schedule import Numbers, Schedule
from nomads._model.game import Game
from nomads._model.record import Record
from nomads._model.state import leads_of, shares_of

# As the referee hands games over: flat arrays, with the moves of all games end to end.
Batch = dict[str, NDArray[Any]]

PER_SLOT: dict[str, Any] = {
    "scores": np.int32,
    "decisions": np.int32,
    "simulations": np.int64,
    "seconds": np.float32,
    "forfeits": np.uint8,
}
PER_GAME = {"numbers": np.int64, "digests": np.uint64, "lengths": np.int32}
MOVE = np.dtype(np.uint16)


def per_slot(game: Game) -> dict[str, Any]:
    return PER_SLOT | {"scores": game._score_type}


class Archive(Protocol):
    """Where the moves of the games are to be had."""

    def add(self, batch: Batch) -> None: ...
    def moves(self, number: int) -> list[int]: ...


@dataclass(frozen=True, eq=False)
class Results:
    """Games in the order of their numbers. Arrays are [game] or [game, slot]."""

    schedule: Schedule
    archive: Archive
    numbers: Numbers
    digests: NDArray[np.uint64]
    lengths: NDArray[np.int32]
    scores: NDArray[np.int32]
    decisions: NDArray[np.int32]
    simulations: NDArray[np.int64]
    seconds: NDArray[np.float32]
    forfeits: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def deals(self) -> Numbers:
        return self.schedule.deals_of(self.numbers)

    @property
    def agents(self) -> Numbers:
        return self.schedule.agents_of(self.numbers)

    @property
    def seats(self) -> Numbers:
        return self.schedule.seats_of(self.numbers)

    @property
    def shares(self) -> NDArray[np.float64]:
        return shares_of(self.scores)

    @property
    def leads(self) -> NDArray[np.int32]:
        """Points ahead of the best other player."""
        return leads_of(self.scores)


class Ledger:
    """Files games by number as they come in, in whatever order."""

    def __init__(self, game: Game, schedule: Schedule, archive: Archive) -> None:
        self.schedule = schedule
        # Zeroed pages take no memory until they are written.
        games, slots = schedule.end, (schedule.end, schedule.players)
        self.columns: Batch = {name: np.zeros(games, kind) for name, kind in PER_GAME.items()}
        self.columns |= {name: np.zeros(slots, kind) for name, kind in per_slot(game).items()}
        self.played = np.zeros(games, np.bool_)
        self.count = 0
        self._end = 0
        self._archive = archive

    def add(self, batch: Batch) -> None:
        numbers = batch["numbers"]
        self._archive.add(batch)
        for name, column in self.columns.items():
            # Whole rows as single items, which NumPy scatters several times as fast.
            row = np.dtype((np.void, column.strides[0]))
            column.reshape(-1).view(row)[numbers] = batch[name].view(row)
        self.played[numbers] = True
        self.count += len(numbers)
        self._end = max(self._end, int(numbers.max()) + 1)

    def results(self, end: int | None = None) -> Results:
        """The games so far, or those with numbers below `end`."""
        played = self.played[: self._end if end is None else end]
        rows = slice(len(played)) if played.all() else np.flatnonzero(played)
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Results(self.schedule, self._archive, **columns)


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
        number = int(self._results.numbers[row])
        moves = tuple(map(self._game._move, self._results.archive.moves(number)))
        return Record(self._game, moves, start=self._results.schedule.start_of(number))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def __repr__(self) -> str:
        return f"<{len(self)} records of {self._game.name}>"
