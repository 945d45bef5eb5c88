"""The speed of what a researcher builds on: native parts, `evaluate`, snapshots and processes."""

import argparse
import random
import time
from collections.abc import Sequence
from functools import partial

from _common import choices, in_turn, spread_choices
from _uct import uct

import nomads

POSITIONS = 20


class PythonUct:
    def __init__(self, simulations: int) -> None:
        self.simulations = simulations

    def reset(self, seed: int) -> None:
        self.rng = random.Random(seed)

    def choose(self, view: nomads.View) -> nomads.Move:
        return uct(view, self.simulations, self.rng)


def records_of(name: str, games: int) -> Sequence[nomads.Record]:
    return nomads.match(name, ["net:simulations=0"], games, seed=1, threads=1).records


def python_uct(simulations: int, runs: int) -> None:
    views = spread_choices(records_of("origin", POSITIONS))
    own, native = in_turn(
        runs,
        lambda: [uct(view, simulations, random.Random(1)) for view in views],
        lambda: [nomads.search(v, agent="uct", simulations=simulations, seed=1) for v in views],
    )
    print(
        f"UCT in Python, Origin, {simulations:,} simulations: {POSITIONS * simulations / own:,.0f} "
        f"a second, {own / native:.1f} times as slow as uct"
    )


def evaluation(name: str, games: int, runs: int) -> None:
    views = [view for record in records_of(name, games) for view in choices(record)]
    (seconds,) = in_turn(runs, partial(nomads.network(name).evaluate, views))
    print(f"evaluate, {name}, {len(views):,} views: {len(views) / seconds:,.0f} a second")


def snapshot(name: str, agent: str, simulations: int) -> None:
    """All the time that the call takes beyond the search counts as the snapshot's."""
    view = choices(records_of(name, 1)[0])[10]
    began = time.perf_counter()
    stats = nomads.search(view, agent=agent, simulations=simulations, seed=1, tree=True).stats
    print(
        f"a snapshot, {name}, {agent}, {simulations:,} simulations, {stats.nodes:,} nodes: "
        f"{time.perf_counter() - began - stats.seconds:.2f} s"
    )


def processes(games: int, simulations: int, runs: int) -> None:
    reports = []

    def play(count: int) -> None:
        agents: list[PythonUct | str] = [PythonUct(simulations), "greedy"]
        backend = "local" if count == 1 else "processes"
        reports.append(
            nomads.match("origin", agents, games, seed=1, threads=count, backend=backend)
        )

    one, two = in_turn(runs, lambda: play(1), lambda: play(2), clock=time.perf_counter)
    same = all(report.records == reports[0].records for report in reports)
    print(
        f"{games} games of that UCT: {one:.1f} s in this process, and {one / two:.2f} times as "
        f"fast in two, with {'the same' if same else 'OTHER'} games"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["uct", "evaluate", "snapshot", "processes"]
    parser.add_argument("--part", action="append", choices=parts, help="only these")
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    asked = parser.parse_args()
    quick, parts = asked.quick, asked.part or parts
    if "uct" in parts:
        for simulations in [20] if quick else [1000, 10_000]:
            python_uct(simulations, 1 if quick else 5)
    for name in ("assyria", "origin"):
        if "evaluate" in parts:
            evaluation(name, 2 if quick else 200, 5)
        for agent in ("uct", "mcts", "net") if "snapshot" in parts else ():
            snapshot(name, agent, 1000 if quick else 1_000_000)
    if "processes" in parts:
        processes(*(2, 2, 1) if quick else (100, 100, 3))


if __name__ == "__main__":
    main()
