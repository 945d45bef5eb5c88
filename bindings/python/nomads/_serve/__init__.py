"""The local page. It needs the optional extra `serve`."""

import socket
from collections.abc import Callable, Sequence

from nomads._checks import optional_import
from nomads._session import Session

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
    from nomads._serve.app import Host, application

    config = uvicorn.Config(
        application(Host(session, agents, seconds, seed)),
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise ValueError(
            f"port {port}: {error.strerror}. Give another with --port, or --port 0 for any"
        ) from None
    with listener:
        on_ready(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])
