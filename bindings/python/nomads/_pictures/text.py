"""Boards for the terminal: plain ASCII, apart from names, in at most 80 columns."""

import json
import textwrap
from collections.abc import Iterable, Iterator

from nomads._checks import counted
from nomads._pictures import origin_cards
from nomads._pictures.steps import Table, components_of, hungry_huts, huts_in_stock
from nomads._state import State, View

_COLUMNS = 80
_HEXAGON = r"""  _____
 /{:^5}\
/{:^7}\
\{:^7}/
 \_____/"""
_ZONE_MARKS = {"outside": " ", "inside": "+", "tigris": "~", "euphrates": "~"}


def lines(position: State | View) -> list[str]:
    write = {"assyria": _assyria, "origin": _origin, "connect_four": _connect_four}
    whole = write.get(position.game.name, _listing)(position.table(), components_of(position))
    return [part for line in whole for part in _wrapped(line)]


def _wrapped(line: str) -> list[str]:
    indent = " " * (4 + len(line) - len(line.lstrip()))
    return textwrap.wrap(line, _COLUMNS, subsequent_indent=indent, break_on_hyphens=False) or [""]


def _listed(items: Iterable[object], between: str = " ") -> str:
    return between.join(map(str, items)) or "none"


def _seat(table: Table, seat: int) -> str:
    mark = ">" if table["player"] == seat else " "
    return f"{mark} Seat {seat}: {counted(table['scores'][seat], 'point')}"


def _listing(table: Table, _: Table) -> Iterator[str]:
    for key, value in table.items():
        yield f"{key}: {json.dumps(value, ensure_ascii=False)}"


def _connect_four(table: Table, _: Table) -> Iterator[str]:
    yield from (" ".join(row) for row in [*table["board"], "1234567"])
    yield ""
    yield "Seat 0 plays x, and seat 1 plays o."


def _hexes(table: Table, box: Table) -> Iterator[str]:
    hungry = hungry_huts(table)
    pieces: dict[str, str] = {}
    for seat, tribe in enumerate(table["tribes"]):
        pieces |= {name: f"[{seat}]{'!' * (name in hungry)}" for name in tribe["huts"]}
        pieces |= {name: f"[{seat}]Z{level}" for name, level in tribe["ziggurats"].items()}
    letters: dict[tuple[int, int], str] = {}
    for cell in box["hexes"]:
        name, mark = cell["name"], _ZONE_MARKS[cell["zone"]]
        drawing = _HEXAGON.format(f"{mark}{name}{mark}", cell["food"], pieces.get(name, ""))
        for row, line in enumerate(drawing.split("\n"), 4 * cell["r"] + 2 * cell["q"]):
            places = enumerate(line, 7 * cell["q"])
            letters |= {(row, column): letter for column, letter in places if letter != " "}
    rows, columns = (max(numbers) + 1 for numbers in zip(*letters, strict=True))
    for row in range(rows):
        yield "".join(letters.get((row, column), " ") for column in range(columns))
    yield "[0] hut of seat 0   [0]Z2 ziggurat of 2 levels   ! hungry   ~river~   +inside+"


def _assyria(table: Table, box: Table) -> Iterator[str]:
    yield from _hexes(table, box)
    yield ""
    if table.get("phase") in (None, "reveal", "sow", "start", "deal", "draft"):
        numbers = range(1, len(table["tribes"]) + 2)
        for label, row in zip(("Column", "Market", ""), (numbers, *table["market"]), strict=True):
            yield "".join(f"{item:<9}" for item in (label, *row))
    else:
        yield f"For sale: {_listed(name for row in table['market'] for name in row)}"
    if "draft" in table:
        yield f"Draft: {_listed(table['draft'])}"
    yield f"Expansion cards of this reign: {_listed(table['expansion'])}"
    yield f"Wells: {_listed(table['wells'])}"
    seated = (f"{name} {_listed(seats)}" for name, seats in table["dignitaries"].items())
    yield f"Seats at the dignitaries: {_listed(seated, '; ')}"
    yield f"Turn order: {_listed(table['order'])}"
    yield ""
    for seat, tribe in enumerate(table["tribes"]):
        yield (
            f"{_seat(table, seat)}, {counted(table['camels'][seat], 'camel')}, "
            f"offering {tribe['offering']}, {counted(huts_in_stock(table, seat), 'hut')} in stock"
        )
        yield f"    hand: {_listed(tribe['hand'])}"


def _regions(table: Table, box: Table) -> Iterator[str]:
    """Each pawn, with the empty regions next to it: those are what a turn is about."""
    colours = {region["name"]: region["colour"][0].upper() for region in box["regions"]}
    links = box["borders"] + box["straits"]
    for continent in dict.fromkeys(region["continent"] for region in box["regions"]):
        names = [region["name"] for region in box["regions"] if region["continent"] == continent]
        if table["pawns"].keys() & names:
            yield continent
        for name in filter(table["pawns"].__contains__, names):
            pawn, owner = table["pawns"][name]["pawn"], table["pawns"][name]["owner"]
            nearby = [a if b == name else b for a, b in links if name in (a, b)]
            empty = [f"{other}:{colours[other]}" for other in nearby if other not in table["pawns"]]
            whose = "neutral" if owner is None else f"seat {owner}"
            beside = f"next to {_listed(empty)}" if empty else ""
            yield f"  {f'{name}:{colours[name]}':<14} {pawn:<8} {whose:<8} {beside}"
    yield "Regions are Yellow, Orange, Purple, Brown or Green. Empty neighbours are listed."


def _origin(table: Table, box: Table) -> Iterator[str]:
    yield from _regions(table, box)
    yield ""
    yield "Display:"
    yield from (f"    {area}: {_listed(tiles)}" for area, tiles in table["display"].items())
    yield f"Hunting tokens: {_listed(f'{name}={n}' for name, n in table['tokens'].items())}"
    free = {name: s["points"] for name, s in table["straits"].items() if s["owner"] is None}
    yield f"Free straits: {_listed(f'{name}={points}' for name, points in free.items())}"
    pawns = origin_cards.reserve(table)
    yield f"Reserve: {_listed(name for name, copies in pawns.items() for _ in range(copies))}"
    decks = (f"{deck} {size}" for deck, size in origin_cards.deck_sizes(box, table).items())
    yield f"Decks: {_listed(decks, ', ')}"
    for key, label in (("played", "Cards played this turn"), ("drawn", "Drawn")):
        if key in table:
            yield f"{label}: {_listed(table[key])}"
    yield ""
    for seat, tribe in enumerate(table["tribes"]):
        villages = counted(origin_cards.villages_left(table, seat), "village")
        yield f"{_seat(table, seat)}, {villages} left"
        held = tribe | {"straits": origin_cards.straits_of(table, seat)}
        yield from (f"    {key}: {_listed(items)}" for key, items in held.items() if items)
    yield ""
    yield origin_cards.provenance(box)
