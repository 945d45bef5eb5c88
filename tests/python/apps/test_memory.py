"""When memory runs out, a command names what it was for."""

import sys

import pytest

# The cap is set once all is loaded, and leaves 200 MB.
CAPPED = """
import resource, scipy.special
from nomads._apps.cli.main import main
pages = int(open("/proc/self/statm").read().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + (200 << 20),) * 2)
main()
"""
SEARCH = "mcts:simulations=2000000000,playouts=random,memory=100000"


@pytest.mark.skipif(sys.platform != "linux", reason="it uses features of Linux")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["match", "connect_four", "random", "--games=90000000"], "results of 90,000,000 games"),
        (["match", "connect_four", "mcts", "--games=90000000"], "results of 90,000,000 games"),
        (["tournament", "connect_four", "random", "greedy", "--games=90000000"], "play fewer"),
        (["match", "connect_four", SEARCH, "--games=1", "--seed=1"], "lower memory="),
        (["best", "-", f"--agent={SEARCH}", "--seed=1"], "lower memory="),
    ],
)
def test_running_out_of_memory_is_blamed_on_what_needed_it(arguments, cause, run_python):
    done = run_python("-c", CAPPED, *arguments, "--threads=1", stdin="game: connect_four")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert line.startswith("error: out of memory: ") and cause in line
    assert ("memory=" in line) == ("memory=" in cause)
