"""`nomads bench`, at its small size. Nothing here judges its figures."""

import json
from pathlib import Path

import pytest

from nomads._apps.bench.suites import SUITES

SAMPLE = Path(__file__).parents[2] / "samples" / "bench-1.json"


@pytest.fixture(scope="module")
def quick_run(run_nomads, tmp_path_factory):
    plot = tmp_path_factory.mktemp("bench") / "bench.png"
    done = run_nomads("bench", "assyria", "--players=2", "--quick", "--json", "--plot", plot)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), plot


def test_every_usual_suite_gives_rates_and_a_plot(quick_run):
    report, plot = quick_run
    assert {row["suite"] for row in report["rows"]} >= SUITES.keys() - {"scale"}
    assert all(row["rate"] > 0 for row in report["rows"])
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_the_json_has_every_field_of_version_1(quick_run):
    report, sample = quick_run[0], json.loads(SAMPLE.read_text())
    assert report["format"] == sample["format"]
    assert report.keys() >= sample.keys()
    assert report["rows"][0].keys() >= sample["rows"][0].keys()


def test_the_table_shows_the_same_signature_in_every_run(quick_run, run_nomads):
    table = run_nomads("bench", "connect_four", "--quick", "--suite=rules").stdout
    assert f"signature {quick_run[0]['signature']}\n" in table
    assert "playouts" in table


def test_stepping_is_timed_beside_the_peer_where_it_has_the_game(quick_run, run_nomads):
    pytest.importorskip("pyspiel")
    done = run_nomads("bench", "connect_four", "--quick", "--suite=stepping", "--json")
    rows = json.loads(done.stdout)["rows"] + quick_run[0]["rows"]
    peers = [(row["game"], row["ratio_to"]) for row in rows if row["suite"] == "stepping"]
    assert peers == 2 * [("connect_four", "OpenSpiel")] + 2 * [("assyria", None)]


@pytest.mark.parametrize(
    ("flag", "message"),
    [("--suite=serch", "did you mean search"), ("--plot=speed.txt", "a plot's name ends in")],
)
def test_bad_flags_are_refused_before_any_timing(flag, message, run_nomads):
    done = run_nomads("bench", flag)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
