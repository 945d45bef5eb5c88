"""Starts, labels, forfeits, shared deals, the test on the lead, and stored reports."""

import json
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import nomads
from nomads._compare.sequential_tests import Hypotheses, LeadTest
from nomads._formats.match_folder import read_game

SAMPLES = Path(__file__).parents[2] / "samples"
CONNECT_FOUR = nomads.game("connect_four")


@pytest.fixture
def starts(midgame):
    return [midgame("origin", seed=seed) for seed in range(3)]


def test_deals_take_the_starts_in_turn_and_a_folder_keeps_them(starts, tmp_path):
    def run(games, starts):
        return nomads.match(
            "origin", ["greedy", "random"], games, seed=1, out=tmp_path, starts=starts
        )

    run(5, starts)
    report, turns = run(8, starts), [0, 0, 1, 1, 2, 2, 0, 0]
    assert [record.replay(0) for record in report.records] == [starts[n] for n in turns]
    assert report.columns()["start"].tolist() == turns
    assert report.records == nomads.load_report(tmp_path).records
    assert (
        report.records
        == nomads.match("origin", ["greedy", "random"], 8, seed=1, starts=starts).records
    )
    assert read_game(tmp_path, 4)[0].position == report.records[4].replay()
    for others in None, starts[::-1]:
        with pytest.raises(ValueError, match="other settings: starts was"):
            run(8, others)
    (tmp_path / "starts.jsonl").write_text("")
    with pytest.raises(ValueError, match=r"starts\.jsonl: it has changed"):
        nomads.load_report(tmp_path)


def test_every_table_of_a_round_robin_meets_every_start(starts):
    report = nomads.tournament("origin", ["greedy", "random", "random"], 6, seed=1, starts=starts)
    assert len({(row["agent_0"], row["agent_1"], row["start"]) for row in report.rows()}) == 9
    for row, record in zip(report.rows(), report.records, strict=True):
        assert record.replay(0) == starts[row["start"]]
        assert record.replay().scores[row["seat_0"]] == row["score_0"]


def test_the_same_moves_from_other_starts_are_other_games():
    starts = [CONNECT_FOUR.new_state() for _ in range(3)]
    for start, moves in zip(starts, ["121212", "131313", "121212"], strict=True):
        for move in moves:
            start.play(move)
    report = nomads.match(CONNECT_FOUR, ["greedy"], 6, starts=starts)
    assert (len({record.moves for record in report.records}), report.distinct_games) == (1, 2)


def test_a_start_that_cannot_be_played_is_refused_with_its_cause(starts, random_states):
    *_, over = random_states(starts[0].game)
    for given, cause in [
        ([starts[0], CONNECT_FOUR.new_state()], r"starts\[1\] is from another game.*connect_four"),
        ([nomads.game("origin", 3).new_state()], "3 players, not 2"),
        ([starts[0].view(0)], "is a view"),
        ([over], "is over"),
        ([], "is empty"),
        (starts[0], "must be a list of states"),
    ]:
        with pytest.raises((ValueError, TypeError), match=cause):
            nomads.match("origin", ["random"], starts=given)


def test_the_command_takes_starts_and_a_test_on_the_lead(run_nomads, tmp_path):
    start = SAMPLES / "position-1-assyria.toml"
    options = ["--sprt", "--lead1=3", "--time-limit=60", "--seed=1", "--json", "--out", tmp_path]
    done = run_nomads("match", "assyria", "greedy", "random", "--start", start, *options)
    assert json.loads(done.stdout)["lead1"] == 3
    assert nomads.load_report(tmp_path).records[0].replay(0) == nomads.load(start)


def test_labels_name_the_agents_and_a_folder_refuses_others(tmp_path):
    report = nomads.match(CONNECT_FOUR, {"mine": "greedy", "base": "random"}, 2, out=tmp_path)
    assert [(a.name, a.spec) for a in report.agents] == [("mine", "greedy"), ("base", "random")]
    for others in {"new": "greedy", "base": "random"}, ["greedy", "random"]:
        with pytest.raises(ValueError, match=r'agents\[0\]\.label was "mine"'):
            nomads.match(CONNECT_FOUR, others, 2, out=tmp_path)
    with pytest.raises(ValueError, match="a label is text"):
        nomads.match(CONNECT_FOUR, {1: "greedy"})


