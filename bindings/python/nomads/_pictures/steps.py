"""Whose move it is, in words, and where on a picture each move lies."""

from collections.abc import Sequence
from typing import Any

from nomads._checks import counted
from nomads._state import State, View

Table = dict[str, Any]

REIGNS = ((1, 2), (3, 4, 5), (6, 7, 8))

_ASSYRIA = {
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
_ORIGIN = {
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
_ON_A_HEX = ("start", "hut", "feed", "ziggurat", "extend")
_ACTIONS = ("evolve", "migrate", "swap")


def components_of(position: State | View) -> Table:
    return position.game._facts.components or {}


def huts_in_stock(table: Table, seat: int) -> int:
    seated = sum(chairs.count(seat) for chairs in table["dignitaries"].values())
    return 10 - len(table["tribes"][seat]["huts"]) - int(seated)


def hungry_huts(table: Table) -> list[str]:
    if table.get("phase") not in ("supply", "feed"):
        return []
    return list(table.get("hungry", table["tribes"][table["player"]]["huts"]))


def heading(position: State | View) -> str:
    """The game, how far it has got, and whose view this is."""
    name, table = position.game.name, position.table()
    parts = [name.replace("_", " ").title()]
    if name == "assyria":
        parts.append(f"round {table['round']} of {REIGNS[-1][-1]}")
    if name == "origin":
        parts.append(f"turn {table['turn']}" if table["turn"] else "set-up")
        if table["turns_left"]:
            parts.append(f"{counted(table['turns_left'], 'turn')} left")
    if isinstance(position, View) and position.game._facts.hidden:
        parts.append(f"as seat {position.seat} sees it")
    return ", ".join(parts)


def status(position: State | View) -> str:
    """What comes next, or who has won."""
    if position.is_over:
        winners = [str(seat) for seat, share in enumerate(position.returns) if share]
        if len(winners) == 1:
            return f"Seat {winners[0]} wins"
        return f"Seats {', '.join(winners[:-1])} and {winners[-1]} share the win"
    step = "A chance step comes next" if position.player is None else "move"
    if position.game.name == "assyria":
        step = _assyria_step(position.table())
    if position.game.name == "origin":
        step = _origin_step(position.table(), components_of(position))
    return step if position.player is None else f"Seat {position.player} to {step}"


def _assyria_step(table: Table) -> str:
    phase = table.get("phase", "harvest")
    if phase == "sow":
        row = "second" if len(table["market"][0]) > len(table["tribes"]) else "first"
        return f"Draw a card for the market's {row} row"
    if phase != "expand":
        return _ASSYRIA[phase]
    whole = min(table["expansion"][-1], huts_in_stock(table, table["player"]))
    return f"place {counted(table.get('to_place', whole), 'hut')}"


def _origin_step(table: Table, box: Table) -> str:
    greens = [region["name"] for region in box["regions"] if region["colour"] == "green"]
    waiting = {
        "green": [name for name in greens if name not in table["tokens"]],
        "strait": [name for name in map("-".join, box["straits"]) if name not in table["straits"]],
        "area": [
            area for area, size in box["display"].items() if len(table["display"][area]) < size
        ],
    }
    firsts = {key: names[0] for key, names in waiting.items() if names}
    step = _ORIGIN[table.get("phase", "action")].format_map(table | firsts)
    if table["player"] is None and "deck" in table:
        step += f" to seat {origin_mover(table)}"
    return step


def origin_mover(table: Table) -> int:
    """Whose turn it is, also at a chance step. In the set-up, who is next to get an objective."""
    if table["player"] is not None:
        return int(table["player"])
    if table["turn"] == 0:
        return sum(bool(tribe["hand"]) for tribe in table["tribes"])
    return int(table["turn"] - 1) % len(table["tribes"])


def spots_of(position: State | View, move: str, earlier: Sequence[str] = ()) -> list[str]:
    """What a move points at, after the `earlier` ones of its turn. Its target comes last.

    A spot that serves one move bears that move's name. The picture need not have every spot.
    """
    verb, *words = move.split()
    if position.game.name == "assyria" and verb in _ON_A_HEX:
        return [f"place {words[0]}"]
    if position.game.name != "origin":
        return [move]
    if verb == "evolve":
        return [f"pawn {words[0]}", f"place {words[1]}"]
    if verb in _ACTIONS:
        return [f"place {word}" for word in words]
    if verb in ("play", "discard"):
        return [f"hand {words[0]}"]
    if verb not in ("hunt", "cards"):
        return [move]
    arrivals = [step.split()[-1] for step in earlier if step.split()[0] in _ACTIONS]
    arrival = arrivals[-1] if arrivals else position.table()["region"]
    colours = {region["name"]: region["colour"] for region in components_of(position)["regions"]}
    return [f"place {arrival}" if verb == "hunt" else f"deck {colours[arrival]}"]
