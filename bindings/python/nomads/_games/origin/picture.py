"""The picture of Origin: the map, the common stock below it, and then the tribes."""

import textwrap

from nomads._base.checks import counted
from nomads._games.drawing.canvas import FAINT, INK, PANEL, RULE, WHITE, Canvas, Point, shortened
from nomads._games.drawing.pieces import MARGIN, TOP, Chip, caption, flow, seat_bar, seat_columns
from nomads._games.origin import cards, goals, regions
from nomads._games.origin.regions import COLOURS
from nomads._games.origin.words import whose_turn
from nomads._model.state import Table

_WIDTH = regions.WIDTH + 2 * MARGIN


def draw(canvas: Canvas, box: Table, table: Table) -> Point:
    regions.draw(canvas, box, table)
    x, y = MARGIN + 2 * (PANEL + 40), TOP + regions.HEIGHT + 24
    _reserve(canvas, MARGIN, y, table)
    top = max(_display(canvas, MARGIN + PANEL + 40, y, table), y + 196)
    _decks(canvas, x, y, box, table)

    lefts, panel = seat_columns(len(table["tribes"]), _WIDTH)
    ends = [_tribe(canvas, (left, top), panel, box, table, seat) for seat, left in enumerate(lefts)]
    regions.legend(canvas, x, y + 120)
    for row, line in enumerate(textwrap.wrap(cards.provenance(box), 48, max_lines=2)):
        canvas.text(x, y + 171 + 14 * row, line, 11, fill=FAINT)
    canvas.end_panel((x, y + 106), (PANEL, 86))
    return _WIDTH, max(ends)


def _reserve(canvas: Canvas, x: float, y: float, table: Table) -> None:
    caption(canvas, x, y, "Reserve", "pawns to evolve")
    for number, (name, copies) in enumerate(cards.reserve(table).items()):
        at = (x + 17 + 39.6 * (number % 9), y + 32 + 35 * (number // 9))
        with canvas.group(at):
            canvas.box(33, 26, "none", stroke=RULE, stroke_dasharray="2 3")
        for copy in reversed(range(copies)):
            chip = regions.pawn_chip(name, None if copy else f"pawn {name}")
            chip.draw(canvas, (at[0] + 3 * copy, at[1] - 3 * copy), 33)
    canvas.end_panel((x, y - 8), (PANEL, 126))


def _display(canvas: Canvas, x: float, top: float, table: Table) -> float:
    played = ", ".join(table.get("played", []))
    in_force = f" ({table['in_force']})" if "in_force" in table else ""
    caption(canvas, x, top, "Display", "tiles, by level and design")
    y = top + 28
    for area, tiles in table["display"].items():
        canvas.text(x, y, area, 12)
        chips = [
            Chip(shortened(tile, 12, 80), COLOURS[area], f"tile {area} {tile}") for tile in tiles
        ]
        y = flow(canvas, (x + 50, y), PANEL - 50, chips)
    if played:
        canvas.text(x, y - 8, f"Played this turn: {played}{in_force}", 11.5, fill=FAINT)
        y += 18
    canvas.end_panel((x, top - 8), (PANEL, y - 10 - top))
    return y


def _decks(canvas: Canvas, x: float, y: float, box: Table, table: Table) -> None:
    caption(canvas, x, y, "Decks", "an empty one starts the last round")
    kinds = {"yellow": "actions", "orange": "permanents", "purple": "objectives"}
    for column, (deck, size) in enumerate(cards.deck_sizes(box, table).items()):
        with canvas.spot(f"deck {deck}", (x + 40 + 90 * column, y + 57), (80, 76)):
            canvas.box(80, 76, COLOURS[deck], rx=7)
            canvas.text(0, -24, deck, 12, "middle")
            canvas.text(0, 0, size, 21, "middle", bold=True)
            canvas.text(0, 24, kinds[deck], 11, "middle")
    canvas.end_panel((x, y - 8), (264, 106))


def _tribe(canvas: Canvas, at: Point, width: float, box: Table, table: Table, seat: int) -> float:
    (x, y), tribe, moves = at, table["tribes"][seat], table["player"] == seat
    meanings = cards.cards_of(box)

    def card(name: str, verb: str | None = None) -> Chip:
        deck, meaning = meanings[name]

        def initial(canvas: Canvas, at: Point) -> None:
            canvas.circle(*at, 7.5, fill=WHITE, stroke=FAINT, stroke_width=0.6)
            canvas.text(*at, deck[0].upper(), 11, "middle", bold=True)

        spot = f"{verb} {name}" if verb and moves else None
        title = f"{name}: {meaning}"
        text = "?" if name.startswith("?") else name
        if verb and (progress := goals.progress(box, table, seat, name)):
            text += " {}/{}".format(*progress)
        return Chip(shortened(text, 12, width - 78), COLOURS[deck], spot, title, INK, initial)

    seat_bar(canvas, at, width, seat, table["scores"][seat], moves)
    facts = [
        f"{counted(cards.villages_left(table, seat), 'village')} left",
        f"hunted {sum(tribe['hunted'])}",
        f"straits {sum(cards.straits_of(table, seat))}",
    ]
    canvas.text(x + 2, y + 46, " · ".join(facts), 12.5)
    drawn = table.get("drawn", []) if whose_turn(table) == seat else []
    rows = {
        "Drawn": [card(name, "keep") for name in drawn],
        "Hand": [card(name, "hand") for name in tribe["hand"]],
        "Tiles": [Chip(shortened(t, 12, 80), spot=f"raid p{seat} {t}") for t in tribe["tiles"]],
        "Played": [card(name) for name in tribe["permanents"] + tribe["objectives"]],
    }
    y += 76
    for label, chips in rows.items():
        if chips or label == "Hand":
            canvas.text(x + 2, y, label, 11.5, fill=FAINT)
            y = flow(canvas, (x + 46, y), width - 46, chips)
    canvas.end_panel(at, (width, y - 18 - at[1]))
    return y
