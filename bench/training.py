"""How well training works: on many threads, beside another version, and against a frozen agent."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import nomads


def report(game: str, label: str, agents: list[str], games: int) -> None:
    found = nomads.match(game, agents, games, seed=2)
    low, high = found.interval
    share = f"{found.win_share:.1%} of {games:,} ({low:.1%} to {high:.1%})"
    print(f"{game}, {label}: {share}, lead {found.lead:+.1f}", flush=True)


def no_search(weights: Path | str) -> str:
    return f"net:simulations=0,weights={weights}"


def threads(asked: argparse.Namespace, folder: Path) -> None:
    many, one = (
        nomads.train(asked.game, folder / str(count), games=asked.trained, threads=count, seed=1)
        for count in (16, 1)
    )
    label = f"{asked.trained:,} games on 16 threads against as many on one"
    report(asked.game, label, [no_search(many.weights), no_search(one.weights)], asked.games)


def version(asked: argparse.Namespace, folder: Path) -> None:
    for python, out in [(sys.executable, folder / "this"), (asked.python, folder / "other")]:
        flags = ["--out", str(out), "--minutes", str(asked.minutes), "--threads=2", "--seed=1"]
        command = [python, "-m", "nomads", "train", asked.game, *flags]
        print(
            subprocess.run(command, capture_output=True, check=True, text=True).stdout.splitlines()[
                0
            ]
        )
    agents = [no_search(folder / name / "best.safetensors") for name in ("this", "other")]
    report(asked.game, "this version's training against the other's", agents, asked.games)


def response(asked: argparse.Namespace, folder: Path) -> None:
    frozen = no_search("shipped")
    run = nomads.train(
        asked.game,
        folder,
        minutes=asked.minutes,
        seed=1,
        start="shipped",
        against=frozen,
        rate=0.005,
    )
    label = f"a best response of {run.games:,} games against the shipped network"
    report(asked.game, label, [no_search(folder / "latest.safetensors"), frozen], asked.games)


def main() -> None:
    parts = {part.__name__: part for part in (threads, version, response)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=parts, action="append", help="all, if none is named")
    parser.add_argument("--game", default="assyria")
    parser.add_argument("--python", default=sys.executable, help="that has the other version")
    parser.add_argument("--minutes", type=float, default=2, help="of training")
    parser.add_argument("--trained", type=int, default=30_000, help="games, to compare threads")
    parser.add_argument("--games", type=int, default=4000, help="in each match")
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    asked = parser.parse_args()
    if asked.quick:
        asked.minutes, asked.trained, asked.games = 1e-4, 16, 2

    for name in asked.part or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](asked, Path(folder))


if __name__ == "__main__":
    main()
