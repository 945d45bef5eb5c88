"""Matches and self-play in a pool of processes. Local classes travel to the workers by value."""

import os
import random
import signal
import threading
import time
from pathlib import Path

import pytest

import nomads

POOL = {"backend": "processes", "threads": 2}


def wanderer(on_reset=lambda: None):
    class Wanderer:
        def reset(self, seed):
            on_reset()
            self.rng = random.Random(seed)

        def choose(self, view):
            return self.rng.choice(view.legal_moves())

    return Wanderer()


def test_a_seed_gives_the_same_games_as_in_one_process(midgame, tmp_path):
    starts = [midgame("origin", seed=seed) for seed in range(5)]
    agents = [
        wanderer(lambda: (tmp_path / str(os.getpid())).touch()),
        "greedy",
        "net:simulations=0",
    ]
    pooled = nomads.tournament("origin", agents, 14, seed=1, starts=starts, **POOL)
    assert not (tmp_path / str(os.getpid())).exists()
    assert pooled.records == nomads.tournament("origin", agents, 14, seed=1, starts=starts).records
    assert all(record.replay().is_over for record in pooled.records)


def test_selfplay_with_an_evaluator_has_the_same_games():
    settings = {"evaluator": lambda batch: (None, None), "simulations": 4, "tables": 2, "seed": 1}
    pooled, local = (nomads.selfplay("connect_four", 6, **settings, **on) for on in (POOL, {}))
    assert pooled.records == local.records


def test_a_worker_that_dies_is_an_error_that_loses_no_finished_game(tmp_path):
    def die_in_the_sixth_game():
        with (tmp_path / "begun").open("a") as file:
            file.write(".")
        if (tmp_path / "begun").read_text() == "." * 6:
            os.kill(os.getpid(), signal.SIGKILL)

    def run(**where):
        return nomads.match(
            "assyria", [wanderer(die_in_the_sixth_game), "random"], 40, seed=1, **where
        )

    with pytest.raises(ChildProcessError, match=r"a worker died.*SIGKILL") as caught:
        run(backend="processes", threads=1, out=tmp_path / "match")
    assert caught.value.report.games == nomads.load_report(tmp_path / "match").games == 5
    assert run(out=tmp_path / "match").records == run().records


def test_an_agent_that_raises_or_does_not_pickle_is_explained():
    with pytest.raises(nomads.AgentError, match="reset raised ZeroDivisionError") as caught:
        nomads.match("assyria", [wanderer(lambda: 1 / 0), "random"], **POOL)
    assert "Traceback" in caught.value.__notes__[0]
    with pytest.raises(ValueError, match=r"must pickle.*lock"):
        nomads.match("assyria", [wanderer(threading.Lock().locked), "random"], **POOL)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_command(ending, start_nomads, tmp_path, monkeypatch):
    (tmp_path / "sleeper.py").write_text(
        "import os, time\n"
        "class Sleeper:\n"
        "    def choose(self, view):\n"
        "        open(f'{os.getpid()}.pid', 'w').close()\n"
        "        time.sleep(300)\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = ["match", "assyria", "py:sleeper:Sleeper", "--backend=processes", "--threads=2"]
    process = start_nomads(*command, ready=lambda: len(list(tmp_path.glob("*.pid"))) == 2)
    process.send_signal(ending)
    _, errors = process.communicate(timeout=60)  # the workers hold these pipes too
    assert process.returncode == (130 if ending == signal.SIGINT else -ending)
    assert "Traceback" not in errors
    deadline = time.monotonic() + 60
    while any(is_running(path.stem) for path in tmp_path.glob("*.pid")):
        assert time.monotonic() < deadline
        time.sleep(0.01)
