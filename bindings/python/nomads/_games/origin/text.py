"""The board in a terminal."""

import re
from collections.abc import Iterator

from nomads._base.checks import counted
from nomads._games.drawing.text import listed, seat_line
from nomads._games.origin import cards, goals
from nomads._model.state import Table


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
            beside = f"next to {listed(empty)}" if empty else ""
            yield f"  {f'{name}:{colours[name]}':<14} {pawn:<8} {whose:<8} {beside}"
    yield "Regions are Yellow, Orange, Purple, Brown or Green. Empty neighbours are listed."


def _hand(table: Table, box: Table, seat: int) -> list[str]:
    """An objective comes with how far it has got."""
    hand = (
        (name, goals.progress(box, table, seat, name)) for name in table["tribes"][seat]["hand"]
    )
    return [name + ("({}/{})".format(*progress) if progress else "") for name, progress in hand]


def short_lines(table: Table, box: Table) -> Iterator[str]:
    yield listed((f"{area} {listed(tiles)}" for area, tiles in table["display"].items()), "; ")
    yield f"Tokens: {listed(f'{name}={points}' for name, points in table['tokens'].items())}"
    for seat, tribe in enumerate(table["tribes"]):
        hand = [re.sub(r"^(\?.).*", r"\1", name) for name in _hand(table, box, seat)]
        held = [*hand, "|", *tribe["tiles"], *tribe["permanents"]]
        yield f"{seat_line(table, seat)}: {listed(held)}"
        own = {name: at["pawn"] for name, at in table["pawns"].items() if at["owner"] == seat}
        yield f"    {listed(f'{name}={pawn[0].upper()}{pawn[-2:]}' for name, pawn in own.items())}"


def lines(table: Table, box: Table) -> Iterator[str]:
    yield from _regions(table, box)
    yield ""
    yield "Display:"
    yield from (f"    {area}: {listed(tiles)}" for area, tiles in table["display"].items())
    yield f"Hunting tokens: {listed(f'{name}={n}' for name, n in table['tokens'].items())}"
    free = {name: s["points"] for name, s in table["straits"].items() if s["owner"] is None}
    yield f"Free straits: {listed(f'{name}={points}' for name, points in free.items())}"
    pawns = cards.reserve(table)
    yield f"Reserve: {listed(name for name, copies in pawns.items() for _ in range(copies))}"
    decks = (f"{deck} {size}" for deck, size in cards.deck_sizes(box, table).items())
    yield f"Decks: {listed(decks, ', ')}"
    for key, label in (("played", "Cards played this turn"), ("drawn", "Drawn")):
        if key in table:
            yield f"{label}: {listed(table[key])}"
    yield ""
    for seat, tribe in enumerate(table["tribes"]):
        villages = counted(cards.villages_left(table, seat), "village")
        yield f"{seat_line(table, seat)}, {villages} left"
        held = tribe | {"hand": _hand(table, box, seat), "straits": cards.straits_of(table, seat)}
        yield from (f"    {key}: {listed(items)}" for key, items in held.items() if items)
    yield ""
    yield cards.provenance(box)
