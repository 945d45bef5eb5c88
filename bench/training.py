"""How well training works: on many threads, beside another version, and against the truth."""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from _common import installation
from scipy.stats import binomtest  # type: ignore[import-untyped]

import nomads


def report(asked: argparse.Namespace, label: str, *weights: Path | str) -> None:
    agents = [no_search(each) for each in weights]
    found = nomads.match(asked.game, agents, asked.games, players=asked.players, seed=2)
    low, high = found.interval
    share = f"{found.win_share:.1%} of {asked.games:,} ({low:.1%} to {high:.1%})"
    print(f"{asked.game}, {asked.players}, {label}: {share}, lead {found.lead:+.1f}", flush=True)


def no_search(weights: Path | str) -> str:
    return f"net:simulations=0,weights={weights}"


def threads(asked: argparse.Namespace, folder: Path) -> None:
    game, games = nomads.game(asked.game, asked.players), asked.trained
    many, one = (
        nomads.train(game, folder / str(count), games=games, threads=count, seed=asked.seed)
        for count in (16, 1)
    )
    report(
        asked, f"{games:,} games on 16 threads against as many on one", many.weights, one.weights
    )


def version(asked: argparse.Namespace, folder: Path) -> None:
    flags = [f"--minutes={asked.minutes or 2}", f"--players={asked.players}", "--threads=2"]
    for python, out in [(sys.executable, folder / "this"), (asked.python, folder / "other")]:
        command = [*installation(python), "-m", "nomads", "train", asked.game, *flags]
        command += [f"--seed={asked.seed}", f"--out={out}"]
        done = subprocess.run(command, capture_output=True, check=True, text=True)
        print(done.stdout.splitlines()[0])
    weights = (folder / name / "best.safetensors" for name in ("this", "other"))
    report(asked, "this version's training against the other's", *weights)


def response(asked: argparse.Namespace, folder: Path) -> None:
    run = nomads.train(
        asked.game,
        folder,
        players=asked.players,
        minutes=asked.minutes or 10,
        seed=asked.seed,
        threads=1,
        start="shipped",
        against=no_search("shipped"),
        rate=0.002,
    )
    label = f"a best response of {run.games:,} games against the shipped network"
    report(asked, label, folder / "latest.safetensors", "shipped")


def solved(asked: argparse.Namespace, folder: Path) -> None:
    """A mistake turns a win into less, or a draw into a loss."""
    with gzip.open(asked.positions, "rt") as lines:
        rows = list(map(json.loads, lines))
    game, mistakes = nomads.game("connect_four"), 0
    run = nomads.train(game, folder, minutes=asked.minutes or 5, threads=2, seed=asked.seed)
    for row in rows:
        state = nomads.Record(game, tuple(map(game.move, row["moves"]))).replay()
        best = nomads.search(state, agent="net", weights=run.weights, simulations=5000, seed=1).best
        mistakes += int(np.sign(row["scores"][best.text]) < np.sign(max(row["scores"].values())))
    low, high = binomtest(mistakes, len(rows)).proportion_ci()
    share = f"{mistakes / len(rows):.1%} of {len(rows):,} positions ({low:.1%} to {high:.1%})"
    print(f"connect_four, after {run.games:,} games: mistakes in {share}")


def main() -> None:
    parts = {part.__name__: part for part in (threads, version, response, solved)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=parts, action="append", help="else all that can run")
    parser.add_argument("--game", default="assyria")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--python", default=sys.executable, help="that has the other version")
    parser.add_argument(
        "--positions",
        type=Path,
        help='solved, in gzipped lines like {"moves": "4453", "scores": {"1": -2, "2": 0, ...}}',
    )
    parser.add_argument("--minutes", type=float, help="else 2 for version, 10 response, 5 solved")
    parser.add_argument("--trained", type=int, default=30_000, help="games, to compare threads")
    parser.add_argument("--games", type=int, default=4000, help="in each match")
    parser.add_argument("--seed", type=int, default=1, help="runs differ by more than an interval")
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    asked = parser.parse_args()
    if asked.quick:
        asked.minutes, asked.trained, asked.games = 1e-4, 16, asked.players
    if asked.positions is None:
        del parts["solved"]
    if not set(asked.part or ()) <= parts.keys():
        parser.error("the part solved needs --positions")

    for name in asked.part or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](asked, Path(folder))


if __name__ == "__main__":
    main()
