"""Many agents at many tables, rated on one scale."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from nomads._base.checks import whole_number
from nomads._base.files import PathLike
from nomads._compare import ratings, text
from nomads._compare.contest import Contest
from nomads._compare.contestants import Agents, Entry, listed
from nomads._compare.matches import DEFAULT_DEALS
from nomads._compare.report import Report
from nomads._compare.results import Results
from nomads._compare.schedule import MAX_GAMES, Schedule
from nomads._compare.statistics import Interval
from nomads._model.game import Game, game_of
from nomads._model.state import State

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_AGENTS = 100
MAX_TABLES = 5000

_LEADERS_SHOWN = 2


@dataclass(frozen=True)
class Rating:
    name: str
    elo: float
    """Above the anchor, whose own rating and interval are 0."""
    interval: Interval
    """95%. An end is infinite if no result limits it, as after a clean sweep."""


class TournamentReport(Report):
    """The result of a tournament. Agents are always in the order in which they were named."""

    _kind = "tournament"

    def __init__(
        self, game: Game, seed: int, entries: list[Entry], results: Results, anchor: int
    ) -> None:
        super().__init__(game, seed, entries, results)
        self.anchor = anchor
        """The index of the agent whose rating is 0."""

    @cached_property
    def ratings(self) -> tuple[Rating, ...]:
        """Plackett-Luce ratings of the finishing orders, on the Elo scale."""
        results, entries = self._results, self._entries
        tables = results.schedule.tables if results.schedule.same_deals else 1
        rated = ratings.rate(
            results.agents, results.scores, results.deals, len(entries), self.anchor, tables
        )
        return tuple(Rating(entry.name, *each) for entry, each in zip(entries, rated, strict=True))

    @property
    def cross_table(self) -> NDArray[np.float64]:
        """[a, b]: how often a finished ahead of b, with ties as half. NaN if they never met."""
        ahead = ratings.head_to_head(self._results.agents, self._results.scores, len(self._entries))
        with np.errstate(invalid="ignore"):
            return ahead / (ahead + ahead.T)

    def plot(self) -> Figure:
        """The ratings, beside the cross table."""
        from nomads._compare.plot import draw

        order = self._ranking()
        return draw(
            self._title(),
            [self._entries[agent]._label for agent in order],
            [(self.ratings[agent].elo, self.ratings[agent].interval) for agent in order],
            order.index(self.anchor),
            self.cross_table[np.ix_(order, order)],
        )

    def _ranking(self) -> list[int]:
        return sorted(range(len(self.ratings)), key=lambda agent: -self.ratings[agent].elo)

    def _figures(self) -> dict[str, Any]:
        rated = [vars(rating) for rating in self.ratings]
        return {"anchor": self.anchor, "ratings": rated, "cross_table": self.cross_table.tolist()}

    def _headline(self) -> str:
        results = self._results
        elos = ratings.estimate(results.agents, results.scores, len(self._entries), self.anchor)
        leaders = np.argsort(-elos, kind="stable")[:_LEADERS_SHOWN]
        return ", ".join(f"{self._entries[each]._label} {elos[each]:+z.0f}" for each in leaders)

    def _sections(self) -> list[str]:
        order, cross = self._ranking(), self.cross_table
        rated: list[list[object]] = [["", "Elo", "95% interval", "games"]]
        crossed: list[list[object]] = [["finished ahead of", *range(1, len(order) + 1)]]
        for rank, agent in enumerate(order, 1):
            label, rating = f"{rank} {self._entries[agent]._label}", self.ratings[agent]
            interval = "anchor" if agent == self.anchor else text.span(rating.interval, "+z.0f")
            rated.append([label, f"{rating.elo:+z.0f}", interval, f"{self.agents[agent].games:,}"])
            crossed.append([label, *map(text.percent, cross[agent, order])])
        return [text.table(rated), text.table(crossed), self._standings_table(order)]


def _tables(agents: int, players: int, gauntlet: bool) -> list[tuple[int, ...]]:
    """Who sits together."""
    everyone = range(agents)
    if gauntlet:
        return [(0, *[other] * (players - 1)) for other in everyone[1:]]
    if agents < players:
        spares = itertools.combinations_with_replacement(everyone, players - agents)
        return [(*everyone, *spare) for spare in spares]
    if (count := math.comb(agents, players)) > MAX_TABLES:
        raise ValueError(
            f"a round robin of {agents} agents has {count:,} tables of {players}, and the limit is "
            f"{MAX_TABLES:,}: name fewer agents, or play a gauntlet"
        )
    return list(itertools.combinations(everyone, players))


def _schedule(agents: int, players: int, gauntlet: bool, games: int | None) -> Schedule:
    tables = np.array(_tables(agents, players, gauntlet))
    # Rotating a table never changes who follows whom, so its deals take each order in turn.
    orders = [(0, *rest) for rest in itertools.permutations(range(1, players))]
    lineups = np.concatenate([tables[:, order] for order in orders[: 1 if gauntlet else None]])
    if games is None:  # whole rounds of the line-ups, until each agent has had a match's worth
        fewest = min(int((lineups == agent).any(axis=1).sum()) for agent in range(agents))
        games = math.ceil(DEFAULT_DEALS / fewest) * len(lineups) // len(tables) * players
    most = MAX_GAMES // len(tables)
    return Schedule(lineups, len(tables), whole_number("games", games, 1, most), gauntlet)


def tournament_contest(
    game: Game, agents: int, games: int | None, gauntlet: bool, anchor: int
) -> Contest[TournamentReport]:
    if not 2 <= agents <= MAX_AGENTS:
        raise ValueError(f"a tournament takes 2 to {MAX_AGENTS} agents, not {agents}")
    anchor, gauntlet = whole_number("anchor", anchor, 0, agents - 1), bool(gauntlet)
    schedule = _schedule(agents, game.players, gauntlet, games)
    report = partial(TournamentReport, anchor=anchor)
    return Contest("tournament", game, schedule, report, {"gauntlet": gauntlet}, {"anchor": anchor})


def tournament(
    game: Game | str,
    agents: Agents,
    games: int | None = None,
    *,
    players: int | None = None,
    gauntlet: bool = False,
    anchor: int = 0,
    seed: int | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
    progress: bool = False,
    backend: str = "local",
    address: str | None = None,
    starts: Iterable[State] | None = None,
    time_limit: float | None = None,
) -> TournamentReport:
    """Plays `games` games at each table, and rates the agents against the one at index `anchor`.

    A round robin has a table for each way to fill the seats with different agents. A gauntlet has
    one for the first agent against each of the others, all with the same deals. By default, an
    agent plays about 100 deals. The other arguments are those of `match`.

    With fewer agents than seats, a round robin has a table for each way to share out the spare
    seats. A table's deals go through every order of its agents. A gauntlet's table is the match of
    the same seed. Every line-up takes any `starts` in the same order.
    """
    game, given = game_of(game, players), listed(agents)
    contest = tournament_contest(game, len(given), games, gauntlet, anchor)
    return contest.run(given, seed, threads, out, progress, backend, address, starts, time_limit)
