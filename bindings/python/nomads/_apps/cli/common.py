"""The arguments and the output that commands share."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from nomads._base.checks import printable
from nomads._base.files import typed_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INTERRUPTED = 130


def argument(metavar: str, meaning: str) -> Any:
    return typer.Argument(metavar=metavar, help=meaning, show_default=False)


File = Annotated[str | None, argument("FILE", "A record or a position. - is standard input.")]
Example = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Use a file that ships with nomads: assyria, origin, assyria.toml or origin.toml.",
    ),
]
AgentSpec = Annotated[
    str | None,
    typer.Option(metavar="SPEC", help="The agent that judges.", show_default="net, or else mcts"),
]
Simulations = Annotated[int | None, typer.Option(help="Simulations for each search.")]
Seconds = Annotated[float | None, typer.Option(help="Seconds for each search.")]
GameName = Annotated[
    str, argument("GAME", "assyria, origin, connect_four, your own, or openspiel:NAME.")
]
Players = Annotated[int | None, typer.Option(help="The number of seats.", show_default="2")]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="An option of the game. May be repeated."),
]
Seed = Annotated[
    int | None,
    typer.Option(help="With budgets in simulations, makes the run repeat.", show_default="random"),
]
Threads = Annotated[int | None, typer.Option(help="Threads to use.", show_default="all cores")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Backend = Annotated[
    str, typer.Option(metavar="local|processes|ray", help="Where the games are played.")
]
Address = Annotated[str | None, typer.Option(metavar="HOST:PORT", help="The Ray cluster to use.")]
StartFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--start", metavar="FILE", help="A position for games to begin from. May be repeated."
    ),
]
PlotFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also save a plot, as .png, .svg or .pdf.")
]


def say(*lines: str, file: TextIO | None = None) -> None:
    """Prints lines that may hold names from a user's file."""
    text = "\n".join(map(printable, "\n".join(lines).split("\n")))
    encoding = getattr(file or sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=file, flush=True)


def tell(note: object, kind: str = "note") -> None:
    if note is not None:
        say(f"{kind}: {note}", file=sys.stderr)


def print_json(data: Any) -> None:
    print(json.dumps(data, allow_nan=False))


def require_writable(path: Path | None, out: Path | None = None) -> None:
    """Fails before the work is done, not after. The folder `out` is about to be made."""
    if path is None:
        return
    path = typed_path(path)
    if out is not None and path.parent == typed_path(out) and not path.parent.exists():
        return
    if path.is_dir() or not path.parent.is_dir():
        reason = "it is a folder" if path.is_dir() else "its folder does not exist"
        raise ValueError(f"{printable(path)}: cannot be written: {reason}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ValueError(f"{printable(path)}: cannot be written: permission denied")


def require_plot_file(path: Path | None, out: Path | None = None) -> None:
    if path is not None and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"{printable(path)}: a plot's name ends in .png, .svg or .pdf")
    require_writable(path, out)


def save_plot(draw: Callable[[], "Figure"], path: Path | None) -> None:
    if path is not None:
        from nomads._base.figures import save_figure

        save_figure(draw(), typed_path(path))
