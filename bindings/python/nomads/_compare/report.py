"""What the reports of matches and tournaments share."""

import csv
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nomads._base.checks import counted, printable
from nomads._base.files import PathLike, typed_path
from nomads._base.saving import blame_file
from nomads._base.version import NOMADS_VERSION
from nomads._compare import text
from nomads._compare.contestants import Entry
from nomads._compare.results import Records, Results
from nomads._compare.statistics import Interval, mean_interval, share_interval
from nomads._formats.stamps import stamp
from nomads._model.game import Game
from nomads._model.record import Record

VERSION = 1

_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Standing(Entry):
    """How one agent did. If it filled several seats, each figure is the mean over them."""

    games: int
    win_share: float
    interval: Interval
    lead: float
    """The mean of its score less the best other score."""
    lead_interval: Interval
    by_seat: tuple[float, ...]
    """Its win share in each seat, or NaN where it never sat."""
    seconds_per_move: float
    """Forced moves count as moves, and `random` is not timed."""
    simulations_per_move: float
    """Of native searches alone. Forced moves count as moves, and take no simulations."""
    interval_by_seat: tuple[Interval, ...] = ()
    """The 95% interval of each figure in `by_seat`."""
    forfeits: int = 0
    """How often it ran out of time or failed, in a run with a time limit."""


class Report(ABC):
    _kind: str

    def __init__(self, game: Game, seed: int, entries: list[Entry], results: Results) -> None:
        self.game = game
        self.seed = seed
        self._entries = entries
        self._results = results

    @property
    def games(self) -> int:
        return len(self._results)

    @property
    def deals(self) -> int:
        return _distinct(self._results.deals)

    @property
    def distinct_games(self) -> int:
        """The number of games that differ in their start or in any move."""
        results = self._results
        if not (starts := results.schedule.starts):
            return _distinct(results.digests)
        keys = np.array([start.key() for start in starts], np.uint64)
        return _distinct(results.digests ^ keys[results.schedule.start_numbers(results.numbers)])

    @property
    def records(self) -> Sequence[Record]:
        """One for each game, in the order of the rows."""
        return Records(self.game, self._results)

    @cached_property
    def agents(self) -> tuple[Standing, ...]:
        """In the order in which they were named."""
        results = self._results
        agents, seats, shares, leads = results.agents, results.seats, results.shares, results.leads
        return tuple(
            _standing(entry, results, agents == index, seats, shares, leads)
            for index, entry in enumerate(self._entries)
        )

    def columns(self) -> dict[str, NDArray[Any]]:
        """One row for each game, as arrays by name: `pandas.DataFrame(report.columns())`.

        A row has `game`, `deal` and `steps`. For each place k in the line-up, with the first agent
        at 0, it has `agent_k`, `seat_k`, `score_k`, `share_k`, and that game's `moves_k`,
        `simulations_k` and `seconds_k`. Where they apply, it also has `start` and `forfeit_k`.
        """
        results = self._results
        names = np.array([entry.name for entry in self._entries], dtype=object)
        columns: dict[str, NDArray[Any]] = {
            "game": results.numbers.copy(),
            "deal": results.deals.copy(),
            "steps": results.lengths.copy(),
        }
        if results.schedule.starts:
            columns["start"] = results.schedule.start_numbers(results.numbers)
        per_slot: dict[str, NDArray[Any]] = {
            "agent": names[results.agents],
            "seat": results.seats,
            "score": results.scores,
            "share": results.shares,
            "moves": results.decisions,
            "simulations": results.simulations,
            "seconds": results.seconds.astype(float).round(7),
        }
        if results.schedule.time_limit is not None:
            per_slot["forfeit"] = results.forfeits > 0
        for slot in range(self.game.players):
            columns |= {f"{name}_{slot}": each[:, slot].copy() for name, each in per_slot.items()}
        return columns

    def rows(self) -> Iterator[dict[str, Any]]:
        """The same as `columns`, as a dict for each game."""
        columns = self.columns()
        for row in _rows(list(columns.values())):
            yield dict(zip(columns, row, strict=True))

    def to_csv(self, path: PathLike) -> None:
        """Writes the rows. A name that a spreadsheet would evaluate gets an apostrophe in front."""
        columns = self.columns()
        cells = {entry.name: _as_text(entry.name) for entry in self._entries}
        for name, column in columns.items():
            if column.dtype == object:
                columns[name] = np.array([cells[cell] for cell in column], dtype=object)
        path = typed_path(path)
        with blame_file(path), path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(columns)
            writer.writerows(_rows(list(columns.values())))

    def to_dict(self) -> dict[str, Any]:
        """The summary, ready for JSON. An unknown figure or an open end is None."""
        summary = stamp(f"{self._kind}-report", VERSION, self.game)
        summary |= {"nomads": NOMADS_VERSION, "seed": self.seed, "games": self.games}
        summary |= {"deals": self.deals, "distinct_games": self.distinct_games, **self._figures()}
        summary["agents"] = [asdict(standing) for standing in self.agents]
        return {key: _plain(value) for key, value in summary.items()}

    @abstractmethod
    def _figures(self) -> dict[str, Any]: ...

    @abstractmethod
    def _headline(self) -> str:
        """The result in a line, quick enough to show while games are played."""

    @abstractmethod
    def _sections(self) -> list[str]: ...

    def _standings_table(self, order: Iterable[int]) -> str:
        rows = [["", "win share", "95% interval", "lead", "time/move", "sims/move"]]
        rows += [
            [
                agent._label,
                f"{agent.win_share:.1%}",
                text.span(agent.interval, ".1%"),
                f"{agent.lead:+z.1f}",
                text.duration(agent.seconds_per_move),
                f"{agent.simulations_per_move:,.0f}" if agent.simulations_per_move else "-",
            ]
            for agent in (self.agents[index] for index in order)
            if agent.games
        ]
        return text.table(rows)

    def _seats_table(self) -> str:
        rows = [["win share in seat", *map(str, range(self.game.players))]]
        for agent in self.agents:
            shares = zip(agent.by_seat, agent.interval_by_seat, strict=True)
            rows.append([agent._label, *(text.percent(*share) for share in shares)])
        return text.table(rows)

    def _title(self) -> str:
        return (
            f"{self.game.name}, {self.game.players} players, seed {self.seed}: "
            f"{counted(self.games, 'game')} in {counted(self.deals, 'deal')}, "
            f"{self.distinct_games:,} distinct"
        )

    def __str__(self) -> str:
        specs = [
            f"{entry._label} = {printable(entry.spec)}"
            + (f" (weights {entry.weights[:12]})" if entry.weights else "")
            for entry in self._entries
            if entry.spec != entry.name or entry.weights
        ]
        forfeits = [
            f"{agent._label} forfeited {counted(agent.forfeits, 'time')}"
            for agent in self.agents
            if agent.forfeits
        ]
        parts = [self._title(), *self._sections(), "\n".join(forfeits), "\n".join(specs)]
        return "\n\n".join(filter(None, parts))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {counted(self.games, 'game')}: {self._headline()}>"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


