"""Playing the games of a schedule, on this machine's threads or on a cluster."""

import contextlib
import time
import traceback
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nomads import _core
from nomads._agents.agent import Chooser, reset_agent
from nomads._base.checks import printable, quoted
from nomads._base.jobs import run_jobs
from nomads._compare.contestants import Contestant
from nomads._compare.results import Batch
from nomads._compare.schedule import Numbers
from nomads._model.game import Game
from nomads._model.record import Record
from nomads._model.state import View

Keep = Callable[[Batch], None]

_JOB_SECONDS = 1.0  # on a cluster: long beside Ray's own costs, and little to lose


class AgentError(ValueError):
    """A Python agent raised an exception, or chose a move that is not legal."""

    _problem: str
    """What went wrong, without the record."""
    record: Record
    """The game so far."""
    report: Any = None
    """The report of the games that had finished, if any had."""


class _Fault(Exception):
    """Carries a guest's failure through the referee, which knows the game but not the agent."""

    def __init__(self, slot: int, what: str) -> None:
        super().__init__(slot, what)
        self.slot, self.what = slot, what


@dataclass(frozen=True, eq=False)
class Job:
    """Some games of one line-up."""

    game: Game
    lineup: list[Contestant]
    seed: int
    numbers: Numbers
    workers: int

    def play(self, keep: Keep) -> None:
        """Hands games to `keep` as they finish, also if an agent fails or Ctrl-C is pressed."""
        finished = 0

        def hand_over() -> None:
            nonlocal finished
            batch = weak_referee.take_finished()
            if len(batch["numbers"]):
                finished += len(batch["numbers"])
                keep(batch)

        workers = min(self.workers, len(self.numbers))
        referee = _core.Match(self.game._native, self._players(hand_over), self.seed, workers)
        weak_referee = weakref.proxy(referee)  # Python cannot collect a cycle through native code
        try:
            referee.play(self.numbers, hand_over)
        except _Fault as fault:
            hand_over()
            number = int(self.numbers[finished])  # with a guest, games are played in order
            raise self._error(fault, number, referee.unfinished_moves()) from fault.__cause__
        finally:
            hand_over()

    def _players(self, before_game: Callable[[], None]) -> list[_core.Entrant | _core.Guest]:
        players = [
            contestant.player(self.lineup[:slot].count(contestant))
            for slot, contestant in enumerate(self.lineup)
        ]
        return [
            each if isinstance(each, _core.Entrant) else _guest(each, slot, self.game, before_game)
            for slot, each in enumerate(players)
        ]

    def _error(self, fault: _Fault, number: int, moves: list[int]) -> AgentError:
        name = quoted(self.lineup[fault.slot].entry.name)
        seat = (fault.slot + number) % self.game.players
        problem = f"agent {name}, in seat {seat} of game {number}: {fault.what}"
        record = Record(self.game, tuple(map(self.game._move, moves)))
        error = AgentError(f"{problem}\nThe game so far:\n{record}")
        error._problem, error.record = problem, record
        return error

    def __call__(self) -> tuple[list[Batch], float, AgentError | None]:
        """On a worker: the games, the seconds that they took, and what cut them short."""
        batches: list[Batch] = []
        began, failure = time.perf_counter(), None
        try:
            self.play(batches.append)
        except AgentError as error:
            failure = error
            if error.__cause__ is not None:  # a pickle keeps notes, but no cause
                error.add_note("".join(traceback.format_exception(error.__cause__)))
        return batches, time.perf_counter() - began, failure


def _guest(agent: Chooser, slot: int, game: Game, before_game: Callable[[], None]) -> _core.Guest:
    observe = getattr(agent, "observe", None)

    def call(method: Any, name: str, *arguments: Any) -> Any:
        try:
            return method(*arguments)
        except (Exception, SystemExit) as error:  # or a command would end as if all were well
            raise _Fault(slot, f"{name} raised {_described(error)}") from error

    def begin(seed: int) -> None:
        before_game()
        call(reset_agent, "reset", agent, seed)

    def choose(native: _core.View) -> int:
        view = View(game, native)
        choice = call(agent.choose, "choose", view.copy())  # the agent may play on its copy
        try:
            view.play(choice)
        except ValueError as error:
            raise _Fault(slot, f"it chose an illegal move: {error}") from None
        return game.move(choice).id

    def show(move: int) -> None:
        call(observe, "observe", game._move(move))

    return _core.Guest(begin, choose, show if callable(observe) else None)


def _described(error: BaseException) -> str:
    """With the place, since a command shows no traceback."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    place = f" ({frames[-1].filename}:{frames[-1].lineno})" if frames else ""
    return printable(f"{type(error).__name__}: {error}{place}")


def play_on_ray(jobs: Iterable[Job], keep: Keep, address: str | None, cpus: int) -> None:
    """Cuts the jobs into pieces of about a second, going by how long earlier pieces took."""
    sizes: dict[tuple[Contestant, ...], int] = {}
    lineups: dict[int, tuple[Contestant, ...]] = {}  # of the pieces under way, by first game

    def pieces() -> Iterator[Job]:
        for job in jobs:
            lineup, numbers = tuple(job.lineup), job.numbers
            while len(numbers):
                piece, numbers = np.split(numbers, [sizes.get(lineup, job.workers)])
                lineups[int(piece[0])] = lineup
                yield replace(job, numbers=piece)

    with contextlib.closing(run_jobs(pieces(), "ray", address, cpus)) as outcomes:
        for batches, seconds, failure in outcomes:
            for batch in batches:
                keep(batch)
            if failure is not None:
                raise failure
            played = np.concatenate([batch["numbers"] for batch in batches])
            growth = min(_JOB_SECONDS / seconds, 8)
            sizes[lineups.pop(int(played.min()))] = int(np.ceil(len(played) * growth))
