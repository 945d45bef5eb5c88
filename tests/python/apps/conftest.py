"""How a person copies a recorded table into the editor."""

from collections import Counter

import pytest

import nomads
from nomads._formats.session import Session
from nomads._games.assyria.words import cards_out_of_sight


def chosen(row, *labels):
    return [{"row": row, "button": f"+{label}"} for label in labels]


def listed(row, labels):
    return [{"row": row}, *chosen(row, *labels)] if labels else []


def placed(row, spots):
    return [{"row": row}, *({"spot": spot} for spot in spots)] if spots else []


def assyria_taps(table, _):
    def seats(numbers):
        return [f"Seat {seat}" for seat in numbers]

    yield from chosen("When/Round", table["round"])
    in_place = next(n for n in (4, 3, 2, 1) if table["order"][:n] == sorted(table["order"][:n]))
    yield from chosen(
        "When/Turn order: tap the seats from first to last", *seats(table["order"][in_place:])
    )
    yield from chosen("When/Expansion cards of this reign, oldest first", *table["expansion"])
    for name, cards in zip(("first", "second"), table["market"], strict=True):
        yield from listed(f"Table/Market, {name} row from the left", cards)
    yield from placed("Table/Wells", [f"well {corner}" for corner in table["wells"]])
    for name, seated in table["dignitaries"].items():
        yield from chosen(f"Table/With the {name} dignitary", *seats(seated))
    for seat, tribe in enumerate(table["tribes"]):
        levels = Counter(tribe["ziggurats"]).elements()
        yield from placed(f"Seat {seat}/Huts", [f"place {name}" for name in tribe["huts"]])
        yield from placed(f"Seat {seat}/Ziggurats", [f"place {name}" for name in levels])
        yield from listed(f"Seat {seat}/Hand", tribe["hand"])
        yield from chosen(f"Seat {seat}/Camels", *filter(None, [table["camels"][seat]]))
        yield from chosen(f"Seat {seat}/Offering", *filter(None, [tribe["offering"]]))
        yield {"row": f"Seat {seat}/Points", "number": str(table["scores"][seat])}
    row, deck = (
        "Piles, if you know them/Discards",
        cards_out_of_sight(table) - Counter(table["discard"]),
    )
    yield from min(
        listed(row, table["discard"]) or chosen(row, "empty"),
        chosen(row, "every card out of sight")
        + [{"row": row, "button": f"-{card}"} for card in deck.elements()],
        key=len,
    )
    row = "Piles, if you know them/Expansion deck"
    yield from listed(row, table["expansion_deck"]) or chosen(row, "empty")


def origin_taps(table, viewer):
    yield from chosen("When/To move", f"Seat {table['player']}")
    yield {"row": "When/Turn, counting every seat's (optional)", "number": str(table["turn"])}
    yield from chosen(
        "When/Turns left, once the end is triggered", *filter(None, [table["turns_left"]])
    )
    for seat, tribe in enumerate(table["tribes"]):
        own = {region: at["pawn"] for region, at in table["pawns"].items() if at["owner"] == seat}
        yield from [{"row": f"Seat {seat}/Pawns"}] if own else []
        for region, pawn in own.items():
            yield from [{"spot": f"place {region}"}, *chosen(f"Seat {seat}/Pawns", pawn)]
        hand = f"Seat {seat}/Hand"
        colours = [card.removeprefix("?") for card in tribe["hand"]]
        yield from listed(hand, tribe["hand"]) if seat == viewer else chosen(hand, *colours)
        yield from listed(f"Seat {seat}/Tiles", tribe["tiles"])
        yield from listed(f"Seat {seat}/Orange cards played", tribe["permanents"])
        yield from listed(f"Seat {seat}/Objectives played", tribe["objectives"])
        yield from listed(f"Seat {seat}/Tokens hunted", tribe["hunted"])
    for area, tiles in table["display"].items():
        yield from listed(f"Display/{area.title()} area", tiles)
    for region, points in table["tokens"].items():
        yield from chosen(f"Hunting tokens/{region}", points)
    for name, strait in table["straits"].items():
        row = f"Straits: open one to say who took it/{name}"
        yield from chosen(row, strait["points"])
        yield from listed(row, [] if strait["owner"] is None else [f"Seat {strait['owner']}"])
    yield from listed("Out of the game/Yellow cards played", table["spent"])


@pytest.fixture(scope="session")
def middle_games(recorded_games):
    """Of each recorded game for four: the table nearest its middle as the mover sees it, the taps
    that copy it, and the steps that follow."""

    def find(name):
        for record in recorded_games(name):
            if record["players"] == 4 and not record.get("options"):
                game, steps = nomads.game(name, 4), record["steps"]
                tables = [number for number, step in enumerate(steps) if "table" in step]
                middle = min(tables, key=lambda number: abs(2 * number - len(steps)))
                facts = {
                    key: steps[middle][key]
                    for key in steps[middle].keys() & {"player", "scores", "camels"}
                }
                state = game.from_table(steps[middle]["table"] | facts)
                session = Session(state, [step["move"] for step in steps[middle:]])
                session = session.seen_by(state.player) if name == "origin" else session
                taps = {"assyria": assyria_taps, "origin": origin_taps}[name]
                yield session, list(taps(session.start.table(), session.seat))

    return find
