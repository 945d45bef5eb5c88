"""Plackett-Luce ratings, which are Elo's for two players and go on to three and four.

A finishing order is a series of choices: the winner from everyone, the runner-up from the rest, and
so on, each with odds in proportion to exp(strength). A tie counts as each of its orders in equal
parts.
"""

import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nomads._compare.statistics import ELO_PER_LOG_ODDS, Interval, t_quantile

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_TOLERANCE = 1e-9
_LONGEST_GUESS = 2.0
# How much information it takes to trust the measured spread of deals as much as the worst case.
_DOUBT = 2.0


def places_of(scores: NDArray[Any]) -> Integers:
    """[game, slot]: how many players scored more."""
    return np.asarray((scores[:, None, :] > scores[:, :, None]).sum(axis=2))


def head_to_head(agents: Integers, scores: NDArray[Any], count: int) -> Floats:
    """[a, b]: how often a finished ahead of b, with a tie as a half."""
    ahead = np.zeros(count * count)
    for one, other in itertools.permutations(range(agents.shape[1]), 2):
        result = (1 + np.sign(scores[:, one] - scores[:, other])) / 2
        ahead += np.bincount(agents[:, one] * count + agents[:, other], result, count * count)
    return ahead.reshape(count, count) * (1 - np.eye(count))


def _fields(players: int) -> NDArray[np.bool_]:
    """[field, slot]: each set of two or more slots that a choice may be made from."""
    subsets = np.array(list(itertools.product([False, True], repeat=players)))
    return np.asarray(subsets[subsets.sum(axis=1) > 1])


def _picks(places: Integers) -> Floats:
    """[field, slot]: whether the slot was chosen from the field in a game that ended so."""
    players = len(places)
    fields = (frozenset(np.flatnonzero(field).tolist()) for field in _fields(players))
    index = {field: row for row, field in enumerate(fields)}
    orders = [
        order
        for order in itertools.permutations(range(players))
        if (np.diff(places[list(order)]) >= 0).all()
    ]
    picks = np.zeros((len(index), players))
    for order, place in itertools.product(orders, range(players - 1)):
        picks[index[frozenset(order[place:])], order[place]] += 1 / len(orders)
    return picks


def _distinct_rows(rows: Integers) -> tuple[Integers, Integers]:
    """Like np.unique along an axis, which is slow, for a few columns of small numbers."""
    keys = np.ravel_multi_index(tuple(rows.T), (int(rows.max()) + 1,) * rows.shape[1])
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return rows[firsts], inverse


class _Model:
    """The likelihood of some games, each agent's share of one tied game included.

    That game keeps every strength finite, and its pull fades as real games are added.
    """

    def __init__(self, agents: Integers, scores: NDArray[Any], count: int) -> None:
        players = agents.shape[1]
        self.count = count
        self._agents = agents
        self._fields = _fields(players)
        self._lineups, lineup = _distinct_rows(agents)
        endings, ending = _distinct_rows(places_of(scores))
        kinds, self._kind = _distinct_rows(np.column_stack([lineup, ending]))
        self._lineup_of_kind = kinds[:, 0]
        self._picks_of_kind = np.array([_picks(places) for places in endings])[kinds[:, 1]]

        tied = _picks(np.zeros(players, np.int64)) * count / self._lineups.size
        picks = np.tile(tied, (len(self._lineups), 1, 1))
        games = np.bincount(self._kind)[:, None, None]
        np.add.at(picks, self._lineup_of_kind, games * self._picks_of_kind)
        self._wins = np.bincount(self._lineups.ravel(), picks.sum(axis=1).ravel(), count)

        # Many line-ups share a field, which is a multiset of agents; `count` marks an empty place.
        members = np.sort(np.where(self._fields, self._lineups[:, None, :], count))
        distinct, field = _distinct_rows(members.reshape(-1, players))
        self._members = distinct.T.copy()  # [place, field]: NumPy is slow along a short last axis
        self._choices = np.bincount(field, picks.sum(axis=2).ravel())

    def _odds(self, strengths: Floats) -> tuple[Floats, Floats]:
        """[place, field]: each member's chance to be chosen. And the log of each field's weight."""
        own = np.append(strengths, -np.inf)[self._members]
        weights = np.exp(own - (highest := own.max(axis=0)))
        totals = weights.sum(axis=0)
        return weights / totals, highest + np.log(totals)

    def _by_agent(self, values: Floats) -> Floats:
        sums = np.bincount(self._members.ravel(), values.ravel(), self.count + 1)
        return sums[:-1].astype(np.float64)

    def evaluate(self, strengths: Floats) -> tuple[float, Floats]:
        """The log-likelihood and its gradient."""
        odds, totals = self._odds(strengths)
        value = self._wins @ strengths - self._choices @ totals
        return float(value), self._wins - self._by_agent(odds * self._choices)

    def information(self, strengths: Floats, free: Integers) -> Floats:
        """A little is added for agents that have yet to meet the rest."""
        odds, size = self._odds(strengths)[0], self.count + 1
        expected = odds * self._choices
        pairs = self._members[:, None] * size + self._members
        shared = np.bincount(pairs.ravel(), (expected[:, None] * odds).ravel(), size**2)
        own = np.diag(self._by_agent(expected)[free] + _TOLERANCE)
        return np.asarray(own - shared.reshape(size, size)[np.ix_(free, free)])

    def maximise(self, start: Floats, fixed: list[int]) -> Floats:
        """Over all but the fixed strengths. Conjugate gradients leave agents with no game at 0."""
        from scipy.optimize import minimize  # type: ignore[import-untyped, unused-ignore]

        free, strengths = np.setdiff1d(np.arange(self.count), fixed), start.copy()

        def with_free(values: Floats) -> Floats:
            strengths[free] = values
            return strengths

        def loss(values: Floats) -> tuple[float, Floats]:
            value, gradient = self.evaluate(with_free(values))
            return -value, -gradient[free]

        def curvature(values: Floats) -> Floats:
            return self.information(with_free(values), free)

        if len(free):
            with_free(minimize(loss, start[free], jac=True, hess=curvature, method="trust-ncg").x)
        return strengths

    def spread(self, strengths: Floats, deals: Integers) -> Floats:
        """The measured covariance of the gradient, with the games of a deal taken together."""
        from scipy.sparse import csr_array  # type: ignore[import-untyped, unused-ignore]

        own = strengths[self._lineups[self._lineup_of_kind]]
        odds = self._fields * np.exp(own - own.max(axis=1, keepdims=True))[:, None, :]
        odds /= odds.sum(axis=2, keepdims=True)
        picks = self._picks_of_kind
        surprise = (picks - picks.sum(axis=2, keepdims=True) * odds).sum(axis=1)
        places = np.repeat(deals, self._agents.shape[1]), self._agents.ravel()
        shape = deals[-1] + 1, self.count
        by_deal = csr_array((surprise[self._kind].ravel(), places), shape)  # it adds up repeats
        return np.asarray((by_deal.T @ by_deal).toarray())

    def reach(
        self, best: Floats, anchor: int, agent: int, drop: float, guess: float, pull: Floats
    ) -> float:
        """How far a strength can move, in the direction of `guess`, before the likelihood has
        dropped by `drop` in spite of the others making up for it. They follow it by about `pull`.
        """
        from scipy.optimize import root_scalar

        target, strengths = self.evaluate(best)[0] - drop, best.copy()

        def excess(shift: float) -> tuple[float, float]:
            start = strengths + (best[agent] + shift - strengths[agent]) * pull
            strengths[:] = self.maximise(start, [anchor, agent])
            value, gradient = self.evaluate(strengths)
            return value - target, gradient[agent]

        # The profile is concave, so Newton's method converges.
        return float(root_scalar(excess, method="newton", x0=guess, fprime=True, xtol=1e-4).root)


