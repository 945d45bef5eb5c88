"""Generalized sequential probability ratio tests, with a deal as one observation."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from nomads._base.checks import real_number
from nomads._compare.statistics import Interval, share_of_elo
from nomads._model.state import leads_of, shares_of

Verdict = Literal["better", "not better", "undecided"]
Floats = NDArray[np.float64]

ELO0, ELO1 = 0, 20

_MAX_ELO, _MAX_LEAD = 1000, 10_000
_HALVINGS = 32


@dataclass(frozen=True)
class Hypotheses:
    elo0: float
    elo1: float
    alpha: float
    beta: float
    lead0: float | None = None
    lead1: float | None = None
    """If these are set, they take the place of the two on the Elo scale."""

    @classmethod
    def checked(
        cls,
        elo0: float | None,
        elo1: float | None,
        alpha: float | None,
        beta: float | None,
        lead0: float | None,
        lead1: float | None,
    ) -> Self:
        if lead1 is None and lead0 is not None:
            raise ValueError("a test on the lead needs lead1, the gain in points that is enough")
        if lead1 is not None:
            if (elo0, elo1) != (ELO0, ELO1):
                raise ValueError(
                    "test either the Elo or the lead: leave out elo0 and elo1, or lead1"
                )
            lead0 = real_number("lead0", 0 if lead0 is None else lead0, -_MAX_LEAD, _MAX_LEAD)
            lead1 = real_number("lead1", lead1, -_MAX_LEAD, _MAX_LEAD)
        made = cls(
            real_number("elo0", elo0, -_MAX_ELO, _MAX_ELO),
            real_number("elo1", elo1, -_MAX_ELO, _MAX_ELO),
            real_number("alpha", alpha, 1e-9, 0.49),
            real_number("beta", beta, 1e-9, 0.49),
            lead0,
            lead1,
        )
        name, low, high = made.tested
        if low >= high:
            raise ValueError(f"{name}0 must be below {name}1, but they are {low:g} and {high:g}")
        return made

    @property
    def tested(self) -> tuple[str, float, float]:
        """The scale, and the two hypotheses on it."""
        if self.lead0 is None or self.lead1 is None:
            return "elo", self.elo0, self.elo1
        return "lead", self.lead0, self.lead1

    @property
    def bounds(self) -> Interval:
        """Wald's, for the log-likelihood ratio."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)


class SequentialTest(ABC):
    """Looks after every deal, so its result does not depend on how the deals are handed in."""

    def __init__(self, hypotheses: Hypotheses) -> None:
        self.hypotheses = hypotheses
        self.verdict: Verdict = "undecided"
        self.deals = 0
        self.llr = 0.0
        self._totals: Floats | float = 0

    def add(self, values: Floats) -> None:
        """Takes the mean values of the next deals, up to the one that decides."""
        totals = self._totals + np.cumsum(self._terms(values), axis=0)
        # Sums in another order differ in their last bits.
        ratios = np.round(self._ratios(totals), 6)
        lower, upper = self.hypotheses.bounds
        outside = (ratios <= lower) | (ratios >= upper)
        last = int(outside.argmax()) if outside.any() else len(ratios) - 1
        self._totals, self.llr = totals[last], float(ratios[last])
        self.deals += last + 1
        if outside.any():
            self.verdict = "better" if self.llr > 0 else "not better"

    @abstractmethod
    def values_of(self, scores: NDArray[np.int32]) -> Floats:
        """The first agent's value in each game."""

    @abstractmethod
    def _terms(self, values: Floats) -> Floats:
        """A row for each deal. The sum of the rows is all that the likelihoods depend on."""

    @abstractmethod
    def _ratios(self, totals: Floats) -> Floats:
        """The log-likelihood ratio for each such sum."""


class ShareTest(SequentialTest):
    """Each hypothesis is the likeliest distribution of shares of the win that has its mean."""

    def __init__(self, hypotheses: Hypotheses, players: int) -> None:
        super().__init__(hypotheses)
        self._means = [share_of_elo(elo, players) for elo in (hypotheses.elo0, hypotheses.elo1)]
        # A game's share is a whole number of 1/n for some n up to the players.
        self._grid = players * math.lcm(*range(1, players + 1))

    def values_of(self, scores: NDArray[np.int32]) -> Floats:
        return shares_of(scores)[:, 0]

    def _terms(self, values: Floats) -> Floats:
        return np.eye(self._grid + 1).take(np.rint(values * self._grid).astype(int), axis=0)

    def _ratios(self, totals: Floats) -> Floats:
        seen = np.flatnonzero(totals[-1])
        null, other = (log_likelihoods(seen / self._grid, totals[:, seen], m) for m in self._means)
        return other - null


class LeadTest(SequentialTest):
    """Each hypothesis is the likeliest normal distribution of leads that has its mean."""

    def values_of(self, scores: NDArray[np.int32]) -> Floats:
        """Beside the table's mean lead, which is below zero with three seats or more."""
        leads = leads_of(scores)
        return np.asarray(leads[:, 0] - leads.mean(axis=1))

    def _terms(self, values: Floats) -> Floats:
        _, low, high = self.hypotheses.tested
        return np.column_stack([np.ones(len(values)), (values - low) ** 2, (values - high) ** 2])

    def _ratios(self, totals: Floats) -> Floats:
        _, low, high = self.hypotheses.tested
        doubt = 1 + (high - low) ** 2  # or a few deals that are all alike would decide the test
        deals, null, other = totals.T
        return np.asarray(deals / 2 * np.log((null + doubt) / (other + doubt)))


def sequential_test(hypotheses: Hypotheses, players: int) -> SequentialTest:
    return ShareTest(hypotheses, players) if hypotheses.lead1 is None else LeadTest(hypotheses)


def log_likelihoods(values: Floats, counts: Floats, mean: float) -> Floats:
    """For each row of counts, the most that any distribution on [0, 1] with this mean attains.

    That distribution weighs each value by count / (1 + tilt * (value - mean)), as in Owen's
    empirical likelihood. The limits on the tilt are where it puts weight on an unseen 0 or 1, which
    is what keeps a few deals that are all alike from deciding the test.
    """
    offsets = values - mean
    low, high = np.full(len(counts), -1 / (1 - mean)), np.full(len(counts), 1 / mean)
    for _ in range(_HALVINGS):
        tilt = (low + high) / 2
        rising = (counts * offsets / (1 + tilt[:, None] * offsets)).sum(axis=1) > 0
        low, high = np.where(rising, tilt, low), np.where(rising, high, tilt)
    return np.asarray(-(counts * np.log1p(tilt[:, None] * offsets)).sum(axis=1))
