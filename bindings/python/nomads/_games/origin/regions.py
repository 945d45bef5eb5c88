"""The regions of Origin, and what stands on them."""

import functools
import math

import numpy as np

from nomads._games.drawing.canvas import FAINT, INK, WHITE, Canvas, Point, Spot, shortened, width_of
from nomads._games.drawing.pieces import MARGIN, TOP, Chip, hut
from nomads._games.origin.layout import spread
from nomads._model.state import Table

WIDTH, HEIGHT = 1280, 600
COLOURS = {
    "yellow": "#fbeea0",
    "orange": "#f9c58d",
    "purple": "#dbc5ee",
    "brown": "#cbb096",
    "green": "#b5dda4",
}

_SKINS = {"white": (WHITE, INK), "black": (INK, WHITE), "tan": ("#a9713c", WHITE)}
_SEA, _LAND, _STRAIT, _BORDER = "#dcebf1", "#f4eedd", "#22688f", "#8a7d66"
_REGION = (78, 46)
_INSET = (74, 42)
_BOW = 38


def pawn_chip(name: str, spot: str | None = None) -> Chip:
    skin, height, strength = name[:-2], name[-2], name[-1]
    fill, ink = _SKINS[skin]
    title = f"{name}: height {height}, strength {strength}"
    return Chip(f"{skin[0].upper()}{height}{strength}", fill, spot, title, ink)


def draw(canvas: Canvas, box: Table, table: Table) -> None:
    regions = {region["name"]: region for region in box["regions"]}
    middles = middles_of(box)
    canvas.rect(MARGIN, TOP, WIDTH, HEIGHT, rx=10, fill=_SEA)
    for thickness, colour in ((73, "#c5d6da"), (69, _LAND)):
        with canvas.group(stroke=colour, stroke_width=thickness):
            for x, y in middles.values():
                canvas.line([(x - 10, y), (x + 10, y)])
            for a, b in box["borders"]:
                if regions[a]["continent"] == regions[b]["continent"] and not _wraps(box, a, b):
                    canvas.line([middles[a], middles[b]])
    for a, b in box["borders"]:
        for stretch in _stretches(box, middles, a, b):
            canvas.line(stretch, stroke=_BORDER, stroke_width=2)
    tokens = []
    for a, b in box["straits"]:
        for start, end in _stretches(box, middles, a, b):
            canvas.line([start, end], stroke=_STRAIT, stroke_width=2.5, stroke_dasharray="2 6")
            share = 0.5 if end in middles.values() else 1 - 18 / math.dist(start, end)
            at = (start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]))
            tokens.append((at, f"{a}-{b}"))
    _name_continents(canvas, box, middles, [at for at, _ in tokens])
    for name, region in regions.items():
        _region(canvas, middles[name], region, table)
    for at, name in tokens:
        if name in table["straits"]:
            with canvas.never_hidden(), canvas.group(at, title=f"strait {name}"):
                _strait_token(canvas, **table["straits"][name])
    canvas.end_panel((MARGIN, TOP), (WIDTH, HEIGHT), least_scale=0.78)


def middles_of(box: Table) -> dict[str, Point]:
    regions = box["regions"]
    index = {region["name"]: number for number, region in enumerate(regions)}
    links = [(a, b) for a, b in box["borders"] + box["straits"] if not _wraps(box, a, b)]
    points = spread(
        tuple((region["lon"], region["lat"]) for region in regions) if _is_placed(box) else None,
        tuple(region["continent"] for region in regions),
        tuple((index[a], index[b]) for a, b in links),
        (WIDTH - 2 * _INSET[0], HEIGHT - 2 * _INSET[1]),
    )
    left, top = MARGIN + _INSET[0], TOP + _INSET[1]
    return {name: (left + x, top + y) for name, (x, y) in zip(index, points, strict=True)}


def _is_placed(box: Table) -> bool:
    """Whether every region has a place, and they are more than a filler like (0, 0)."""
    places = [(region.get("lon"), region.get("lat")) for region in box["regions"]]
    return all(None not in place for place in places) and 2 * len(set(places)) > len(places)


def _wraps(box: Table, a: str, b: str) -> bool:
    """Whether the short way between two regions is round the back of the world."""
    ends = [region.get("lon") for region in box["regions"] if region["name"] in (a, b)]
    return None not in ends and abs(ends[0] - ends[1]) > 180 and _is_placed(box)


def _stretches(box: Table, middles: dict[str, Point], a: str, b: str) -> list[tuple[Point, Point]]:
    if not _wraps(box, a, b):
        return [(middles[a], middles[b])]
    west, east = sorted([middles[a], middles[b]])
    level = (west[1] + east[1]) / 2
    return [(west, (MARGIN, level)), (east, (MARGIN + WIDTH, level))]


def _name_continents(
    canvas: Canvas, box: Table, middles: dict[str, Point], tokens: list[Point]
) -> None:
    taken = [(at, 44.0, 42.0) for at in middles.values()] + [(at, 16.0, 22.0) for at in tokens]
    for a, b in box["borders"] + box["straits"]:
        for (x, y), (far_x, far_y) in _stretches(box, middles, a, b):
            for share in (1 / 3, 1 / 2, 2 / 3):
                taken.append(((x + share * (far_x - x), y + share * (far_y - y)), 6.0, 14.0))
    for continent in dict.fromkeys(region["continent"] for region in box["regions"]):
        text = shortened(continent.replace("-", " ").upper(), 11, 110)
        half = 0.65 * width_of(text, 11)
        own = [middles[each["name"]] for each in box["regions"] if each["continent"] == continent]
        at = _open_water(tuple(own), half, tuple(taken))
        canvas.text(*at, text, 11, "middle", bold=True, fill="#55707c")
        taken.append((at, half, 16))


