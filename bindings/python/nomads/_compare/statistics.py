"""Intervals over deals. The games of a deal share their luck, so they are not independent."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Interval = tuple[float, float]

TAIL = 0.025  # on each side of an interval
ELO_PER_LOG_ODDS = 400 / math.log(10)


def t_quantile(freedom: int) -> float:
    from scipy.special import stdtrit  # type: ignore[import-untyped, unused-ignore]

    return float(stdtrit(freedom, 1 - TAIL))


def _margin(values: NDArray[Any], deals: NDArray[np.int64]) -> float:
    """Student's half-width for the mean of the values, with each deal a cluster of any size."""
    starts = np.flatnonzero(np.diff(deals, prepend=-1))
    count = len(starts)
    if count < 2:
        return math.inf
    residuals = np.add.reduceat(values - values.mean(), starts)
    variance = np.square(residuals).sum() * count / (count - 1) / len(values) ** 2
    return t_quantile(count - 1) * math.sqrt(variance)


def mean_interval(values: NDArray[Any], deals: NDArray[np.int64]) -> Interval:
    """For one value a game, in the order of the deals. Deals that are all alike bound nothing."""
    mean, margin = float(values.mean()), _margin(values, deals)
    margin = margin if margin > 1e-9 else math.inf
    return mean - margin, mean + margin


def share_interval(shares: NDArray[Any], deals: NDArray[np.int64], per_deal: float) -> Interval:
    """Wilson's interval, for as many independent games as would vary like these deals.

    A sample says nothing of deals too rare to turn up in it, so the interval also leaves room for
    those to go either way. That decides it when all deals were alike: for a clean sweep, it is
    Clopper and Pearson's exact bound. A whole deal has `per_deal` of the shares.
    """
    mean, margin = float(shares.mean()), _margin(shares, deals)
    if margin == math.inf:
        return 0.0, 1.0
    unseen = 1 - TAIL ** (per_deal / len(shares))
    low, high = mean * (1 - unseen), mean + (1 - mean) * unseen
    if 0 < mean < 1:
        pull = margin**2 / (mean * (1 - mean))  # z² / n in Wilson's formula
        centre, reach = mean + pull / 2, math.hypot(margin, pull / 2)
        low = min(low, (centre - reach) / (1 + pull))
        high = max(high, (centre + reach) / (1 + pull))
    return max(low, 0.0), min(high, 1.0)


def share_of_elo(elo: float, players: int) -> float:
    """The win share of a player who is rated this far above each of the others."""
    return 1 / (1 + (players - 1) * math.exp(-elo / ELO_PER_LOG_ODDS))


def elo_of_share(share: float, players: int) -> float:
    if not 0 < share < 1:
        return math.copysign(math.inf, share - 0.5)
    return ELO_PER_LOG_ODDS * math.log((players - 1) * share / (1 - share))
