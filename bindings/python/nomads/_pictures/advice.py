"""The advised turn: listed in a box, and numbered on the board."""

import math
from collections import defaultdict

from nomads._pictures.canvas import FAINT, INK, WHITE, Canvas, Point, Spot, shortened, width_of
from nomads._pictures.pieces import GOLD, HUT, MARGIN
from nomads._pictures.steps import spots_of
from nomads._result import SearchResult

LEFT = 420
_LIST_ROWS = (48, 71)


def draw(canvas: Canvas, advice: SearchResult, width: float) -> None:
    turn = [move.text for move in advice.moves[0].turn]
    with canvas.group(class_="advice", pointer_events="none"):
        _box(canvas, advice, turn, width)
        badges: defaultdict[Point, list[int]] = defaultdict(list)
        for number, move in enumerate(turn, 1):
            verb, names = move.split()[0], spots_of(advice.view, move, turn[: number - 1])
            path = [canvas.spots[name] for name in names if name in canvas.spots]
            for spot in path:
                badges[_mark(canvas, spot, verb)].append(number)
            if verb in ("migrate", "swap") and len(path) == 2:
                _arrow(canvas, path[0], path[1], both_ways=verb == "swap")
        for (x, y), numbers in badges.items():  # last, so that nothing crosses one
            for place, number in enumerate(numbers):
                _badge(canvas, (x + 19 * place, y), number, 10)


def ends_in_a_draw(advice: SearchResult) -> bool:
    """A turn that draws cards cannot be planned to its end."""
    if not advice.view.game._facts.hidden:
        return False
    ahead = advice.view.copy()
    for move in advice.moves[0].turn:
        ahead.play(move)
    return ahead.table().get("phase") in ("draw", "draw_to_keep")


def _box(canvas: Canvas, advice: SearchResult, turn: list[str], width: float) -> None:
    best, left, right = advice.moves[0], LEFT + 14, width - MARGIN - 14
    canvas.rect(LEFT, 10, width - MARGIN - LEFT, 76, rx=8, fill="#fff8dc", stroke="#d9ad1c")
    verdict = f"Best turn: {best.value:.0%} to win, lead {best.lead:+z.1f}"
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
    if ends_in_a_draw(advice) and x + width_of("then draw", 13) <= right:
        canvas.text(x, _LIST_ROWS[row], "then draw", fill=FAINT)


def _badge(canvas: Canvas, at: Point, number: int, radius: float) -> None:
    canvas.circle(*at, radius, fill=GOLD, stroke=INK, stroke_width=1.5)
    canvas.text(*at, number, 1.25 * radius, "middle", bold=True)


def _mark(canvas: Canvas, spot: Spot, verb: str) -> Point:
    """Picks a spot out, and returns where its number goes."""
    (x, y), size = spot
    if verb == "hut":
        with canvas.group((x, y + 2), 1.45):
            canvas.path(HUT, fill=WHITE, stroke=INK, stroke_width=1.2, stroke_dasharray="2 2.4")
        return x, y + 4
    if size is None:
        return (x, y) if verb == "well" else (x + 24, y - 16)
    width, height = size[0] + 3, size[1] + 3
    with canvas.group((x, y)):
        for colour, thickness in ((INK, 5.5), (GOLD, 3.2)):
            canvas.box(width, height, "none", rx=8, stroke=colour, stroke_width=thickness)
    return x - width / 2, y - height / 2


def _arrow(canvas: Canvas, start: Spot, end: Spot, both_ways: bool) -> None:
    """From the edge of one region to the edge of another."""
    ((x, y), size), ((to_x, to_y), _) = start, end
    (width, height), dx, dy = size or (0, 0), to_x - x, to_y - y
    length, angle = math.hypot(dx, dy), math.degrees(math.atan2(dy, dx))
    tail = length / 2 * min(width / (abs(dx) or 1), height / (abs(dy) or 1)) - 3
    with canvas.group(transform=f"translate({x:.1f} {y:.1f}) rotate({angle:.1f})"):
        canvas.line([(tail + 5, 0), (length - tail - 5, 0)], stroke=INK, stroke_width=3.5)
        for tip, back in [(length - tail, -15), (tail, 15)][: 1 + both_ways]:
            canvas.path(f"M{tip:.1f},0l{back},-8v16Z", fill=INK, stroke=WHITE)
