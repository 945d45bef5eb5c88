"""The comments of a position file, what comes next, and the counts that follow from a table."""

from collections import Counter

from nomads._base.checks import counted
from nomads._model.state import Table

REIGNS = ((1, 2), (3, 4, 5), (6, 7, 8))
IN_A_TURN = ("expand", "supply", "feed", "wells")
AFTER_HARVEST = (*IN_A_TURN, "spend", "over")
PLACES = ("1st", "2nd", "3rd", "4th")
DIGNITARIES = {"high": (3, 4), "middle": (4, 3), "low": (6, 2)}  # chairs, and the price of one
OFFERINGS = (0, 1, 2, 2, 3, 3, 3, 4)
FOODS = ("grape", "palm", "salt", "barley", "date")
FOOD_DECK = {f"{food}{size}": 3 if size == 1 else 2 for food in FOODS for size in (1, 2, 3)} | {
    "wild": 5
}

GLOSSARY = {
    **{
        card: f"feeds up to {counted(int(card[-1]), 'hut')} on {card[:-1]}"
        for card in FOOD_DECK
        if card != "wild"
    },
    "wild": "feeds one hut on any food",
    "plow": "feeds one hut on any food, or scores 1 point at the end",
}

NOTES = {
    "top": """\
Cards are grape, palm, salt, barley or date with a size (grape2), wild and plow.
The position is taken to be in a harvest. Later in a round, add phase = "expand" before a
seat places its huts, or phase = "spend" before it spends camels.""",
    "influence": "or simple",
    "final_bonus": "or ziggurats",
    "round": "1 to 8",
    "order": "the seats in turn order",
    "expansion": "the cards turned in this reign, oldest first",
    "market": 'Two rows, from the left. In a harvest, a column that was taken is "-".',
    "wells": 'Each is named by its three hexes, like "b1-c1-c2".',
    "discard": "Optional. Cards that are listed nowhere are in the deck.",
    "expansion_deck": "Optional: the expansion cards not yet turned.",
    "scores": "by seat",
    "camels": "by seat",
    "phase": "harvest, expand, supply, feed, wells or spend",
    "columns": "the columns taken so far, in turn order",
    "to_place": "huts still to be placed",
    "hungry": "huts not yet fed",
    "raised": "ziggurats that gained a level this round",
    "offered": "camels offered this round",
    "bought": "a market card was bought this round",
    "dignitaries": "Whose huts sit with each dignitary, from the first chair on.",
    "tribes": "One for each seat.",
    "tribes.ziggurats": "hex = levels",
    "tribes.hand": "with the plow, if it is held",
    "tribes.offering": "0 to 7",
}

_STEPS = {
    "reveal": "Turn the expansion card",
    "deal": "Draw a card for the draft",
    "start": "choose a starting hex",
    "draft": "draft a card",
    "harvest": "harvest a column",
    "supply": "use a card to feed huts",
    "feed": "choose a hut to feed",
    "wells": "dig a well, or pass",
    "spend": "spend camels, or pass",
}


def huts_in_stock(table: Table, seat: int) -> int:
    seated = sum(chairs.count(seat) for chairs in table["dignitaries"].values())
    return 10 - len(table["tribes"][seat]["huts"]) - int(seated)


def huts_to_place(table: Table) -> int:
    whole = min(table["expansion"][-1], huts_in_stock(table, table["player"]))
    return int(table.get("to_place", whole))


def hungry_huts(table: Table) -> list[str]:
    if table.get("phase") not in ("supply", "feed"):
        return []
    return list(table.get("hungry", table["tribes"][table["player"]]["huts"]))


def cards_out_of_sight(table: Table) -> Counter[str]:
    """Those of the deck and the discards together."""
    hands = [tribe["hand"] for tribe in table["tribes"]]
    in_sight = [*table["market"], *hands, table.get("draft", [])]
    return Counter(FOOD_DECK) - Counter(card for cards in in_sight for card in cards)


def next_step(table: Table) -> str:
    phase = table.get("phase", "harvest")
    if phase == "sow":
        row = "second" if len(table["market"][0]) > len(table["tribes"]) else "first"
        return f"Draw a card for the market's {row} row"
    if phase != "expand":
        return _STEPS[phase]
    return f"place {counted(huts_to_place(table), 'hut')}"
