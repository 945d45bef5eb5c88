"""Connect Four."""

from collections.abc import Iterator

from nomads._games.drawing.canvas import PAPER, RULE, Canvas, Point
from nomads._games.drawing.pieces import MARGIN, TOP
from nomads._games.kit import GameKit, register_kit
from nomads._model.state import State, View

_WIDTH, _CELL = 820, 64
_NOTES = {"board": "Rows from the top. Seat 0 plays x, and moves first."}


class ConnectFour(GameKit):
    notes = _NOTES
    worked_out = ("player", "scores")
    _rows = ("board",)
    _peer = "connect_four"

    def text(self, position: State | View) -> Iterator[str]:
        yield from (" ".join(row) for row in [*position.table()["board"], "1234567"])
        yield ""
        yield "Seat 0 plays x, and seat 1 plays o."

    def draw(self, canvas: Canvas, position: State | View) -> Point:
        rows = position.table()["board"]
        height = _CELL * len(rows) + 36
        for column, discs in enumerate(zip(*rows, strict=True)):
            middle = (_WIDTH / 2 + _CELL * (column - 3), TOP + height / 2)
            with canvas.spot(str(column + 1), middle, (_CELL - 3, height)):
                canvas.box(_CELL - 3, height, "#e9dfc6", stroke=RULE)
                canvas.text(0, 17 - height / 2, column + 1, 15, "middle", bold=True)
                for row, disc in enumerate(discs):
                    y, seat = _CELL * (row + 1) - height / 2, "xo".find(disc)
                    fill, ink = (PAPER, RULE) if seat < 0 else canvas.seats.paint(seat)
                    canvas.circle(0, y, 25, fill=fill, stroke=RULE)
                    if seat >= 0:
                        canvas.text(0, y, seat, 20, "middle", bold=True, fill=ink)
        canvas.end_panel((_WIDTH / 2 - 3.5 * _CELL, TOP), (7 * _CELL, height), least_scale=0.6)
        return _WIDTH, TOP + height + MARGIN


register_kit("connect_four", ConnectFour())
