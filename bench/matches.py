"""The cost of refereeing: against bare playouts, with a second worker, and in memory."""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from _common import in_turn

import nomads

GAMES = [("assyria", 2), ("assyria", 4), ("origin", 2), ("origin", 4), ("connect_four", 2)]
SEARCHER = "mcts:simulations=100"

# In a process of its own, so that the peak is the match's alone.
LONG_MATCH = """
import resource, sys, nomads
report = nomads.match(nomads.game("assyria", 4), sys.argv[2:], games=int(sys.argv[1]), seed=1)
report.to_dict()
assert report.records[-1].replay().is_over
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak if sys.platform == "darwin" else 1024 * peak)
"""

Work = Callable[[int], object]


def seconds_for(work: Work, games: int) -> float:
    began = time.perf_counter()
    work(games)
    return time.perf_counter() - began


def games_for(work: Work, seconds: float) -> int:
    """About as many games as take this long."""
    games = 4
    while (taken := seconds_for(work, games)) < seconds / 8:
        games *= 2
    return 4 * max(1, round(games * seconds / taken / 4))


def rates(works: list[Work], seconds: float, runs: int) -> list[float]:
    """Median games a second."""
    games = games_for(works[-1], seconds)
    timings = in_turn(runs, *(partial(work, games) for work in works), clock=time.perf_counter)
    return [games / taken for taken in timings]


def match_of(game: nomads.Game, agent: str, workers: int) -> Work:
    return lambda games: nomads.match(game, [agent, agent], games, seed=1, threads=workers)


def playouts_of(game: nomads.Game) -> Work:
    return lambda games: game._native.run_playouts(game._native.start(), games, False, 1)


def peak_megabytes(agents: list[str], games: int) -> float:
    command = [sys.executable, "-c", LONG_MATCH, str(games), *agents]
    return int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a few seconds, for CI")
    quick = parser.parse_args().quick
    seconds, runs, long_match = (0.03, 3, 1000) if quick else (2.0, 5, 1_000_000)

    print(f"Games a second by the wall clock: the median of {runs} runs of about {seconds:g} s.")
    print("\nrandom against random, and the search's own random playouts from the start")
    print(f"{'':16}{'playouts':>12}{'1 worker':>12}{'ratio':>7}{'2 workers':>12}{'speed-up':>10}")
    for name, players in GAMES:
        game = nomads.game(name, players)
        works = [playouts_of(game), match_of(game, "random", 2), match_of(game, "random", 1)]
        bare, two, one = rates(works, seconds, runs)
        print(
            f"{f'{name}, {players}':16}{bare:12,.0f}{one:12,.0f}{one / bare:7.2f}"
            f"{two:12,.0f}{two / one:10.2f}"
        )

    game = nomads.game("assyria", 2)
    two, one = rates([match_of(game, SEARCHER, workers) for workers in (2, 1)], seconds, runs)
    print(f"\n{SEARCHER} against itself in two-player assyria")
    print(f"1 worker {one:,.1f}, 2 workers {two:,.1f}, speed-up {two / one:.2f}")

    print(
        f"\nPeak resident memory of {long_match:,} games of four-player assyria, with the summary"
    )
    for first, records in [("random", "replayed"), ("uct:simulations=1", "stored")]:
        peak = peak_megabytes([first, "random"], long_match)
        print(f"{first} against random, with records {records}: {peak:,.0f} MB")


if __name__ == "__main__":
    main()
