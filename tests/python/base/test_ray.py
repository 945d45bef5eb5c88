"""Matches, tournaments and self-play on a real Ray cluster of two nodes, on loopback."""

import functools
import json
import os
import signal
import socket
import sys
import tempfile
import threading
import time
from pathlib import Path

import pytest

import nomads
from nomads._base.jobs import run_jobs
from nomads._base.pickling import pickled

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::FutureWarning")


@pytest.fixture(scope="module")
def cluster():
    # A short path, since Ray keeps sockets in it.
    with tempfile.TemporaryDirectory(dir="/tmp") as home, pytest.MonkeyPatch.context() as patch:
        # Even with reporting off, Ray asks the clouds' metadata servers where it is unless it finds
        # this file, and tells its makers that reporting is off unless it has no address for them.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        patch.setenv("RAY_USAGE_STATS_REPORT_URL", "")
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # loopback only, on Linux too
        patch.setenv("HOME", home)
        patch.setenv("RAY_TMPDIR", home)
        cluster = pytest.importorskip("ray.cluster_utils").Cluster()
        try:
            cluster.add_node(num_cpus=1, node_ip_address="127.0.0.1", include_dashboard=False)
            cluster.add_node(num_cpus=1, num_gpus=1, node_ip_address="127.0.0.1")  # in name only
            assert cluster.address.startswith("127.0.0.1:")
            yield cluster
        finally:
            cluster.shutdown()


@pytest.fixture(scope="module")
def on_ray(cluster):
    """One connection for all the tests, since each new one starts new workers."""
    import ray

    ray.init(cluster.address, log_to_driver=False)
    yield {"backend": "ray", "address": cluster.address}
    ray.shutdown()


def test_rules_in_python_travel_to_the_workers(on_ray, monkeypatch):
    monkeypatch.setattr("nomads._model.registry._classes", {})

    @nomads.register_game
    class Count:
        name, moves = "count", (1, 2)

        def start(self):
            return 0, 0

        def player(self, state):
            return state[1] if state[0] < 15 else None

        def legal_moves(self, state):
            return self.moves

        def play(self, state, move):
            return state[0] + move, 1 - state[1]

        def scores(self, state):
            return state[1], 0.5

    arguments = "count", ["uct:simulations=9", "random"], 6
    assert (
        nomads.match(*arguments, seed=1, **on_ray).records
        == nomads.match(*arguments, seed=1).records
    )


def first_mover(on_reset):
    """The class is local, so that it travels to the workers by value."""

    class First:
        def reset(self):
            on_reset()

        def choose(self, view):
            return view.legal_moves()[0]

    return First()


def test_jobs_run_side_by_side_on_both_nodes(on_ray, tmp_path):
    def meet():
        import ray

        (tmp_path / ray.get_runtime_context().get_node_id()).touch()
        deadline = time.monotonic() + 120
        while len(list(tmp_path.iterdir())) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
        return len(list(tmp_path.iterdir()))

    assert list(run_jobs([meet, meet], **on_ray)) == [2, 2]


def test_a_jobs_exception_reaches_the_caller(on_ray):
    with pytest.raises(ZeroDivisionError):
        list(run_jobs([lambda: 1 / 0], **on_ray))


def test_a_job_that_no_node_can_run_is_refused(on_ray):
    with pytest.raises(ValueError, match="needs 4 cores"):
        nomads.match("assyria", ["mcts:threads=4", "random"], **on_ray)


def test_a_match_has_the_same_games_as_a_local_one(untrained, on_ray, tmp_path):
    game, weights = nomads.game("origin", 3), tmp_path / "net.safetensors"
    weights.write_bytes(untrained(game))
    agents = [f"net:simulations=0,weights={weights}", "mcts:simulations=4", "random"]
    remote = nomads.match(game, agents, games=10, seed=1, out=tmp_path / "match", **on_ray)
    local = nomads.match(game, agents, games=10, seed=1)
    assert (remote.records, remote.interval) == (local.records, local.interval)
    assert nomads.match(game, agents, games=10, out=tmp_path / "match").records == local.records


