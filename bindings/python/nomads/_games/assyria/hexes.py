"""The hexes of Assyria, and what stands on them."""

import math

from nomads._games.assyria.words import hungry_huts
from nomads._games.drawing.canvas import FAINT, INK, WHITE, Canvas, Point
from nomads._games.drawing.pieces import hut
from nomads._model.state import Table

RADIUS = 44
HEIGHT = 7 * RADIUS * math.sqrt(3)

LEAST_SCALE = 0.53
"""At which the widest map fits a phone."""

_FINGER = 12.1 / LEAST_SCALE
_HEXAGON = "M44,0L22,38.1H-22L-44,0L-22,-38.1H22Z"
WELL = "#2a7fb5"
_RIVER, _WATER = "#c3e0ee", "#5c9fc4"
_ZONES = {"outside": "#f1e2bb", "inside": "#cfe3ae", "tigris": _RIVER, "euphrates": _RIVER}
_WAVE = "q2.5,-4 5,0t5,0"
_TUFT = "l-3,-5m3,5v-7m0,7l3,-5"

_BERRIES = ((-6, -4), (0, -4), (6, -4), (-3, 2), (3, 2), (0, 8))
_GRAINS = "".join(f"M0,{y}q-7,-1 -6,-7q6,1 6,7q7,-1 6,-7q-6,1 -6,7" for y in (8, 2, -4))
# The fill, the line and the outline of each, about 24 units across.
_ICONS = {
    "grape": (
        "#8e5bb0",
        "#4d2a66",
        "M0,-7q0,-4 4,-5" + "".join(f"M{x - 3},{y}a3,3 0 1 0 0,-.1" for x, y in _BERRIES),
    ),
    "palm": (
        "#4d9a48",
        "#27582a",
        "M-1,12L0,-3L2,12ZM0,-3q-8,-5 -12,4q6,-4 12,-4q8,-5 12,4q-6,-4 -12,-4"
        "q-2,-9 -10,-7q6,2 10,7q2,-9 10,-7q-6,2 -10,7",
    ),
    "salt": (WHITE, "#5d6670", "M0,-10L9,-5V5L0,10L-9,5V-5ZM-9,-5L0,0L9,-5L0,0V10"),
    "barley": ("#e6b43c", "#7d5a10", "M0,12V-12" + _GRAINS),
    "date": (
        "#a5562c",
        "#572a12",
        "M-4,-5a4.2,8 15 1 0 .1,0M5,-5a4.2,8 -15 1 0 .1,0M-4,-5L1,-11L5,-5L1,-11",
    ),
    "wild": ("#f2c94c", "#7d5a10", "M0,-11L3,-4L11,-3L5,2L7,10L0,6L-7,10L-5,2L-11,-3L-3,-4Z"),
    "plow": ("#9aa3ab", "#3f464d", "M-11,-9L-6,-8L1,3L-6,-8M-3,2H5L11,9H-5ZM-1,0L10,-6"),
}


def icon(canvas: Canvas, at: Point, name: str, scale: float = 1) -> None:
    """`name` is a food or a card."""
    fill, line, outline = _ICONS[name.rstrip("123")]
    with canvas.group(at, scale):
        canvas.path(outline, fill=fill, stroke=line, stroke_width=1.1)


def corners(box: Table) -> list[str]:
    """Where a well can be: three hexes that touch, none of them between the rivers."""
    names = {
        (cell["q"], cell["r"]): cell["name"] for cell in box["hexes"] if cell["zone"] != "inside"
    }
    triples = [
        [(q, r), (q + 1, r), third] for q, r in names for third in ((q, r + 1), (q + 1, r - 1))
    ]
    return [
        "-".join(sorted(names[at] for at in triple))
        for triple in triples
        if set(triple) <= names.keys()
    ]


def width_of_map(hexes: list[Table]) -> float:
    return RADIUS * (2 + 1.5 * float(max(cell["q"] for cell in hexes)))


