"""`nomads tournament`."""

from typing import Annotated

import typer

from nomads._apps.cli import common, match
from nomads._apps.cli.common import AsJson, GameName, GameOptions, Players, Seed, game_from
from nomads._compare import tournaments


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
    plot: common.PlotFile = None,
    as_json: AsJson = False,
    backend: common.Backend = "local",
    address: common.Address = None,
) -> None:
    """Rate many agents on the Elo scale, by a round robin or a gauntlet."""
    common.require_writable(csv, out)
    common.require_plot_file(plot, out)
    with match.playing():
        report = tournaments.tournament(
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
    common.save_plot(report.plot, plot)
