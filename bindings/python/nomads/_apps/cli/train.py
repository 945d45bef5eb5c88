import inspect
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from nomads._apps.cli import common
from nomads._apps.cli.sources import game_from
from nomads._base.checks import printable, quoted
from nomads._base.progress import progress_bar
from nomads._formats.tensors import read_header
from nomads._learn.training import run as training
from nomads._learn.training.budget import USUAL_MINUTES, Budget
from nomads._learn.training.checkpoint import TEXT_SETTINGS
from nomads._learn.training.curve import CurvePoint, TrainingResult

_FLAGS = (*TEXT_SETTINGS, "backend", "address")
_LEGEND = "Wins, games (and margin in points) against {} | against its best checkpoint"


def _settings_from(pairs: list[str]) -> dict[str, Any]:
    settings = {}
    for pair in pairs:
        name, _, value = map(str.strip, pair.partition("="))
        if name == "model":
            raise ValueError("your own model is given in Python: nomads.train(..., model=...)")
        if name in (*_FLAGS, *inspect.signature(training.train).parameters):
            raise ValueError(f"--set takes the settings of the method, and {name} is not one")
        try:
            settings[name] = value if name == "device" else json.loads(value)
        except (ValueError, RecursionError):
            raise ValueError(f"write --set as NAME=NUMBER, not {quoted(pair)}") from None
    return settings


def _line_for(point: CurvePoint) -> str:
    parts = [f"{point.seconds:5.0f} s", f"{point.games:>10,} games"]
    parts.append(f"loss {point.loss:7.3f}" if point.loss is not None else " " * 12)
    parts.append(_result(point.win_share, point.opponent_games, point.margin))
    if point.share_against_best is not None:
        figures = point.share_against_best, point.games_against_best, point.margin_against_best
        parts.append(f"| {_result(*figures)}{'  new best' * point.is_best}")
    return "  ".join(parts)


def _result(share: float, games: int | None, margin: float | None) -> str:
    return f"{share:4.0%}" + (f" of {games:>5,} ({margin:+6.2f})" if games else "")


def train(
    game: common.GameName,
    out: Annotated[Path, typer.Option(help="The run's folder. The same command goes on from it.")],
    players: common.Players = None,
    minutes: Annotated[float, typer.Option(help="The length of the whole run.")] = USUAL_MINUTES,
    games: Annotated[int | None, typer.Option(help="Its length in games, instead.")] = None,
    seed: Annotated[
        int | None,
        typer.Option(
            help="With --games and --threads, makes a td run repeat.", show_default="random"
        ),
    ] = None,
    threads: common.Threads = None,
    method: Annotated[str, typer.Option(help="td, or alphazero, which needs PyTorch.")] = "td",
    start: Annotated[
        str | None, typer.Option(metavar="FILE", help="Weights to start from, shipped or v1.")
    ] = None,
    data: Annotated[
        str | None, typer.Option(metavar="DIR", help="Learn from these games of nomads selfplay.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="SPEC", help="Learn a best response to this agent.")
    ] = None,
    opponent: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="The agent that the curve is measured against."),
    ] = None,
    backend: Annotated[
        str | None,
        typer.Option(metavar="local|processes|ray", help="Where alphazero plays its games."),
    ] = None,
    address: common.Address = None,
    tensorboard: Annotated[
        bool, typer.Option("--tensorboard", help="Also log the curve in OUT/tensorboard.")
    ] = False,
    option: common.GameOptions = None,
    setting: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="NAME=NUMBER", help="A setting of the method, like width=256."
        ),
    ] = None,
    as_json: common.AsJson = False,
) -> None:
    """Train an agent by self-play, and leave it in OUT/best.safetensors."""
    played = game_from(game, players, option)
    settings = _settings_from(setting or [])
    settings |= {"seed": seed, "threads": threads, "method": method, "opponent": opponent}
    settings |= {"minutes": minutes, "games": games, "tensorboard": tensorboard}
    flags = zip(_FLAGS, (start, data, against, backend, address), strict=True)
    settings |= {name: value for name, value in flags if value is not None}
    budget, shown = Budget.of(minutes, games), 0
    with progress_bar(budget.total) as bar:

        def show(run: TrainingResult) -> None:
            nonlocal shown
            if not shown:
                common.say(_LEGEND.format(run.opponent), file=sys.stderr)
            for point in run.curve[shown:]:
                print(_line_for(point), file=sys.stderr)
            shown = len(run.curve)
            loss = "" if run.loss is None else f", loss {run.loss:.2f}"
            bar(budget.spent(run.seconds, run.games), f"{run.games:,} games{loss}")

        try:
            run = training.train(played, out, callback=show, **settings)
        except KeyboardInterrupt:
            print("Stopped. The same command goes on from here.", file=sys.stderr)
            raise
        show(run)
    if as_json:
        curve = [asdict(point) for point in run.curve]
        common.print_json({"weights": str(run.weights), "games": run.games, "curve": curve})
        return
    print(f"Trained on {run.games:,} games in {run.seconds / 60:.1f} minutes.")
    if not run.games:
        print("No game ended in that time, so nothing was learned. Give it more --minutes.")
    elif not any(point.is_best for point in run.curve[1:]):
        print("No match showed a gain, so the weights that it began with are kept as the best.")
    print(f"Learning curve: {printable(out / 'curve.png')} and curve.csv")
    # Search would expect the others to play as it does itself.
    is_response = read_header(run.folder / training.CHECKPOINT_FILE)["settings"].get("against")
    searchless = ",simulations=0" if is_response else ""
    print(f"Play it as: net:weights={printable(run.weights)}{searchless}")
