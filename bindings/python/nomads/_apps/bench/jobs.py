"""The pieces of work that are timed. Each takes a size and a seed, and returns a rate a second."""

import functools
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nomads import _core
from nomads._agents.registry import agent
from nomads._agents.result import SearchResult
from nomads._agents.search import search
from nomads._games.kit import kit_of
from nomads._learn.training.td import usual_recipe
from nomads._learn.vector_env import Batch, vector_env
from nomads._model.game import Game, game
from nomads._model.state import State

PLAIN_BUILD = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2"}
STAGES = {"opening": 0.0, "middle": 0.5, "late": 0.85}
BATCH = 1024  # games in an environment

T = TypeVar("T")


@functools.cache
def _choices(name: str, players: int) -> list[State]:
    """Each real choice of one seeded game between greedy agents, from the first that counts.

    They depend on the rules alone, and not on search.
    """
    state, player = game(name, players).new_state(), agent("greedy", seed=1)
    choices: list[State] = []
    state.deal(seed=1)
    while not state.is_over:
        moves = state.legal_moves()
        begun = choices or any(move.text.startswith(kit_of(name)._first_verb) for move in moves)
        if begun and len(moves) > 1:
            choices.append(state.copy())
        state.play(player.choose(state))
        state.deal(seed=1)
    return choices


def position(name: str, players: int, stage: str = "opening") -> State:
    choices = _choices(name, players)
    return choices[int(STAGES[stage] * len(choices))].copy()


def rate_of(work: Callable[[], int]) -> float:
    began = time.perf_counter()
    count = work()
    return count / (time.perf_counter() - began)


def searched(state: State, size: int, seed: int, **settings: Any) -> SearchResult:
    """From an empty tree. It is `mcts` with random playouts, unless another agent is given."""
    settings = {"agent": "mcts:playouts=random"} | settings
    result = search(state, simulations=size, seed=seed, **settings)
    if result.stats.memory_limit_reached:
        raise ValueError("a search reached its memory limit, so its speed does not count")
    return result


def simulations(state: State, size: int, seed: int, **settings: Any) -> float:
    return rate_of(lambda: searched(state, size, seed, **settings).simulations)


def playouts(state: State, size: int, seed: int) -> float:
    return rate_of(lambda: state.game._native.run_playouts(state._native, size, False, seed).count)


def steps(state: State, size: int, seed: int) -> float:
    """Sampling a move and playing it, one at a time."""
    return rate_of(lambda: state.game._native.run_playouts(state._native, size, True, seed).steps)


def stepped_games(game: Game, size: int, seed: int, *, copying: bool) -> float:
    """Random games in a Python loop, with or without a copy of the state before each step."""
    rng, began = random.Random(seed), time.perf_counter()
    for _ in range(size):
        state = game.new_state()
        while not state.is_over:
            if copying:
                state = state.copy()
            if moves := state.legal_moves():
                state.play(rng.choice(moves))
            else:
                state.deal(rng.getrandbits(32))
    return size / (time.perf_counter() - began)


def evaluations(state: State, network: _core.Network, games: int, seed: int) -> float:
    """Each makes a move, works out the features and runs the network."""
    native = state.game._native
    return rate_of(lambda: native.run_evaluations(state._native, network, games, seed).count)


def selfplay_games(
    state: State, network: _core.Network, threads: int, rounds: int, seed: int
) -> float:
    """With the learning from them."""
    trainer = _core.Trainer(state.game._native, network, threads, usual_recipe(state.game))

    def train() -> int:
        for i in range(rounds):
            trainer.train_round(1e-3, seed + i, sys.maxsize)
        _, games, _ = trainer.total()
        return games

    return rate_of(train)


def random_ids(mask: NDArray[np.bool_], rng: np.random.Generator) -> NDArray[np.int64]:
    rows, ids = np.divmod(np.flatnonzero(mask), mask.shape[1])
    counts = np.bincount(rows)
    return np.asarray(ids[np.cumsum(counts) - 1 - rng.integers(counts)])


def batch_steps(
    answer: T, choose: Callable[[T], ArrayLike], step: Callable[[ArrayLike], T], rounds: int
) -> float:
    """Choosing the moves is not timed, and neither are the steps that spread the games out."""
    seconds = []
    for _ in range(4 * rounds):
        ids = choose(answer)
        began = time.perf_counter()
        answer = step(ids)
        seconds.append(time.perf_counter() - began)
    return BATCH * rounds / sum(seconds[-rounds:])


def environment_steps(
    game: Game, rounds: int, seed: int, *, threads: int = 1, lean: bool = False
) -> float:
    env = vector_env(game, BATCH, seed=seed, threads=threads, packed=lean, sparse=lean)
    rng = np.random.default_rng(seed)

    def choose(batch: Batch) -> ArrayLike:
        if lean:
            return batch.legal[np.arange(BATCH), rng.integers(batch.legal_count)]
        return random_ids(batch.mask, rng)

    return batch_steps(env.reset(), choose, env.step, rounds)


def in_processes(
    state: State, size: int, seed: int, count: int, environment: Mapping[str, str] | None = None
) -> tuple[float, str]:
    """The joint rate of one-thread searches in separate processes, and the build they loaded."""
    call = f"_serve_one_search{state.game.name, state.game.players, size, seed}"
    command = [sys.executable, "-c", f"from {__name__} import _serve_one_search; {call}"]
    variables = os.environ | dict(environment or {})
    pipe = subprocess.PIPE
    children = [
        subprocess.Popen(command, stdin=pipe, stdout=pipe, env=variables) for _ in range(count)
    ]
    for child in children:  # all are loaded before any starts
        assert child.stdout is not None
        child.stdout.read(1)
    for child in children:
        assert child.stdin is not None
        child.stdin.write(b"\n")
        child.stdin.flush()
    answers = [json.loads(child.communicate()[0]) for child in children]
    return count * min(rate for rate, _ in answers), answers[0][1]


def _serve_one_search(name: str, players: int, size: int, seed: int) -> None:
    state = position(name, players)
    simulations(state, size, seed)  # the parent's memory is warm too
    print(flush=True)
    input()
    print(json.dumps([simulations(state, size, seed), _core.instruction_set()]))
