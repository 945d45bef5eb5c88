"""Running jobs on a Ray cluster."""

import contextlib
import functools
import importlib
import itertools
import logging
import os
import pickle
import site
import socket
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar
from unittest import mock

import ray
from ray._private import ray_constants, services

from nomads._base.checks import printable, quoted
from nomads._base.pickling import pickled
from nomads._base.version import NOMADS_VERSION

_RETRIES = 10  # of a job whose worker died
_CONNECT_SECONDS = 5
_QUIET: Any = {"include_dashboard": False, "logging_level": logging.ERROR, "log_to_driver": False}

# Ray speaks HTTP/2, whose server answers this greeting with a frame of settings.
_GREETING = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_SETTINGS_FRAME = b"\x04"

_Result = TypeVar("_Result")


def run_on_ray(
    jobs: Iterator[Callable[[], _Result]], address: str | None, cpus: int
) -> Iterator[_Result]:
    with _connected(address):
        require_node = functools.cache(_require_node)
        require_node(cpus, gpus=0)
        task = ray.remote(num_cpus=cpus, max_retries=_RETRIES)(_runner(NOMADS_VERSION))

        def send(job: Callable[[], _Result]) -> Any:
            data, uses_gpu = pickled(job)
            if not uses_gpu:
                return task.remote(data)
            require_node(cpus, gpus=1)
            return task.options(num_gpus=1).remote(data)

        running: list[Any] = []
        try:
            while True:
                # Twice what can run, so that no core waits and a cluster that can grow sees demand.
                most = 2 * max(1, int(ray.cluster_resources().get("CPU", 0)) // cpus)
                running += map(send, itertools.islice(jobs, max(most - len(running), 0)))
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


def _runner(release: str) -> Callable[[bytes], Any]:
    """A local function travels by value, so it also runs on a node that lacks nomads."""

    def run(job: bytes) -> Any:
        try:
            found = importlib.import_module("nomads._base.version").NOMADS_VERSION
        except ImportError:
            found = "none"
        if found != release:
            node = socket.gethostname()
            raise OSError(f"every Ray node needs nomads {release}, but {node} has {found}")
        return pickle.loads(job)()

    return run


def _require_node(cpus: int, gpus: int) -> None:
    """Ray would wait for ever for one that can run the job."""
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
    if not (cores := max((node.get("CPU", 0) for node in nodes), default=0)):
        return  # the cluster has yet to scale up
    if cores < cpus:
        raise ValueError(f"a job needs {cpus} cores, but no Ray node has over {cores:g}")
    if not any(node.get("CPU", 0) >= cpus and node.get("GPU", 0) >= gpus for node in nodes):
        raise ValueError("a model is on a GPU, but no Ray node has one: move it to the CPU")


@contextlib.contextmanager
def _connected(address: str | None) -> Iterator[None]:
    """The caller's own connection to Ray if there is one, and else one for this run."""
    if ray.is_initialized():
        yield
        return
    source = ""
    if address in (None, "auto"):  # then RAY_ADDRESS decides, or else the last `ray start`
        address = services.get_ray_address_from_environment(address, None)  # type: ignore[arg-type]
        source = " (from RAY_ADDRESS)" if os.environ.get("RAY_ADDRESS") else " (from ray start)"
    with tempfile.TemporaryDirectory(prefix="nomads-") as home:
        try:
            if address in (None, "local"):
                _start_privately(Path(home))
            else:
                _join(address, quoted(address) + source)
            yield
        finally:
            ray.shutdown()


def _start_privately(home: Path) -> None:
    """On loopback, and with no word to any other host.

    Even with reporting off, Ray asks the clouds' metadata servers where it is unless its home holds
    this file, and may tell its makers that reporting is off unless it has no address for them.
    """
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    for_workers = {"env_vars": {"HOME": str(Path.home())}}
    variables = {
        "HOME": str(home),
        "PYTHONUSERBASE": site.getuserbase(),  # which would move with the home
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback only, on Linux too
        **_token_variable(),
    }
    with (
        mock.patch.dict(os.environ, variables),
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),  # read at import
    ):
        ray.init("local", runtime_env=for_workers, **_QUIET)


def _token_variable() -> dict[str, str]:
    """Newer Rays keep a token in the user's home, which all their processes must find."""
    with contextlib.suppress(ImportError):
        from ray._private.authentication import authentication_token_setup

        authentication_token_setup.ensure_token_if_auth_enabled()
    usual = Path.home() / ".ray" / "auth_token"
    needed = usual.exists() and "RAY_AUTH_TOKEN_PATH" not in os.environ
    return {"RAY_AUTH_TOKEN_PATH": str(usual)} if needed else {}


def _join(address: str, name: str) -> None:
    scheme, _, place = address.rpartition("://")
    if scheme in ("", "ray"):
        _require_listener(place, name)
    try:
        ray.init(address, **_QUIET)
    except (RuntimeError, ValueError, ray.exceptions.RayError) as error:  # as for another version
        problem = printable(" ".join(str(error).split()))
        raise ConnectionError(f"cannot join the Ray cluster at {name}: {problem}") from error


def _require_listener(place: str, name: str) -> None:
    """Ray itself tries a wrong address for many minutes."""
    host, _, port = place.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16):
        raise ValueError(f"write Ray's address as HOST:PORT or auto, not {name}")
    try:
        with socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS) as server:
            if os.environ.get("RAY_USE_TLS", "0").lower() in ("1", "true"):
                return
            server.sendall(_GREETING)
            if server.makefile("rb").read(4)[3:] != _SETTINGS_FRAME:
                raise OSError("something else does, such as its dashboard")
    except OSError as error:
        raise ConnectionError(f"no Ray cluster answers at {name}: {error}") from None
