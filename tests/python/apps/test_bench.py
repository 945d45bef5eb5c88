"""`nomads bench`, at its small size. Nothing here judges its figures."""

import json
from pathlib import Path

import pytest

import nomads
from nomads._apps.bench import jobs
from nomads._apps.bench.suites import SUITES
from nomads._formats.shipped import weights_named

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


def test_the_default_agents_come_first(quick_run):
    rows = quick_run[0]["rows"]
    assert [row["work"] for row in rows[:2]] == ["net simulations", "mcts simulations"]


def test_a_run_is_set_beside_one_of_version_1(run_nomads):
    flags = ["connect_four", "--quick", "--suite=rules", "--suite=agents", "--against", SAMPLE]
    rows = json.loads(run_nomads("bench", *flags, "--json").stdout)["rows"]
    saved = [row["rate"] for row in json.loads(SAMPLE.read_text())["rows"]]
    assert [row["earlier"] for row in rows] == [*saved, None]
    table = run_nomads("bench", *flags).stdout
    assert "signature 1209" in table
    assert table.count("x earlier") == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "nomads-match"}, "not what nomads bench --json prints"),
        ({"version": 2}, "version 2"),
        ({"simulations": 100_000}, "--quick"),
        ({"rows": [{"suite": "rules"}]}, "damaged"),
        ({"rows": 3}, "damaged"),
        ({"simulations": "2000"}, "damaged"),
    ],
)
def test_an_earlier_run_that_does_not_fit_is_refused(change, message, run_nomads, tmp_path):
    path = tmp_path / "earlier.json"
    path.write_text(json.dumps(json.loads(SAMPLE.read_text()) | change))
    done = run_nomads("bench", "--quick", "--against", path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "earlier.json" in done.stderr


def test_training_is_counted_in_games_and_not_in_positions(monkeypatch):
    monkeypatch.setattr(jobs, "rate_of", lambda work: work())
    game = nomads.game("assyria")
    counted = jobs.selfplay_games(game.new_state(), weights_named(None, game).network, 1, 1, 1)
    assert 40 < counted < 160  # a round is 8,000 positions, and a game leaves about a hundred
