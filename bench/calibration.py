"""Whether `net` wins as often as its `.value` says, in its own games."""

import argparse
import itertools
import random
from pathlib import Path

import numpy as np
from _common import choices
from matplotlib.figure import Figure
from numpy.typing import NDArray

import nomads

POSITIONS_PER_GAME = 4
LEAST_SHOWN = 20  # positions, for a point of the plot
MARKERS = {"assyria": "o", "origin": "s"}
PLAYER = "net:simulations=50"


def forecasts(name: str, players: int, games: int) -> NDArray[np.float64]:
    """Rows of a value at the default budget, and the mover's share of the win in the end."""
    rng, rows = random.Random(1), []
    # One game of each deal, since the other would be much the same.
    for number in range(games):
        record = nomads.match(name, [PLAYER], 1, players=players, seed=number, threads=1).records[0]
        returns = record.replay().returns
        for choice in rng.sample(choices(record), POSITIONS_PER_GAME):
            result = nomads.search(choice, agent="net", seed=number)
            rows.append((result.moves[0].value, returns[choice.seat]))
    return np.array(rows)


def reliability(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each tenth: the mean value, the share won, its 95% margin over games, and the count."""
    values, won = rows.T
    games, tenths, table = np.arange(len(rows)) // POSITIONS_PER_GAME, np.rint(10 * values), []
    for tenth in np.unique(tenths):
        chosen = tenths == tenth
        share, count = won[chosen].mean(), chosen.sum()
        residuals = np.bincount(games[chosen], won[chosen] - share)
        table.append(
            (values[chosen].mean(), share, 1.96 * np.linalg.norm(residuals) / count, count)
        )
    return np.array(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--players", type=int, nargs="+", default=[2, 4])
    parser.add_argument("--plot", type=Path, default=Path("calibration.svg"))
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    asked = parser.parse_args()
    games = 5 if asked.quick else asked.games

    figure = Figure(figsize=(5, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey", label="perfect")
    for name, players in itertools.product(MARKERS, asked.players):
        table, label = reliability(forecasts(name, players, games)), f"{name}, {players} players"
        gap = np.average(abs(table[:, 0] - table[:, 1]), weights=table[:, 3])
        print(f"{label}, {games} games: a mean gap of {gap:.1%}\n  value     won  positions")
        for value, share, margin, count in table:
            print(f"{value:7.1%} {share:7.1%} {count:10.0f}   ± {margin:.1%}")
        shown = table[table[:, 3] >= LEAST_SHOWN].T[:3]
        axes.errorbar(*shown, marker=MARKERS[name], capsize=2, linewidth=1, label=label)
    axes.set(xlabel="value of the best move", ylabel="share of the win, with its 95% interval")
    axes.set_title(f"net, in {games:,} games of each")
    axes.legend()
    figure.savefig(asked.plot)


if __name__ == "__main__":
    main()
