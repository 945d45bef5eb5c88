"""How strong a short training run gets, from nothing and with no search, against mcts."""

import argparse
import tempfile

import nomads

OPPONENTS = ["mcts:simulations=10000,playouts=random", "mcts:simulations=10000"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="assyria")
    parser.add_argument("--minutes", type=float, default=2)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--against", nargs="+", default=OPPONENTS, metavar="SPEC")
    parser.add_argument("--games", type=int, default=40, help="against each")
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    asked = parser.parse_args()
    if asked.quick:
        asked.minutes, asked.against, asked.games = 0.01, ["mcts:simulations=10"], 2

    with tempfile.TemporaryDirectory() as folder:
        run = nomads.train(asked.game, folder, minutes=asked.minutes, threads=asked.threads, seed=1)
        print(
            f"{asked.game}: {run.games:,} games in {run.seconds:.0f} s on {asked.threads} threads"
        )
        for opponent in asked.against:
            agents = [f"net:simulations=0,weights={run.weights}", opponent]
            report = nomads.match(asked.game, agents, asked.games, seed=2)
            low, high = report.interval
            share = f"{report.win_share:.1%} of {asked.games} ({low:.1%} to {high:.1%})"
            print(f"against {opponent}: {share}", flush=True)


if __name__ == "__main__":
    main()
