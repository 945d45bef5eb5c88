import sys
import threading
import webbrowser
from typing import Annotated

import typer

from nomads._agents.registry import agent
from nomads._apps.cli import common
from nomads._apps.serve import server
from nomads._base.checks import optional_import, real_number, seed_of, whole_number
from nomads._formats.load import read_session


def serve(
    file: Annotated[
        str | None, common.argument("[FILE]", "A record or a position to follow.")
    ] = None,
    port: Annotated[int, typer.Option(help="The port, or 0 for any.")] = 8642,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="This machine's address on your network, for a phone. The link then has a token.",
            show_default="this machine only",
        ),
    ] = None,
    agents: Annotated[
        list[str] | None,
        typer.Option("--agent", metavar="SPEC", help="An opponent to offer. May be repeated."),
    ] = None,
    seconds: Annotated[float, typer.Option(help="How long the advice searches.")] = 5,
    seed: common.Seed = None,
    browser: Annotated[bool, typer.Option(help="Open the page, if run from a terminal.")] = True,
) -> None:
    """Play or follow a game on a local page, with live advice."""
    whole_number("--port", port, 0, 65535)
    real_number("--seconds", seconds, 0.01, 3600)
    seed_of(seed)
    for spec in agents or []:
        agent(spec)  # a faulty one is refused now, and not in the middle of a game
    session = None if file is None else read_session(file)
    if session is not None:
        session.game._components_path = None  # saved in full, since the page loads no paths

    segno = None if host is None else optional_import("segno", "serve")

    def announce(address: str) -> None:
        print(f"The page is at {address} (Ctrl-C stops it)", flush=True)
        if segno is not None:
            segno.make_qr(address).terminal(compact=sys.stdout.encoding == "utf-8")
            print("Anyone who has this link can see and change the game.", flush=True)
        if browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    server.run(session, agents or [], seconds, seed, port, announce, host)
