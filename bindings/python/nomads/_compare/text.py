"""Results as plain text."""

import math
from collections.abc import Sequence

from nomads._compare.statistics import Interval


def table(rows: Sequence[Sequence[object]]) -> str:
    """The first column is set to the left, and the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
        for first, *rest in cells
    )


def span(interval: Interval, layout: str) -> str:
    low, high = (format(end, layout) if math.isfinite(end) else None for end in interval)
    if low and high:
        return f"{low} to {high}"
    return f"above {low}" if low else f"below {high}" if high else "unbounded"


def percent(share: float, interval: Interval | None = None) -> str:
    if math.isnan(share):
        return "-"
    return f"{share:.1%}" + (f" ({span(interval, '.0%')})" if interval else "")


def duration(seconds: float) -> str:
    """The clock is not read for `random`, whose moves are quicker than that."""
    if not seconds:
        return "-"
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "us")
    return f"{seconds * scale:.1f} {unit}"
