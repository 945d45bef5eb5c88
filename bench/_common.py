"""What the benchmarks share: positions from played games, timing, and other installations."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence

import nomads


def choices(record: nomads.Record, least: int = 2) -> list[nomads.View]:
    """The mover's view at each step with at least so many legal moves."""
    state, views = record.game.new_state(), []
    for move in record.moves:
        if state.player is not None and len(state.legal_moves()) >= least:
            views.append(state.view(state.player))
        state.play(move)
    return views


def spread_choices(records: Sequence[nomads.Record], least: int = 2) -> list[nomads.View]:
    """One choice from each game, spread from their starts to near their ends."""
    games = enumerate((choices(record, least) for record in records), 1)
    return [views[int(0.85 * len(views) * number / len(records))] for number, views in games]


def in_turn(
    runs: int, *works: Callable[[], object], clock: Callable[[], float] = time.process_time
) -> list[float]:
    """The median seconds of each. They take turns, so that a busy spell slows all of them."""

    def seconds(work: Callable[[], object]) -> float:
        began = clock()
        work()
        return clock() - began

    rounds = [list(map(seconds, works)) for _ in range(runs)]
    return list(map(statistics.median, zip(*rounds, strict=True)))


def installation(python: str) -> list[str]:
    """The command for an interpreter. It says which nomads that has, lest one meet itself."""
    command = [python] if python == sys.executable else [python, "-I"]  # without our PYTHONPATH
    ask = [*command, "-c", "import nomads; print(*nomads.__path__)"]
    print(f"{python} has {subprocess.check_output(ask, text=True).strip()}", flush=True)
    return command
