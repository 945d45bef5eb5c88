"""One line-up of agents, played in every rotation of the seats."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nomads._base.checks import whole_number
from nomads._base.files import PathLike
from nomads._compare import text
from nomads._compare.contest import Contest
from nomads._compare.contestants import Agents, listed
from nomads._compare.report import Report
from nomads._compare.schedule import MAX_GAMES, Schedule
from nomads._compare.statistics import Interval, elo_of_share, share_interval
from nomads._model.game import Game, game_of
from nomads._model.state import State

DEFAULT_DEALS = 100


class MatchReport(Report):
    """The result of a match. Its own figures are the first agent's; `agents` has everyone's."""

    _kind = "match"

    @cached_property
    def _shares(self) -> NDArray[np.float64]:
        own = self._results.schedule.lineups[0] == 0  # every slot, if it is the only agent
        return np.asarray(self._results.shares[:, own].mean(axis=1))

    @property
    def win_share(self) -> float:
        """Ties are split. Between equals it is 1 / players."""
        return float(self._shares.mean())

    @cached_property
    def interval(self) -> Interval:
        """The 95% interval of the win share, over deals."""
        return share_interval(self._shares, self._results.deals, self.game.players)

    @property
    def lead(self) -> float:
        """The mean of its score less the best other score."""
        return self.agents[0].lead

    @property
    def elo(self) -> float:
        """The rating that gives this win share, with one tied game added to keep it finite."""
        players = self.game.players
        return elo_of_share((self.win_share * self.games + 1 / players) / (self.games + 1), players)

    @property
    def elo_interval(self) -> Interval:
        """One end is infinite after a clean sweep."""
        low, high = (elo_of_share(share, self.game.players) for share in self.interval)
        return low, high

    def _figures(self) -> dict[str, Any]:
        names = ["win_share", "interval", "lead", "elo", "elo_interval"]
        return {name: getattr(self, name) for name in names}

    def _headline(self) -> str:
        return f"win share {self.win_share:.1%} ({text.span(self.interval, '.1%')})"

    def _sections(self) -> list[str]:
        rating = (
            f"{self._entries[0]._label}: {self.elo:+z.0f} Elo "
            f"(95% interval: {text.span(self.elo_interval, '+z.0f')})"
        )
        return [self._standings_table(range(len(self.agents))), self._seats_table(), rating]


def match_schedule(players: int, agents: int, games: int) -> Schedule:
    if not 1 <= agents <= players:
        raise ValueError(
            f"a match of {players} players takes 1 to {players} agents, "
            f"not {agents}: a tournament takes more"
        )
    lineup = np.minimum(np.arange(players), agents - 1)
    return Schedule(lineup[None], 1, whole_number("games", games, 1, MAX_GAMES))


def match_contest(game: Game, agents: int, games: int) -> Contest[MatchReport]:
    return Contest("match", game, match_schedule(game.players, agents, games), MatchReport)


def match(
    game: Game | str,
    agents: Agents,
    games: int | None = None,
    *,
    players: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
    progress: bool = False,
    backend: str = "local",
    address: str | None = None,
    starts: Iterable[State] | None = None,
    time_limit: float | None = None,
) -> MatchReport:
    """Plays `games` games, or 100 deals, with each deal in every rotation of the seats.

    An agent is a spec or an object with `choose(view)`, and the last one fills the remaining seats.
    A dict gives the agents labels. `threads` games run at once: by default, the cores divided by
    the agents' own threads. With `out`, each game is saved in that folder as it ends, and the same
    call goes on after a kill. `backend="processes"` plays the same games in `threads` processes,
    and `backend="ray"` on the cluster at `address`.

    Exactly `games` are played, even if that leaves the last deal short. Each takes a few hundred
    bytes of memory, and in a long match the moves go to a temporary file. `progress` shows the
    running result on standard error.

    Deals take any `starts` in turn, with no random opening. With `time_limit`, an agent that takes
    more seconds than that over a move, or fails, forfeits the game, and the match goes on. Its seat
    plays on at random, and its score is put below all the others. A Python agent's call is
    interrupted at the limit by SIGALRM. That cannot reach a match off the main thread, or another
    library's native code, where a move is judged when it comes.
    """
    game, given = game_of(game, players), listed(agents)
    games = DEFAULT_DEALS * game.players if games is None else games
    contest = match_contest(game, len(given), games)
    return contest.run(given, seed, threads, out, progress, backend, address, starts, time_limit)
