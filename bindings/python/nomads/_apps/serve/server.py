"""Serving the page on this machine."""

import socket
from collections.abc import Callable, Sequence

from nomads._base.checks import optional_import
from nomads._formats.session import Session

LOOPBACK = "127.0.0.1"


def run(
    session: Session | None,
    agents: Sequence[str],
    seconds: float,
    seed: int | None,
    port: int,
    on_ready: Callable[[str], None],
) -> None:
    """Serves until interrupted. `on_ready` gets the address once the port is open."""
    optional_import("fastapi", "serve")
    uvicorn = optional_import("uvicorn", "serve")
    from nomads._apps.serve.app import Routes, application

    routes = Routes(session, agents, seconds, seed)

    class Server(uvicorn.Server):  # type: ignore[misc,name-defined]
        def handle_exit(self, *signal: object) -> None:
            routes.end_advice()  # or Ctrl-C would wait for the search
            super().handle_exit(*signal)

    config = uvicorn.Config(
        application(routes), log_level="warning", ws="none", proxy_headers=False
    )
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise ValueError(
            f"port {port}: {error.strerror}. Give another with --port, or --port 0 for any"
        ) from None
    with listener:
        on_ready(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        Server(config).run([listener])
