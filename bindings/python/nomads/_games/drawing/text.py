"""Boards for the terminal: plain ASCII, apart from names, in at most 80 columns."""

import textwrap
from collections.abc import Iterable

from nomads._base.checks import counted
from nomads._model.state import Table

COLUMNS = 80


def wrapped(lines: Iterable[str]) -> list[str]:
    return [part for line in lines for part in _wrapped(line)]


def _wrapped(line: str) -> list[str]:
    indent = " " * (4 + len(line) - len(line.lstrip()))
    return textwrap.wrap(line, COLUMNS, subsequent_indent=indent, break_on_hyphens=False) or [""]


def listed(items: Iterable[object], between: str = " ") -> str:
    return between.join(map(str, items)) or "none"


def seat_line(table: Table, seat: int) -> str:
    mark = ">" if table["player"] == seat else " "
    return f"{mark} Seat {seat}: {counted(table['scores'][seat], 'point')}"