def test_a_tournament_and_a_sequential_test_end_as_they_do_locally(on_ray):
    agents = ["greedy", "random", "uct:simulations=4"]
    remote, local = (nomads.tournament("assyria", agents, 7, seed=1, **on) for on in (on_ray, {}))
    assert (remote.records, remote.ratings) == (local.records, local.ratings)
    remote, local = (nomads.sprt("assyria", agents[:2], seed=1, **on) for on in (on_ray, {}))
    assert (remote.verdict, remote.games, remote.llr) == (local.verdict, local.games, local.llr)


def test_selfplay_has_the_same_games_as_it_has_locally(on_ray):
    settings = {"simulations": 4, "tables": 2, "seed": 1}
    remote, local = (nomads.selfplay("assyria", 6, **settings, **on) for on in (on_ray, {}))
    assert list(remote.records) == list(local.records)


def test_a_worker_that_dies_midway_changes_no_game(on_ray, tmp_path):
    started = []  # each job has its own copy

    def die_once_in_a_jobs_second_game():
        started.append(True)
        if len(started) == 2 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)

    agent = first_mover(die_once_in_a_jobs_second_game)
    remote = nomads.match("assyria", [agent, "random"], games=40, seed=1, **on_ray)
    local = nomads.match("assyria", [first_mover(lambda: None), "random"], games=40, seed=1)
    assert (tmp_path / "died").exists()
    assert remote.records == local.records


def test_an_agent_that_raises_on_a_worker_is_named_with_its_record(on_ray):
    agent = first_mover(lambda: None)
    agent.choose = lambda view: 1 / 0
    with pytest.raises(ValueError, match=r'agent "First".* raised ZeroDivisionError') as caught:
        nomads.match("assyria", [agent, "random"], seed=1, **on_ray)
    assert caught.value.record.replay().player is not None
    assert "Traceback" in caught.value.__notes__[0]


def test_the_command_connects_by_address(cluster, run_nomads):
    options = ["--games=20", "--seed=1", "--json", "--backend=ray", "--address", cluster.address]
    result = run_nomads("match", "assyria", "greedy", "random", *options)
    local = nomads.match("assyria", ["greedy", "random"], games=20, seed=1)
    assert json.loads(result.stdout)["lead"] == local.lead


def test_a_job_with_a_model_on_a_gpu_asks_for_one(on_ray, monkeypatch):
    import ray

    def gpus_given(device):
        job = functools.partial(lambda _: len(ray.get_gpu_ids()), device)
        return list(run_jobs([job], **on_ray))

    torch = pytest.importorskip("torch")
    assert gpus_given(torch.device("cuda")) == [1]
    assert not pickled([torch.device("cpu"), torch.nn.Linear(1, 1)])[1]
    monkeypatch.setattr(ray, "nodes", lambda: [{"Alive": True, "Resources": {"CPU": 1}}])
    assert gpus_given(None) == [0]
    with pytest.raises(ValueError, match="no Ray node has one"):
        gpus_given(torch.device("cuda"))


def test_a_job_that_does_not_pickle_is_refused(on_ray):
    with pytest.raises(ValueError, match="must pickle"):
        list(run_jobs([threading.Lock().locked], **on_ray))


def test_a_node_with_another_release_of_nomads_is_named(on_ray, monkeypatch):
    monkeypatch.setattr("nomads._base.cluster.NOMADS_VERSION", "99")
    with pytest.raises(OSError, match=f"needs nomads 99, but .* has {nomads.__version__}"):
        nomads.match("assyria", ["random"], **on_ray)


def test_a_cluster_with_another_version_of_ray_is_an_error_and_no_traceback(cluster, run_python):
    code = "import ray; ray.__version__ = '2.0.0'; import nomads.__main__"
    arguments = "match", "assyria", "random", "--backend=ray"
    done = run_python("-c", code, *arguments, env={"RAY_ADDRESS": cluster.address})
    assert done.returncode == 2
    assert "Version mismatch" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


