"""Kills, a full disk, two runs on one folder, and objects shared by Python threads.

NOMADS_STRESS=N repeats each test N times, at other moments and sizes. It also adds AlphaZero,
each of whose processes takes seconds to load PyTorch.
"""

import contextlib
import json
import os
import pickle
import random
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nomads
from nomads._learn.training.checkpoint import read_checkpoint

REPEATS = int(os.environ.get("NOMADS_STRESS", "1"))
KILLS = 2
THREADS = 4


class Run:
    """A command that works for a second or two, and the same work called from Python."""

    def __init__(self, folder):
        self.folder = folder
        self.arguments = [*self.command.split(), "--seed=1", "--threads=1", "--out", folder]

    def assert_that_it_ends_well(self, saved):
        assert self.finish(self.folder).records == self.finish(None).records
        assert self.saved()[: len(saved)] == saved
        assert not list(self.folder.glob(".*"))


class Match(Run):
    command = "match assyria uct:simulations=100 random --games=150"
    full_at = range(3000, 9000)

    def finish(self, out):
        return nomads.match("assyria", ["uct:simulations=100", "random"], 150, seed=1, out=out)

    def saved(self):
        path = self.folder / "games.jsonl"
        return list(map(json.loads, path.read_text().split("\n")[:-1])) if path.exists() else []


class Selfplay(Run):
    command = "selfplay assyria --agent=uct:simulations=100 --games=60 --tables=2"
    full_at = range(1, 9000)

    def finish(self, out):
        return nomads.selfplay(
            "assyria", 60, agent="uct:simulations=100", tables=2, seed=1, out=out
        )

    def saved(self):
        return [nomads.load_selfplay(path).records for path in sorted(self.folder.glob("games-*"))]


class Training(Run):
    command = "train connect_four --minutes=0.04 --set=width=64"
    full_at = range(1, 60_000)

    def finish(self, out):
        return nomads.train("connect_four", out, minutes=0.04, seed=1, threads=1, width=64)

    def saved(self):
        path, game = self.folder / "checkpoint.safetensors", nomads.game("connect_four")
        for weights in self.folder.glob("*st.safetensors"):  # best and latest
            nomads.agent("net:simulations=0", weights=weights).choose(game.new_state())
        return read_checkpoint(path, game).history.curve if path.exists() else []

    def is_complete(self, run):
        return run.seconds >= 0.04 * 60

    def assert_that_it_ends_well(self, saved):
        run = self.finish(self.folder)
        assert self.is_complete(run)
        assert list(run.curve[: len(saved)]) == saved
        assert not list(self.folder.glob(".*"))


class AlphaZero(Training):
    settings = (("width", 8), ("tables", 4), ("simulations", 2), ("batch", 16))
    command = "train connect_four --method=alphazero --games=40 --opponent=random"
    command += "".join(f" --set={key}={value}" for key, value in settings)
    full_at = range(1, 15_000)

    def finish(self, out):
        usual = {"method": "alphazero", "games": 40, "opponent": "random", "seed": 1, "threads": 1}
        return nomads.train("connect_four", out, **usual, **dict(self.settings))

    def is_complete(self, run):
        return run.games == 40


@pytest.fixture(params=[Match, Selfplay, Training] + [AlphaZero] * ("NOMADS_STRESS" in os.environ))
def run(request, tmp_path):
    if request.param is AlphaZero:
        pytest.importorskip("torch")
    return request.param(tmp_path / "run")


@pytest.fixture(params=range(REPEATS))
def rng(request):
    return random.Random(request.param)


@pytest.fixture
def start(run, start_nomads):
    """Starts the run, and returns its process once it has saved something new."""

    def start():
        before = len(run.saved())
        return start_nomads(*run.arguments, ready=lambda: len(run.saved()) > before)

    return start


def test_kills_at_random_moments_lose_nothing_that_was_finished(run, start, rng):
    saved, statuses = [], []
    for _ in range(KILLS):
        process = start()
        time.sleep(rng.uniform(0, 0.15))
        process.kill()
        statuses.append(process.wait())
        assert run.saved()[: len(saved)] == saved
        saved = run.saved()
    assert -signal.SIGKILL in statuses
    run.assert_that_it_ends_well(saved)


def test_a_second_run_is_refused_and_a_full_disk_loses_nothing(run, start, rng, run_python):
    first = start()
    first.send_signal(signal.SIGSTOP)
    with pytest.raises(ValueError, match="another run is using this folder"):
        run.finish(run.folder)
    first.kill()
    first.wait()
    saved = run.saved()

    # A limit on the size of files fails a write part of the way through, as a full disk does.
    limit = rng.choice(run.full_at) + sum(p.stat().st_size for p in run.folder.glob("*.jsonl"))
    limited = f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({limit},) * 2)"
    done = run_python("-B", "-c", f"{limited}; import nomads.__main__", *run.arguments)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("error: ")
    assert str(run.folder) in done.stderr.splitlines()[-1]
    assert run.saved()[: len(saved)] == saved
    run.assert_that_it_ends_well(run.saved())


@pytest.fixture
def at_once(rng):
    """Maps a function over some seeds, on threads that take turns as often as they can."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(THREADS) as pool:
        seeds = [rng.getrandbits(32) for _ in range(THREADS)]
        yield lambda work: dict(zip(seeds, pool.map(work, seeds), strict=True))
    sys.setswitchinterval(usual)


def test_threads_search_one_state_as_if_each_were_alone(at_once, midgame):
    state = midgame("origin")

    def moves(seed):
        return nomads.search(state, simulations=300, seed=seed).moves

    for seed, found in at_once(moves).items():
        assert found == moves(seed)


@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_threads_play_on_one_state_with_one_agent(name, at_once):
    state, agent = nomads.game(name).new_state(), nomads.agent("mcts:simulations=30", seed=1)

    def play(seed):
        refusals = set()  # another thread moved first
        while not state.is_over:
            assert pickle.loads(pickle.dumps(state)).view(0).features().any()
            try:
                state.deal(seed=seed)
                state.play(agent.choose(state))
            except ValueError as error:
                refusals.add(str(error))
        return refusals

    for refusal in set().union(*at_once(play).values()):
        assert any(cause in refusal for cause in ("not legal", "is over", "chance step"))
    assert state.game.from_table(state.table()) == state


def test_threads_step_reset_and_copy_one_environment(at_once):
    env = nomads.vector_env("assyria", 32, seed=1, threads=2, opponents="greedy")
    batch = env.reset()

    def use(seed):
        choices, steps = random.Random(seed), 0
        for _ in range(150):
            with contextlib.suppress(ValueError):  # another thread moved first
                env.step(batch.mask.argmax(axis=1))
                steps += 1
            if choices.random() < 0.05:
                choices.choice([env.reset, lambda: pickle.dumps(env), lambda: env.state(0)])()
        return steps

    assert sum(at_once(use).values()) > 0
    views = [env.state(row).view(batch.player[row]) for row in range(len(env))]
    np.testing.assert_array_equal(batch.features, [view.features() for view in views])
    np.testing.assert_array_equal(batch.mask, [view.mask() for view in views])
