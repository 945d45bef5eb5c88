"""What Origin's cards do, and what is left in the box, from the public part of a table."""

import functools
import itertools
from collections import Counter

from nomads._model.game import Game
from nomads._model.state import Table

DECKS = {"yellow": "action_cards", "orange": "permanent_cards", "purple": "objective_cards"}

_EFFECTS = {
    "ignore_strength": "swaps ignore strength",
    "extra_reach": "reach +{amount}",
    "any_pawn": "evolve to any pawn",
    "extra_action": "a second action and reward",
    "extra_reward": "a second reward",
    "free_tile": "a tile from any area",
    "steal_tile": "a tile from an opponent",
    "extra_objective_slot": "room for {amount} more objective",
    "extra_choice": "draw {amount} more to keep one",
    "any_area": "tiles from any area",
    "double_growth": "evolve taller and stronger at once",
    "equal_strength": "swap with equal strength",
    "strait_bonus": "+{amount} for each strait",
}
_GOALS = {
    "colour": "{count} villages on {of}",
    "continent": "{count} villages in {of}",
    "group_within_continent": "{count} joined villages in one continent",
    "group_across_continents": "{count} joined villages across continents",
    "continents": "villages on {count} continents",
    "height": "{count} pawns of height {of}",
    "strength": "{count} pawns of strength {of}",
    "each_pawn_colour": "{count} pawns of each colour",
    "one_pawn_colour": "{count} pawns of one colour",
    "straits": "{count} straits",
    "tile_level": "a tile of level {count}",
}


@functools.lru_cache(maxsize=8)
def box_of(game: Game) -> Table:
    """The components, to be read and never changed."""
    return game.components


def cards_of(box: Table) -> dict[str, tuple[str, str]]:
    """The deck and the meaning of each name that a table can hold."""
    cards = {f"?{deck}": (deck, "a card that this seat has not seen") for deck in DECKS}
    for deck, key in DECKS.items():
        for card in box[key]:
            if deck == "purple":
                meaning = f"{card['points']} points for {_GOALS[card['goal']]}"
            else:
                needs = ", with a tile of level {level}" if deck == "orange" else ", this turn"
                meaning = _EFFECTS[card["effect"]] + needs
            cards[card["name"]] = deck, meaning.format_map(card)
    return cards


def deck_sizes(box: Table, table: Table) -> dict[str, int]:
    out = table["spent"] + table.get("drawn", [])
    for tribe in table["tribes"]:
        out += tribe["hand"] + tribe["permanents"] + tribe["objectives"]
    cards = cards_of(box)
    gone = Counter(cards[name][0] for name in out)
    return {
        deck: sum(card.get("copies", 1) for card in box[key]) - gone[deck]
        for deck, key in DECKS.items()
    }


def reserve(table: Table) -> dict[str, int]:
    """How many of each pawn are still off the map."""
    placed = Counter(standing["pawn"] for standing in table["pawns"].values())
    left = {}
    for skin, height, strength in itertools.product(("white", "black", "tan"), "123", "123"):
        name = skin + height + strength
        left[name] = 1 + (height == "2" and len(table["tribes"]) == 4) - placed[name]
    return left


def villages_left(table: Table, seat: int) -> int:
    return 9 - sum(1 for standing in table["pawns"].values() if standing["owner"] == seat)


def straits_of(table: Table, seat: int) -> list[int]:
    return [strait["points"] for strait in table["straits"].values() if strait["owner"] == seat]


def tile_points(tile: str) -> int:
    return 5 if tile.startswith("5") else 1


def objective_points(box: Table, name: str) -> int:
    return int(next(card["points"] for card in box["objective_cards"] if card["name"] == name))


def strait_bonus(box: Table, tribe: Table) -> int:
    played = (card for card in box["permanent_cards"] if card["name"] in tribe["permanents"])
    return sum(card["amount"] for card in played if card["effect"] == "strait_bonus")


def score_parts(box: Table, table: Table, seat: int) -> dict[str, int]:
    tribe, straits = table["tribes"][seat], straits_of(table, seat)
    return {
        "objectives": sum(objective_points(box, name) for name in tribe["objectives"]),
        "hunting": sum(tribe["hunted"]),
        "straits": sum(straits) + len(straits) * strait_bonus(box, tribe),
        "tiles": sum(map(tile_points, tribe["tiles"])),
        "cards in hand": len(tribe["hand"]),
    }


def provenance(box: Table) -> str:
    if box["name"] == "reconstruction":
        return "The map, tiles and cards are a reconstruction, not the published ones."
    return f"Components: {box['name'] or 'from a file'}"
