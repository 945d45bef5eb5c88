"""What is assumed of a table that leaves things out, and how guessed piles are put right."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from nomads._base.checks import counted
from nomads._games.assyria.words import (
    AFTER_HARVEST,
    FOOD_DECK,
    cards_out_of_sight,
    hungry_huts,
    huts_to_place,
)
from nomads._model.state import Table


def of(table: Table) -> Iterator[tuple[str, str]]:
    phase, mover = table.get("phase"), f"seat {table['player']}"
    if table["round"] == 1 and phase not in AFTER_HARVEST:
        return
    yield "scores", "nobody is taken to have points"
    yield "camels", "nobody is taken to have camels"
    if phase != "over":
        yield "order", "the seats are taken to play in their own order"
    if phase in AFTER_HARVEST and phase != "over":
        yield "player", f"{mover} is taken to be the one to move"
    if phase == "expand":
        yield (
            "to_place",
            f"{mover} is taken to have all {counted(huts_to_place(table), 'hut')} to place",
        )
    if hungry_huts(table):
        yield "hungry", f"no hut of {mover} is taken to be fed yet"
    if phase == "spend":
        yield "offered", f"{mover} is taken to have offered nothing in this round"
    if table["round"] < 8 or phase in ("reveal", "sow"):
        yield "discard", "the food deck is a guess, which yields to the cards that are drawn"
    if table["round"] > 2 and table["expansion_deck"]:
        yield "expansion_deck", "that deck is a guess, which yields to the cards that are turned"


def in_full(table: Table) -> Table:
    match table.get("phase"):
        case "expand":
            return table | {"to_place": huts_to_place(table)}
        case "supply" | "feed":
            return table | {"hungry": hungry_huts(table)}
        case "spend":
            return table | {"offered": table.get("offered", 0)}
    return table


def guesses(
    start: Table, piles: Collection[str], moves: Sequence[str], now: Table
) -> Iterator[Table]:
    if now.get("phase") == "reveal" and "expansion_deck" in piles:
        for deck in itertools.combinations_with_replacement(
            (2, 3, 4), len(start["expansion_deck"])
        ):
            yield start | {"expansion_deck": list(deck)}
    if now.get("phase") == "sow" and "discard" in piles:
        # The deck held just the cards that were drawn before the discards were shuffled in.
        drawn = [move.split()[1] for move in moves if move.startswith("draw ")]
        unseen = cards_out_of_sight(start)
        for size in reversed(range(min(len(drawn), unseen.total()) + 1)):
            yield start | {"discard": list((unseen - Counter(drawn[:size])).elements())}


def likeliest(table: Table, piles: Collection[str]) -> Table:
    """With a deck of the size that the round implies, and the mix of the cards out of sight.

    A fuller deck has the same odds for the next card, but the network reads its size too.
    """
    if "discard" not in piles:
        return table
    known = Counter[str](table["discard"])
    others = sorted((cards_out_of_sight(table) - known).elements())
    if (surplus := len(others) - _deck_size(table)) <= 0:
        return table
    evenly = [others[(2 * n + 1) * len(others) // (2 * surplus)] for n in range(surplus)]
    return table | {"discard": [*known.elements(), *evenly]}


def _deck_size(table: Table) -> int:
    """Exact until the first shuffle, after which it depends on the cards that were held."""
    players, cards = len(table["tribes"]), sum(FOOD_DECK.values())
    sown, usually_held = 2 * (players + 1), 3 * players // 2
    size: int = cards - players  # after the draft
    for _ in range(table["round"]):
        size = (size if size >= sown else cards - usually_held) - sown
    is_sowing = table.get("phase") in ("reveal", "sow")
    return size + is_sowing * (sown - sum(map(len, table["market"])))
