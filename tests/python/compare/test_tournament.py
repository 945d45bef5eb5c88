"""Round robins and gauntlets."""

import itertools
import json
from collections import Counter

import numpy as np
import pytest

import nomads

FIELD = ["random", "uct:simulations=6", "greedy", "random", "greedy"]


def seatings(report):
    """For each game, the agents' names by seat."""
    slots = range(report.game.players)
    return [
        tuple(name for _, name in sorted((row[f"seat_{k}"], row[f"agent_{k}"]) for k in slots))
        for row in report.rows()
    ]


@pytest.mark.parametrize(("players", "games"), [(2, 2), (3, 6), (4, 24)])
def test_a_round_robin_plays_every_seating_equally_often(players, games):
    report = nomads.tournament(nomads.game("assyria", players), ["random"] * 5, games, seed=1)
    names = [agent.name for agent in report.agents]
    assert sorted(seatings(report)) == sorted(itertools.permutations(names, players))


def test_fewer_agents_than_seats_share_the_spare_seats_evenly():
    report = nomads.tournament(nomads.game("assyria", 4), ["random", "greedy"], 24, seed=1)
    assert Counter(seats.count("greedy") for seats in seatings(report)) == {1: 24, 2: 24, 3: 24}


def test_a_gauntlet_seats_the_first_agent_with_each_other_one():
    report = nomads.tournament(nomads.game("assyria", 3), FIELD[:3], 4, gauntlet=True, seed=1)
    tables = Counter((row["agent_0"], row["agent_1"], row["agent_2"]) for row in report.rows())
    assert tables == {("random", other, other): 4 for other in FIELD[1:3]}
    assert np.isnan(report.cross_table[1, 2])


@pytest.mark.parametrize(
    ("agents", "players", "gauntlet"), [(3, 2, False), (5, 4, False), (3, 3, True)]
)
def test_by_default_each_agent_plays_about_100_deals(agents, players, gauntlet):
    game = nomads.game("assyria", players)
    report = nomads.tournament(game, ["random"] * agents, gauntlet=gauntlet)
    assert 100 <= min(agent.games for agent in report.agents) / players <= 120


def test_ratings_and_the_cross_table_follow_strength():
    agents = ["uct:simulations=20", "random", "uct:simulations=200"]
    report = nomads.tournament("connect_four", agents, games=60, anchor=1, seed=1)
    middle, weak, strong = report.ratings
    assert 0 == weak.elo < middle.interval[0] < middle.elo < strong.elo
    rows = [row for row in report.rows() if [row["agent_0"], row["agent_1"]] == agents[:2]]
    share = np.mean([row["share_0"] for row in rows])
    assert report.cross_table[[0, 1], [1, 0]] == pytest.approx([share, 1 - share])


def test_two_agents_get_the_games_and_the_rating_of_a_match():
    match = nomads.match("assyria", ["greedy", "random"], games=200, seed=1)
    tournament = nomads.tournament("assyria", ["greedy", "random"], games=200, anchor=1, seed=1)
    assert tournament.records == match.records
    assert tournament.ratings[0].elo == pytest.approx(match.elo, abs=0.01)
    assert tournament.ratings[0].interval == pytest.approx(match.elo_interval, abs=5)


def test_a_stopped_tournament_goes_on_to_the_same_result(tmp_path):
    def play(**more):
        return nomads.tournament(nomads.game("assyria", 3), FIELD, games=5, seed=1, **more)

    whole = play(out=tmp_path, threads=1)
    path = tmp_path / "games.jsonl"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[::3]))
    resumed = play(out=tmp_path, threads=3)
    assert resumed.games == 10 * 5 == len(path.read_text().splitlines())
    assert (resumed.records, resumed.ratings) == (whole.records, whole.ratings)
    with pytest.raises(ValueError, match="gauntlet was false"):
        play(out=tmp_path, gauntlet=True)


def test_the_standings_survive_an_agent_that_fails():
    class Broken:
        def choose(self, view):
            raise RuntimeError

    with pytest.raises(ValueError, match='agent "Broken"') as caught:
        nomads.tournament("assyria", ["random", "greedy", Broken()], seed=1, threads=3)
    report = caught.value.report
    assert [agent.games for agent in report.agents] == [6, 6, 0]
    assert report.ratings[2].interval == (-np.inf, np.inf)
    assert "unbounded" in str(report)


def test_the_plot_shows_names_as_they_are(tmp_path):
    class Named:
        spec = r"$\frac{$ <b>"

        def choose(self, view):
            return view.legal_moves()[0]

    report = nomads.tournament("connect_four", [Named(), "uct:simulations=300"], games=6, seed=1)
    figure = report.plot()
    figure.savefig(tmp_path / "ratings.png")
    labels = [label.get_text() for label in figure.axes[0].get_yticklabels()]
    assert labels == ["1. uct:simulations=300", f"2. {Named.spec}"]
    assert (tmp_path / "ratings.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("agents", "more", "message"),
    [
        (1, {}, "takes 2 to 100 agents"),
        (40, {}, "91,390 tables of 4, and the limit is 5,000"),
        (3, {"anchor": 3}, "anchor must be a whole number from 0 to 2"),
    ],
)
def test_bad_arguments_are_refused(agents, more, message):
    with pytest.raises(ValueError, match=message):
        nomads.tournament(nomads.game("assyria", 4), ["random"] * agents, **more)


def test_the_command_prints_json_and_draws(tmp_path, run_nomads):
    options = ["--players=3", "--games=6", "--seed=1", "--json", "--out=all", "--plot=all/a.svg"]
    result = run_nomads("tournament", "assyria", *FIELD[:3], *options, cwd=tmp_path)
    expected = nomads.tournament(nomads.game("assyria", 3), FIELD[:3], games=6, seed=1)
    assert json.loads(result.stdout)["ratings"] == expected.to_dict()["ratings"]
    assert "<svg" in (tmp_path / "all" / "a.svg").read_text()
