"""The picture of a tournament."""

import math
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from nomads._base.figures import Plot
from nomads._compare.statistics import Interval

_INK = "#1f4e79"
_LABEL_WIDTH = 36
_MOST_CELLS_LABELLED = 16


def draw(
    title: str,
    labels: list[str],
    ratings: list[tuple[float, Interval]],
    anchor: int,
    cross_table: NDArray[np.float64],
) -> Figure:
    """Everything is in the order of rank."""
    count = len(labels)
    square = min(max(0.5 * count, 2.0), 12.0)
    figure = Plot((7 + square, 1.3 + max(square, 0.3 * count)), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=[4.5, square])
    figure.suptitle(title, fontsize="medium")
    _draw_cross_table(right, cross_table)
    _draw_ratings(left, ratings)
    names = [_fitted(f"{rank}. {label}") for rank, label in enumerate(labels, 1)]
    left.set_yticks(range(count), names, parse_math=False)
    left.set_xlabel(f"Elo above agent {anchor + 1}, with 95% intervals")
    return figure


def _fitted(label: str) -> str:
    """Cut in the middle, since specs differ at the end, where a cheat is also marked."""
    if len(label) > 2 * _LABEL_WIDTH:
        label = f"{label[: _LABEL_WIDTH - 3]}...{label[-_LABEL_WIDTH:]}"
    return textwrap.fill(label, _LABEL_WIDTH)


def _draw_ratings(axes: Axes, ratings: list[tuple[float, Interval]]) -> None:
    finite = [x for elo, ends in ratings for x in (elo, *ends) if math.isfinite(x)]
    margin = 0.12 * (max(finite) - min(finite)) or 50
    least, most = min(finite) - margin, max(finite) + margin
    axes.axvline(0, color="0.75", linewidth=1)
    for row, (elo, (low, high)) in enumerate(ratings):
        axes.hlines(row, max(low, least), min(high, most), color=_INK)
        for end, edge, arrow in [(low, least, "<"), (high, most, ">")]:
            shown, marker = (end, "|") if math.isfinite(end) else (edge, arrow)
            axes.plot(shown, row, marker, color=_INK, clip_on=False)
        axes.plot(elo, row, "o", color=_INK)
        axes.annotate(
            f"{elo:+z.0f}",
            (elo, row),
            (0, 5),
            textcoords="offset points",
            ha="center",
            size="small",
        )
    axes.set_xlim(least, most)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)


def _draw_cross_table(axes: Axes, shares: NDArray[np.float64]) -> None:
    count = len(shares)
    axes.imshow(shares, cmap="RdBu", vmin=0, vmax=1, aspect="auto")
    if count <= _MOST_CELLS_LABELLED:
        for (row, column), share in np.ndenumerate(shares):
            if not math.isnan(share):
                ink = "white" if abs(share - 0.5) > 0.3 else "black"
                axes.text(column, row, f"{100 * share:.0f}", ha="center", va="center", color=ink)
    ticks = range(0, count, math.ceil(count / 25))
    axes.set_xticks(ticks, [str(tick + 1) for tick in ticks])
    axes.set_xlabel("% finished ahead of agent")
    axes.tick_params(left=False, bottom=False)
    axes.spines[:].set_visible(False)
