"""`nomads tournament`."""

from typing import Annotated, Any

import typer

from nomads._apps.cli import common, match
from nomads._apps.cli.sources import starts_from
from nomads._compare import tournaments


def tournament(
    game: common.GameName,
    agents: Annotated[list[str], common.argument("AGENT...", "Two or more.")],
    players: common.Players = None,
    option: common.GameOptions = None,
    games: Annotated[
        int | None,
        typer.Option(help="Games at each table.", show_default="about 100 deals an agent"),
    ] = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="Play only the first agent against each other one.")
    ] = False,
    anchor: Annotated[int, typer.Option(help="The agent rated 0, counting from 0.")] = 0,
    seed: common.Seed = None,
    threads: match.Workers = None,
    out: match.Out = None,
    csv: match.Csv = None,
    plot: common.PlotFile = None,
    as_json: common.AsJson = False,
    backend: common.Backend = "local",
    address: common.Address = None,
    start: common.StartFiles = None,
    time_limit: match.TimeLimit = None,
) -> None:
    """Rate many agents on the Elo scale, by a round robin or a gauntlet."""
    common.require_writable(csv, out)
    common.require_plot_file(plot, out)
    settings: dict[str, Any] = {"gauntlet": gauntlet, "anchor": anchor, "seed": seed}
    settings |= {"threads": threads, "out": out, "backend": backend, "address": address}
    with match.playing():
        played = match.game_for(agents, game, players, option)
        settings |= {"starts": starts_from(played, start), "time_limit": time_limit}
        report = tournaments.tournament(played, agents, games, progress=True, **settings)
    match.print_report(report, as_json, csv)
    common.save_plot(report.plot, plot)
