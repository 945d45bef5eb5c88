"""Serving the page on this machine."""

import contextlib
import errno
import ipaddress
import secrets
import socket
from collections.abc import Callable, Sequence

from nomads._base.checks import optional_import, quoted
from nomads._formats.session import Session

LOOPBACK = "127.0.0.1"

_WHICH = (
    "Give this machine's own on your network, like 192.168.1.20. On Linux, hostname -I lists them"
)


def run(
    session: Session | None,
    agents: Sequence[str],
    seconds: float,
    seed: int | None,
    port: int,
    on_ready: Callable[[str], None],
    host: str | None = None,
) -> None:
    """Serves until interrupted. `on_ready` gets the link once the port is open.

    With a `host`, every request needs the token that the link has.
    """
    optional_import("fastapi", "serve")
    uvicorn = optional_import("uvicorn", "serve")
    from nomads._apps.serve.app import Routes, application
    from nomads._apps.serve.guard import authority

    address = LOOPBACK if host is None else _own_address(host)
    token = None if host is None else secrets.token_urlsafe(16)
    routes = Routes(session, agents, seconds, seed)

    class Server(uvicorn.Server):  # type: ignore[misc,name-defined]
        def handle_exit(self, *signal: object) -> None:
            routes.end_searches()  # or Ctrl-C would wait for the search
            super().handle_exit(*signal)

    config = uvicorn.Config(
        application(routes, token), log_level="warning", ws="none", proxy_headers=False
    )
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        listener = socket.create_server((address, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise ValueError(f"--host {address} is no address of this machine. {_WHICH}") from None
        raise ValueError(
            f"port {port}: {error.strerror}. Give another with --port, or --port 0 for any"
        ) from None
    with listener:
        link = f"http://{authority(*listener.getsockname()[:2])}/"
        on_ready(link if token is None else f"{link}?token={token}")
        Server(config).run([listener])


def _own_address(host: str) -> str:
    """One address, since the link must name it."""
    with contextlib.suppress(ValueError):
        if not (address := ipaddress.ip_address(host.strip("[] "))).is_unspecified:
            return str(address)
    raise ValueError(f"--host {quoted(host)} is no address that a phone can open. {_WHICH}")
