"""Draws the README's chart from what `nomads bench --players 2 --json` measures."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from matplotlib.figure import Figure

# Each panel's suite and work, and what its ratios are to.
PANELS = {
    ("agents", "mcts simulations"): "The default mcts,\nto OpenSpiel's C++ MCTS",
    ("search", "simulations"): "With random playouts,\nto OpenSpiel's C++ MCTS",
    ("environment", "environment steps"): "Environment steps,\nto OpenSpiel's rl_environment",
    ("environment", "environment steps, beside EnvPool"): "Environment steps,\nto EnvPool",
}


def measured(quick: bool) -> str:
    suites = {f"--suite={suite}" for suite, _ in PANELS}
    flags = ["--players=2", "--threads=1", "--json", *sorted(suites)]
    command = [sys.executable, "-m", "nomads", "bench", *flags, *["--quick"] * quick]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?", type=Path, help="a saved run, in place of a new one")
    parser.add_argument("--plot", type=Path, default=Path("speed.svg"))
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    asked = parser.parse_args()
    run = json.loads(asked.run.read_bytes() if asked.run else measured(asked.quick))

    if not isinstance(run, dict) or run.get("format") != "nomads-bench":
        parser.error(f"{asked.run} is not what nomads bench --json prints")

    panels: dict[str, dict[str, float]] = {}
    for row in run["rows"]:
        title = PANELS.get((row["suite"], row["work"]))
        if title and row["ratio"] and (row["players"], row["threads"]) == (2, 1):
            panels.setdefault(title, {})[row["game"].replace("_", " ").title()] = row["ratio"]
    if not panels:
        parser.error("no peer was timed. In the source folder, run: pip install '.[openspiel]'")

    games = list(next(iter(panels.values())))
    figure = Figure(figsize=(1 + 2.4 * len(panels), 2.4), layout="constrained")
    grid = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, ratios) in zip(grid, panels.items(), strict=True):
        print(
            title.replace("\n", " "),
            *(f"{game}: {r:.1f}" for game, r in ratios.items()),
            sep="\n  ",
        )
        bars = axes.barh(
            [games.index(game) for game in ratios], list(ratios.values()), color="#c8742c"
        )
        axes.bar_label(bars, fmt="%.1f\N{MULTIPLICATION SIGN}", padding=3)
        axes.axvline(1, color="black", linewidth=1)
        axes.set(xscale="log", xlim=(0.5, 10 * max(ratios.values())), ylim=(len(games) - 0.5, -0.5))
        axes.set_title(title, fontsize=10)
        axes.set_xticks([1], ["the peer"])
        axes.minorticks_off()
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    grid[0].set_yticks(range(len(games)), games)
    note = f"Log scale. Two players, one thread, {run['processor']}. The peers play Connect Four."
    figure.supxlabel(note, fontsize=9, parse_math=False)
    figure.savefig(asked.plot)


if __name__ == "__main__":
    main()
