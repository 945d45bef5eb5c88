"""Fixtures for all the Python tests."""

import contextlib
import functools
import gzip
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE

import pytest

import nomads
from nomads import _core
from nomads._formats.weights import weights_file

ROOT = Path(__file__).resolve().parents[2]
SECONDS_TO_HANG = 300


@pytest.fixture(scope="session")
def run_python():
    """Runs a new interpreter with these arguments. `env` adds to the environment."""

    def run(*args, stdin=None, cwd=None, env=None):
        return subprocess.run(
            [sys.executable, *map(str, args)],
            input=stdin or "",
            cwd=cwd,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=SECONDS_TO_HANG,
            check=False,
        )

    return run


@pytest.fixture(scope="session")
def run_nomads(run_python):
    """Runs the `nomads` command."""
    return functools.partial(run_python, "-m", "nomads")


@pytest.fixture
def start_nomads():
    """Starts the `nomads` command, and returns its process once `ready()` holds."""
    with contextlib.ExitStack() as stack:

        def start(*args, ready):
            command = [sys.executable, "-m", "nomads", *map(str, args)]
            process = subprocess.Popen(command, stdout=PIPE, stderr=PIPE, encoding="utf-8")
            stack.enter_context(process)
            stack.callback(process.kill)
            deadline = time.monotonic() + SECONDS_TO_HANG
            while not ready() and process.poll() is None:
                assert time.monotonic() < deadline
                time.sleep(0.005)
            assert process.poll() in (None, 0), process.stderr.read()
            return process

        # A shell's background job ignores Ctrl-C, and its children would inherit that.
        usual = signal.signal(signal.SIGINT, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGINT, usual)
        yield start


@pytest.fixture(scope="session")
def shared_file():
    """Such files lie beside the checkout, and CI requires them."""

    def find(name):
        if not (path := ROOT.parent / "shared" / name).exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{path} is absent")
        return path

    return find


@pytest.fixture(scope="session")
def recorded_games(shared_file):
    """Games that another program refereed."""

    @functools.cache
    def read(name):
        path = shared_file(f"{name}/games.jsonl.gz")
        with gzip.open(path, "rt") as lines:
            return [json.loads(line) for line in lines]

    return read


@pytest.fixture(scope="session")
def random_states():
    """Yields a copy of each state of one seeded random game, chance steps and the end included."""

    def walk(game, seed=0):
        rng, state = random.Random(seed), game.new_state()
        while not state.is_over:
            yield state.copy()
            odds = state.chances() or dict.fromkeys(state.legal_moves(), 1)
            state.play(rng.choices(list(odds), list(odds.values()))[0])
        yield state

    return walk


@pytest.fixture(scope="session")
def midgame(random_states):
    """A state about halfway through a seeded random game, where the mover has a real choice."""

    def find(name, players=2, seed=0):
        states = random_states(nomads.game(name, players=players), seed)
        choices = [state for state in states if len(state.legal_moves()) > 2]
        return choices[len(choices) // 2]

    return find


@pytest.fixture(scope="session")
def untrained():
    """The bytes of a small file of weights."""
    return lambda game, seed=1: weights_file(_core.Network.fresh(game._native, 64, seed), game)