@pytest.mark.parametrize("players", [2, 3])
def test_each_table_of_a_gauntlet_is_the_match_of_that_seed(players):
    game, others = nomads.game("assyria", players), ["random", "greedy", "uct:simulations=2"]
    report = nomads.tournament(game, ["greedy", *others], 4 * players, gauntlet=True, seed=1)
    assert report.deals == 4
    for table, other in enumerate(others):
        rows = np.flatnonzero(report.columns()["game"] // players % len(others) == table)
        match = nomads.match(game, ["greedy", other], 4 * players, seed=1)
        assert [report.records[row] for row in rows] == match.records


def test_tables_that_share_their_deals_do_not_count_as_more_evidence():
    agents = ["uct:simulations=4", *["random"] * 4]
    gauntlet = nomads.tournament(CONNECT_FOUR, agents, 100, gauntlet=True, seed=1)
    match = nomads.match(CONNECT_FOUR, agents[:2], 100, seed=1)
    assert gauntlet.agents[0].interval == pytest.approx(match.interval)
    low, high = gauntlet.ratings[1].interval
    assert (-high, -low) == pytest.approx(match.elo_interval, abs=15)


def test_an_interval_by_seat_covers_the_seats_true_share():
    scores = CONNECT_FOUR.new_state().playouts(200_000, seed=1)
    truth = (1 + np.sign(scores[:, 0] - scores[:, 1])).mean() / 2
    reports = [nomads.match(CONNECT_FOUR, ["random"], 200, seed=s, threads=1) for s in range(200)]
    low, high = np.array([report.agents[0].interval_by_seat[0] for report in reports]).T
    assert 0.91 <= ((low < truth) & (truth < high)).mean() < 1
    assert f"({low[0]:.0%} to {high[0]:.0%})" in str(reports[0])


@pytest.mark.parametrize(("spread", "gain"), [(12, 3), (2, 2), (0.7, 0.2)])
def test_the_test_on_the_lead_errs_no_more_often_than_it_says(spread, gain):
    rng, hypotheses = np.random.default_rng(1), Hypotheses(0, 20, 0.05, 0.05, 0, gain)
    for mean, wrong in (0, "better"), (gain, "not better"):
        verdicts = []
        for _ in range(1000):
            test = LeadTest(hypotheses)
            while test.verdict == "undecided":
                test.add(rng.normal(mean, spread, 256))
            verdicts.append(test.verdict)
        assert verdicts.count(wrong) < 64  # 50, and two standard deviations


def test_the_test_on_the_lead_takes_equals_of_three_seats_for_equal():
    game = nomads.game("assyria", 3)
    assert nomads.sprt(game, ["greedy"] * 2, lead0=-3, lead1=0, seed=1).verdict == "better"
    one, two = (nomads.sprt(game, ["greedy"] * 2, lead1=3, seed=1, threads=n) for n in (1, 2))
    assert (one.verdict, one.games, one.llr) == ("not better", two.games, two.llr)
    assert "+3 points of lead against +0" in str(one)
    for given, cause in [
        ({"lead0": 1}, "needs lead1"),
        ({"lead1": 0}, "lead0 must be below lead1"),
        ({"lead1": 1, "elo1": 5}, "either the Elo or the lead"),
    ]:
        with pytest.raises(ValueError, match=cause):
            nomads.sprt(game, ["greedy"] * 2, **given)


class Failing:
    """It fails in its second game alone."""

    def __init__(self, method, failure):
        self.method, self.failure, self.games = method, failure, 0

    def reset(self):
        self.games += 1
        self.act("reset")

    def observe(self, move):
        self.act("observe")

    def choose(self, view):
        return self.act("choose") or nomads.search(view, simulations=20, seed=1).best

    def act(self, method):
        return self.failure() if (method, self.games) == (self.method, 2) else None


def never_returns():
    while True:
        try:
            time.sleep(60)
        except Exception:
            continue


@pytest.mark.parametrize(
    ("method", "failure", "cause"),
    [
        ("choose", never_returns, "choose took over 0.5 seconds"),
        ("choose", lambda: "9", "it chose an illegal move"),
        ("reset", lambda: 1 / 0, "reset raised ZeroDivisionError"),
        ("observe", lambda: 1 / 0, "observe raised ZeroDivisionError"),
    ],
)
def test_with_a_time_limit_a_failure_forfeits_one_game(method, failure, cause, tmp_path):
    agents, handler = [Failing(method, failure), "random"], signal.getsignal(signal.SIGALRM)
    with pytest.warns(UserWarning, match=f'agent "Failing" forfeits a game: {cause}'):
        report = nomads.tournament(CONNECT_FOUR, agents, 4, seed=1, time_limit=0.5, out=tmp_path)
    assert report.columns()["forfeit_0"].tolist() == [False, True, False, False]
    assert report.columns()["share_0"][1] == 0
    assert [agent.forfeits for agent in nomads.load_report(tmp_path).agents] == [1, 0]
    assert "Failing forfeited 1 time" in str(report)
    assert report.records[1].replay().is_over
    assert signal.getsignal(signal.SIGALRM) == handler


@pytest.mark.parametrize("method", ["reset", "observe"])
def test_an_agent_forfeits_even_if_it_has_no_move_left(method):
    start = CONNECT_FOUR.new_state()
    for move in "121212":
        start.play(move)
    agents = [Failing(method, lambda: 1 / 0), "greedy"]
    with pytest.warns(UserWarning, match="forfeits a game"):
        report = nomads.match(CONNECT_FOUR, agents, 2, starts=[start], time_limit=60)
    assert report.columns()["moves_0"][1] == 0
    assert report.columns()["forfeit_0"].tolist() == [False, True]


def test_of_two_that_forfeit_the_first_comes_last():
    agents = [Failing("choose", lambda: 1 / 0), Failing("reset", lambda: 1 / 0), "random"]
    with pytest.warns(UserWarning, match="forfeits a game"):
        _, row = nomads.match("assyria", agents, 2, players=3, seed=1, time_limit=60).rows()
    assert row["score_1"] < row["score_0"] < row["score_2"]


def test_off_the_main_thread_a_slow_move_forfeits_when_it_comes():
    agents = [Failing("choose", lambda: time.sleep(0.6)), "random"]
    with ThreadPoolExecutor() as pool:
        report = pool.submit(nomads.match, CONNECT_FOUR, agents, 2, time_limit=0.5).result()
    assert report.agents[0].forfeits == 1


def test_a_native_search_is_stopped_at_the_limit_and_comes_last():
    agents = ["uct:simulations=1000000000", "random"]
    report = nomads.match("assyria", agents, 3, players=3, seed=1, time_limit=0.01)
    assert (report.agents[0].forfeits, report.agents[1].forfeits, report.win_share) == (3, 0, 0)
    agents = ["mcts:simulations=20", "net:simulations=5"]
    free, timed = (nomads.match("assyria", agents, 2, seed=1, time_limit=t) for t in (None, 60))
    assert free.records == timed.records


@pytest.mark.parametrize(
    ("play", "own"),
    [
        (nomads.match, {}),
        (nomads.sprt, {"elo1": 100}),
        (nomads.sprt, {"lead1": 5}),
        (nomads.tournament, {"anchor": 1, "gauntlet": True}),
    ],
)
def test_a_folder_gives_its_report_finished_or_not_and_is_only_read(play, own, tmp_path):
    agents = {"a": "mcts:simulations=4,hidden=oracle", "b": "random"}
    report = play("origin", agents, 12, seed=1, threads=1, out=tmp_path, **own)
    loaded = nomads.load_report(tmp_path)
    assert (type(loaded), loaded.records) == (type(report), report.records)
    assert [agent._label for agent in loaded.agents] == ["a (cheats)", "b"]
    assert loaded.to_dict() | {"agents": None} == report.to_dict() | {"agents": None}

    (tmp_path / "report.json").unlink()
    games = tmp_path / "games.jsonl"
    games.write_text(cut := "".join(games.read_text().splitlines(keepends=True)[:4])[:-50])
    loaded = nomads.load_report(tmp_path)
    assert (loaded.games, loaded.agents[0].name, games.read_text()) == (3, "a", cut)
    assert getattr(loaded, "anchor", None) == own.get("anchor")
    games.write_text("")
    with pytest.raises(ValueError, match="no game has finished yet"):
        nomads.load_report(tmp_path)


@pytest.mark.parametrize(
    "change", [{"format": "nomads-x"}, {"agents": 3}, {"names": [1, 2]}, {"seed": -1}, {"games": 0}]
)
def test_damaged_settings_are_refused_by_name(change, tmp_path):
    nomads.match(CONNECT_FOUR, ["greedy", "random"], 2, out=tmp_path)
    path = tmp_path / "settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(ValueError, match=r"settings\.json: "):
        nomads.load_report(tmp_path)


def test_a_gauntlet_of_version_1_goes_on_with_a_deal_for_each_table(tmp_path):
    folder = shutil.copytree(SAMPLES / "gauntlet-1", tmp_path / "gauntlet")
    stored, games = nomads.load_report(folder), folder / "games.jsonl"
    games.write_text(games.read_text().splitlines(keepends=True)[0])
    agents = ["greedy", "random", "uct:simulations=4"]
    report = nomads.tournament(CONNECT_FOUR, agents, 4, gauntlet=True, out=folder)
    assert (report.records, report.deals) == (stored.records, 4)
