"""The board in a terminal."""

import itertools
from collections.abc import Iterator

from nomads._base.checks import counted
from nomads._games.assyria.words import AFTER_HARVEST, hungry_huts, huts_in_stock
from nomads._games.drawing.text import listed, seat_line
from nomads._model.state import Table

_HEXAGON = r"""  _____
 /{:^5}\
/{:^7}\
\{:^7}/
 \_____/"""
_ZONE_MARKS = {"outside": " ", "inside": "+", "tigris": "~", "euphrates": "~"}


def _hexes(table: Table, box: Table, short: bool) -> Iterator[str]:
    hungry = hungry_huts(table)
    pieces: dict[str, str] = {}
    for seat, tribe in enumerate(table["tribes"]):
        pieces |= {name: f"[{seat}]{'!' * (name in hungry)}" for name in tribe["huts"]}
        pieces |= {name: f"[{seat}]Z{level}" for name, level in tribe["ziggurats"].items()}
    letters: dict[tuple[int, int], str] = {}
    for cell in box["hexes"]:
        name, mark = cell["name"], _ZONE_MARKS[cell["zone"]]
        drawing = _HEXAGON.format(f"{mark}{name}{mark}", cell["food"], pieces.get(name, ""))
        if short:
            drawing = f"{name}{mark}{cell['food'][:4]}\n{pieces.get(name, ' .')}"
        top = (2 * cell["r"] + cell["q"]) * (1 if short else 2)
        for row, line in enumerate(drawing.split("\n"), top):
            places = enumerate(line, (8 if short else 7) * cell["q"])
            letters |= {(row, column): letter for column, letter in places if letter != " "}
    rows, columns = (max(numbers) + 1 for numbers in zip(*letters, strict=True))
    for row in range(rows):
        yield "".join(letters.get((row, column), " ") for column in range(columns))


def short_lines(table: Table, box: Table) -> Iterator[str]:
    yield from _hexes(table, box, short=True)
    if table.get("phase") in AFTER_HARVEST:
        sale = listed(name for row in table["market"] for name in row)
        cards, wells = listed(table["expansion"]), len(table["wells"])
        yield f"For sale: {sale}. Expansion: {cards}. Wells: {wells}"
    else:
        columns = itertools.zip_longest(*table["market"], fillvalue="-")
        yield listed(f"{number}:{'/'.join(cards)}" for number, cards in enumerate(columns, 1))
    for seat in table["order"]:
        tribe, court = table["tribes"][seat], table["dignitaries"]
        seated = "".join(name[0].upper() * chairs.count(seat) for name, chairs in court.items())
        facts = [counted(table["camels"][seat], "camel"), f"offering {tribe['offering']}", seated]
        summary = listed(filter(None, [seat_line(table, seat), *facts]), ", ")
        yield f"{summary}: {listed(tribe['hand'])}"


def lines(table: Table, box: Table) -> Iterator[str]:
    yield from _hexes(table, box, short=False)
    yield "[0] hut of seat 0   [0]Z2 ziggurat of 2 levels   ! hungry   ~river~   +inside+"
    yield ""
    if table.get("phase") not in AFTER_HARVEST:
        numbers = range(1, len(table["tribes"]) + 2)
        for label, row in zip(("Column", "Market", ""), (numbers, *table["market"]), strict=True):
            yield "".join(f"{item:<9}" for item in (label, *row))
    else:
        yield f"For sale: {listed(name for row in table['market'] for name in row)}"
    if "draft" in table:
        yield f"Draft: {listed(table['draft'])}"
    yield f"Expansion cards of this reign: {listed(table['expansion'])}"
    yield f"Wells: {listed(table['wells'])}"
    seated = (f"{name} {listed(seats)}" for name, seats in table["dignitaries"].items())
    yield f"Seats at the dignitaries: {listed(seated, '; ')}"
    yield f"Turn order: {listed(table['order'])}"
    yield ""
    for seat, tribe in enumerate(table["tribes"]):
        yield (
            f"{seat_line(table, seat)}, {counted(table['camels'][seat], 'camel')}, "
            f"offering {tribe['offering']}, {counted(huts_in_stock(table, seat), 'hut')} in stock"
        )
        yield f"    hand: {listed(tribe['hand'])}"
