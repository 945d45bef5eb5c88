"""The arguments and the output that commands share."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console

from nomads._base.checks import printable, quoted
from nomads._base.files import typed_path
from nomads._model.game import Game, game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INTERRUPTED = 130

GameName = Annotated[str, typer.Argument(metavar="GAME", help="assyria, origin or connect_four.")]
Players = Annotated[int | None, typer.Option(help="The number of seats.", show_default="2")]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="An option of the game. May be repeated."),
]
Seed = Annotated[int | None, typer.Option(help="Makes the run repeat.", show_default="random")]
Threads = Annotated[int | None, typer.Option(help="Threads to use.", show_default="all cores")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Backend = Annotated[str, typer.Option(metavar="local|ray", help="Where the games are played.")]
Address = Annotated[str | None, typer.Option(metavar="HOST:PORT", help="The Ray cluster to use.")]
PlotFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also save a plot, as .png, .svg or .pdf.")
]


def console(stderr: bool = False) -> Console:
    """Results go to standard output and progress to standard error. No text is read as markup."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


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


def game_from(name: str, players: int | None, options: list[str] | None) -> Game:
    named = {}
    for option in options or []:
        key, equals, value = option.partition("=")
        key = key.strip().lower()
        if not equals or key in ("name", "players"):
            raise ValueError(f"write --option as NAME=VALUE of the game, not {quoted(option)}")
        if key in named:
            raise ValueError(f"--option {printable(key)} is given twice")
        named[key] = value.strip()
    return game(name, players, **named)
