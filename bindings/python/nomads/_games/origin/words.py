"""The comments of a position file, the hints of the page, and what comes next."""

from nomads._model.state import Table

NOTES = {
    "top": """\
The position is taken to be at the start of a turn. The built-in map, tiles and cards are a
reconstruction; components = "FILE" loads others.""",
    "evolve_from": "or own",
    "fingerprint": "Optional: it ties this file to its components.",
    "spent": "Yellow cards that have been played.",
    "turn": "Optional: the turn's number, counting every seat's.",
    "turns_left": "once the end is triggered, counting this turn",
    "scores": "Optional: if given, they are checked against the pieces.",
    "region": "where the pawn arrived this turn",
    "played": "the colours of the cards played this turn",
    "in_force": "the yellow card played this turn",
    "drawn": "the cards to keep one of",
    "pawns": 'region = "pawn owner". tan21 has height 2 and strength 1, and p0 is seat 0.',
    "display": "The tiles in each area. Those listed nowhere are in the bag.",
    "tokens": "The hunting tokens that are still on the map, with their points.",
    "straits": "The points of each. One that is taken is written { points = 4, owner = 0 }.",
    "tribes": 'One for each seat. An unseen card is "?yellow", "?orange" or "?purple".',
    "tribes.permanents": "orange cards played",
    "tribes.objectives": "purple cards played",
    "tribes.hunted": "the points of each token taken",
    "memory": "Optional: cards that a seat knows an opponent cannot hold.",
}

CLICKS = {
    "evolve": "click a region and a pawn of the reserve",
    "migrate": "click your pawn and where it goes",
    "swap": "click your pawn and the other",
}

_STEPS = {
    "action": "evolve, migrate or swap",
    "reward": "take a reward in {region}",
    "second_tile": "take a second tile, or pass",
    "invention": "take a free tile",
    "raid": "raid a tile",
    "keep": "keep one card",
    "discard": "put back an objective",
    "draw": "Deal a card from the {deck} deck",
    "draw_to_keep": "Deal a card from the {deck} deck",
    "reveal": "Draw a tile for the {area} area",
    "token": "Turn the hunting token of {green}",
    "strait": "Turn the token of {strait}",
}


def next_step(table: Table, box: Table) -> str:
    greens = [region["name"] for region in box["regions"] if region["colour"] == "green"]
    waiting = {
        "green": [name for name in greens if name not in table["tokens"]],
        "strait": [name for name in map("-".join, box["straits"]) if name not in table["straits"]],
        "area": [
            area for area, size in box["display"].items() if len(table["display"][area]) < size
        ],
    }
    firsts = {key: names[0] for key, names in waiting.items() if names}
    step = _STEPS[table.get("phase", "action")].format_map(table | firsts)
    if table["player"] is None and "deck" in table:
        step += f" to seat {whose_turn(table)}"
    return step


def whose_turn(table: Table) -> int:
    """Also at a chance step. In the set-up, who is next to get an objective."""
    if table["player"] is not None:
        return int(table["player"])
    if table["turn"] == 0:
        return sum(bool(tribe["hand"]) for tribe in table["tribes"])
    return int(table["turn"] - 1) % len(table["tribes"])
