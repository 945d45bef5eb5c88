"""`nomads tournament`."""

from pathlib import Path
from typing import Annotated

import typer

import nomads
from nomads._checks import printable
from nomads._cli import match
from nomads._cli.common import AsJson, GameName, GameOptions, Players, Seed, game_from

_PICTURES = (".png", ".svg", ".pdf")


def tournament(
    game: GameName,
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help="Two or more.")],
    players: Players = None,
    option: GameOptions = None,
    games: Annotated[
        int | None,
        typer.Option(help="Games at each table.", show_default="about 100 deals an agent"),
    ] = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="Play only the first agent against each other one.")
    ] = False,
    anchor: Annotated[int, typer.Option(help="The agent rated 0, counting from 0.")] = 0,
    seed: Seed = None,
    threads: match.Workers = None,
    out: match.Out = None,
    csv: match.Csv = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the ratings, as PNG, SVG or PDF.")
    ] = None,
    as_json: AsJson = False,
    backend: match.Backend = "local",
    address: match.Address = None,
) -> None:
    """Rate many agents on the Elo scale, by a round robin or a gauntlet."""
    if plot is not None and plot.suffix.lower() not in _PICTURES:
        raise ValueError(f"{printable(plot)}: a plot's name ends in one of {', '.join(_PICTURES)}")
    for path in (csv, plot):
        match.require_writable(path, out)
    with match.playing():
        report = nomads.tournament(
            game_from(game, players, option),
            agents,
            games,
            gauntlet=gauntlet,
            anchor=anchor,
            seed=seed,
            threads=threads,
            out=out,
            progress=True,
            backend=backend,
            address=address,
        )
    match.print_report(report, as_json, csv)
    if plot is not None:
        report.plot(plot)
