"""Matches between native agents, and their reports."""

import csv
import json
import pickle

import numpy as np
import pytest

import nomads
from nomads import _core
from nomads._compare import archives

SEARCH = "mcts:simulations=8"


def moves_of(record):
    return [str(move) for move in record.moves]


@pytest.mark.parametrize(("name", "players"), [("assyria", 3), ("origin", 4), ("connect_four", 2)])
@pytest.mark.parametrize("first", ["greedy", "uct:simulations=2"])
def test_rows_agree_with_the_replayed_records(name, players, first):
    report = nomads.match(nomads.game(name, players), [first, "random"], games=7, seed=1)
    assert report.games == len(report.records) == 7
    shares, leads = [], []
    for row, record in zip(report.rows(), report.records, strict=True):
        end = record.replay()
        assert end.is_over
        assert row["steps"] == len(record.moves)
        for slot in range(players):
            seat = row[f"seat_{slot}"]
            assert seat == (slot + row["game"]) % players
            assert row[f"agent_{slot}"] == ("random" if slot else first)
            assert row[f"score_{slot}"] == end.scores[seat]
            assert row[f"share_{slot}"] == end.returns[seat]
        shares.append(row["share_0"])
        leads.append(row["score_0"] - max(row[f"score_{slot}"] for slot in range(1, players)))
    assert report.win_share == report.agents[0].win_share == pytest.approx(np.mean(shares))
    assert report.lead == pytest.approx(np.mean(leads))
    by_seat = [np.mean(shares[seat::players]) for seat in range(players)]
    assert report.agents[0].by_seat == pytest.approx(by_seat)
    assert report.win_share + (players - 1) * report.agents[1].win_share == pytest.approx(1)


@pytest.mark.parametrize("agent", [SEARCH, "uct:simulations=8,threads=2"])
def test_a_seed_gives_the_same_games_for_any_number_of_workers(agent):
    one, three, other = (
        nomads.match("connect_four", [agent, "random"], games=6, seed=seed, threads=threads)
        for seed, threads in [(1, 1), (1, 3), (2, 1)]
    )
    assert one.records == three.records != other.records


def test_an_unseeded_match_reports_the_seed_that_repeats_it():
    first = nomads.match("assyria", ["random"], games=2)
    assert nomads.match("assyria", ["random"], games=2, seed=first.seed).records == first.records


def test_changing_an_agent_leaves_the_draws_until_the_deck_is_refilled():
    def draws(agent):
        records = nomads.match("assyria", [agent, "random"], games=4, seed=3).records
        return [[m for m in moves_of(each) if m.startswith("draw")][:30] for each in records]

    first, rotated, next_deal, _ = games = draws("random")
    assert games == draws("greedy")
    assert first == rotated != next_deal


def test_deterministic_agents_play_varied_games_from_random_openings():
    class Leftmost:
        def choose(self, view):
            return view.legal_moves()[0]

    report = nomads.match("connect_four", [Leftmost()], games=40, seed=1)
    openings = [moves_of(record)[:4] for record in report.records]
    assert openings[::2] == openings[1::2]
    assert 15 < report.distinct_games == len({record.moves for record in report.records}) <= 20


def test_the_report_gives_full_specs_and_effort():
    report = nomads.match("connect_four", [nomads.agent("uct:simulations=20"), SEARCH], 4, seed=1)
    first, second = report.agents
    assert (second.name, second.spec) == (SEARCH, nomads.agent(SEARCH).spec)
    assert 15 < first.simulations_per_move <= 20
    assert first.seconds_per_move > 0
    assert second.spec in str(report)


def test_the_oracle_is_marked_as_cheating():
    report = nomads.match("origin", ["mcts:simulations=2,hidden=oracle", "random"], 1, seed=1)
    assert [agent["cheats"] for agent in report.to_dict()["agents"]] == [True, False]
    assert "hidden=oracle (cheats)" in str(report)


def test_a_clean_sweep_has_a_finite_rating_and_a_one_sided_bound():
    report = nomads.match("connect_four", ["mcts:simulations=500", "random"], games=10, seed=2)
    assert report.win_share == 1
    assert report.interval == pytest.approx((0.025 ** (1 / 5), 1))
    assert report.elo_interval[0] < report.elo < report.elo_interval[1] == np.inf
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["elo_interval"][1] is None


@pytest.mark.parametrize("agent", ["random", "uct:simulations=2"])
def test_a_report_pickles_with_its_records(agent):
    report = nomads.match("assyria", [agent, "random"], games=3, seed=1)
    copy = pickle.loads(pickle.dumps(report))
    assert (copy.to_dict(), copy.records) == (report.to_dict(), report.records)


def test_replayed_stored_and_spilled_records_are_the_same(tmp_path, monkeypatch):
    replayed = nomads.match("assyria", ["greedy", "random"], games=40, seed=1).records
    monkeypatch.setattr(archives, "_BYTES_IN_MEMORY", 1000)
    spilled = nomads.match("assyria", ["greedy", "random"], games=40, seed=1, out=tmp_path).records
    assert spilled == replayed
    assert spilled[-2:] == [replayed[38], replayed[-1]]
    with pytest.raises(IndexError, match="40 games"):
        spilled[40]


