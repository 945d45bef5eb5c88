"""The advised turn: listed in a box, and numbered on the board."""

import math

from nomads._pictures.canvas import FAINT, INK, WHITE, Canvas, Point, shortened, width_of
from nomads._pictures.pieces import GOLD, HUT, MARGIN
from nomads._pictures.steps import spots_of
from nomads._result import SearchResult

LEFT = 420
_LIST_ROWS = (48, 71)


def draw(canvas: Canvas, advice: SearchResult, width: float) -> None:
    turn = [move.text for move in advice.moves[0].turn]
    with canvas.group(class_="advice", pointer_events="none"):
        _box(canvas, advice, turn, width)
        paths = [spots_of(advice.view, move, turn[:step]) for step, move in enumerate(turn)]
        for move, path in zip(turn, paths, strict=True):
            if move.startswith(("migrate", "swap")) and all(spot in canvas.spots for spot in path):
                _arrow(canvas, canvas.spots[path[0]][0], canvas.spots[path[1]][0])
                if move.startswith("swap"):
                    _arrow(canvas, canvas.spots[path[1]][0], canvas.spots[path[0]][0])
        marked: list[str] = []
        for number, (move, path) in enumerate(zip(turn, paths, strict=True), 1):
            for spot in filter(canvas.spots.__contains__, path):
                middle, (x, y) = canvas.spots[spot]
                if move.startswith("hut "):
                    _new_hut(canvas, middle, number)
                else:
                    _badge(canvas, (x + 20 * marked.count(spot), y), number, 11)
                    marked.append(spot)


def _box(canvas: Canvas, advice: SearchResult, turn: list[str], width: float) -> None:
    best, left, right = advice.moves[0], LEFT + 14, width - MARGIN - 14
    canvas.rect(LEFT, 10, width - MARGIN - LEFT, 76, rx=8, fill="#fff8dc", stroke="#d9ad1c")
    verdict = f"Best turn: {best.value:.0%} to win, lead {best.lead:+.1f}"
    canvas.text(left, 26, verdict, 15, bold=True)
    canvas.text(right, 26, f"{advice.simulations:,} simulations", 11.5, "end", fill=FAINT)
    x, row = float(left), 0
    for number, move in enumerate(turn, 1):
        text = shortened(move, 13, right - left - 50)
        length = width_of(text, 13) + 34
        if x + length > right:
            if row == len(_LIST_ROWS) - 1:
                canvas.text(x - 6, _LIST_ROWS[row], "…")
                return
            x, row = left, row + 1
        _badge(canvas, (x + 9, _LIST_ROWS[row]), number, 9)
        canvas.text(x + 22, _LIST_ROWS[row], text)
        x += length


def _badge(canvas: Canvas, at: Point, number: int, radius: float) -> None:
    canvas.circle(*at, radius, fill=GOLD, stroke=INK, stroke_width=1.5)
    canvas.text(*at, number, 1.25 * radius, "middle", bold=True)


def _new_hut(canvas: Canvas, at: Point, number: int) -> None:
    with canvas.group((at[0], at[1] + 2), 1.25):
        canvas.path(HUT, fill=GOLD, stroke=INK, stroke_width=1.3, stroke_dasharray="2.5 2.5")
        canvas.text(0, 2, number, 14, "middle", bold=True)


def _arrow(canvas: Canvas, start: Point, end: Point) -> None:
    """A curve that stops short of both ends, so that it hides neither."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length = math.hypot(dx, dy)
    angle = math.degrees(math.atan2(dy, dx))
    with canvas.group(start), canvas.group(transform=f"rotate({angle:.1f})", fill="none"):
        tip = length - 22
        curve = f"M20,-14Q{length / 2:.0f},-40 {tip:.0f},-14m-5,-11l5,11l-12,1"
        for colour, thickness in ((WHITE, 9), (INK, 6.5), (GOLD, 3.5)):
            canvas.path(curve, stroke=colour, stroke_width=thickness)