def draw(canvas: Canvas, at: Point, box: Table, table: Table, moves: list[str]) -> None:
    """`moves` are those that come next: they show where a well or a first ziggurat may go."""
    middles = {
        cell["name"]: (
            at[0] + RADIUS * (1 + 1.5 * cell["q"]),
            at[1] + RADIUS * math.sqrt(3) * (cell["r"] + cell["q"] / 2 + 0.5),
        )
        for cell in box["hexes"]
    }
    for cell in box["hexes"]:
        name = cell["name"]
        title = f"{name}: {cell['food']}, {cell['zone']}"
        with canvas.spot(f"place {name}", middles[name], None, title):
            canvas.path(_HEXAGON, fill=_ZONES[cell["zone"]], stroke="#a39677")
            _ground(canvas, cell["zone"], (-35, 7))
            _ground(canvas, cell["zone"], (25, 7))
            canvas.text(0, -27, name, 13, "middle", bold=True)
            _contents(canvas, cell, table, f"start {name}" in moves)
    free = [move.split()[1] for move in moves if move.startswith("well ")]
    for corner in corners(box):  # an advised turn may dig where its huts are yet to stand
        xs, ys = zip(*(middles[name] for name in corner.split("-")), strict=True)
        canvas.spots[f"well {corner}"] = (sum(xs) / 3, sum(ys) / 3), None
    for corner in dict.fromkeys(table["wells"] + free):
        with canvas.spot(name := f"well {corner}", *canvas.spots[name], name):
            if corner in free:
                canvas.circle(0, 0, _FINGER, fill=WHITE, fill_opacity=0)
            _well(canvas, dug=corner in table["wells"])


def _ground(canvas: Canvas, zone: str, at: Point) -> None:
    x, y = at
    if zone == "inside":
        canvas.path(f"M{x + 5},{y}{_TUFT}", fill="none", stroke="#6f9444", stroke_width=1.2)
    elif zone != "outside":
        waves = f"M{x},{y - 5}{_WAVE}M{x},{y}{_WAVE}"
        canvas.path(waves, fill="none", stroke=_WATER, stroke_width=1.3)


def _contents(canvas: Canvas, cell: Table, table: Table, start: bool) -> None:
    name, food = cell["name"], cell["food"]
    for seat, tribe in enumerate(table["tribes"]):
        if name in tribe["ziggurats"]:
            _ziggurat(canvas, seat, tribe["ziggurats"][name])
        elif name in tribe["huts"]:
            if name in hungry_huts(table):
                _hunger(canvas, 20)
            hut(canvas, (0, 1), seat, 1.15)
        else:
            continue
        icon(canvas, (-26, -12), food, 0.58)
        _food_name(canvas, food, INK)
        return
    if start:
        canvas.rect(-18, -17, 36, 35, rx=4, fill=WHITE, stroke=INK, stroke_dasharray="3 3")
    icon(canvas, (0, 0), food, 1.1)
    _food_name(canvas, food, FAINT)


def _food_name(canvas: Canvas, food: str, ink: str) -> None:
    with canvas.group(class_="detail"):  # which a small screen leaves out
        canvas.text(0, 26, food, 11, "middle", fill=ink)


def _hunger(canvas: Canvas, radius: float) -> None:
    canvas.circle(0, 0, radius, fill=WHITE, stroke=INK, stroke_width=1.5, stroke_dasharray="2 4")


def _ziggurat(canvas: Canvas, seat: int, levels: int) -> None:
    """The levels that are still to be built are drawn hollow."""
    colour, ink = canvas.seats.paint(seat)
    for level, (width, top, height) in enumerate(((46, 2, 16), (32, -8, 10), (18, -18, 10))):
        fill, line = (colour, ink) if level < levels else ("none", FAINT)
        dashes = None if level < levels else "2 3"
        canvas.rect(-width / 2, top, width, height, fill=fill, stroke=line, stroke_dasharray=dashes)
    canvas.text(0, 10, seat, 14, "middle", bold=True, fill=ink)


def _well(canvas: Canvas, dug: bool) -> None:
    dashes = None if dug else "2 3"
    canvas.circle(0, 0, 8.5, fill=WHITE, stroke=INK, stroke_width=1.5, stroke_dasharray=dashes)
    if dug:
        canvas.circle(0, 0, 5, fill=WELL)


def legend(canvas: Canvas, x: float, y: float) -> None:
    notes = {
        "outside": "outside: 1",
        "inside": "between: 2 points",
        "tigris": "river: camels",
    }
    for left, (zone, note) in zip((10, 122, 256), notes.items(), strict=True):
        with canvas.group((x + left, y)):
            canvas.box(20, 18, _ZONES[zone])
            _ground(canvas, zone, (-5, 3))
            canvas.text(16, 0, note, 11.5, fill=FAINT)
    with canvas.group((x + 18, y + 27), 0.8):
        _ziggurat(canvas, 0, 2)
    with canvas.group((x + 180, y + 29)):
        _well(canvas, dug=True)
    with canvas.group((x + 256, y + 29)):
        _hunger(canvas, 10)
    for left, note in ((42, "ziggurat of 2 levels"), (194, "well"), (272, "hungry hut")):
        canvas.text(x + left, y + 29, note, 11.5, fill=FAINT)
