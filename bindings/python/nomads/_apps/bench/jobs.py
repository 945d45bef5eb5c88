"""The pieces of work that are timed. Each takes a size and a seed, and returns a rate a second."""

import functools
import importlib.util
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nomads import _core
from nomads._agents.registry import agent
from nomads._agents.result import SearchResult
from nomads._agents.search import search
from nomads._games.kit import kit_of
from nomads._learn.vector_env import vector_env
from nomads._model.game import Game, game, game_names
from nomads._model.state import State

PLAIN_BUILD = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2"}
STAGES = {"opening": 0.0, "middle": 0.5, "late": 0.85}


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


def _rate(work: Callable[[], int]) -> float:
    began = time.perf_counter()
    count = work()
    return count / (time.perf_counter() - began)


def searched(state: State, size: int, seed: int, **settings: Any) -> SearchResult:
    """From an empty tree. Without another agent, this is the search that the headline is for."""
    settings = {"agent": "mcts:playouts=random"} | settings
    result = search(state, simulations=size, seed=seed, **settings)
    if result.stats.memory_limit_reached:
        raise ValueError("a search reached its memory limit, so its speed does not count")
    return result


def simulations(state: State, size: int, seed: int, **settings: Any) -> float:
    return _rate(lambda: searched(state, size, seed, **settings).simulations)


def playouts(state: State, size: int, seed: int) -> float:
    return _rate(lambda: state.game._native.run_playouts(state._native, size, False, seed).count)


def steps(state: State, size: int, seed: int) -> float:
    """Sampling a move and playing it, one at a time."""
    return _rate(lambda: state.game._native.run_playouts(state._native, size, True, seed).steps)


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
    return _rate(lambda: native.run_evaluations(state._native, network, games, seed).count)


def selfplay_games(
    state: State, network: _core.Network, threads: int, rounds: int, seed: int
) -> float:
    """With the learning from them."""
    trainer = _core.Trainer(state.game._native, network, threads, _core.Recipe())
    return _rate(lambda: sum(trainer.train_round(1e-3, seed + i)[0] for i in range(rounds)))


def environment_steps(state: State, threads: int, rounds: int, seed: int) -> float:
    """With unpacked features and masks. Choosing the moves is not timed."""
    size = 1024
    env = vector_env(state.game, size, seed=seed, threads=threads)
    rng = np.random.default_rng(seed)
    batch, seconds = env.reset(), 0.0
    for _ in range(rounds):
        rows, ids = np.divmod(np.flatnonzero(batch.mask), state.game.num_moves)
        counts = np.bincount(rows)
        chosen = ids[np.cumsum(counts) - 1 - rng.integers(counts)]
        began = time.perf_counter()
        batch = env.step(chosen)
        seconds += time.perf_counter() - began
    return size * rounds / seconds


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


def peer_game() -> str | None:
    """A game of ours that OpenSpiel has too, if that is installed."""
    peers = (kit_of(name)._peer for name in game_names())
    return next(filter(None, peers), None) if importlib.util.find_spec("pyspiel") else None


def peer_stepped_games(size: int, seed: int, *, copying: bool) -> float:
    """The loop of `stepped_games`, in that game. A seed gives both the same games."""
    game = importlib.import_module("pyspiel").load_game(peer_game())
    rng, began = random.Random(seed), time.perf_counter()
    for _ in range(size):
        state = game.new_initial_state()
        while not state.is_terminal():
            if copying:
                state = state.clone()
            state.apply_action(rng.choice(state.legal_actions()))
    return size / (time.perf_counter() - began)


def peer_mcts(size: int, seed: int) -> float:
    """OpenSpiel's C++ MCTS from the start of that game."""
    pyspiel = importlib.import_module("pyspiel")
    peer, rollouts = pyspiel.load_game(peer_game()), pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(peer, rollouts, 2.0, size, 10_000, False, seed, False)
    return _rate(lambda: int(bot.mcts_search(peer.new_initial_state()).explore_count))


def peer_ismcts(size: int, seed: int) -> float:
    """OpenSpiel's C++ ISMCTS on the first choice in Hearts, a game of hidden hands."""
    pyspiel = importlib.import_module("pyspiel")
    state = pyspiel.load_game("hearts", {"pass_cards": False}).new_initial_state()
    rng = np.random.default_rng(1)
    while state.is_chance_node() or len(state.legal_actions()) == 1:
        state.apply_action(rng.choice(state.legal_actions()))
    bot = pyspiel.ISMCTSBot(seed, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, size)
    began = time.perf_counter()
    bot.step(state)
    return size / (time.perf_counter() - began)


def _serve_one_search(name: str, players: int, size: int, seed: int) -> None:
    state = position(name, players)
    simulations(state, size, seed)  # the parent's memory is warm too
    print(flush=True)
    input()
    print(json.dumps([simulations(state, size, seed), _core.instruction_set()]))
