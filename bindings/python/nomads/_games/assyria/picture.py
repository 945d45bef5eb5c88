"""The picture of Assyria: the map, the common tracks beside it, and the tribes below."""

from collections import Counter

from nomads._base.checks import counted
from nomads._games.assyria import hexes
from nomads._games.assyria.hexes import icon
from nomads._games.assyria.words import (
    AFTER_HARVEST,
    DIGNITARIES,
    OFFERINGS,
    PLACES,
    REIGNS,
    huts_in_stock,
)
from nomads._games.drawing.canvas import FAINT, INK, PANEL, RULE, WHITE, Canvas, Point, Spot
from nomads._games.drawing.pieces import (
    HUT,
    MARGIN,
    TOP,
    Chip,
    caption,
    flow,
    frame,
    hut,
    seat_bar,
    seat_columns,
)
from nomads._model.state import Table

_LEAST_MAP = 500


def draw(canvas: Canvas, box: Table, table: Table, moves: list[str]) -> Point:
    used = hexes.width_of_map(box["hexes"])
    room = max(used, _LEAST_MAP)
    corner = (MARGIN + (room - used) / 2, TOP)
    hexes.draw(canvas, corner, box, table, moves)
    canvas.end_panel(corner, (used, hexes.HEIGHT), hexes.LEAST_SCALE)

    x, y = room + 2.5 * MARGIN, TOP + 8
    for part, height in ((_rounds, 62), (_market, 150), (_dignitaries, 120), (_offerings, 90)):
        part(canvas, x, y, table)
        canvas.end_panel((x, y - 8), (PANEL, height))
        y += height + 14
    hexes.legend(canvas, x, y + 2)
    canvas.end_panel((x, y - 8), (PANEL, 52))

    width = x + PANEL + MARGIN
    lefts, panel = seat_columns(len(table["tribes"]), width)
    top = TOP + hexes.HEIGHT + 14
    ends = [_tribe(canvas, (left, top), panel, table, seat) for seat, left in enumerate(lefts)]
    return width, max(ends)


def mark(canvas: Canvas, verb: str, spot: Spot) -> Point:
    """Picks out the spot of an advised move, and returns where its number goes."""
    (x, y), _ = spot
    if verb == "hut":
        with canvas.group((x, y + 2), 1.45):
            canvas.path(HUT, fill=WHITE, stroke=INK, stroke_width=1.2, stroke_dasharray="2 2.4")
        return x, y + 4
    if verb == "well":
        canvas.circle(x, y, 15, fill=hexes.WELL, stroke=WHITE, stroke_width=1.5)
        return x, y
    return frame(canvas, spot)


def _rounds(canvas: Canvas, x: float, y: float, table: Table) -> None:
    caption(canvas, x, y, "Rounds", "a flood ends each group of them")
    for reign, rounds in enumerate(REIGNS):
        turned = table["expansion"] if table["round"] in rounds else []
        cards = dict(zip(rounds, turned, strict=False))
        for number in rounds:
            now = number == table["round"]
            ink = WHITE if now else FAINT
            with canvas.group((x + 20 + 42 * (number - 1) + 10 * reign, y + 34)):
                canvas.box(40, 38, INK if now else WHITE, stroke=RULE)
                canvas.text(0, -8 * (number in cards), number, 14, "middle", bold=True, fill=ink)
                if number in cards:
                    canvas.text(0, 9, f"{cards[number]} huts", 11, "middle", fill=ink)


def _card(canvas: Canvas, at: Point, name: str, spot: str | None = None) -> None:
    with canvas.spot(spot, at, (62, 46)):
        canvas.box(68, 46, WHITE)
        copies = int(name[-1]) if name[-1].isdigit() else 1
        for copy in range(copies):
            icon(canvas, (18 * (copy - (copies - 1) / 2), -8), name, 0.8)
        canvas.text(0, 13, name, 12, "middle")