def estimate(agents: Integers, scores: NDArray[Any], count: int, anchor: int) -> Floats:
    """Each agent's Elo, with the anchor at 0. The arrays are [game, slot]."""
    strengths = _Model(agents, scores, count).maximise(np.zeros(count), [anchor])
    return ELO_PER_LOG_ODDS * strengths


def rate(
    agents: Integers,
    scores: NDArray[Any],
    deals: Integers,
    count: int,
    anchor: int,
    tables_per_deal: int = 1,
) -> list[tuple[float, Interval]]:
    """Each agent's Elo above the anchor, with its 95% interval.

    The interval is that of the profile likelihood, scaled by how much more or less the deals varied
    than the model's independent games would. With little to go on, the games of a deal are taken to
    be one and the same. An end is infinite where no result speaks against it.
    """
    from scipy.sparse.csgraph import shortest_path  # type: ignore[import-untyped, unused-ignore]

    model = _Model(agents, scores, count)
    best = model.maximise(np.zeros(count), [anchor])
    others = np.delete(np.arange(count), anchor)
    covariance = np.linalg.inv(model.information(best, others))
    measured = covariance @ model.spread(best, deals)[np.ix_(others, others)] @ covariance
    clusters = int(np.count_nonzero(np.diff(deals))) + 1
    freedom = clusters - math.ceil(len(others) / tables_per_deal)
    # [a, b]: whether a has matched someone who has matched someone ... who has matched b.
    chains = np.isfinite(shortest_path(head_to_head(agents, scores, count)))

    ratings = {anchor: (0.0, (0.0, 0.0))}
    for row, agent in enumerate(others.tolist()):
        variance, spread = covariance[row, row], measured[row, row]
        pull = np.insert(covariance[row] / variance, anchor, 0)
        ends = [-math.inf, math.inf]
        if freedom > 0:
            doubt = _DOUBT / (_DOUBT + 1 / variance)
            scale = spread / variance * clusters / freedom + doubt * agents.shape[1]
            drop = scale * t_quantile(freedom) ** 2 / 2
            guess = min(math.sqrt(2 * drop * variance), _LONGEST_GUESS)
            for end, bounded in enumerate([chains[agent, anchor], chains[anchor, agent]]):
                if bounded:
                    shift = model.reach(best, anchor, agent, drop, guess if end else -guess, pull)
                    ends[end] = float(ELO_PER_LOG_ODDS * (best[agent] + shift))
        ratings[agent] = float(ELO_PER_LOG_ODDS * best[agent]), (ends[0], ends[1])
    return [ratings[agent] for agent in range(count)]
