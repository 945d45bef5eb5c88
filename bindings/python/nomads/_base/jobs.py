"""Running jobs in this process, in others of this machine, or on a Ray cluster."""

import contextlib
import itertools
import logging
import os
import socket
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, TypeVar

from nomads._base.checks import optional_import, printable, quoted

BACKENDS = ("local", "processes", "ray")

_RETRIES = 10  # of a job whose worker died
_CONNECT_SECONDS = 5

_Result = TypeVar("_Result")


def check_backend(backend: str, address: str | None) -> None:
    """Refuses a wrong choice before any work is done."""
    if backend not in BACKENDS:
        raise ValueError(f"backend must be processes, local or ray, not {quoted(backend)}")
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
        with _connected(address) as ray:
            yield from _run_on_ray(ray, iter(jobs), cpus)


@contextlib.contextmanager
def _connected(address: str | None) -> Iterator[Any]:
    """The caller's own connection to Ray if there is one, and else one for this run."""
    ray = optional_import("ray", "ray")
    if ray.is_initialized():
        yield ray
        return
    if address is not None:
        _require_listener(address)
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ray.init(address, include_dashboard=False, logging_level=logging.ERROR, log_to_driver=False)
    try:
        yield ray
    finally:
        ray.shutdown()


def _require_listener(address: str) -> None:
    """Ray itself tries a wrong address for many minutes."""
    if address in ("auto", "local"):
        return
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16):
        raise ValueError(f"write Ray's address as HOST:PORT or auto, not {quoted(address)}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
    except OSError as error:
        raise ConnectionError(f"no Ray cluster answers at {quoted(address)}: {error}") from None


def _call(job: Callable[[], _Result]) -> _Result:
    return job()


def _run_on_ray(ray: Any, jobs: Iterator[Callable[[], _Result]], cpus: int) -> Iterator[_Result]:
    sizes = [node["Resources"].get("CPU", 0) for node in ray.nodes() if node["Alive"]]
    if 0 < max(sizes, default=0) < cpus:  # a cluster with no cores at all has yet to scale up
        raise ValueError(f"a job needs {cpus} cores, but no Ray node has over {max(sizes):g}")
    task = ray.remote(num_cpus=cpus, max_retries=_RETRIES)(_call)
    running: list[Any] = []
    try:
        while True:
            # Twice what can run, so that no core waits and a cluster that can grow sees demand.
            room = 2 * max(1, int(ray.cluster_resources().get("CPU", 0)) // cpus) - len(running)
            running += [task.remote(job) for job in itertools.islice(jobs, max(room, 0))]
            if not running:
                return
            finished, running = ray.wait(running, timeout=1)
            yield from ray.get(finished)
    except ray.exceptions.RayTaskError as error:
        raise error.cause from error
    except ray.exceptions.RayError as error:
        raise OSError(f"Ray could not finish a job: {printable(error)}") from error
    finally:
        for job in running:
            ray.cancel(job)