def _standing(
    entry: Entry,
    results: Results,
    mine: NDArray[np.bool_],
    seats: NDArray[np.int64],
    shares: NDArray[np.float64],
    leads: NDArray[np.int32],
) -> Standing:
    players = results.schedule.players
    filled = mine.sum(axis=1)
    played = filled > 0
    if not played.any():  # in a tournament that was cut short
        nan, anything = math.nan, (-math.inf, math.inf)
        figures = 0, nan, (0.0, 1.0), nan, anything, (nan,) * players, nan, nan
        unknown = ((0.0, 1.0),) * players
        return Standing(entry.name, entry.spec, entry.weights, entry.cheats, *figures, unknown)
    deals, moves = results.deals[played], max(1, int(results.decisions[mine].sum()))
    share, lead = ((each * mine).sum(axis=1)[played] / filled[played] for each in (shares, leads))
    with np.errstate(invalid="ignore"):
        sat = seats[mine]
        by_seat = np.bincount(sat, shares[mine], players) / np.bincount(sat, minlength=players)
    return Standing(
        **asdict(entry),
        games=len(deals),
        win_share=float(share.mean()),
        interval=share_interval(share, deals, max(players, len(deals) / _distinct(deals))),
        lead=float(lead.mean()),
        lead_interval=mean_interval(lead, deals),
        by_seat=tuple(by_seat.tolist()),
        seconds_per_move=float(results.seconds[mine].sum(dtype=float)) / moves,
        simulations_per_move=int(results.simulations[mine].sum()) / moves,
        interval_by_seat=tuple(
            _seat_interval(mine & (seats == seat), shares, results.deals) for seat in range(players)
        ),
        forfeits=int(results.forfeits[mine].sum()),
    )


def _seat_interval(
    there: NDArray[np.bool_], shares: NDArray[np.float64], deals: NDArray[np.int64]
) -> Interval:
    games = np.nonzero(there)[0]
    if not len(games):
        return 0.0, 1.0
    return share_interval(shares[there], deals[games], len(games) / _distinct(deals[games]))


def _distinct(values: NDArray[Any]) -> int:
    return int(np.count_nonzero(np.diff(np.sort(values)))) + 1


def _rows(columns: list[NDArray[Any]]) -> Iterator[tuple[Any, ...]]:
    for start in range(0, len(columns[0]), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        yield from zip(*(column[part].tolist() for column in columns), strict=True)


def _as_text(name: str) -> str:
    """Only a cell that begins with a letter is sure not to be read as a formula or a number."""
    return printable(name) if name[:1].isalpha() else f"'{printable(name)}"


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
