"""Time and memory at ten times the usual size of a search, a match, an environment and a data set.

Each should grow no more than the work does.
"""

import argparse
import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable

import nomads

GROWTH = 10
ENVIRONMENT_STEPS = 200

Work = Callable[[int], None]


def search(simulations: int) -> None:
    state = nomads.game("assyria").new_state()
    state.deal(seed=1)
    result = nomads.search(state, simulations=simulations, playouts="random", memory=4096, seed=1)
    if result.stats.memory_limit_reached:
        raise RuntimeError("the search reached its memory limit, so its figures do not count")


def match(games: int) -> None:
    """Saved, and then read again as a run that goes on would."""
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(2):
            nomads.match("assyria", ["greedy", "random"], games, seed=1, threads=1, out=folder)


def environment(games: int) -> None:
    env = nomads.vector_env("assyria", games, seed=1)
    batch = env.reset()
    for _ in range(ENVIRONMENT_STEPS):
        batch = env.step(batch.mask.argmax(axis=1))


def data_set(games: int) -> None:
    """Played, saved, loaded, and read item by item."""
    with tempfile.TemporaryDirectory() as folder:
        nomads.selfplay("assyria", games, agent="uct:simulations=8", seed=1, threads=1, out=folder)
        data = nomads.load_selfplay(folder)
    for index in range(len(data)):
        data[index]


USUAL_SIZES: dict[Work, tuple[int, str]] = {
    search: (100_000, "simulations"),
    match: (5000, "games"),
    environment: (1024, "games"),
    data_set: (200, "games"),
}


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def cost(work: Work, size: int) -> tuple[float, float]:
    """Seconds, and the peak memory beyond that of the least work, which loads the libraries."""
    work(4)
    before, began = peak_megabytes(), time.perf_counter()
    work(size)
    return time.perf_counter() - began, peak_megabytes() - before


def median_cost(work: Work, size: int, runs: int) -> list[float]:
    # A peak cannot be reset, so each run gets a new process.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        costs = [pool.apply(cost, (work, size)) for _ in range(runs)]
    return [statistics.median(column) for column in zip(*costs, strict=True)]


def compared(usual: float, large: float) -> str:
    growth = f"{large / usual:.1f}x" if usual else "-"
    return f"{usual:9.2f}{large:9.2f}{growth:>8}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a few seconds, for CI")
    divisor, runs = (100, 1) if parser.parse_args().quick else (1, 3)

    print(f"Two-player assyria on one thread, at a size and at {GROWTH} times it: median of {runs}")
    print(f"{'':36}{'seconds':>18}{'growth':>8}{'added MB':>18}{'growth':>8}")
    for work, (usual, unit) in USUAL_SIZES.items():
        size = usual // divisor
        small, large = (median_cost(work, each, runs) for each in (size, GROWTH * size))
        label = f"{work.__name__.replace('_', ' ')}, {size:,} {unit}"
        print(f"{label:36}{''.join(map(compared, small, large))}", flush=True)


if __name__ == "__main__":
    main()
