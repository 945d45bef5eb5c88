"""Places for the regions of a map: near their longitude and latitude, but clear of each other."""

import functools

import numpy as np
from numpy.typing import NDArray

from nomads._games.drawing.canvas import Point

Links = tuple[tuple[int, int], ...]
_Points = NDArray[np.complex128]
_Reals = NDArray[np.float64]

_ROUNDS = 120
_ACROSS, _DOWN = 98, 68
"""The least distance between the middles of two regions. The other lengths are shares of it."""
_OVER_WATER = 1.28
_CLEAR_OF_LINKS = 0.6


@functools.lru_cache(maxsize=8)
def spread(
    places: tuple[Point, ...] | None, continents: tuple[str, ...], links: Links, size: Point
) -> list[Point]:
    """Middles from (0, 0) to `size`. With no `places`, the links alone give the shape."""
    count, right, bottom = len(continents), size[0] / _ACROSS, size[1] / _DOWN
    ends = np.array(links, dtype=np.intp).reshape(-1, 2)
    east, north = _from_links(count, ends) if places is None else np.array(places).T
    nudge = 0.01 * np.exp(2.4j * np.arange(count))  # so that regions in one place can part
    points = home = right * _evened(east) + 1j * bottom * _evened(-north) + nudge
    apart = np.where(np.equal.outer(continents, continents), 1, _OVER_WATER)
    for done in np.linspace(0, 1, _ROUNDS):
        pull = 0.08 * max(0, 1 - 1.5 * done) * (home - points)
        points = points + pull + 0.4 * _off_others(points, apart) + 0.25 * _off_links(points, ends)
        points = points.real.clip(0, right) + 1j * points.imag.clip(0, bottom)
    return [(point.real * _ACROSS, point.imag * _DOWN) for point in points.tolist()]


def _from_links(count: int, ends: NDArray[np.intp]) -> _Reals:
    """Classical scaling of the distances in steps."""
    steps = np.where(np.eye(count), 0, np.inf)
    steps[ends[:, 0], ends[:, 1]] = steps[ends[:, 1], ends[:, 0]] = 1
    for via in range(count):
        steps = np.minimum(steps, steps[:, [via]] + steps[[via]])
    steps[np.isinf(steps)] = steps[np.isfinite(steps)].max() + 1
    centring = np.eye(count) - 1 / count
    axes = np.linalg.eigh(-centring @ steps**2 @ centring)[1]
    return np.asarray(axes.T[[-1, -min(2, count)]])


def _evened(axis: _Reals) -> _Reals:
    """From 0 to 1, with crowded stretches widened."""
    scaled = (axis - axis.min()) / max(np.ptp(axis), 1e-9)
    ranks = axis.argsort(kind="stable").argsort() / max(len(axis) - 1, 1)
    return np.asarray(0.4 * scaled + 0.6 * ranks)


def _off_others(points: _Points, apart: _Reals) -> _Points:
    offsets = points[:, None] - points
    boxy = np.sqrt(np.sqrt(np.square(offsets.real**2) + np.square(offsets.imag**2))) + 1e-9
    return np.asarray((offsets * np.maximum(apart / boxy - 1, 0)).sum(axis=1))


def _off_links(points: _Points, ends: NDArray[np.intp]) -> _Points:
    """Parts each link from the regions that it would pass under, and so seem to join."""
    starts, spans = points[ends[:, 0]], points[ends[:, 1]] - points[ends[:, 0]] + 1e-9
    seen = (points[:, None] - starts) * (1 / spans)  # as if each link ran from 0 to 1
    aside = seen.imag * abs(spans)
    shortfall = np.maximum(_CLEAR_OF_LINKS - abs(aside), 0) * (abs(seen.real - 0.5) < 0.45)
    pushes = np.copysign(shortfall, aside) * (1j * spans / abs(spans))
    total: _Points = pushes.sum(axis=1)
    np.subtract.at(total, ends.ravel(), np.repeat(pushes.sum(axis=0) / 2, 2))
    return total
