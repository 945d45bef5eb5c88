"""Steps a second of vector_env on one thread, beside OpenSpiel's rl_environment."""

import argparse
import random
import statistics
import time
from collections.abc import Callable

import numpy as np
from open_spiel.python import rl_environment  # type: ignore[import-untyped]

import nomads

RUNS = 5
Stepper = Callable[[], tuple[int, float]]
"""Steps once, and returns the moves made and the seconds spent inside the environment."""


def ours(name: str, size: int, lean: bool) -> Stepper:
    env = nomads.vector_env(name, size, seed=1, threads=1, packed=lean, sparse=lean)
    batch, rng = env.reset(), np.random.default_rng(1)

    def random_ids() -> np.typing.NDArray[np.integer]:
        if lean:
            return batch.legal[np.arange(size), rng.integers(batch.legal_count)]
        rows, ids = np.divmod(np.flatnonzero(batch.mask), env.game.num_moves)
        counts = np.bincount(rows)
        return np.asarray(ids[counts.cumsum() - 1 - rng.integers(counts)])

    def step() -> tuple[int, float]:
        ids = random_ids()
        began = time.perf_counter()
        env.step(ids)
        return size, time.perf_counter() - began

    for _ in range(300):  # so that the games are at all stages
        step()
    return step


def peer() -> Stepper:
    env, rng = rl_environment.Environment("connect_four"), random.Random(1)
    now = env.reset()

    def step() -> tuple[int, float]:
        nonlocal now
        action = rng.choice(now.observations["legal_actions"][now.current_player()])
        began = time.perf_counter()
        now = env.step([action])
        if now.last():
            now = env.reset()
        return 1, time.perf_counter() - began

    return step


def rate(step: Stepper, seconds: float) -> float:
    moves, spent = 0, 0.0
    deadline = time.perf_counter() + seconds
    while not moves or time.perf_counter() < deadline:
        made, took = step()
        moves, spent = moves + made, spent + took
    return moves / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    size, seconds = (128, 0.05) if parser.parse_args().quick else (1024, 2.0)
    steppers = {
        "OpenSpiel rl_environment, Connect Four": peer(),
        "Assyria, features and mask": ours("assyria", size, lean=False),
        "Assyria, packed and sparse": ours("assyria", size, lean=True),
        "Origin, features and mask": ours("origin", size, lean=False),
        "Origin, packed and sparse": ours("origin", size, lean=True),
    }
    runs = [[rate(step, seconds) for step in steppers.values()] for _ in range(RUNS)]
    rates = [statistics.median(column) for column in zip(*runs, strict=True)]
    print(f"Two players, one thread, {size} games a batch, uniformly random moves. A step is one")
    print("decision, with its chance steps, observation and any restart. Choosing the move is not")
    print(f"timed, for either. The median of {RUNS} runs of {seconds:g} s, taken in turn.\n")
    for name, steps in zip(steppers, rates, strict=True):
        print(f"{name:40}{steps:12,.0f} steps/s{steps / rates[0]:8.1f}x")


if __name__ == "__main__":
    main()
