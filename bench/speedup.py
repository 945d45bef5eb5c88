"""Simulations a second of the default agents, as a multiple of those of another installation."""

import argparse
import json
import statistics
import subprocess
import sys

from _common import installation, spread_choices

import nomads

POSITIONS = 20

# It uses only the public interface, so that any release can run it.
EITHER_SIDE = """
import json, sys, time, nomads
name, agent, size, tables = json.load(sys.stdin)
views = [nomads.game(name, 2).from_table(table) for table in tables]
nomads.search(views[0], agent=agent, simulations=size, seed=0)
began = time.perf_counter()
done = sum(nomads.search(view, agent=agent, simulations=size, seed=1).simulations for view in views)
print(done / (time.perf_counter() - began))
"""


def rate(python: list[str], job: str) -> float:
    return float(subprocess.check_output([*python, "-c", EITHER_SIDE], input=job, text=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="?", default=sys.executable, help="that has the other one")
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    asked = parser.parse_args()
    sides = [installation(python) for python in (sys.executable, asked.python)]
    size, runs = (20, 1) if asked.quick else (10_000, 5)
    print(f"{POSITIONS} positions, {size:,} simulations, one thread, the median of {runs} in turn")
    for name in ("assyria", "origin"):
        records = nomads.match(name, ["net:simulations=0"], POSITIONS, seed=1).records
        tables = [view.table() for view in spread_choices(records, least=3)]
        for agent in ("net", "mcts"):
            job = json.dumps([name, agent, size, tables])
            rounds = [[rate(python, job) for python in sides] for _ in range(runs)]
            own, other = map(statistics.median, zip(*rounds, strict=True))
            print(f"{name:8}{agent:5}{own:10,.0f} against {other:8,.0f}{own / other:7.2f}x")


if __name__ == "__main__":
    main()
