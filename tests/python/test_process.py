"""Living in a Python process: imports, signals, forks, threads and the choice of build."""

import json
import os
import platform
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import nomads
from nomads import _core

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it uses features of Linux")


@pytest.fixture
def output_of(run_python):
    """Runs code in a new interpreter, and returns the JSON that it prints."""

    def run(code, **env):
        done = run_python("-c", "import json\n" + textwrap.dedent(code), env=env)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_importing_and_searching_load_nothing_heavy(output_of):
    loaded = output_of("""
        import sys, nomads
        nomads.search(nomads.game("connect_four").new_state())
        print(json.dumps(list(sys.modules)))
    """)
    heavy = "fastapi gymnasium matplotlib pettingzoo pyspiel ray rich scipy torch typer"
    assert not set(heavy.split()) & set(loaded)


# Each call would take over an hour. The signal comes from a Python thread, which can run only if
# the call has let go of the GIL.
INTERRUPTED = """
    import os, signal, threading, time, nomads
    signal.signal(signal.SIGINT, signal.default_int_handler)
    state = nomads.game("origin").new_state()
    state.deal(seed=1)
    agent = nomads.agent("mcts:seconds=5000,threads=2")
    calls = [
        lambda: nomads.search(state, seconds=5000),
        lambda: nomads.search(state, seconds=5000, threads=2, parallel="tree"),
        lambda: nomads.search_many([state] * 4, seconds=5000, threads=2),
        lambda: agent.choose(state),
        lambda: agent.choose(state),
    ]
    waits = []
    for call in calls:
        began = time.monotonic()
        try:
            threading.Timer(0.15, os.kill, [os.getpid(), signal.SIGINT]).start()
            call()
        except KeyboardInterrupt:
            waits.append(time.monotonic() - began)
    assert nomads.search(state, simulations=50, threads=2).best in state.legal_moves()
    print(json.dumps(waits))
"""


def test_ctrl_c_interrupts_a_search_and_the_objects_still_work(output_of):
    waits = output_of(INTERRUPTED)
    assert len(waits) == 5
    assert max(waits) < 30


@linux_only
def test_a_forked_child_searches_on_threads_after_its_parent_has(output_of):
    visits = output_of("""
        import multiprocessing, nomads
        def visits(_=None):
            state = nomads.game("connect_four").new_state()
            result = nomads.search(state, threads=2, parallel="root", seed=1)
            return [entry.visits for entry in result.moves]
        in_parent = visits()
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(json.dumps([in_parent, *pool.map_async(visits, range(2)).get(120)]))
    """)
    assert visits[0] == visits[1] == visits[2]


@linux_only
def test_the_default_threads_follow_omp_num_threads_and_affinity(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    cores, unlimited = os.sched_getaffinity(0), _core.available_threads()
    assert 1 <= unlimited <= len(cores)
    for asked, threads in [("1", 1), ("1,4", 1), ("9999", unlimited), ("many", unlimited)]:
        monkeypatch.setenv("OMP_NUM_THREADS", asked)
        assert f"threads={threads}," in nomads.agent("mcts:threads=all").spec
    try:
        os.sched_setaffinity(0, {min(cores)})
        assert _core.available_threads() == 1
    finally:
        os.sched_setaffinity(0, cores)


@pytest.mark.parametrize("imports", ["torch, nomads", "nomads, torch"])
def test_it_works_beside_torch_in_either_import_order(imports, output_of):
    found = output_of(f"""
        import {imports}
        torch.set_num_threads(2)
        state, found = nomads.game("connect_four").new_state(), []
        for _ in range(2):
            found.append(nomads.search(state, simulations=500, threads=2).simulations)
            found.append((torch.ones(256, 256) @ torch.ones(256, 256)).mean().item())
        print(json.dumps(found))
    """)
    assert found == [500, 256, 500, 256]


def test_python_threads_search_as_if_each_were_alone(midgame):
    state = midgame("origin")

    def moves(seed):
        return nomads.search(state, simulations=200, seed=seed).moves

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(moves, range(8))) == list(map(moves, range(8)))


def test_python_threads_share_one_state_and_one_agent():
    state, agent = nomads.game("assyria").new_state(), nomads.agent("mcts:simulations=30", seed=1)

    def play(seed):
        refusals = []  # another thread moved first
        while not state.is_over:
            try:
                state.deal(seed=seed)
                state.play(agent.choose(state))
            except ValueError as error:
                refusals.append(str(error))
        return refusals

    with ThreadPoolExecutor(4) as pool:
        for refusal in (refusal for refusals in pool.map(play, range(4)) for refusal in refusals):
            assert any(cause in refusal for cause in ("not legal", "is over", "chance step"))
    assert state.game.from_table(state.table()) == state


SEEDED_SEARCHES = """
    import nomads
    found = []
    for name in ("assyria", "connect_four", "origin"):
        state = nomads.game(name).new_state()
        state.deal(seed=1)
        for playouts in ("random", "guided"):
            result = nomads.search(state, simulations=1500, playouts=playouts, seed=2).to_dict()
            found.append([result["moves"], result["stats"]["steps"]])
    print(json.dumps([result["stats"]["instruction_set"], found]))
"""


@linux_only
def test_both_instruction_sets_give_the_same_search(output_of):
    if not {"avx2", "bmi2", "fma"} <= set(Path("/proc/cpuinfo").read_text().split()):
        pytest.skip("this processor runs only the plain build")
    library, version = platform.libc_ver()
    if library != "glibc" or tuple(map(int, version.split("."))) < (2, 33):
        pytest.skip("the loader picks a build only from glibc 2.33 on")
    fast_build, fast = output_of(SEEDED_SEARCHES)
    plain_build, plain = output_of(SEEDED_SEARCHES, GLIBC_TUNABLES="glibc.cpu.hwcaps=-AVX2")
    assert (fast_build, plain_build) == ("x86-64-v3", "x86-64")
    assert fast == plain
