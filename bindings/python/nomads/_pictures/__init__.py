"""Pictures of positions, as SVG and as text."""

from nomads._checks import printable
from nomads._pictures.canvas import Canvas
from nomads._result import SearchResult
from nomads._state import State, View


def svg(position: State | View, advice: SearchResult | None = None) -> str:
    """The position as one SVG element, with the advised turn marked on it."""
    canvas, lines = Canvas(), text_board(position).split("\n")
    if advice is not None:
        lines.append(", ".join(map(str, advice.moves[0].turn)))
    for row, line in enumerate(lines, 1):
        canvas.text(20, 20 * row, line)
    return canvas.finish(900, 20 * len(lines) + 20, position.game.name)


def text_board(position: State | View) -> str:
    """The position as plain lines for a terminal, with no newline at the end."""
    return "\n".join(printable(f"{key}: {value}") for key, value in position.table().items())
