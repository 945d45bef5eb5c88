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
            if move.startswith(("migrate ", "swap ")) and len(path) == 2:
                start, end = (canvas.spots[spot][0] for spot in path)
                _arrow(canvas, start, end)
                if move.startswith("swap "):
                    _arrow(canvas, end, start)
        marked: list[str] = []
        badges = []
        for number, (move, path) in enumerate(zip(turn, paths, strict=True), 1):
            for spot in filter(canvas.spots.__contains__, path):
                (x, y), size = canvas.spots[spot]
                if move.startswith("hut "):
                    _new_hut(canvas, (x, y), number)
                    continue
                if size:
                    _frame(canvas, (x, y), size)
                left, top = (x - size[0] / 2 - 2, y - size[1] / 2 - 2) if size else (x + 24, y - 16)
                badges.append(((left + 19 * marked.count(spot), top), number))
                marked.append(spot)
        for at, number in badges:  # last, so that no frame crosses one
            _badge(canvas, at, number, 10)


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


def _frame(canvas: Canvas, middle: Point, size: Point) -> None:
    with canvas.group(middle):
        for colour, thickness in ((INK, 5.5), (GOLD, 3.2)):
            canvas.box(
                size[0] + 3, size[1] + 3, "none", rx=8, stroke=colour, stroke_width=thickness
            )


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
