"""What a match, a sequential test and a tournament share: playing, saving and going on."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from nomads._agents.agent import LOWER_MEMORY
from nomads._base.checks import seed_of, threads_of
from nomads._base.errors import if_memory_runs_out
from nomads._base.files import PathLike
from nomads._base.jobs import check_backend
from nomads._base.progress import console, progress_bar
from nomads._base.saving import locked_folder
from nomads._compare import folder
from nomads._compare.archives import ReplayedMoves, StoredMoves
from nomads._compare.contestants import Contestant, Entry
from nomads._compare.jobs import AgentError, Job, Keep, play_on_ray
from nomads._compare.report import Report
from nomads._compare.results import Archive, Batch, Ledger, Results
from nomads._compare.schedule import Schedule
from nomads._formats.match_folder import REPORT, VERSION
from nomads._formats.stamps import stamp
from nomads._model.game import Game

_REDRAW_SECONDS, _LOG_SECONDS = 0.25, 10.0

_Report = TypeVar("_Report", bound=Report)


class _Decided(Exception):
    """Stops the referee."""


@dataclass
class Contest(Generic[_Report]):
    kind: str
    game: Game
    contestants: list[Contestant]
    schedule: Schedule
    make_report: Callable[[Game, int, list[Entry], Results], _Report]
    own_settings: dict[str, Any] = field(default_factory=dict)
    """Those of this kind of contest, which a folder must keep."""
    stops_early = False

    def report(self, end: int | None = None) -> _Report:
        """Of the games so far, or those with numbers below `end`."""
        entries = [contestant.entry for contestant in self.contestants]
        return self.make_report(self.game, self.seed, entries, self.ledger.results(end))

    def settings(self) -> dict[str, Any]:
        """All that a folder's games and results depend on, but the seed."""
        agents = [{"spec": c.entry.spec, "weights": c.entry.weights} for c in self.contestants]
        shared = {"agents": agents, "games": self.schedule.games_per_table}
        return stamp(self.kind, VERSION, self.game) | shared | self.own_settings

    def decided(self) -> bool:
        """Whether the rest of the schedule can be left unplayed."""
        return False

    def run(
        self,
        seed: int | None,
        threads: int | None,
        out: PathLike | None,
        progress: bool,
        backend: str,
        address: str | None,
    ) -> _Report:
        check_backend(backend, address)
        self.seed = seed_of(seed)
        own_threads = max(contestant.threads for contestant in self.contestants)
        if threads is not None:
            workers = threads_of(threads)
        else:
            workers = 1 if backend == "ray" else max(1, threads_of(None) // own_threads)

        with contextlib.ExitStack() as stack:
            advice = f"the results of {self.schedule.games:,} games do not fit, so play fewer"
            stack.enter_context(if_memory_runs_out(advice))
            self.ledger = Ledger(self.schedule, self._archive(out is None and backend == "local"))
            if any(contestant.searches for contestant in self.contestants):
                stack.enter_context(
                    if_memory_runs_out(f"{LOWER_MEMORY}, or play fewer games at once")
                )
            sinks: list[Keep] = [self.ledger.add]
            if out is not None:
                path = stack.enter_context(locked_folder(out))
                given = None if seed is None else self.seed
                stored = folder.claim(path, self.game, self.settings(), given)
                self.seed = stored["seed"]
                for contestant, agent in zip(self.contestants, stored["agents"], strict=True):
                    contestant.entry = replace(contestant.entry, spec=agent["spec"])
                journal = stack.enter_context(folder.open_journal(path, self.game, self.ledger))
                sinks.insert(0, journal.append)
            if progress:
                sinks.append(stack.enter_context(self._display()))

            def keep(batch: Batch) -> None:
                for sink in sinks:
                    sink(batch)
                if self.decided():
                    raise _Decided

            try:
                if backend == "ray":
                    play_on_ray(self._jobs(workers), keep, address, workers * own_threads)
                else:
                    for job in self._jobs(workers):
                        job.play(keep)
            except _Decided:
                pass
            except AgentError as error:
                # Another worker count might have stopped before this game, so it does not count.
                if not self.decided():
                    error.report = self.report() if self.ledger.count else None
                    raise
            report = self.report()
            if out is not None:
                folder.write_json(path / REPORT, report.to_dict())
            return report

    def _archive(self, all_played_here: bool) -> Archive:
        if all_played_here and all(c.entry.spec in ("random", "greedy") for c in self.contestants):
            return ReplayedMoves(self.game, self.contestants, self.schedule, self.seed)
        return StoredMoves(self.schedule.end)

    def _jobs(self, workers: int) -> Iterator[Job]:
        for agents, numbers in self.schedule.batches(workers):
            if self.decided():
                return
            if len(missing := numbers[~self.ledger.played[numbers]]):
                lineup = [self.contestants[agent] for agent in agents]
                yield Job(self.game, lineup, self.seed, missing, workers)

    @contextlib.contextmanager
    def _display(self) -> Iterator[Keep]:
        """The running result, on standard error: a bar on a terminal, or lines in a log."""
        is_log, due = not console(stderr=True).is_interactive, 0.0
        total = None if self.stops_early else self.schedule.games
        of_all = f"/{total}" if total else ""

        def standing() -> str:
            return f"{self.ledger.count}{of_all} games: {self.report()._headline()}"

        def update(_: Batch) -> None:
            nonlocal due
            if (began := time.monotonic()) < due:
                return
            if is_log:
                print(standing(), file=sys.stderr)
            else:
                show(self.ledger.count, standing())
            # Summing up many games takes a while, so it gets a fiftieth of the time, once warm.
            pause = _LOG_SECONDS if is_log else _REDRAW_SECONDS
            due = began + max(pause, 50 * (time.monotonic() - began) if due else 0)

        try:
            with progress_bar(total, self.ledger.count) as show:
                yield update
        except KeyboardInterrupt:
            if self.ledger.count:
                print(standing(), file=sys.stderr)
            raise