@functools.lru_cache(maxsize=64)  # the page draws the same map after every click
def _open_water(
    near: tuple[Point, ...], half: float, taken: tuple[tuple[Point, float, float], ...]
) -> Point:
    """The free place nearest to the middle of these points, for a name of twice `half` across."""
    xs, ys = np.arange(8, WIDTH, 8) + MARGIN, np.arange(12, HEIGHT - 8, 6) + TOP
    x, y = np.mean(near, axis=0)
    cost = np.hypot(xs - x, ys[:, None] - y)
    cost[:, abs(xs - MARGIN - WIDTH / 2) > WIDTH / 2 - half] = np.inf
    for (x, y), across, down in taken:
        columns = xs.searchsorted((x - across - half, x + across + half))
        cost[slice(*ys.searchsorted((y - down, y + down))), slice(*columns)] += WIDTH
    row, column = np.unravel_index(cost.argmin(), cost.shape)
    return float(xs[column]), float(ys[row])


def _region(canvas: Canvas, at: Point, region: Table, table: Table) -> None:
    name, colour = region["name"], region["colour"]
    standing = table["pawns"].get(name)
    owner = standing["owner"] if standing else None
    with canvas.spot(f"place {name}", at, _REGION, f"{name}: {colour}, {region['continent']}"):
        frame, thickness = (FAINT, 1) if owner is None else (canvas.seats.paint(owner)[0], 3)
        canvas.box(*_REGION, COLOURS[colour], rx=9, stroke=frame, stroke_width=thickness)
        canvas.text(0, -12, shortened(name, 11.5, 74), 11.5, "middle", bold=standing is not None)
        if name in table["tokens"]:
            with canvas.group((-25, 11), 0.92):
                _hunting_token(canvas, table["tokens"][name])
        elif standing:
            canvas.text(-30, 10, colour[0].upper(), 11, "middle")
        if not standing:
            canvas.text(9 * (name in table["tokens"]), 10, colour, 11, "middle", fill="#5c5346")
            return
        if owner is not None:
            hut(canvas, (-7, 11), owner, 0.72)
        with canvas.group((20, 10), 0.92):
            pawn_chip(standing["pawn"]).draw(canvas, (0, 0), 34)


def _hunting_token(canvas: Canvas, points: int) -> None:
    canvas.path("M0,-13L12,8H-12Z", fill="#2f6b2a", stroke="#2f6b2a", stroke_width=3)
    canvas.text(0, 1, points, 12, "middle", bold=True, fill=WHITE)


def _strait_token(canvas: Canvas, points: int, owner: int | None) -> None:
    fill, ink = (WHITE, _STRAIT) if owner is None else canvas.seats.paint(owner)
    canvas.path("M0,-12L12,0L0,12L-12,0Z", fill=fill, stroke=ink, stroke_width=1.5)
    canvas.text(0, 0, points, 12, "middle", bold=True, fill=ink)
    if owner is not None:
        hut(canvas, (13, -12), owner, 0.7)


def legend(canvas: Canvas, x: float, y: float) -> None:
    with canvas.group((x, y)):
        pawn_chip("white21").draw(canvas, (20, 0))
        canvas.text(46, 0, "white pawn (B black, T tan) of height 2, strength 1", 11.5, fill=FAINT)
        hut(canvas, (20, 29), 0, 0.76)
        with canvas.group((140, 28)):
            _strait_token(canvas, 4, None)
        with canvas.group((215, 29)):
            _hunting_token(canvas, 5)
        for left, note in ((36, "seat's village"), (156, "strait"), (232, "hunting token")):
            canvas.text(left, 28, note, 11.5, fill=FAINT)


def arrow(canvas: Canvas, start: Spot, end: Spot, both_ways: bool) -> None:
    """From the edge of one region to the edge of another, bowed to pass a strait's token."""
    ((x, y), size), ((to_x, to_y), _) = start, end
    (width, height), dx, dy = size or (0, 0), to_x - x, to_y - y
    length, angle = math.hypot(dx, dy), math.degrees(math.atan2(dy, dx))
    tail = length / 2 * min(width / (abs(dx) or 1), height / (abs(dy) or 1)) - 3
    slope = math.degrees(math.atan2(_BOW, length / 2 - tail))
    with canvas.group(transform=f"translate({x:.1f} {y:.1f}) rotate({angle:.1f})"):
        bow = f"M{tail:.1f},0Q{length / 2:.1f},{_BOW} {length - tail:.1f},0"
        canvas.path(bow, fill="none", stroke=INK, stroke_width=3.5)
        for tip, turn in [(length - tail, -slope), (tail, 180 + slope)][: 1 + both_ways]:
            place = f"translate({tip:.1f} 0) rotate({turn:.1f})"
            canvas.path("M4,0l-14,-7v14Z", fill=INK, stroke=WHITE, transform=place)
