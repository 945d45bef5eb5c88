"""What a match, a sequential test and a tournament share: playing, saving and going on."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from nomads._agents.agent import LOWER_MEMORY
from nomads._base.checks import checked_seed, real_number, seed_of, threads_of
from nomads._base.errors import WorkerError, if_memory_runs_out
from nomads._base.files import PathLike
from nomads._base.jobs import check_backend
from nomads._base.progress import console, progress_bar
from nomads._base.saving import locked_folder, write_atomically
from nomads._compare import folder
from nomads._compare.archives import ReplayedMoves, StoredMoves
from nomads._compare.contestants import Entry, Listed, enter
from nomads._compare.jobs import AgentError, Job, Keep
from nomads._compare.pieces import play_in_pieces
from nomads._compare.report import Report
from nomads._compare.results import Archive, Batch, Ledger, Results
from nomads._compare.schedule import Schedule
from nomads._formats.match_folder import REPORT, STARTS, VERSION
from nomads._formats.stamps import Header, stamp
from nomads._model.game import Game
from nomads._model.starts import starts_digest, starts_of, starts_text
from nomads._model.state import State

_REDRAW_SECONDS, _LOG_SECONDS = 0.25, 10.0
_TIME_LIMITS = 1e-3, 1e6

_Report = TypeVar("_Report", bound=Report)


class _Decided(Exception):
    """Stops the referee."""


@dataclass
class Contest(Generic[_Report]):
    kind: str
    game: Game
    schedule: Schedule
    make_report: Callable[[Game, int, list[Entry], Results], _Report]
    own_settings: dict[str, Any] = field(default_factory=dict)
    """Those of this kind of contest, which a folder must keep."""
    own_notes: dict[str, Any] = field(default_factory=dict)
    """What its report needs besides, which may change from run to run."""
    ledger: Ledger = field(init=False)
    stops_early = False

    def report(self, end: int | None = None) -> _Report:
        """Of the games so far, or those with numbers below `end`."""
        return self.make_report(self.game, self.seed, self.entries, self.ledger.results(end))

    def decided(self) -> bool:
        """Whether the rest of the schedule can be left unplayed."""
        return False

    def resume(self, stored: Header, entries: list[Entry]) -> None:
        """Takes a folder's seed, and its spelling of the specs."""
        if stored["version"] == 1:  # each table of a gauntlet had deals of its own
            self.schedule = self.ledger.schedule = replace(self.schedule, same_deals=False)
        self.seed = checked_seed(stored["seed"])
        specs = [agent["spec"] for agent in stored["agents"]]
        self.entries = [replace(each, spec=spec) for each, spec in zip(entries, specs, strict=True)]

    def run(
        self,
        agents: Listed,
        seed: int | None,
        threads: int | None,
        out: PathLike | None,
        progress: bool,
        backend: str,
        address: str | None,
        starts: Iterable[State] | None,
        time_limit: float | None,
    ) -> _Report:
        check_backend(backend, address)
        if time_limit is not None:
            time_limit = real_number("time_limit", time_limit, *_TIME_LIMITS)
        starts = starts_of(self.game, starts)
        self.schedule = replace(self.schedule, starts=starts, time_limit=time_limit)
        self.seed = seed_of(seed)
        self._contestants = enter(agents, self.game, [] if out is None else folder.digests_in(out))
        self.entries = [contestant.entry for contestant in self._contestants]
        own_threads = max(contestant.threads for contestant in self._contestants)
        if threads is not None:
            workers = threads_of(threads)
        else:
            workers = 1 if backend == "ray" else max(1, threads_of(None) // own_threads)

        with contextlib.ExitStack() as stack:
            advice = f"the results of {self.schedule.games:,} games do not fit, so play fewer"
            stack.enter_context(if_memory_runs_out(advice))
            self.ledger = Ledger(
                self.game, self.schedule, self._archive(out is None and backend == "local")
            )
            if any(contestant.searches for contestant in self._contestants):
                stack.enter_context(
                    if_memory_runs_out(f"{LOWER_MEMORY}, or play fewer games at once")
                )
            sinks: list[Keep] = [self.ledger.add]
            if out is not None:
                path = stack.enter_context(locked_folder(out))
                self._claim(path, None if seed is None else self.seed, agents)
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
                self._play(keep, backend, address, workers, own_threads)
            except _Decided:
                pass
            except (AgentError, WorkerError) as error:
                # Another worker count might have stopped before this game, so it does not count.
                if not self.decided():
                    error.report = self.report() if self.ledger.count else None
                    raise
            report = self.report()
            if out is not None:
                folder.write_json(path / REPORT, report.to_dict())
            return report

    def _claim(self, path: Path, seed: int | None, agents: Listed) -> None:
        """The settings are all that the games and results depend on, but the seed."""
        settings = stamp(self.kind, VERSION, self.game) | {
            "agents": [  # a label may be all that tells two objects of one class apart
                {"spec": entry.spec, "weights": entry.weights, "label": label}
                for entry, (label, _) in zip(self.entries, agents, strict=True)
            ],
            "games": self.schedule.games_per_table,
            "starts": starts_digest(self.schedule.starts),
            "time_limit": self.schedule.time_limit,
            **self.own_settings,
        }
        names = {"names": [entry.name for entry in self.entries]}
        stored = folder.claim(path, self.game, settings, names | self.own_notes, seed)
        if self.schedule.starts:
            write_atomically(path / STARTS, starts_text(self.schedule.starts))
        self.resume(stored, self.entries)

    def _archive(self, all_played_here: bool) -> Archive:
        repeats = all_played_here and self.schedule.time_limit is None
        if repeats and all(entry.spec in ("random", "greedy") for entry in self.entries):
            return ReplayedMoves(self.game, self._contestants, self.schedule, self.seed)
        return StoredMoves(self.schedule.end)

    def _play(
        self, keep: Keep, backend: str, address: str | None, workers: int, own_threads: int
    ) -> None:
        """`workers` games are played at once: on threads, in processes, or in each job on Ray."""
        if backend == "local":
            for job in self._jobs(workers):
                job.play(keep)
            return
        threads, processes = (workers, 1) if backend == "ray" else (1, workers)
        play_in_pieces(
            self._jobs(threads), keep, backend, address, threads * own_threads, processes
        )

    def _jobs(self, workers: int) -> Iterator[Job]:
        for agents, numbers in self.schedule.batches(workers):
            if self.decided():
                return
            if len(missing := numbers[~self.ledger.played[numbers]]):
                lineup = [self._contestants[agent] for agent in agents]
                schedule = self.schedule.cut_to(missing)
                yield Job(self.game, lineup, schedule, self.seed, missing, workers)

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
