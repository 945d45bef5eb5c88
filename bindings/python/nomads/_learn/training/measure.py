"""The matches that measure a checkpoint."""

from dataclasses import dataclass
from typing import Any

from nomads._agents.spec import Spec
from nomads._compare.matches import match
from nomads._compare.statistics import Interval, mean_interval
from nomads._model.game import Game

_SHARE = 0.02  # of the work of training, for each match
_LEAST_DEALS, _FEW_DEALS, _MOST_DEALS = 2, 16, 5000

# Rough costs, in native simulations for a choice.
_SIMULATIONS_A_SECOND = 200_000
_UNKNOWN_COST = 1000  # of an agent in Python
_OWN_COST = 3  # of training, beside any search
_UNBATCHED_COST = 50  # of a model's simulation in a match
_FREE_SIMULATIONS = 2000  # so much, over all deals, is spent however short the run


@dataclass(frozen=True)
class Measurement:
    games: int
    win_share: float
    interval: Interval
    margin: float
    """Points above the mean of the other seats. Unlike the share, it does not saturate."""
    margin_interval: Interval


def affordable_deals(game: Game, trained: int, simulations: int, opponent: str | None) -> int:
    """For a match after so many games of training. Counts decide, so that a run can repeat.

    With no opponent it is between two checkpoints, and neither searches.
    """
    theirs, own = _simulations_of(opponent), simulations if opponent else 0
    in_proportion = _SHARE * trained / game.players / (1 + theirs / (_OWN_COST + simulations))
    always = min(_FREE_SIMULATIONS / (1 + theirs + _UNBATCHED_COST * own), _FEW_DEALS)
    return round(min(max(in_proportion, always, _LEAST_DEALS), _MOST_DEALS))


def _simulations_of(opponent: str | None) -> float:
    if opponent is None:
        return 0
    if (spec := Spec(opponent)).kind != "native":
        return _UNKNOWN_COST
    by_time = _SIMULATIONS_A_SECOND * spec.settings.get("seconds", 0)
    return float(spec.settings.get("simulations", by_time))


def measure(game: Game, agents: list[Any], deals: int, seed: int, threads: int) -> Measurement:
    """The first agent plays alone against the second."""
    report = match(game, agents, deals * game.players, seed=seed, threads=threads)
    results = report._results
    margins = results.scores[:, 0] - results.scores[:, 1:].mean(axis=1)
    margin = float(margins.mean()), mean_interval(margins, results.deals)
    return Measurement(report.games, report.win_share, report.interval, *margin)
