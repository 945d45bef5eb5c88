"""Living in a Python process: imports, signals, forks, threads and the choice of build."""

import json
import os
import platform
import sys
import textwrap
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
    assert not {*heavy.split(), "charset_normalizer", "tomlkit"} & set(loaded)


# Each call would take over an hour. The signal comes from a Python thread, which can run only if
# the call has let go of the GIL. The wait is in processor time, which no other load stretches.
INTERRUPTED = """
    import os, signal, threading, time
    from nomads import agent, game, match, search, search_many, selfplay
    signal.signal(signal.SIGINT, signal.default_int_handler)
    state = game("origin").new_state()
    state.deal(seed=1)
    thinker = agent("mcts:seconds=5000,threads=2")
    calls = [
        lambda: search(state, seconds=5000),
        lambda: search(state, seconds=5000, threads=2, parallel="tree"),
        lambda: search_many([state] * 4, seconds=5000, threads=2),
        lambda: thinker.choose(state),
        lambda: thinker.choose(state),
        lambda: match("origin", ["mcts:seconds=5000"], threads=2),
        lambda: selfplay("origin", 2, seconds=5000, threads=2),
    ]
    def interrupt():
        sent.append(time.process_time())
        os.kill(os.getpid(), signal.SIGINT)
    sent, waits = [], []
    for call in calls:
        try:
            threading.Timer(0.15, interrupt).start()
            call()
        except KeyboardInterrupt:
            waits.append(time.process_time() - sent[-1])
    assert search(state, simulations=2000, threads=2).stats.threads == 2
    print(json.dumps(waits))
"""


def test_ctrl_c_interrupts_within_a_quarter_second_and_the_objects_still_work(output_of):
    waits = output_of(INTERRUPTED)
    assert len(waits) == 7
    assert max(waits) < 2 * 0.25  # on two threads


@linux_only
def test_a_forked_child_searches_on_threads_after_its_parent_has(output_of):
    visits = output_of("""
        import multiprocessing, nomads
        def visits(_=None):
            state = nomads.game("connect_four").new_state()
            result = nomads.search(state, simulations=2000, threads=2, parallel="root", seed=1)
            assert result.stats.threads == 2
            return [entry.visits for entry in result.moves]
        in_parent = visits()
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(json.dumps([in_parent, *pool.map_async(visits, range(2)).get(120)]))
    """)
    assert visits[0] == visits[1] == visits[2]


def test_python_exits_cleanly_while_daemon_threads_are_playing(output_of):
    threads = output_of("""
        import threading, time, nomads
        class SlowText(str):
            def encode(self, errors):
                inside.release()
                while True:
                    time.sleep(0.001)
        inside, state = threading.Semaphore(0), nomads.game("connect_four").new_state()
        for _ in range(4):
            threading.Thread(target=state.play, args=[SlowText("4")], daemon=True).start()
            inside.acquire()
        print(threading.active_count())
    """)
    assert threads == 5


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


@linux_only
@pytest.mark.parametrize(("name", "value"), [("OMP_PLACES", "cores"), ("OMP_PROC_BIND", "true")])
def test_openmp_binding_pins_neither_the_process_nor_its_workers(name, value, output_of):
    code = """
        import os, time, nomads
        state = nomads.game("connect_four").new_state()
        nomads.search(state, agent="uct:threads=2")
        for _ in range(300):  # a thread unpins itself when it first runs, which may be after this
            threads = map(int, os.listdir("/proc/self/task"))
            cores = {tuple(sorted(os.sched_getaffinity(thread))) for thread in threads}
            if len(cores) == 1:
                break
            time.sleep(0.1)
        print(json.dumps([nomads.agent("mcts:threads=all").spec, *cores]))
    """
    every_core = sorted(os.sched_getaffinity(0))
    assert output_of(code, **{name: value}) == [nomads.agent("mcts:threads=all").spec, every_core]


SHORT_OF_MEMORY = """
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (3_000_000_000, 3_000_000_000))
    import nomads
    state = nomads.game("connect_four").new_state()
    result = nomads.search(state, agent="uct:simulations=4096,threads=1024", seed=1)
    report = nomads.match("connect_four", ["uct:simulations=64,threads=16"], 256, threads=256)
    print(json.dumps([[entry.visits for entry in result.moves], len(report.records)]))
"""


@linux_only
@pytest.mark.parametrize("stacks", [{}, {"OMP_STACKSIZE": "256M"}])
def test_work_goes_on_with_fewer_threads_where_their_stacks_do_not_fit(stacks, output_of):
    state = nomads.game("connect_four").new_state()
    result = nomads.search(state, agent="uct:simulations=4096,threads=1024", seed=1)
    visits = [entry.visits for entry in result.moves]
    assert output_of(SHORT_OF_MEMORY, OMP_NUM_THREADS="2", **stacks) == [visits, 256]


@pytest.mark.parametrize("imports", ["torch, nomads", "nomads, torch"])
def test_it_works_beside_torch_in_either_import_order(imports, output_of):
    found = output_of(f"""
        import {imports}
        torch.set_num_threads(2)
        state, found = nomads.game("connect_four").new_state(), []
        for _ in range(2):
            found.append(nomads.search(state, simulations=2000, threads=2).stats.threads)
            found.append((torch.ones(256, 256) @ torch.ones(256, 256)).mean().item())
        print(json.dumps(found))
    """)
    assert found == [2, 256, 2, 256]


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
