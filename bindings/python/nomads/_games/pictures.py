"""Positions as SVG, as text and in words. A view's picture is drawn from the view alone."""

from nomads._base.checks import printable
from nomads._games import marks
from nomads._games.drawing.canvas import FAINT, Canvas, shortened
from nomads._games.drawing.pieces import MARGIN, hut
from nomads._games.drawing.text import wrapped
from nomads._games.kit import kit_of
from nomads._model.state import State, View, movers_view


def svg(position: State | View, advice: marks.AdvisedTurn | None = None) -> str:
    """The position as one SVG element, with the advised turn marked on it."""
    if advice is not None and advice.view != movers_view(position):
        raise ValueError("the advice is for another position")
    canvas = Canvas()
    width, height = kit_of(position.game.name).draw(canvas, position)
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
    board = wrapped(kit_of(position.game.name).text(position))
    return "\n".join(map(printable, [heading(position), "", *board, "", f"{status(position)}."]))


def heading(position: State | View) -> str:
    """The game, how far it has got, and whose view this is."""
    parts = [position.game._title, *kit_of(position.game.name).progress(position)]
    if isinstance(position, View) and position.game._facts.hidden:
        parts.append(f"as seat {position.seat} sees it")
    return ", ".join(parts)


def status(position: State | View) -> str:
    """What comes next, or who has won."""
    if position.is_over:
        winners = [str(seat) for seat, share in enumerate(position.returns) if share]
        if len(winners) == 1:
            return f"Seat {winners[0]} wins"
        return f"Seats {', '.join(winners[:-1])} and {winners[-1]} share the win"
    step = kit_of(position.game.name).step(position)
    return step if position.player is None else f"Seat {position.player} to {step}"


State._repr_svg_ = View._repr_svg_ = svg
