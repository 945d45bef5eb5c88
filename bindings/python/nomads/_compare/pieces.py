"""Playing jobs in other processes, here or on a cluster, in pieces of about a second."""

import contextlib
import pickle
import tempfile
import time
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nomads._base.jobs import run_jobs
from nomads._compare.contestants import Contestant
from nomads._compare.jobs import AgentError, Job, Keep
from nomads._compare.results import Batch

_PIECE_SECONDS = 1.0  # long beside the cost of sending one, and little to wait for


@dataclass(frozen=True)
class _Piece:
    job: Job
    spool: Path | None
    """A file that gets each game as it ends, so that it outlives a worker that dies."""

    def __call__(self) -> tuple[int, list[Batch], float, AgentError | None]:
        """Its first number, its games, the seconds that they took, and what cut them short."""
        batches: list[Batch] = []

        def keep(batch: Batch) -> None:
            batches.append(batch)
            if self.spool is not None:
                with self.spool.open("ab") as file:
                    pickle.dump(batch, file)

        began, failure = time.perf_counter(), None
        try:
            self.job.play(keep)
        except AgentError as error:
            failure = error
            if error.__cause__ is not None:  # a pickle keeps notes, but no cause
                error.add_note("".join(traceback.format_exception(error.__cause__)))
        return int(self.job.numbers[0]), batches, time.perf_counter() - began, failure

    def spooled(self) -> Iterator[Batch]:
        """The file may be missing, or end in the middle of a game."""
        if self.spool is not None and self.spool.exists():
            with self.spool.open("rb") as file, contextlib.suppress(EOFError, pickle.PickleError):
                while True:
                    yield pickle.load(file)


def play_in_pieces(
    jobs: Iterable[Job], keep: Keep, backend: str, address: str | None, cpus: int, processes: int
) -> None:
    """The size of a piece goes by how long the earlier ones of its line-up took."""
    sizes: dict[tuple[Contestant, ...], int] = {}
    under_way: dict[int, _Piece] = {}  # by first game

    def pieces(folder: Path | None) -> Iterator[_Piece]:
        for job in jobs:
            numbers = job.numbers
            while len(numbers):
                # Pieces shrink towards the end, so that the processes finish together.
                share = -(-len(numbers) // (2 * processes)) if processes > 1 else len(numbers)
                size = min(sizes.get(tuple(job.lineup), job.workers), share)
                first, (part, numbers) = int(numbers[0]), np.split(numbers, [size])
                under_way[first] = _Piece(job.part(part), folder and folder / str(first))
                yield under_way[first]

    with tempfile.TemporaryDirectory(prefix="nomads-") as folder:
        spools = Path(folder) if backend == "processes" else None  # Ray repeats a lost piece
        outcomes = run_jobs(pieces(spools), backend, address, cpus, processes)
        try:
            for first, batches, seconds, failure in outcomes:
                piece = under_way.pop(first)
                if piece.spool is not None:
                    piece.spool.unlink(missing_ok=True)
                for batch in batches:
                    keep(batch)
                if failure is not None:
                    raise failure
                growth = min(_PIECE_SECONDS / seconds, 8)
                sizes[tuple(piece.job.lineup)] = int(np.ceil(len(piece.job.numbers) * growth))
        finally:
            outcomes.close()
            for piece in under_way.values():
                for batch in piece.spooled():
                    keep(batch)