@pytest.fixture
def port(monkeypatch, tmp_path):
    """A socket that does not listen yet, and a Ray that is neither connected nor able to start."""
    ray = pytest.importorskip("ray")
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", lambda *_, **__: pytest.fail("Ray was given the address"))
    monkeypatch.setattr(ray, "shutdown", lambda: None)
    monkeypatch.setenv("RAY_TMPDIR", str(tmp_path))
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield deaf, f"127.0.0.1:{deaf.getsockname()[1]}"


def test_a_wrong_address_is_refused_at_once_wherever_it_comes_from(port, monkeypatch, tmp_path):
    def assert_refused(address, message, error=ConnectionError):
        with pytest.raises(error, match=message):
            nomads.match("assyria", ["random"], backend="ray", address=address)

    _, wrong = port
    assert_refused(wrong, "no Ray cluster answers")
    assert_refused(f"ray://{wrong}", "no Ray cluster answers")
    assert_refused("127.0.0.1", "HOST:PORT", ValueError)
    (tmp_path / "ray").mkdir()
    (tmp_path / "ray" / "ray_current_cluster").write_text(wrong)
    assert_refused(None, "from ray start")
    monkeypatch.setenv("RAY_ADDRESS", wrong)
    assert_refused(None, "from RAY_ADDRESS")
    assert_refused("auto", "from RAY_ADDRESS")


def test_a_server_that_is_not_ray_is_refused_at_once(port):
    def answer():
        with server.accept()[0] as client:
            client.recv(100)
            client.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    server, address = port
    server.listen()
    threading.Thread(target=answer, daemon=True).start()
    with pytest.raises(ConnectionError, match="something else does"):
        nomads.match("assyria", ["random"], backend="ray", address=address)


NO_REQUESTS = """
import os, sys, requests

def note(text):
    with open(os.environ["NOTES"], "a") as file:
        print(text, file=file)

def request(session, method, url, **_):
    note(f"request {url}")
    raise requests.ConnectionError

requests.Session.request = request
note(f"replaced in {os.path.basename(sys.orig_argv[1])}")
"""

WITH_NO_ADDRESS = """
import os, pathlib, time
from nomads._base.jobs import run_jobs

def job():
    import ray
    log = pathlib.Path(os.environ["RAY_TMPDIR"], "ray/session_latest/logs/dashboard.log")
    while "Usage reporting is" not in log.read_text():  # said once it knows where it runs
        time.sleep(0.05)
    return ray.util.get_node_ip_address(), os.environ["HOME"]

print(*list(run_jobs([job], "ray"))[0], os.environ["HOME"])
"""


def test_the_ray_that_nomads_starts_contacts_no_other_host(run_python, tmp_path):
    pytest.importorskip("ray")
    (tmp_path / "sitecustomize.py").write_text(NO_REQUESTS)
    with tempfile.TemporaryDirectory(dir="/tmp") as short:
        env = dict.fromkeys(["HOME", "PYTHONPATH"], str(tmp_path))
        env |= {"NOTES": str(tmp_path / "notes"), "RAY_TMPDIR": short, "RAY_ADDRESS": ""}
        env |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "1"}  # as on Linux by default
        done = run_python("-c", WITH_NO_ADDRESS, env=env)
    assert done.stdout.split() == ["127.0.0.1", str(tmp_path), str(tmp_path)], done.stderr
    notes = (tmp_path / "notes").read_text()
    assert "replaced in dashboard.py" in notes
    assert "request" not in notes


def test_without_ray_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install '\.\[ray\]'"):
        nomads.match("assyria", ["random"], backend="ray")


def test_alphazero_plays_its_games_on_the_cluster(on_ray, tmp_path):
    pytest.importorskip("torch")
    small = {"width": 8, "tables": 3, "simulations": 2, "batch": 16}
    run = nomads.train("connect_four", tmp_path, method="alphazero", games=4, **small, **on_ray)
    assert run.games == 4
    assert run.curve[-1].loss > 0
