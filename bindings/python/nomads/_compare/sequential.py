"""A match that stops as soon as a sequential test is decided."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from nomads._base.files import PathLike
from nomads._compare.contest import Contest
from nomads._compare.contestants import Agents, Entry, listed
from nomads._compare.matches import MatchReport, match_schedule
from nomads._compare.results import Results
from nomads._compare.sequential_tests import (
    ELO0,
    ELO1,
    Hypotheses,
    SequentialTest,
    Verdict,
    sequential_test,
)
from nomads._model.game import Game, game_of
from nomads._model.state import State

DEFAULT_MOST_GAMES = 120_000

_DEALS_AT_ONCE = 1024


class SprtReport(MatchReport):
    """A match that stopped when the test was decided, which flatters its win share a little."""

    _kind = "sprt"

    def __init__(
        self, game: Game, seed: int, entries: list[Entry], results: Results, test: SequentialTest
    ) -> None:
        super().__init__(game, seed, entries, results)
        self.verdict: Verdict = test.verdict
        self.llr = test.llr
        """The log-likelihood ratio of `elo1` to `elo0`, or of `lead1` to `lead0`."""
        self.bounds = test.hypotheses.bounds
        """The test stops when the ratio leaves these."""
        self._hypotheses = test.hypotheses

    def _figures(self) -> dict[str, Any]:
        test = {"verdict": self.verdict, "llr": self.llr, "bounds": self.bounds}
        name, low, high = self._hypotheses.tested
        errors = {"alpha": self._hypotheses.alpha, "beta": self._hypotheses.beta}
        return super()._figures() | test | {f"{name}0": low, f"{name}1": high} | errors

    def _ratio(self) -> str:
        return f"LLR {self.llr:+z.2f} ({self.bounds[0]:+.2f}, {self.bounds[1]:+.2f})"

    def _headline(self) -> str:
        return f"{self.verdict}, {self._ratio()}, win share {self.win_share:.1%}"

    def _sections(self) -> list[str]:
        test = self._hypotheses
        name, low, high = test.tested
        unit = "Elo" if name == "elo" else "points of lead"
        verdict = (
            f"Sequential test of {high:+g} {unit} against {low:+g}, with alpha "
            f"{test.alpha:g} and beta {test.beta:g}: {self._ratio()}\nVerdict: {self.verdict}"
        )
        return [*super()._sections(), verdict]


class Sprt(Contest[SprtReport]):
    stops_early = True

    def __init__(self, game: Game, agents: int, games: int, hypotheses: Hypotheses) -> None:
        if agents < 2:
            raise ValueError(
                "a sequential test needs the agent to test, and one to compare it with"
            )
        self._test = sequential_test(hypotheses, game.players)
        report = partial(SprtReport, test=self._test)
        schedule = match_schedule(game.players, agents, games)
        super().__init__("sprt", game, schedule, report, asdict(hypotheses))

    def decided(self) -> bool:
        """A deal counts once it and all before it are complete, whichever finished first."""
        players = self.game.players
        while self._test.verdict == "undecided":
            start = self._test.deals * players
            played = self.ledger.played[start : start + _DEALS_AT_ONCE * players]
            deals = int(np.append(played, False).argmin()) // players
            if not deals:
                return False
            scores = self.ledger.columns["scores"][start : start + deals * players]
            self._test.add(self._test.values_of(scores).reshape(deals, players).mean(axis=1))
        return True

    def report(self, end: int | None = None) -> SprtReport:
        return super().report(self._test.deals * self.game.players if self.decided() else end)


def sprt(
    game: Game | str,
    agents: Agents,
    games: int | None = None,
    *,
    players: int | None = None,
    elo0: float = ELO0,
    elo1: float = ELO1,
    lead0: float | None = None,
    lead1: float | None = None,
    alpha: float = 0.05,
    beta: float = 0.05,
    seed: int | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
    progress: bool = False,
    backend: str = "local",
    address: str | None = None,
    starts: Iterable[State] | None = None,
    time_limit: float | None = None,
) -> SprtReport:
    """Plays a match until it is clear whether the first agent is better, or `games` are played.

    An agent that is only `elo0` above the others is called better with probability `alpha`, and one
    that is `elo1` above them is called not better with probability `beta`. With `lead1`, the test
    is of that gain in points against `lead0`, which is 0 unless given. The other arguments are
    those of `match`.
    """
    hypotheses = Hypotheses.checked(elo0, elo1, alpha, beta, lead0, lead1)
    given, games = listed(agents), DEFAULT_MOST_GAMES if games is None else games
    contest = Sprt(game_of(game, players), len(given), games, hypotheses)
    return contest.run(given, seed, threads, out, progress, backend, address, starts, time_limit)
