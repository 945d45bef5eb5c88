"""Positions as SVG, as text and in words. A view's picture is drawn from the view alone."""

from nomads._base.checks import printable
from nomads._games import marks
from nomads._games.drawing.canvas import FAINT, Canvas, shortened
from nomads._games.drawing.pieces import MARGIN, hut
from nomads._games.drawing.text import wrapped
from nomads._games.kit import kit_of
from nomads._games.seats import UNNAMED, Seats
from nomads._model.state import State, View, movers_view


class Picture:
    """A position, drawn once, on which any number of turns can be marked."""

    def __init__(self, position: State | View, seats: Seats = UNNAMED) -> None:
        self._position, self._canvas = position, Canvas(seats)
        canvas = self._canvas
        self._size = width, _ = kit_of(position.game.name).draw(canvas, position)
        title, step, left = heading(position, seats), status(position, seats), MARGIN
        self._label = f"{title}. {step}."
        canvas.text(MARGIN, 30, title, 15, fill=FAINT)
        if position.player is not None:
            hut(canvas, (MARGIN + 13, 60), position.player)
            left += 34
        room = width - MARGIN if position.player is None else marks.LEFT
        canvas.text(left, 60, shortened(step, 18, room - left - 16), 18, bold=True)

    def svg(self, advice: marks.AdvisedTurn | None = None) -> str:
        if advice is None:
            return self._canvas.finish(*self._size, self._label)
        if advice.view != movers_view(self._position):
            raise ValueError("the advice is for another position")
        sheet = self._canvas.layer(over_picture=True)
        return sheet.finish(self._size[0], marks.draw(sheet, advice, self._size), self._label)

    def overlay(self, advice: marks.AdvisedTurn) -> str:
        """The marks alone."""
        sheet = self._canvas.layer(over_picture=False)
        with sheet.group(class_="advice", pointer_events="none"):
            marks.on_board(sheet, advice)
        return sheet.finish(*self._size, "")


def svg(position: State | View, advice: marks.AdvisedTurn | None = None) -> str:
    """The position as one SVG element, with the advised turn marked on it."""
    return Picture(position).svg(advice)


def text_board(position: State | View, seats: Seats = UNNAMED) -> str:
    """The position as plain lines for a terminal, with no newline at the end."""
    board = wrapped([*map(seats.named, kit_of(position.game.name).text(position)), *seats.key()])
    lines = [heading(position, seats), "", *board, "", f"{status(position, seats)}."]
    return "\n".join(map(printable, lines))


def short_board(position: State | View, seats: Seats = UNNAMED) -> list[str]:
    """For a small terminal."""
    kit = kit_of(position.game.name)
    board = wrapped(map(seats.named, kit._short_text(position)))
    return [*board, f"{', '.join([status(position, seats), *kit.progress(position)])}."]


def heading(position: State | View, seats: Seats = UNNAMED) -> str:
    """The game, how far it has got, and whose view this is."""
    parts = [position.game._title, *kit_of(position.game.name).progress(position)]
    if isinstance(position, View) and position.game._facts.hidden:
        parts.append(f"as seat {position.seat} sees it")
    return seats.named(", ".join(parts))


def status(position: State | View, seats: Seats = UNNAMED) -> str:
    """What comes next, or who has won."""
    if position.is_over:
        *others, last = (seat for seat, share in enumerate(position.returns) if share)
        if not others:
            return f"{seats.name(last)} wins"
        if any(seats.names):
            return f"{', '.join(map(seats.name, others))} and {seats.name(last)} share the win"
        return f"Seats {', '.join(map(str, others))} and {last} share the win"
    step = kit_of(position.game.name).step(position)
    return seats.named(step if position.player is None else f"Seat {position.player} to {step}")


State._repr_svg_ = View._repr_svg_ = svg
