"""Playing some games of a schedule, on this process's threads."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from nomads import _core
from nomads._base.checks import quoted
from nomads._compare.contestants import Contestant
from nomads._compare.guests import Fault, Guest
from nomads._compare.results import Batch
from nomads._compare.schedule import Numbers, Schedule
from nomads._model.game import Game
from nomads._model.record import Record

Keep = Callable[[Batch], None]


class AgentError(ValueError):
    """A Python agent raised an exception, or chose a move that is not legal."""

    _problem: str
    """What went wrong, without the record."""
    record: Record
    """The game so far."""
    report: Any = None
    """The report of the games that had finished, if any had."""


@dataclass(frozen=True, eq=False)
class Job:
    """Some games of one line-up."""

    game: Game
    lineup: list[Contestant]
    schedule: Schedule
    seed: int
    numbers: Numbers
    workers: int

    def part(self, numbers: Numbers) -> "Job":
        return replace(self, schedule=self.schedule.cut_to(numbers), numbers=numbers)

    def play(self, keep: Keep) -> None:
        """Hands games to `keep` as they finish, also if an agent fails or Ctrl-C is pressed."""
        finished = 0

        def hand_over() -> None:
            nonlocal finished
            batch = weak_referee.take_finished()
            if len(batch["numbers"]):
                finished += len(batch["numbers"])
                keep(batch)

        schedule = self.schedule
        referee = _core.Match(
            self.game._native,
            self._players(hand_over),
            self.seed,
            min(self.workers, len(self.numbers)),
            [start._native for start in schedule.starts],
            len(schedule.lineups),
            schedule.same_deals,
            schedule.time_limit,
        )
        weak_referee = weakref.proxy(referee)  # Python cannot collect a cycle through native code
        try:
            referee.play(self.numbers, hand_over)
        except Fault as fault:
            hand_over()
            number = int(self.numbers[finished])  # with a guest, games are played in order
            raise self._error(fault, number, referee.unfinished_moves()) from fault.__cause__
        finally:
            hand_over()

    def _players(self, before_game: Callable[[], None]) -> list[_core.Entrant | _core.Guest]:
        players: list[_core.Entrant | _core.Guest] = []
        for slot, contestant in enumerate(self.lineup):
            player = contestant.player(self.lineup[:slot].count(contestant))
            if isinstance(player, _core.Entrant):
                players.append(player)
            else:
                name, limit = contestant.entry.name, self.schedule.time_limit
                players.append(Guest(player, name, slot, self.game, limit).native(before_game))
        return players

    def _error(self, fault: Fault, number: int, moves: list[int]) -> AgentError:
        name = quoted(self.lineup[fault.slot].entry.name)
        seat = (fault.slot + number) % self.game.players
        problem = f"agent {name}, in seat {seat} of game {number}: {fault.what}"
        start = self.schedule.start_of(number)
        record = Record(self.game, tuple(map(self.game._move, moves)), start=start)
        error = AgentError(f"{problem}\nThe game so far:\n{record}")
        error._problem, error.record = problem, record
        return error
