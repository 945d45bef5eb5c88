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
from nomads._learn.training import run as training
from nomads._learn.training.curve import CurvePoint, TrainingResult


def _settings_from(pairs: list[str]) -> dict[str, Any]:
    settings = {}
    for pair in pairs:
        name, _, value = map(str.strip, pair.partition("="))
        if name == "model":
            raise ValueError("your own model is given in Python: nomads.train(..., model=...)")
        if name in ("start", *inspect.signature(training.train).parameters):
            raise ValueError(f"--set takes the settings of the method, and {name} is not one")
        try:
            settings[name] = value if name == "device" else json.loads(value)
        except (ValueError, RecursionError):
            raise ValueError(f"write --set as NAME=NUMBER, not {quoted(pair)}") from None
    return settings


def _line_for(point: CurvePoint, opponent: str) -> str:
    parts = [f"{point.seconds:5.0f} s", f"{point.games:>10,} games"]
    parts.append(f"loss {point.loss:6.2f}" if point.loss is not None else " " * 11)
    parts.append(f"{point.win_share:4.0%} against {opponent}")
    if point.share_against_best is not None:
        parts.append(
            f"{point.share_against_best:4.0%} against its best{' (new best)' * point.is_best}"
        )
    return "  ".join(parts)


def train(
    game: common.GameName,
    out: Annotated[Path, typer.Option(help="The run's folder. The same command goes on from it.")],
    players: common.Players = None,
    minutes: Annotated[float, typer.Option(help="The length of the whole run.")] = 5,
    seed: common.Seed = None,
    threads: common.Threads = None,
    method: Annotated[str, typer.Option(help="td, or alphazero, which needs PyTorch.")] = "td",
    start: Annotated[
        str | None, typer.Option(metavar="FILE", help='Weights to start from, or "shipped".')
    ] = None,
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
    settings |= {"seed": seed, "threads": threads, "method": method}
    if start is not None:
        settings["start"] = start
    shown = 0
    with progress_bar(60 * minutes) as bar:

        def show(run: TrainingResult) -> None:
            nonlocal shown
            for point in run.curve[shown:]:
                print(_line_for(point, run.opponent), file=sys.stderr)
            shown = len(run.curve)
            loss = "" if run.loss is None else f", loss {run.loss:.2f}"
            bar(run.seconds, f"{run.games:,} games{loss}")

        try:
            run = training.train(played, out, minutes=minutes, callback=show, **settings)
        except KeyboardInterrupt:
            print("Stopped. The same command goes on from here.", file=sys.stderr)
            raise
        show(run)
    if as_json:
        curve = [asdict(point) for point in run.curve]
        common.print_json({"weights": str(run.weights), "games": run.games, "curve": curve})
        return
    print(f"Trained on {run.games:,} games in {run.seconds / 60:.1f} minutes.")
    if not any(point.is_best for point in run.curve[1:]):
        print("No checkpoint beat the weights that it began with, so those are kept as the best.")
    print(f"Learning curve: {printable(out / 'curve.png')} and curve.csv")
    print(f"Play it as: net:weights={printable(run.weights)}")
