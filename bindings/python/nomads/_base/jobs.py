"""Running jobs in this process, in others of this machine, or on a Ray cluster."""

from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from nomads._base.checks import optional_import, quoted

BACKENDS = ("local", "processes", "ray")

_Result = TypeVar("_Result")


def check_backend(backend: str, address: str | None) -> None:
    """Refuses a wrong choice before any work is done."""
    if backend not in BACKENDS:
        raise ValueError(f"backend must be local, processes or ray, not {quoted(backend)}")
    if address is not None and backend != "ray":
        raise ValueError("an address is that of a Ray cluster, so it needs the backend ray")
    if backend == "ray":
        optional_import("ray", "ray")


def run_jobs(
    jobs: Iterable[Callable[[], _Result]],
    backend: str = "local",
    address: str | None = None,
    cpus: int = 1,
    processes: int = 1,
) -> Generator[_Result, None, None]:
    """Yields each job's result as it finishes. Closing the generator cancels the rest.

    Locally, jobs run in order on the calling thread, where Ctrl-C reaches them, and each starts its
    own threads. Elsewhere they must pickle, run side by side on `cpus` cores each, and finish in
    any order. If one of the `processes` dies, that is an error, while Ray runs the job again. Jobs
    are taken only as room comes free, and an exception in one reaches the caller as it is.
    """
    check_backend(backend, address)
    if backend == "local":
        yield from (job() for job in jobs)
    elif backend == "processes":
        from nomads._base.processes import run_in_processes  # it is slow to load

        yield from run_in_processes(iter(jobs), processes, cpus)
    else:
        from nomads._base.cluster import run_on_ray

        yield from run_on_ray(iter(jobs), address, cpus)
