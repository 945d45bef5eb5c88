"""Pictures of positions, as SVG and as text. A view's picture is drawn from the view alone."""

from nomads._checks import printable
from nomads._pictures import advice as marks
from nomads._pictures import assyria, connect_four, origin, text
from nomads._pictures.canvas import FAINT, Canvas, Point, shortened
from nomads._pictures.pieces import MARGIN, TOP, hut
from nomads._pictures.steps import heading, status
from nomads._result import SearchResult
from nomads._state import State, View, movers_view

_DRAWINGS = {"assyria": assyria.draw, "origin": origin.draw, "connect_four": connect_four.draw}


def svg(position: State | View, advice: SearchResult | None = None) -> str:
    """The position as one SVG element, with the advised turn marked on it."""
    if advice is not None and advice.view != movers_view(position):
        raise ValueError("the advice is for another position")
    canvas = Canvas()
    width, height = _DRAWINGS.get(position.game.name, _listing)(canvas, position)
    title, step, left = heading(position), status(position), MARGIN
    canvas.text(MARGIN, 30, title, 15, fill=FAINT)
    if position.player is not None:
        hut(canvas, (MARGIN + 13, 60), position.player)
        left += 34
    room = width - MARGIN if position.player is None else marks.LEFT
    canvas.text(left, 60, shortened(step, 18, room - left - 16), 18, bold=True)
    if advice is not None:
        marks.draw(canvas, advice, width)
    return canvas.finish(width, height, f"{title}. {step}.")


def text_board(position: State | View) -> str:
    """The position as plain lines for a terminal, with no newline at the end."""
    lines = [heading(position), "", *text.lines(position), "", f"{status(position)}."]
    return "\n".join(map(printable, lines))


def _listing(canvas: Canvas, position: State | View) -> Point:
    lines = text.lines(position)
    for row, line in enumerate(lines):
        canvas.text(MARGIN, TOP + 10 + 20 * row, line)
    return 860, TOP + 20 * len(lines) + MARGIN
