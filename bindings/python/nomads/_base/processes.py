"""Running jobs in new processes of this machine.

The pool is loky's. Unlike the standard one it needs no `if __name__ == "__main__"`, and says how a
worker died.
"""

import itertools
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeVar

import loky  # type: ignore[import-untyped]

from nomads._base.checks import printable
from nomads._base.errors import WorkerError
from nomads._base.pickling import pickled

_Result = TypeVar("_Result")


def run_in_processes(
    jobs: Iterator[Callable[[], _Result]], processes: int, cpus: int
) -> Iterator[_Result]:
    pool = loky.ProcessPoolExecutor(
        processes,
        initializer=_begin_work,
        initargs=(os.getpid(),),
        env={"OMP_NUM_THREADS": str(cpus)},  # or each worker's libraries would take every core
    )
    running: set[Future[_Result]] = set()
    try:
        while True:
            room = 2 * processes - len(running)  # so that no worker waits for its next job
            for data, _ in map(pickled, itertools.islice(jobs, room)):
                running.add(pool.submit(_call, data))
            if not running:
                return
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for job in sorted(finished, key=lambda job: job.exception() is not None):
                yield job.result()
    except loky.BrokenProcessPool as error:
        raise WorkerError(printable(" ".join(f"a worker died: {error}".split()))) from error
    finally:
        pool.shutdown(kill_workers=bool(running))


def _call(job: bytes) -> Any:
    return pickle.loads(job)()


def _begin_work(parent: int) -> None:
    """Ctrl-C is for the parent to act on. A parent that is killed cannot end its workers."""

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
