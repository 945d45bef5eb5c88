"""The same work in OpenSpiel and EnvPool. Each job takes a size and a seed, and returns a rate."""

import importlib.util
import random
import time

import numpy as np

from nomads._apps.bench.jobs import BATCH, batch_steps, random_ids, rate_of
from nomads._games.kit import kit_of
from nomads._model.game import game_names


def shared_game() -> str:
    """The game of ours that the peers have too."""
    return next(filter(None, (kit_of(name)._peer for name in game_names())))


def has_openspiel() -> bool:
    return importlib.util.find_spec("pyspiel") is not None


def has_envpool() -> bool:
    return importlib.util.find_spec("envpool") is not None


def stepped_games(size: int, seed: int, *, copying: bool) -> float:
    """The loop of `jobs.stepped_games`, in that game. A seed gives both the same games."""
    game = importlib.import_module("pyspiel").load_game(shared_game())
    rng, began = random.Random(seed), time.perf_counter()
    for _ in range(size):
        state = game.new_initial_state()
        while not state.is_terminal():
            if copying:
                state = state.clone()
            state.apply_action(rng.choice(state.legal_actions()))
    return size / (time.perf_counter() - began)


def mcts(size: int, seed: int) -> float:
    """OpenSpiel's C++ MCTS from the start of that game."""
    pyspiel = importlib.import_module("pyspiel")
    peer, rollouts = pyspiel.load_game(shared_game()), pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(peer, rollouts, 2.0, size, 10_000, False, seed, False)
    return rate_of(lambda: int(bot.mcts_search(peer.new_initial_state()).explore_count))


def ismcts(size: int, seed: int) -> float:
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


def environment_steps(size: int, seed: int) -> float:
    """OpenSpiel's `rl_environment`, with its restarts. Choosing the moves is not timed."""
    env = importlib.import_module("open_spiel.python.rl_environment").Environment(shared_game())
    rng, now, seconds = random.Random(seed), env.reset(), 0.0
    for _ in range(size):
        action = rng.choice(now.observations["legal_actions"][now.current_player()])
        began = time.perf_counter()
        now = env.step([action])
        if now.last():
            now = env.reset()
        seconds += time.perf_counter() - began
    return size / seconds


def envpool_steps(rounds: int, seed: int) -> float:
    """On one thread. It spends a step on each restart, and those count too."""
    task = f"{shared_game().title().replace('_', '')}-v1"
    env = importlib.import_module("envpool").make(
        task, "gymnasium", num_envs=BATCH, num_threads=1, seed=seed
    )
    rng = np.random.default_rng(seed)
    return batch_steps(
        env.reset(),
        lambda answer: random_ids(answer[-1]["legal_action_mask"], rng).astype(np.int32),
        env.step,
        rounds,
    )
