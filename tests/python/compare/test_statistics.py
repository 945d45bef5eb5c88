"""Intervals, ratings and the sequential test keep their promises, on games and on simulations."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

import nomads
from nomads._compare import ratings
from nomads._compare.sequential_tests import Hypotheses, ShareTest
from nomads._compare.statistics import (
    ELO_PER_LOG_ODDS,
    elo_of_share,
    mean_interval,
    share_interval,
    share_of_elo,
)


def interval_of(shares, players=2):
    return share_interval(np.array(shares, float), np.arange(len(shares)) // players, players)


def covers(interval, value):
    return interval[0] <= value <= interval[1]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_intervals_cover_the_fair_share_in_95_percent_of_matches(players):
    game, games = nomads.game("assyria", players), 50 * players + 1
    reports = (nomads.match(game, ["random"] * 2, games, seed=s, threads=1) for s in range(400))
    assert 0.925 <= np.mean([covers(report.interval, 1 / players) for report in reports]) <= 0.98


@pytest.mark.parametrize("deals", [2, 5, 12, 40])
@pytest.mark.parametrize("share", [0.02, 0.2, 0.5, 0.9])
def test_intervals_hold_when_the_deal_decides_all_its_games(deals, share):
    wins = np.arange(deals + 1)
    covered = [covers(interval_of([1, 1] * n + [0, 0] * (deals - n)), share) for n in wins]
    assert stats.binom.pmf(wins, deals, share) @ covered >= 0.94  # counts make it step about 0.95


def test_pairing_narrows_the_interval_when_the_seat_decides_most_games():
    low, high = interval_of([1, 0] * 180 + [1, 1] * 10 + [0, 0] * 10)
    independent = stats.binomtest(200, 400).proportion_ci()
    assert high - low < (independent.high - independent.low) / 2


def test_a_clean_sweep_has_the_exact_bound_over_deals():
    exact = stats.binomtest(10, 10).proportion_ci().low
    assert interval_of([1] * 30, players=3) == pytest.approx((exact, 1))
    assert interval_of([0] * 20) == pytest.approx((0, 1 - exact))


def test_deals_that_are_all_alike_leave_room_for_others():
    low, high = interval_of([1, 0] * 10)
    assert 0.3 < low < 0.4
    assert high == pytest.approx(1 - low)
    assert mean_interval(np.ones(20), np.arange(20) // 2) == (-math.inf, math.inf)


def test_one_deal_shows_nothing():
    assert interval_of([1, 1]) == (0, 1)
    assert mean_interval(np.array([3, 5]), np.array([0, 0])) == (-math.inf, math.inf)


def test_a_partial_rotation_does_not_turn_a_seats_advantage_into_strength():
    for deals in range(1, 30):
        assert covers(interval_of([1, 0, 0, 0] * deals + [1], players=4), 0.25)


def test_the_interval_of_a_mean_is_students_over_deals():
    values = np.random.default_rng(1).normal(size=(12, 3))
    expected = stats.ttest_1samp(values.mean(axis=1), 0).confidence_interval()
    assert mean_interval(values.ravel(), np.arange(36) // 3) == pytest.approx(tuple(expected))


def test_400_elo_are_odds_of_ten_to_one_against_each_opponent():
    assert share_of_elo(400, 2) == pytest.approx(10 / 11)
    assert elo_of_share(10 / 13, 4) == pytest.approx(400)


@pytest.mark.parametrize(("players", "luck"), [(2, 1), (2, 2), (3, 3), (4, 1)])
def test_the_sequential_test_keeps_its_error_rates(players, luck):
    """`luck` is how many games of a deal have one and the same result."""
    rng, hypotheses = np.random.default_rng(1), Hypotheses(0, 80, alpha=0.05, beta=0.15)

    def passes(elo):
        test = ShareTest(hypotheses, players)
        while test.verdict == "undecided":
            test.add((rng.random((96, players // luck)) < share_of_elo(elo, players)).mean(axis=1))
        return test.verdict == "better"

    runs = 200
    for errors, rate in [
        (sum(passes(0) for _ in range(runs)), hypotheses.alpha),
        (sum(not passes(80) for _ in range(runs)), hypotheses.beta),
    ]:
        assert stats.binom.ppf(0.01, runs, rate / 2) <= errors <= stats.binom.ppf(0.99, runs, rate)


def test_for_wins_and_losses_the_ratio_is_walds():
    test = ShareTest(Hypotheses(0, 20, 0.05, 0.05), 2)
    test.add(np.array([1.0] * 7 + [0.0] * 3))
    share = share_of_elo(20, 2)
    expected = 7 * math.log(2 * share) + 3 * math.log(2 * (1 - share))
    assert test.llr == pytest.approx(expected, abs=1e-5)


def test_identical_results_take_many_deals_to_decide():
    test = ShareTest(Hypotheses(0, 20, 0.05, 0.05), 2)
    test.add(np.full(200, 0.5))
    assert (test.verdict, test.deals) == ("not better", 50)


ELOS = np.array([0, 100, -150, 400, 50])


def simulate(rng, players, deals_per_table, luck=1):
    """Ranking by strength plus Gumbel noise is the Plackett-Luce model."""
    tables = np.repeat(list(itertools.combinations(range(5), players)), deals_per_table, axis=0)
    agents = np.repeat(tables, players, axis=0)
    noise = np.repeat(rng.gumbel(size=(len(agents) // luck, players)), luck, axis=0)
    return agents, ELOS[agents] / ELO_PER_LOG_ODDS + noise, np.arange(len(agents)) // players


@pytest.mark.parametrize("players", [2, 3, 4])
def test_ratings_recover_known_strengths(players):
    rated = ratings.rate(*simulate(np.random.default_rng(1), players, 2000), 5, anchor=0)
    assert [elo for elo, _ in rated] == pytest.approx(ELOS, abs=12)


@pytest.mark.parametrize(("players", "luck"), [(2, 1), (3, 3), (4, 1)])
def test_the_intervals_of_ratings_cover_the_strengths(players, luck):
    rng, covered = np.random.default_rng(2), []
    for _ in range(80):
        rated = ratings.rate(*simulate(rng, players, 60, luck), 5, anchor=0)
        covered += [covers(rated[agent][1], ELOS[agent]) for agent in range(1, 5)]
    assert 0.92 <= np.mean(covered) <= 0.99


def test_a_tie_is_half_a_win():
    agents, deals = np.tile([0, 1], (4000, 1)), np.arange(4000) // 2
    scores = np.tile([[0, 1], [1, 1]], (2000, 1))
    assert ratings.rate(agents, scores, deals, 2, 0)[1][0] == pytest.approx(
        elo_of_share(0.75, 2), abs=0.2
    )


def test_a_clean_sweep_is_rated_finitely_with_one_open_end():
    agents = np.tile([0, 1, 2], (30, 1))
    loser, anchor, winner = ratings.rate(agents, agents, np.arange(30) // 3, 3, anchor=1)
    assert anchor == (0, (0, 0))
    assert 0 < winner[1][0] < winner[0] < winner[1][1] == math.inf
    assert -math.inf == loser[1][0] < loser[0] < loser[1][1] < 0
    assert winner[1][0] < elo_of_share(stats.binomtest(30, 30).proportion_ci().low, 2)


def test_an_agent_that_has_yet_to_play_is_rated_as_the_anchor():
    agents = np.tile([0, 1], (6, 1))
    rated = ratings.rate(agents, agents, np.arange(6) // 2, 4, anchor=0)
    assert rated[1][0] > 0
    assert rated[2:] == [(0, (-math.inf, math.inf))] * 2


def test_each_end_of_an_interval_takes_few_steps_among_many_agents(monkeypatch):
    steps, information = [], ratings._Model.information
    monkeypatch.setattr(
        ratings._Model, "information", lambda *given: steps.append(1) or information(*given)
    )
    count = 30
    agents = np.repeat(np.column_stack(np.triu_indices(count, 1)), 2, axis=0)
    scores = np.random.default_rng(1).gumbel(size=agents.shape)
    rated = ratings.rate(agents, scores, np.arange(len(agents)) // 2, count, anchor=0)
    assert np.isfinite([ends for _, ends in rated]).all()
    assert len(steps) < 6 * 2 * count
