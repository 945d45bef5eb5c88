"""What comes next, in words, and the counts that follow from a table."""

from nomads._base.checks import counted
from nomads._model.state import Table

REIGNS = ((1, 2), (3, 4, 5), (6, 7, 8))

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


def hungry_huts(table: Table) -> list[str]:
    if table.get("phase") not in ("supply", "feed"):
        return []
    return list(table.get("hungry", table["tribes"][table["player"]]["huts"]))


def next_step(table: Table) -> str:
    phase = table.get("phase", "harvest")
    if phase == "sow":
        row = "second" if len(table["market"][0]) > len(table["tribes"]) else "first"
        return f"Draw a card for the market's {row} row"
    if phase != "expand":
        return _STEPS[phase]
    whole = min(table["expansion"][-1], huts_in_stock(table, table["player"]))
    return f"place {counted(table.get('to_place', whole), 'hut')}"
