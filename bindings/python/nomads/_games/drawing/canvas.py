"""A sheet of SVG. Text and attributes are escaped here, and nowhere else."""

import contextlib
import copy
import functools
from collections.abc import Iterable, Iterator
from html import escape

from nomads._base.checks import printable
from nomads._games.seats import UNNAMED, Seats

Point = tuple[float, float]
Spot = tuple[Point, Point | None]
"""The middle and the size of a thing that a move can point at."""
Style = str | float | None

INK = "#2b2620"
FAINT = "#6f675a"
RULE = "#cfc5b1"
PAPER = "#faf6ec"
WHITE = "#ffffff"

PANEL = 354
"""The width that fits a phone."""

_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"


def width_of(text: str, size: float) -> float:
    """An estimate, since the font is the viewer's."""
    narrow = sum(letter in " .,:;'-·fijlrtI" for letter in text)
    wide = sum(letter in "mwMW%" or letter > "\u2e7f" for letter in text)
    return size * (0.57 * len(text) - 0.27 * narrow + 0.35 * wide)


def shortened(text: str, size: float, room: float) -> str:
    if width_of(text, size) <= room:
        return text
    while text and width_of(f"{text}…", size) > room:
        text = text[:-1]
    return f"{text}…"


@functools.lru_cache(maxsize=8192)  # a picture has the same few values thousands of times
def _written(value: Style) -> str:
    return escape(printable(value)) if isinstance(value, str) else f"{round(value or 0, 2):g}"


def _attributes(style: dict[str, Style]) -> str:
    return "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_written(value)}"'
        for key, value in style.items()
        if value is not None
    )


class Canvas:
    """Keywords are SVG attributes, with _ for -. It has no ids or style sheet, which would leak
    between the pictures of one notebook."""

    def __init__(self, seats: Seats = UNNAMED) -> None:
        self.seats = seats
        self.spots: dict[str, Spot] = {}
        self._parts: list[str] = []
        self._in_panels = 0
        self._never_hidden: list[str] = []

    def layer(self, over_picture: bool) -> "Canvas":
        """Another sheet with the same spots: a copy, or else a blank one."""
        sheet = copy.copy(self)
        sheet._parts = list(self._parts) if over_picture else []
        return sheet

    @contextlib.contextmanager
    def never_hidden(self) -> Iterator[None]:
        """What is drawn within, outside any moved group, is drawn again by `uncover`."""
        first = len(self._parts)
        yield
        self._never_hidden += self._parts[first:]

    def uncover(self) -> None:
        self._parts += self._never_hidden

    def end_panel(self, at: Point, size: Point, least_scale: float = 1) -> None:
        """Makes a panel of what was drawn since the last, for the page to place on any screen.

        It should be at most PANEL wide, unless it is a map, which may shrink and is then panned.
        """
        box = " ".join(f"{length:.0f}" for length in (*at, *size))
        style: dict[str, Style] = {"data_panel": box, "data_least_scale": least_scale}
        self._parts.insert(self._in_panels, f"<g{_attributes(style)}>")
        self._parts.append("</g>")
        self._in_panels = len(self._parts)

    def add(self, tag: str, content: str = "", **style: Style) -> None:
        end = f">{_written(content)}</{tag}>" if content else "/>"
        self._parts.append(f"<{tag}{_attributes(style)}{end}")

    @contextlib.contextmanager
    def group(
        self, at: Point | None = None, scale: float = 1, title: str = "", **style: Style
    ) -> Iterator[None]:
        moved = None if at is None else f"translate({at[0]:.1f} {at[1]:.1f})"
        transform = moved if scale == 1 else f"{moved} scale({scale:.3g})"
        self._parts.append(f"<g{_attributes({'transform': transform, **style})}>")
        if title:
            self.add("title", title)
        yield
        self._parts.append("</g>")

    def spot(
        self, name: str | None, middle: Point, size: Point | None, title: str = ""
    ) -> contextlib.AbstractContextManager[None]:
        """A group drawn around `middle`, which advice can mark and the page can make clickable.

        Its first shape is its outline. `size` is that of the frame to mark it with, if any.
        """
        if name is not None:
            self.spots.setdefault(name, (middle, size))
        return self.group(middle, title=title, data_spot=name)

    def box(self, width: float, height: float, fill: str, **style: Style) -> None:
        """A rounded rectangle around (0, 0)."""
        defaults: dict[str, Style] = {"rx": 5, "fill": fill, "stroke": FAINT}
        self.rect(-width / 2, -height / 2, width, height, **defaults | style)

    def rect(self, x: float, y: float, width: float, height: float, **style: Style) -> None:
        self.add("rect", "", x=x, y=y, width=width, height=height, **style)

    def circle(self, x: float, y: float, radius: float, **style: Style) -> None:
        self.add("circle", "", cx=x, cy=y, r=radius, **style)

    def path(self, outline: str, **style: Style) -> None:
        self.add("path", "", d=outline, **style)

    def line(self, points: Iterable[Point], **style: Style) -> None:
        self.path("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points), fill="none", **style)

    def text(
        self,
        x: float,
        y: float,
        text: object,
        size: float = 13,
        anchor: str | None = None,
        bold: bool = False,
        fill: str = INK,
    ) -> None:
        """`y` is the middle of the line."""
        weight = "bold" if bold else None
        style: dict[str, Style] = {"text_anchor": anchor, "font_weight": weight, "fill": fill}
        self.add("text", str(text), x=x, y=y + 0.35 * size, font_size=size, **style)

    def finish(self, width: float, height: float, label: str) -> str:
        size = f'width="{width:.0f}" height="{height:.0f}"'
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
                f'viewBox="0 0 {width:.0f} {height:.0f}" role="img" aria-label="{_written(label)}" '
                f'font-family="{_FONTS}" stroke-linejoin="round" stroke-linecap="round">',
                f'<rect {size} rx="10" fill="{PAPER}"/>',
                *self._parts,
                "</svg>\n",
            ]
        )
