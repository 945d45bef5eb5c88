"""`nomads match`, and the options and output that `nomads tournament` shares with it."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from nomads._agents.spec import Spec
from nomads._apps.cli import common
from nomads._apps.cli.sources import game_from, starts_from
from nomads._base.errors import WorkerError
from nomads._compare import matches, sequential
from nomads._compare.jobs import AgentError
from nomads._compare.report import Report
from nomads._formats.shipped import options_note
from nomads._model.game import Game

Workers = Annotated[
    int | None,
    typer.Option(help="Games to play at once.", show_default="cores / an agent's threads"),
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Save each game here. The same command goes on from there."),
]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Write one row for each game.")]
TimeLimit = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS", help="For a move. An agent that is slower, or fails, forfeits."
    ),
]


def _test_option(meaning: str, default: str) -> Any:
    return typer.Option(help=meaning, show_default=default, rich_help_panel="Sequential test")


@contextlib.contextmanager
def playing() -> Iterator[None]:
    """Keeps what agents print out of the results, and an error below its long record."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except (AgentError, WorkerError) as error:
        if error.report is not None:
            print(f"The games that finished:\n\n{error.report}\n", file=sys.stderr)
        if isinstance(error, WorkerError):
            raise
        print(f"The game so far:\n\n{error.record}", file=sys.stderr)
        raise ValueError(error._problem) from None


def game_for(agents: list[str], name: str, players: int | None, options: list[str] | None) -> Game:
    played = game_from(name, players, options)
    if any(Spec(agent).is_plain_net for agent in agents):
        common.tell(options_note(played))
    return played


def print_report(report: Report, as_json: bool, csv: Path | None) -> None:
    if as_json:
        common.print_json(report.to_dict())
    else:
        print(report)
    if csv is not None:
        report.to_csv(csv)


def match(
    game: common.GameName,
    agents: Annotated[
        list[str], common.argument("AGENT...", "Up to one a seat. The last fills the other seats.")
    ],
    players: common.Players = None,
    option: common.GameOptions = None,
    games: Annotated[
        int | None,
        typer.Option(help="Games to play. With --sprt, the most.", show_default="100 deals"),
    ] = None,
    seed: common.Seed = None,
    threads: Workers = None,
    out: Out = None,
    csv: Csv = None,
    as_json: common.AsJson = False,
    backend: common.Backend = "local",
    address: common.Address = None,
    start: common.StartFiles = None,
    time_limit: TimeLimit = None,
    sprt: Annotated[
        bool,
        typer.Option(
            "--sprt",
            help="Stop as soon as the first agent is shown better, or not.",
            rich_help_panel="Sequential test",
        ),
    ] = False,
    elo0: Annotated[float | None, _test_option("An Elo gain that is not enough.", "0")] = None,
    elo1: Annotated[float | None, _test_option("An Elo gain that is enough.", "20")] = None,
    lead0: Annotated[
        float | None, _test_option("A gain in points that is not enough.", "0")
    ] = None,
    lead1: Annotated[
        float | None, _test_option("A gain in points that is enough, in place of Elo.", "none")
    ] = None,
    alpha: Annotated[float | None, _test_option("The chance of passing --elo0.", "0.05")] = None,
    beta: Annotated[float | None, _test_option("The chance of failing --elo1.", "0.05")] = None,
) -> None:
    """Play agents against each other, with each deal in every rotation of the seats."""
    test = {
        "elo0": elo0,
        "elo1": elo1,
        "lead0": lead0,
        "lead1": lead1,
        "alpha": alpha,
        "beta": beta,
    }
    settings: dict[str, Any] = {name: value for name, value in test.items() if value is not None}
    if settings and not sprt:
        raise ValueError(
            f"--{next(iter(settings))} is a setting of the sequential test: add --sprt"
        )
    common.require_writable(csv, out)
    settings |= {"seed": seed, "threads": threads, "out": out, "progress": True}
    settings |= {"backend": backend, "address": address, "time_limit": time_limit}
    with playing():
        play = sequential.sprt if sprt else matches.match
        played = game_for(agents, game, players, option)
        report = play(played, agents, games, starts=starts_from(played, start), **settings)
    print_report(report, as_json, csv)
