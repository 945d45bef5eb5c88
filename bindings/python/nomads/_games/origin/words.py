"""What comes next, in words."""

from nomads._model.state import Table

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