def test_columns_go_straight_into_pandas():
    pandas = pytest.importorskip("pandas")
    report = nomads.match("assyria", ["random", "random"], games=6, seed=1)
    frame = pandas.DataFrame(report.columns())
    assert frame.share_0.mean() == report.win_share
    assert set(frame.agent_1) == {"random #2"}
    assert frame.to_dict("records") == list(report.rows())


@pytest.mark.parametrize("name", ["=1+1", "+1", "-2", "@x", "\t=1", "007"])
def test_a_name_stays_text_in_a_spreadsheet_and_a_terminal(name, tmp_path):
    class Named:
        spec = name + "\x1b[2J"

        def choose(self, view):
            return view.legal_moves()[0]

    report = nomads.match("connect_four", [Named(), SEARCH + ",c=1"], games=2, seed=1)
    report.to_csv(tmp_path / "games.csv")
    with (tmp_path / "games.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["agent_0"][0] for row in rows] == ["'", "'"]
    assert rows[0]["agent_1"] == SEARCH + ",c=1"
    assert "\x1b" not in str(report)


@pytest.mark.parametrize(
    ("agent", "workers"), [("mcts", 6), ("mcts:threads=3", 2), ("uct:threads=8", 1)]
)
def test_the_default_workers_leave_room_for_the_agents_own_threads(agent, workers, monkeypatch):
    def refuse(_game, _lineup, _seed, threads, *_terms):
        raise RuntimeError(f"{threads} workers")

    monkeypatch.setattr(_core, "available_threads", lambda: 6)
    monkeypatch.setattr(_core, "Match", refuse)
    with pytest.raises(RuntimeError, match=f"^{workers} workers"):
        nomads.match("assyria", ["random", agent])


def test_changed_weights_count_as_other_settings(untrained, tmp_path):
    game, path = nomads.game("connect_four"), tmp_path / "net.safetensors"

    def play_with_weights(seed):
        path.write_bytes(untrained(game, seed))
        agents = [f"net:simulations=0,weights={path}", "random"]
        return nomads.match(game, agents, games=2, out=tmp_path / "match")

    assert play_with_weights(1).records == play_with_weights(1).records
    with pytest.raises(ValueError, match=r"agents\[0\].weights was"):
        play_with_weights(2)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"agents": []}, ValueError, "takes 1 to 2 agents, not 0"),
        ({"agents": ["random"] * 3}, ValueError, "takes 1 to 2 agents, not 3"),
        ({"agents": "random"}, TypeError, "must be a list"),
        ({"agents": [3]}, TypeError, "an instance with choose"),
        ({"agents": ["mtcs"]}, ValueError, "mcts"),
        ({"games": 0}, ValueError, "games must be a whole number from 1"),
        ({"games": 10**12}, ValueError, "games must be"),
        ({"seed": -1}, ValueError, "seed must be"),
        ({"threads": 0}, ValueError, "threads must be"),
        ({"backend": "dask"}, ValueError, "processes or ray"),
        ({"address": "auto"}, ValueError, "needs the backend ray"),
    ],
)
def test_bad_arguments_are_refused_before_a_folder_is_made(arguments, error, message, tmp_path):
    with pytest.raises(error, match=message):
        nomads.match("assyria", **{"agents": ["random"], "out": tmp_path / "match"} | arguments)
    assert not (tmp_path / "match").exists()


def test_the_sequential_test_stops_at_the_same_deal_for_any_number_of_workers(tmp_path):
    def test(**more):
        return nomads.sprt("assyria", ["greedy", "random"], 4000, seed=1, **more)

    first = test(threads=1)
    assert first.verdict == "better"
    assert first.llr >= first.bounds[1]
    assert first.games < 4000
    for other in [test(threads=3), test(out=tmp_path), test(out=tmp_path)]:
        assert (other.games, other.llr, other.win_share) == (
            first.games,
            first.llr,
            first.win_share,
        )
    shorter = nomads.sprt("assyria", ["greedy", "random"], first.games - 1, seed=1)
    assert (shorter.verdict, shorter.games) == ("undecided", first.games - 1)
    with pytest.raises(ValueError, match=r"elo1 was 20\.0, and is now 30\.0"):
        test(out=tmp_path, elo1=30)


def test_the_sequential_test_fails_a_weaker_agent():
    report = nomads.sprt(
        nomads.game("assyria", 3), ["random", "uct:simulations=8"], elo1=100, seed=1
    )
    assert report.verdict == "not better"


@pytest.mark.parametrize("bad", [{"elo0": 20}, {"alpha": 0}, {"beta": 0.7}, {"elo1": np.nan}])
def test_the_sequential_test_refuses_bad_hypotheses(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        nomads.sprt("assyria", ["greedy", "random"], **bad)
