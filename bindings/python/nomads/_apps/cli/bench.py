from pathlib import Path
from typing import Annotated

import typer

from nomads import _core
from nomads._apps.bench import peers
from nomads._apps.bench.report import SavedRun
from nomads._apps.bench.suites import SUITES, run_suites
from nomads._apps.cli import common
from nomads._base.checks import hint, install_hint, printable, quoted, threads_of
from nomads._base.progress import console
from nomads._model.game import game_of

_USUAL_SUITES = [suite for suite in SUITES if suite != "scale"]


def _games(name: str | None, players: int | None) -> list[tuple[str, int]]:
    games = [
        (about["name"], count)
        for about in ([game_of(name, players)._about] if name else _core.games())
        for count in range(about["min_players"], about["max_players"] + 1)
        if players in (None, count)
    ]
    if not games:
        raise ValueError(f"no game is for {players} players")
    return games


def bench(
    game: Annotated[str | None, typer.Argument(help="One game.", show_default="all")] = None,
    players: Annotated[
        int | None, typer.Option(help="One player count.", show_default="all")
    ] = None,
    suite: Annotated[
        list[str] | None,
        typer.Option(
            help=f"Any of {', '.join(SUITES)}. May be repeated.", show_default="all but scale"
        ),
    ] = None,
    threads: common.Threads = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="A small size, to see that it runs.")
    ] = False,
    against: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An earlier run's --json, to set this one beside."),
    ] = None,
    plot: common.PlotFile = None,
    as_json: common.AsJson = False,
) -> None:
    """Measure throughput, beside OpenSpiel and EnvPool where they are installed."""
    suites = list(dict.fromkeys(name.strip().lower() for name in suite or _USUAL_SUITES))
    for name in suites:
        if name not in SUITES:
            raise ValueError(f"there is no suite {quoted(name)}{hint(name, SUITES)}")
    common.require_plot_file(plot)
    size, runs = (2000, 1) if quick else (100_000, 5)
    saved = SavedRun.read(against) if against else None
    if saved and saved.simulations != size:
        raise ValueError(
            f"{printable(against)} is a run of {saved.simulations:,} simulations, and this is one "
            f"of {size:,}. Give --quick to both or to neither"
        )
    games, progress = _games(game, players), console(stderr=True)
    if not peers.has_openspiel():
        progress.print(f"OpenSpiel is not timed: {install_hint('open_spiel', 'openspiel')}")
    with progress.status("starting") as status:
        report = run_suites(
            suites, games, size=size, runs=runs, threads=threads_of(threads), on_case=status.update
        )
    if saved:
        report.set_beside(saved)
        if not any(row.earlier for row in report.rows):
            common.tell(f"{against} has none of this run's rows")
    if as_json:
        common.print_json(report.to_dict())
    else:
        print(report.heading() + (f"\nEarlier: {saved.heading}" if saved else ""))
        for table in report.tables():
            console().print("", table)
    common.save_plot(report.plot, plot)
