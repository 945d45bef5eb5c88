"""Who plays which game.

Games are numbered, and a game depends on the seed, its number and its line-up alone. Game n belongs
to deal n // players. The agent in slot k of the deal's line-up sits in seat (k + n) % players. In a
round, each line-up has one deal.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nomads._model.starts import Starts, start_for
from nomads._model.state import State

MAX_GAMES = 100_000_000

Numbers = NDArray[np.int64]

_LONGEST_BATCH = 1 << 18  # in deals


@dataclass(frozen=True, eq=False)
class Schedule:
    lineups: Numbers
    """[line-up, slot]: an agent's index. Deals take the line-ups in turn."""
    tables: int
    """Line-ups this far apart seat the same agents in another order."""
    games_per_table: int
    same_deals: bool = False
    """Whether the deals of a round are one and the same."""
    starts: Starts = ()
    """Rounds take these in turn."""
    time_limit: float | None = None

    @property
    def players(self) -> int:
        return int(self.lineups.shape[1])

    @property
    def games(self) -> int:
        return self.tables * self.games_per_table

    @property
    def end(self) -> int:
        """All numbers are below this."""
        return -(-self.games_per_table // self.players) * self.players * self.tables

    def includes(self, numbers: Numbers) -> NDArray[np.bool_]:
        """A table's last deal may lack some rotations."""
        deals, rotations = np.divmod(numbers, self.players)
        at_table = deals // self.tables * self.players + rotations
        return np.asarray(at_table < self.games_per_table)

    def agents_of(self, numbers: Numbers) -> Numbers:
        """[game, slot]"""
        return self.lineups[numbers // self.players % len(self.lineups)]

    def seats_of(self, numbers: Numbers) -> Numbers:
        """[game, slot]"""
        return (numbers[:, None] + np.arange(self.players)) % self.players

    def rounds_of(self, numbers: Numbers) -> Numbers:
        return numbers // (self.players * len(self.lineups))

    def deals_of(self, numbers: Numbers) -> Numbers:
        """Equal for games that share their luck."""
        return self.rounds_of(numbers) if self.same_deals else numbers // self.players

    def start_numbers(self, numbers: Numbers) -> Numbers:
        """Places in `starts`, which must not be empty."""
        return self.rounds_of(numbers) % len(self.starts)

    def start_of(self, number: int) -> State | None:
        return start_for(self.starts, int(self.rounds_of(np.array(number))))

    def cut_to(self, numbers: Numbers) -> "Schedule":
        """The same for these games, but with only the starts of their rounds, for sending."""
        first, last = self.rounds_of(numbers[[0, -1]]).tolist()
        if (count := last - first + 1) >= len(self.starts):
            return self
        rounds = sorted(range(first, last + 1), key=lambda number: number % count)
        return replace(self, starts=tuple(self.starts[n % len(self.starts)] for n in rounds))

    def batches(self, workers: int) -> Iterator[tuple[list[int], Numbers]]:
        """Every game, in batches of one line-up.

        Line-ups take turns, so that the standings mean something early. Batches grow, since
        workers idle at the end of each.
        """
        count, deals = len(self.lineups), self.end // self.players
        start, size = 0, workers if count > 1 else _LONGEST_BATCH
        while start < deals:
            stop = min(start + size * count, deals)
            for index, lineup in enumerate(self.lineups[: stop - start]):
                firsts = np.arange(start + index, stop, count) * self.players
                numbers = (firsts[:, None] + np.arange(self.players)).ravel()
                if stop == deals and self.games < self.end:
                    numbers = numbers[self.includes(numbers)]
                yield lineup.tolist(), numbers
            start, size = stop, min(2 * size, _LONGEST_BATCH)
