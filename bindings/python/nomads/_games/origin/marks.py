"""Where on the picture a move lies, and the arrow of an advised one."""

import math
from collections.abc import Sequence

from nomads._games.drawing.canvas import INK, WHITE, Canvas, Spot
from nomads._model.state import State, View

_ACTIONS = ("evolve", "migrate", "swap")


def spots(position: State | View, move: str, earlier: Sequence[str]) -> list[str]:
    verb, *words = move.split()
    if verb == "evolve":
        return [f"pawn {words[0]}", f"place {words[1]}"]
    if verb in _ACTIONS:
        return [f"place {word}" for word in words]
    if verb in ("play", "discard"):
        return [f"hand {words[0]}"]
    if verb not in ("hunt", "cards"):
        return [move]
    arrivals = [step.split()[-1] for step in earlier if step.split()[0] in _ACTIONS]
    arrival = arrivals[-1] if arrivals else position.table()["region"]
    colours = {region["name"]: region["colour"] for region in position.game.components["regions"]}
    return [f"place {arrival}" if verb == "hunt" else f"deck {colours[arrival]}"]


def arrow(canvas: Canvas, start: Spot, end: Spot, both_ways: bool) -> None:
    """From the edge of one region to the edge of another."""
    ((x, y), size), ((to_x, to_y), _) = start, end
    (width, height), dx, dy = size or (0, 0), to_x - x, to_y - y
    length, angle = math.hypot(dx, dy), math.degrees(math.atan2(dy, dx))
    tail = length / 2 * min(width / (abs(dx) or 1), height / (abs(dy) or 1)) - 3
    with canvas.group(transform=f"translate({x:.1f} {y:.1f}) rotate({angle:.1f})"):
        canvas.line([(tail + 5, 0), (length - tail - 5, 0)], stroke=INK, stroke_width=3.5)
        for tip, back in [(length - tail, -15), (tail, 15)][: 1 + both_ways]:
            canvas.path(f"M{tip:.1f},0l{back},-8v16Z", fill=INK, stroke=WHITE)
