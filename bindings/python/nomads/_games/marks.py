"""The advised turn: listed in a box, and numbered on the board."""

import textwrap
from collections import defaultdict
from typing import NamedTuple

from nomads._games.drawing.canvas import FAINT, INK, WHITE, Canvas, Point, shortened, width_of
from nomads._games.drawing.pieces import GOLD, MARGIN
from nomads._games.events import Event, told
from nomads._games.kit import events_of, kit_of
from nomads._model.state import View

LEFT = 420
_LIST_ROWS = (48, 71)
_CROSS, _LOSS = "M-17,-15L17,19M17,-15L-17,19", "#b2182b"


class AdvisedTurn(NamedTuple):
    view: View
    moves: list[str]
    value: float
    lead: float
    simulations: int
    mark: str = ""
    """Like "proven". The picture shows it in place of the simulations."""

    @property
    def events(self) -> list[Event]:
        return events_of(self.view, map(self.view.game.move, self.moves))

    @property
    def ends_in_a_draw(self) -> bool:
        """A turn that draws cards cannot be planned to its end."""
        if not self.view.game._facts.hidden:
            return False
        ahead = self.view.copy()
        return all(map(ahead._follow, self.moves)) and kit_of(ahead.game.name)._is_drawing(ahead)


def draw(canvas: Canvas, advice: AdvisedTurn, size: Point) -> float:
    """Returns the picture's height, with what the turn does written below it."""
    width, height = size
    effects = canvas.seats.named(told(advice.events, advice.view.seat))
    lines = textwrap.wrap(effects and f"This turn: {effects}.", int(width / 6.6))
    with canvas.group(class_="advice", pointer_events="none"):
        _box(canvas, advice, width)
        on_board(canvas, advice)
        for row, line in enumerate(lines):
            canvas.text(MARGIN, height + 18 * row, line)
    return height + 18 * len(lines)


def on_board(canvas: Canvas, advice: AdvisedTurn) -> None:
    kit = kit_of(advice.view.game.name)
    badges: defaultdict[Point, list[int]] = defaultdict(list)
    for number, move in enumerate(advice.moves, 1):
        names = kit.spots(advice.view, move, advice.moves[: number - 1])
        path = [canvas.spots[name] for name in names if name in canvas.spots]
        for at in kit._mark(canvas, move.split()[0], path):
            badges[at].append(number)
    for name in (name for event in advice.events for name in event.lost):
        with canvas.group(canvas.spots[name][0], class_="lost"):
            canvas.path(_CROSS, stroke=WHITE, stroke_width=8)
            canvas.path(_CROSS, stroke=_LOSS, stroke_width=4)
    for at, numbers in badges.items():
        with canvas.group(at, class_="badge"):
            for place, number in enumerate(numbers):
                _badge(canvas, (19 * place, 0), number, 10)
    canvas.uncover()


def _box(canvas: Canvas, advice: AdvisedTurn, width: float) -> None:
    left, right = LEFT + 14, width - MARGIN - 14
    canvas.rect(LEFT, 10, width - MARGIN - LEFT, 76, rx=8, fill="#fff8dc", stroke="#d9ad1c")
    verdict = f"Best turn: {advice.value:.0%} to win, lead {advice.lead:+z.1f}"
    canvas.text(left, 26, verdict, 15, bold=True)
    effort = advice.mark or f"{advice.simulations:,} simulations"
    canvas.text(right, 26, effort, 11.5, "end", fill=FAINT)
    x, row = float(left), 0
    for number, move in enumerate(advice.moves, 1):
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
    if advice.ends_in_a_draw and x + width_of("then draw", 13) <= right:
        canvas.text(x, _LIST_ROWS[row], "then draw", fill=FAINT)


def _badge(canvas: Canvas, at: Point, number: int, radius: float) -> None:
    canvas.circle(*at, radius, fill=GOLD, stroke=INK, stroke_width=1.5)
    canvas.text(*at, number, 1.25 * radius, "middle", bold=True)
