"""The learning curves of AlphaZero and of the native trainer, on two-player Assyria."""

import argparse
import shutil
import tempfile
from pathlib import Path
from typing import Any

import nomads

GAME = "assyria"
METHODS = ["alphazero", "td"]


def train(method: str, folder: Path, minutes: float, **settings: Any) -> dict[Path, str]:
    """Trains, and keeps every second checkpoint. Returns their files and labels, the best last."""
    kept: dict[Path, str] = {}

    def keep(run: nomads.TrainingResult) -> None:
        path, point = folder / f"stage-{len(run.curve) - 1}.safetensors", run.curve[-1]
        if len(run.curve) % 2 == 0 and path not in kept:
            shutil.copy(folder / "latest.safetensors", path)
            kept[path] = f"{point.seconds / 60:5.1f} min {point.games:>10,} games"

    run = nomads.train(
        GAME, folder, minutes=minutes, method=method, seed=1, callback=keep, **settings
    )
    return kept | {run.weights: f"{run.seconds / 60:5.1f} min {run.games:>10,} games, best"}


def report(label: str, agents: list[str], games: int, threads: int) -> None:
    found = nomads.match(GAME, agents, games=games, seed=2, threads=threads)
    low, high = found.interval
    print(f"{label:42}{found.win_share:7.1%} of {games} ({low:.1%} to {high:.1%})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    parser.add_argument("--minutes", type=float, default=20, help="of training, for each method")
    parser.add_argument("--td-minutes", type=float, help="for the native one, if that differs")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--games", type=int, default=100, help="for each point; twice for the best")
    parser.add_argument("--out", type=Path, help="a new folder, to keep the runs in")
    asked = parser.parse_args()
    simulations = 4 if asked.quick else 100
    if asked.quick:
        asked.minutes, asked.games = 0.01, 2
    minutes = {"alphazero": asked.minutes, "td": asked.td_minutes or asked.minutes}
    opponent = f"mcts:simulations={simulations},playouts=random"
    print(
        f"Two-player Assyria, {asked.threads} threads, default settings. Each checkpoint searches"
    )
    print(f"{simulations} simulations against {opponent}: its share of the win, with the 95%")
    print("interval. The minutes include the trainer's own matches between checkpoints.")
    with tempfile.TemporaryDirectory() as scratch:
        best = []
        for method in METHODS:
            print(f"\n{method}", flush=True)
            folder = Path(asked.out or scratch) / method
            small = {"tables": 8, "simulations": 2} if asked.quick and method == "alphazero" else {}
            stages = train(method, folder, minutes[method], threads=asked.threads, **small)
            specs = [f"net:simulations={simulations},weights={path}" for path in stages]
            for spec, label in zip(specs, stages.values(), strict=True):
                games = asked.games * (2 if spec == specs[-1] else 1)
                report(label, [spec, opponent], games, asked.threads)
            best.append(specs[-1])
        print()
        report("alphazero's best against td's", best, asked.games, asked.threads)


if __name__ == "__main__":
    main()
