"""The shapes that all the pictures share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nomads._games.drawing.canvas import (
    FAINT,
    INK,
    PANEL,
    RULE,
    WHITE,
    Canvas,
    Point,
    Spot,
    shortened,
    width_of,
)

MARGIN = 20
TOP = 96
"""The heading and the advice lie above this."""
GOLD = "#ffd23f"

HUT = "M-11,11V-2H-14L0,-14L14,-2H11V11Z"

_CHIP, _GAP = 26, 9
_LAPTOP = 1020  # the page's room for all the seats in a row


def hut(canvas: Canvas, at: Point, seat: int, scale: float = 1) -> None:
    """A hut or village. It bears its seat's number, so that nothing rests on colour."""
    fill, ink = canvas.seats.paint(seat)
    with canvas.group(at, scale):
        canvas.path(HUT, fill=fill, stroke=ink, stroke_width=1.5)
        canvas.text(0, 2, seat, 16, "middle", bold=True, fill=ink)


def caption(canvas: Canvas, x: float, y: float, title: str, note: str = "") -> None:
    canvas.text(x, y, title, 13, bold=True)
    if note:
        canvas.text(x + 1.25 * width_of(title, 13) + 8, y, note, 11.5, fill=FAINT)


@dataclass(frozen=True)
class Chip:
    """A card or a tile, as its name in a box."""

    text: str
    fill: str = WHITE
    spot: str | None = None
    title: str = ""
    ink: str = INK
    icon: Callable[[Canvas, Point], None] | None = None

    @property
    def width(self) -> float:
        return max(_CHIP, width_of(self.text, 12) + (32 if self.icon else 14))

    def draw(self, canvas: Canvas, middle: Point, width: float | None = None) -> None:
        width = width or self.width
        with canvas.spot(self.spot, middle, (width, _CHIP), self.title):
            canvas.box(width, _CHIP, self.fill)
            if self.icon:
                self.icon(canvas, (13 - width / 2, 0))
            canvas.text(9 if self.icon else 0, 0, self.text, 12, "middle", fill=self.ink)


def flow(canvas: Canvas, at: Point, room: float, chips: Sequence[Chip]) -> float:
    """Lays chips out in rows, the first centred on the height of `at`. Returns that of the next."""
    x, y = at
    if not chips:
        canvas.text(x, y, "empty", 11.5, fill=FAINT)
    for chip in chips:
        if x > at[0] and x + chip.width > at[0] + room:
            x, y = at[0], y + _CHIP + _GAP
        chip.draw(canvas, (x + chip.width / 2, y))
        x += chip.width + _GAP
    return y + _CHIP + _GAP


def seat_columns(players: int, width: float) -> tuple[list[float], float]:
    """Where each seat's panel begins, and how wide they are."""
    pitch = min(width - MARGIN, _LAPTOP) / players
    return [MARGIN + seat * pitch for seat in range(players)], min(pitch - MARGIN, PANEL)


def seat_bar(canvas: Canvas, at: Point, width: float, seat: int, score: int, moves: bool) -> None:
    fill, ink = canvas.seats.paint(seat) if moves else (WHITE, INK)
    with canvas.group(at):
        canvas.rect(0, 0, width, 32, rx=6, fill=fill, stroke=RULE)
        hut(canvas, (20, 17), seat, 0.85)
        name, room = canvas.seats.name(seat), width - 96 - width_of(str(score), 23)
        if moves and width_of(f"{name}, to move", 17) <= room:
            name += ", to move"
        canvas.text(40, 16, shortened(name, 17, room), 14, bold=True, fill=ink)
        canvas.text(width - 50, 16, score, 19, "end", bold=True, fill=ink)
        canvas.text(width - 45, 18, "point" if score == 1 else "points", 12, fill=ink)


def frame(canvas: Canvas, spot: Spot) -> Point:
    """Picks a spot out, and returns where its number goes."""
    (x, y), size = spot
    if size is None:
        return x + 24, y - 16
    width, height = size[0] + 3, size[1] + 3
    with canvas.group((x, y)):
        for colour, thickness in ((INK, 5.5), (GOLD, 3.2)):
            canvas.box(width, height, "none", rx=8, stroke=colour, stroke_width=thickness)
    return x - width / 2, y - height / 2