def _market(canvas: Canvas, x: float, y: float, table: Table) -> None:
    phase = table.get("phase", "harvest")
    if phase in AFTER_HARVEST:
        caption(canvas, x, y, "Market", "for sale: 1 camel for size 1, else 2")
        for column, name in enumerate([*(name for row in table["market"] for name in row), "plow"]):
            _card(canvas, (x + 33 + 72 * column, y + 44), name, f"buy {name}")
        if table["discard"] is not None:
            discards = counted(len(table["discard"]), "card")
            canvas.text(x, y + 92, f"Discards: {discards}", 11.5, fill=FAINT)
        if table["expansion_deck"] is not None:
            deck = " ".join(map(str, table["expansion_deck"])) or "empty"
            canvas.text(x, y + 110, f"Expansion deck: {deck}", 11.5, fill=FAINT)
        return
    caption(canvas, x, y, "Market", "the leftmost column taken plays first")
    takers = dict(zip(table.get("columns", []), table["order"], strict=False))
    for column in range(len(table["tribes"]) + 1):
        name = f"column {column + 1}"
        with canvas.spot(name, (x + 33 + 72 * column, y + 78), (66, 126)):
            canvas.box(66, 126, "#efe8d6", stroke=RULE)
            canvas.text(0, -51, name, 11.5, "middle", fill=FAINT)
            if column + 1 in takers:
                hut(canvas, (0, 8), takers[column + 1])
            for row, cards in enumerate(table["market"]):
                if column < len(cards) and cards[column] != "-":
                    _card(canvas, (0, 51 * row - 16), cards[column])


def _dignitaries(canvas: Canvas, x: float, y: float, table: Table) -> None:
    if "draft" in table:  # nobody is seated yet, so the draft borrows this place
        caption(canvas, x, y, "Draft", "one card each, from the last seat back")
        for column, name in enumerate(table["draft"]):
            _card(canvas, (x + 33 + 72 * column, y + 44), name, f"draft {name}")
        return
    caption(canvas, x, y, "Dignitaries", "influence 3, 2 and 1 a hut, at the flood")
    for row, (name, (chairs, price)) in enumerate(DIGNITARIES.items()):
        with canvas.spot(f"dignitary {name}", (x + PANEL / 2, y + 30 + 33 * row), (PANEL, 29)):
            canvas.box(PANEL, 29, WHITE, stroke=RULE)
            canvas.text(-168, 0, name)
            canvas.text(-115, 0, f"{price} camels", 11.5, fill=FAINT)
            for chair in range(chairs):
                canvas.circle(32 * chair - 20, 0, 8, fill="none", stroke=RULE, stroke_width=1.5)
            for chair, seat in enumerate(table["dignitaries"][name]):
                hut(canvas, (32 * chair - 20, 1), seat, 0.9)


def _offerings(canvas: Canvas, x: float, y: float, table: Table) -> None:
    caption(canvas, x, y, "Offerings", "points for each ziggurat, at the flood")
    pitch = 36 if table.get("phase") == "spend" else 44
    for step, factor in enumerate(OFFERINGS):
        with canvas.group((x + pitch * (step + 0.5), y + 47)):
            canvas.box(pitch - 2, 64, WHITE, stroke=RULE)
            canvas.text(4 - pitch / 2, -22, step, 11, fill=FAINT)
            canvas.text(pitch / 2 - 4, -22, f"\u00d7{factor}", 12, "end", bold=True)
            here = [seat for seat, tribe in enumerate(table["tribes"]) if tribe["offering"] == step]
            for place, seat in enumerate(here):
                hut(canvas, (17 * (place % 2) - 8.5, 20 * (place // 2)), seat, 0.7)
    if table.get("phase") == "spend":
        for size in (1, 2, 3):
            Chip(f"offer {size}", spot=f"offer {size}").draw(canvas, (x + 324, y + 29 * size - 18))


def _tribe(canvas: Canvas, at: Point, width: float, table: Table, seat: int) -> float:
    (x, y), moves = at, table["player"] == seat
    seat_bar(canvas, at, width, seat, table["scores"][seat], moves)
    place = PLACES[table["order"].index(seat)]
    camels = counted(table["camels"][seat], "camel")
    stock = counted(huts_in_stock(table, seat), "hut")
    canvas.text(x + 2, y + 47, f"{camels} · {stock} in stock · plays {place}", 12.5)
    hand = Counter(table["tribes"][seat]["hand"])
    chips = [_held(name, copies, moves) for name, copies in hand.items()]
    canvas.text(x + 2, y + 80, "Hand", 11.5, fill=FAINT)
    end = flow(canvas, (x + 38, y + 80), width - 38, chips)
    canvas.end_panel(at, (width, end - 18 - y))
    return end


def _held(name: str, copies: int, moves: bool) -> Chip:
    return Chip(
        name if copies == 1 else f"{name} \u00d7{copies}",
        spot=f"use {name}" if moves else None,
        icon=lambda canvas, at: icon(canvas, at, name, 0.7),
    )
