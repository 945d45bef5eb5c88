"""The generalized sequential probability ratio test, with a deal as one observation."""

import math
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from nomads._base.checks import real_number
from nomads._base.files import PathLike
from nomads._compare.contest import Contest
from nomads._compare.contestants import Agents, Entry, listed
from nomads._compare.matches import MatchReport, lineup_of
from nomads._compare.results import Results, shares_of
from nomads._compare.statistics import Interval, share_of_elo
from nomads._model.game import Game, game_of

Verdict = Literal["better", "not better", "undecided"]

DEFAULT_MOST_GAMES = 120_000

_MAX_ELO = 1000
_DEALS_AT_ONCE = 1024
_HALVINGS = 32


@dataclass(frozen=True)
class Hypotheses:
    elo0: float
    elo1: float
    alpha: float
    beta: float

    @property
    def bounds(self) -> Interval:
        """Wald's, for the log-likelihood ratio."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)


def log_likelihoods(
    values: NDArray[np.float64], counts: NDArray[np.int64], mean: float
) -> NDArray[np.float64]:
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


class SequentialTest:
    """Looks after every deal, so its result does not depend on how the deals are handed in."""

    def __init__(self, hypotheses: Hypotheses, players: int) -> None:
        self.hypotheses = hypotheses
        self.verdict: Verdict = "undecided"
        self.deals = 0
        self.llr = 0.0
        self._means = [share_of_elo(elo, players) for elo in (hypotheses.elo0, hypotheses.elo1)]
        # A game's share is a whole number of 1/n for some n up to the players.
        self._grid = players * math.lcm(*range(1, players + 1))
        self._counts = np.zeros(self._grid + 1, np.int64)

    def add(self, shares: NDArray[np.float64]) -> None:
        """Takes the mean shares of the next deals, up to the one that decides."""
        steps = np.rint(shares * self._grid).astype(int)
        counts = self._counts + np.cumsum(steps[:, None] == np.arange(self._grid + 1), axis=0)
        seen = np.flatnonzero(counts[-1])
        null, other = (log_likelihoods(seen / self._grid, counts[:, seen], m) for m in self._means)
        ratios = np.round(other - null, 6)  # sums in another order differ in their last bits
        lower, upper = self.hypotheses.bounds
        outside = (ratios <= lower) | (ratios >= upper)
        last = int(outside.argmax()) if outside.any() else len(ratios) - 1
        self._counts, self.llr = counts[last], float(ratios[last])
        self.deals += last + 1
        if outside.any():
            self.verdict = "better" if self.llr > 0 else "not better"


class SprtReport(MatchReport):
    """A match that stopped when the test was decided, which flatters its win share a little."""

    _kind = "sprt"

    def __init__(
        self, game: Game, seed: int, entries: list[Entry], results: Results, test: SequentialTest
    ) -> None:
        super().__init__(game, seed, entries, results)
        self.verdict: Verdict = test.verdict
        self.llr = test.llr
        """The log-likelihood ratio of `elo1` to `elo0`."""
        self.bounds = test.hypotheses.bounds
        """The test stops when the ratio leaves these."""
        self._hypotheses = test.hypotheses

    def _figures(self) -> dict[str, Any]:
        test = {"verdict": self.verdict, "llr": self.llr, "bounds": self.bounds}
        return super()._figures() | test | asdict(self._hypotheses)

    def _ratio(self) -> str:
        return f"LLR {self.llr:+z.2f} ({self.bounds[0]:+.2f}, {self.bounds[1]:+.2f})"

    def _headline(self) -> str:
        return f"{self.verdict}, {self._ratio()}, win share {self.win_share:.1%}"

    def _sections(self) -> list[str]:
        test = self._hypotheses
        verdict = (
            f"Sequential test of {test.elo1:+g} Elo against {test.elo0:+g}, with alpha "
            f"{test.alpha:g} and beta {test.beta:g}: {self._ratio()}\nVerdict: {self.verdict}"
        )
        return [*super()._sections(), verdict]


class _Sprt(Contest[SprtReport]):
    stops_early = True

    def __init__(self, game: Game, agents: Agents, games: int, hypotheses: Hypotheses) -> None:
        self._test = SequentialTest(hypotheses, game.players)
        report = partial(SprtReport, test=self._test)
        super().__init__("sprt", game, *lineup_of(game, agents, games), report, asdict(hypotheses))

    def decided(self) -> bool:
        """A deal counts once it and all before it are complete, whichever finished first."""
        players = self.game.players
        while self._test.verdict == "undecided":
            start = self._test.deals * players
            played = self.ledger.played[start : start + _DEALS_AT_ONCE * players]
            deals = int(np.append(played, False).argmin()) // players
            if not deals:
                return False
            shares = shares_of(self.ledger.columns["scores"][start : start + deals * players])
            self._test.add(shares[:, 0].reshape(deals, players).mean(axis=1))
        return True

    def report(self, end: int | None = None) -> SprtReport:
        return super().report(self._test.deals * self.game.players if self.decided() else end)


def sprt(
    game: Game | str,
    agents: Agents,
    games: int | None = None,
    *,
    players: int | None = None,
    elo0: float = 0,
    elo1: float = 20,
    alpha: float = 0.05,
    beta: float = 0.05,
    seed: int | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
    progress: bool = False,
    backend: str = "local",
    address: str | None = None,
) -> SprtReport:
    """Plays a match until it is clear whether the first agent is better, or `games` are played.

    An agent that is only `elo0` above the others is called better with probability `alpha`, and one
    that is `elo1` above them is called not better with probability `beta`. The other arguments are
    those of `match`.
    """
    hypotheses = Hypotheses(
        real_number("elo0", elo0, -_MAX_ELO, _MAX_ELO),
        real_number("elo1", elo1, -_MAX_ELO, _MAX_ELO),
        real_number("alpha", alpha, 1e-9, 0.49),
        real_number("beta", beta, 1e-9, 0.49),
    )
    if elo0 >= elo1:
        raise ValueError(f"elo0 must be below elo1, but they are {elo0:g} and {elo1:g}")
    if len(agents := listed(agents)) < 2:
        raise ValueError("a sequential test needs the agent to test, and one to compare it with")
    games = DEFAULT_MOST_GAMES if games is None else games
    contest = _Sprt(game_of(game, players), agents, games, hypotheses)
    return contest.run(seed, threads, out, progress, backend, address)
