"""Every benchmark script runs, at its small size. Nothing here judges its figures."""

import re
from pathlib import Path

import pytest

SCRIPTS = sorted(Path(__file__).parents[2].glob("bench/[!_]*.py"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_a_benchmark_runs_and_prints_figures(script, run_python, tmp_path):
    if "openspiel" in script.read_text("utf-8"):
        pytest.importorskip("pyspiel")
    done = run_python(script, "--quick", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert re.search(r"\d", done.stdout)
