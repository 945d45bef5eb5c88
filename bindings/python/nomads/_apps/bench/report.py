"""What a benchmark run measured: as data, as a table and as a plot."""

from __future__ import annotations

import platform
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.table import Table

from nomads import _core
from nomads._base.checks import printable, real_number
from nomads._base.document import json_file
from nomads._base.files import read_text
from nomads._base.version import NOMADS_VERSION
from nomads._formats.stamps import check_version, reading

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT = "nomads-bench"
VERSION = 1
AGENTS_DIVISOR = 10  # `net` and `mcts` are timed at the smaller budgets that they play with


@dataclass(frozen=True, slots=True)
class Row:
    suite: str
    work: str
    game: str
    players: int
    rate: float
    """A second: the median of the runs."""
    position: str = "opening"
    threads: int = 1
    ratio: float | None = None
    ratio_to: str | None = None
    """What the ratio is to. Their runs take turns, so that both meet the same machine."""
    nodes: int | None = None
    bytes_per_node: float | None = None
    earlier: float | None = None
    """The rate of the same work in a saved run."""

    def comparisons(self) -> list[str]:
        to_peer = [f"{self.ratio:.2f}x {self.ratio_to}"] if self.ratio else []
        return to_peer + ([f"{self.rate / self.earlier:.2f}x earlier"] if self.earlier else [])


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", listing.read_text()) if listing.exists() else None
    return named[1] if named else platform.machine()


@dataclass(frozen=True)
class SavedRun:
    """What `--json` printed."""

    heading: str
    simulations: int
    rates: dict[tuple[Any, ...], float]

    @staticmethod
    def read(path: Path) -> SavedRun:
        saved = json_file(read_text(path), printable(path)).entries
        with reading(path):
            if saved.get("format") != FORMAT:
                raise ValueError("it is not what nomads bench --json prints")
            check_version(saved, VERSION)
            try:
                rates = {_work_of(row): _rate_of(row) for row in saved["rows"]}
                return SavedRun(_heading(saved), saved["simulations"], rates)
            except (KeyError, TypeError, ValueError):
                raise ValueError(
                    "a figure is missing or damaged. Save a run again with nomads bench --json"
                ) from None


def _work_of(row: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(row[key] for key in ("suite", "work", "game", "players", "position", "threads"))


def _rate_of(row: dict[str, Any]) -> float:
    return real_number("rate", row["rate"], 1e-9, 1e18)


def _heading(run: dict[str, Any]) -> str:
    return printable(
        f"{run['processor']}, {run['instruction_set']}; {run['simulations']:,} simulations, "
        f"median of {run['runs']}; signature {run['signature']}"
    )


@dataclass
class BenchReport:
    simulations: int
    runs: int
    signature: int
    """The nodes of some seeded searches. It changes with search, the games and their weights."""
    rows: list[Row] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "nomads": NOMADS_VERSION,
            "processor": _processor(),
            "instruction_set": _core.instruction_set(),
            **asdict(self),
        }

    def heading(self) -> str:
        return _heading(self.to_dict())

    def set_beside(self, saved: SavedRun) -> None:
        self.rows = [
            replace(row, earlier=saved.rates.get(_work_of(asdict(row)))) for row in self.rows
        ]

    def tables(self) -> list[Table]:
        tables: dict[str, Table] = {}
        for row in self.rows:
            if row.suite not in tables:
                title = row.suite
                if row.suite == "agents":
                    title += f", with {self.simulations // AGENTS_DIVISOR:,} simulations"
                table = tables[row.suite] = Table(title=title, title_justify="left", box=None)
                table.add_column("game")
                table.add_column("work")
                table.add_column("a second", justify="right")
                table.add_column("")
            notes = row.comparisons()
            notes += [f"{row.bytes_per_node:,.0f} B/node"] if row.bytes_per_node else []
            work = row.work + (f", {row.position}" if row.position != "opening" else "")
            work += f", {row.threads} threads" if row.threads > 1 else ""
            tables[row.suite].add_row(
                f"{row.game} {row.players}p", work, f"{row.rate:,.0f}", ", ".join(notes)
            )
        return list(tables.values())

    def plot(self) -> Figure:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(9, 1.2 + 0.24 * len(self.rows)), layout="constrained")
        axes = figure.subplots()
        for suite in dict.fromkeys(row.suite for row in self.rows):
            places = [place for place, row in enumerate(self.rows) if row.suite == suite]
            rows = [self.rows[place] for place in places]
            bars = axes.barh(places, [row.rate for row in rows], label=suite)
            notes = [", ".join(row.comparisons()) for row in rows]
            axes.bar_label(bars, notes, padding=3, fontsize=8)
        labels = [f"{r.game} {r.players}p: {r.work}, {r.position}, {r.threads}t" for r in self.rows]
        axes.set_yticks(range(len(labels)), labels, fontsize=8)
        axes.set(xscale="log", xlabel="a second", ylim=(len(labels), -1))
        axes.set_xlim(right=8 * max((row.rate for row in self.rows), default=1))
        figure.suptitle(self.heading(), fontsize=10)
        figure.legend(loc="outside lower center", ncols=4, fontsize=8)
        return figure
