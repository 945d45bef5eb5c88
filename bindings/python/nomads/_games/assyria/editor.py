"""Setting up a table of Assyria by clicking."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from nomads._games.assyria import hexes, picture
from nomads._games.assyria.words import (
    AFTER_HARVEST,
    DIGNITARIES,
    FOOD_DECK,
    cards_out_of_sight,
    hungry_huts,
)
from nomads._games.drawing.canvas import Canvas, Point
from nomads._games.editor import Button, Editor, Row, choices, items, labelled, toggles
from nomads._model.game import Game
from nomads._model.state import Table

_PHASES = ("harvest", "expand", "supply", "wells", "spend")
_PROGRESS = (
    "columns",
    "draft",
    "to_place",
    "hungry",
    "feeding",
    "to_feed",
    "raised",
    "offered",
    "bought",
)
_FOOD, _EXPANSIONS = labelled(FOOD_DECK), labelled((2, 3, 4))


def blank(game: Game) -> Table:
    unset = ("round", "phase", "order", "player", "scores", "camels", "discard", "expansion_deck")
    return dict.fromkeys(unset) | {
        "expansion": [],
        "market": [[], []],
        "wells": [],
        "dignitaries": {name: [] for name in DIGNITARIES},
        "tribes": [
            {"huts": [], "ziggurats": {}, "hand": [], "offering": None} for _ in range(game.players)
        ],
    }


class AssyriaEditor(Editor):
    def __init__(self, game: Game, table: Table) -> None:
        seats = range(game.players)
        usual = {"round": 1, "phase": "harvest", "order": list(seats)}
        usual |= {key: [0 for _ in seats] for key in ("scores", "camels")}
        super().__init__(game, table | {key: table.get(key) or usual[key] for key in usual})
        self._box = game.components
        self._fed: list[str] = []
        if table.get("hungry"):
            self._fed = sorted({*table["tribes"][table["player"]]["huts"]} - {*hungry_huts(table)})
        for tribe in self.table["tribes"]:
            tribe["offering"] = tribe["offering"] or 0
        if self.table["phase"] in AFTER_HARVEST:
            self.table["market"] = [[card for row in table["market"] for card in row], []]
        else:
            self.table["player"] = None  # the pieces tell

    def sections(self) -> Mapping[str, Sequence[Row]]:
        tribes = {name: list(self._tribe(seat)) for name, seat in self.seats.items()}
        out_of_sight = sorted(cards_out_of_sight(self.table).elements())
        unseen = [
            self._pile("Discards", "discard", _FOOD, {"every card out of sight": out_of_sight}),
            self._pile("Expansion deck", "expansion_deck", _EXPANSIONS, {}),
        ]
        common = {"When": [*self._clock(), *self._progress()], "Table": list(self._common())}
        return common | tribes | {"Piles, if you know them": unseen}

    def draw(self, canvas: Canvas, spots: Sequence[str]) -> Point:
        return picture.draw(canvas, self._box, self.finished(), list(spots))

    def finished(self) -> Table:
        if self.table["phase"] not in ("supply", "feed"):
            return self.table
        huts = self.table["tribes"][self.table["player"]]["huts"]
        return self.table | {"hungry": [hut for hut in huts if hut not in self._fed]}

    def _clock(self) -> Iterator[Row]:
        table = self.table
        yield Row("Round", choices(table, "round", labelled(range(1, 9))))
        phases = dict.fromkeys([*_PHASES, table["phase"]])
        yield Row(
            "Step",
            [Button(name, partial(self._begin, name), name == table["phase"]) for name in phases],
        )
        order = [Button(name, partial(self._put_last, seat)) for name, seat in self.seats.items()]
        now = ", ".join(f"seat {seat}" for seat in table["order"])
        yield Row("Turn order: tap the seats from first to last", order, hint=f"Now {now}.")
        if table["phase"] in AFTER_HARVEST and table["phase"] != "over":
            yield Row("To move", choices(table, "player", self.seats))
        yield items(
            "Expansion cards of this reign, oldest first", table["expansion"], _EXPANSIONS, 3
        )

    def _begin(self, phase: str) -> None:
        table = self.table
        if (phase in AFTER_HARVEST) != (table["phase"] in AFTER_HARVEST):
            table["market"] = [[], []]
            table["player"] = None
        if table["player"] is None and phase in AFTER_HARVEST and phase != "over":
            table["player"] = table["order"][0]
        if phase != table["phase"]:
            self.table = {key: table[key] for key in table if key not in _PROGRESS} | {
                "phase": phase
            }

    def _put_last(self, seat: int) -> None:
        self.table["order"].sort(key=seat.__eq__)

    def _progress(self) -> Iterator[Row]:
        table, columns = self.table, labelled(range(1, self.game.players + 2))
        mover = table["tribes"][table["player"] or 0]
        match table["phase"]:
            case "harvest":
                taken = table.setdefault("columns", [])
                yield items("Columns taken, in turn order", taken, columns, self.game.players - 1)
            case "deal" | "draft":
                yield items("Draft", table.setdefault("draft", []), _FOOD, self.game.players)
            case "expand":
                yield Row("Huts still to place", choices(table, "to_place", labelled(range(1, 5))))
            case "supply" | "feed":
                yield toggles(
                    "Huts already fed", self._fed, "place", mover["huts"], "Tap each hut."
                )
            case "spend":
                raised, hint = table.setdefault("raised", []), "Tap each ziggurat."
                yield toggles("Raised this round", raised, "place", mover["ziggurats"], hint)
                yield Row("Offered this round", choices(table, "offered", labelled(range(4))))
                yield Row("Bought a card", choices(table, "bought", {"no": None, "yes": True}))

    def _common(self) -> Iterator[Row]:
        table = self.table
        if table["phase"] in AFTER_HARVEST:
            yield items("Cards left for sale", table["market"][0], _FOOD, 2)
        else:
            for name, row in zip(("first", "second"), table["market"], strict=True):
                cards = _FOOD | {"taken": "-"}
                yield items(f"Market, {name} row from the left", row, cards, self.game.players + 1)
        corners = hexes.corners(self._box)
        yield toggles("Wells", table["wells"], "well", corners, "Tap the corner of each well.")
        for name, (chairs, _) in DIGNITARIES.items():
            yield items(
                f"With the {name} dignitary", table["dignitaries"][name], self.seats, chairs
            )

    def _tribe(self, seat: int) -> Iterator[Row]:
        table, tribe = self.table, self.table["tribes"][seat]
        places, ziggurats = [cell["name"] for cell in self._box["hexes"]], tribe["ziggurats"]

        def build(place: str) -> None:
            ziggurats[place] = ziggurats.get(place, 0) + 1
            if ziggurats[place] > 3:
                del ziggurats[place]

        def set_score(points: int | None) -> None:
            table["scores"][seat] = points or 0

        yield toggles("Huts", tribe["huts"], "place", places, "Tap the hex of each hut.")
        yield Row(
            "Ziggurats",
            [
                Button(f"{place}: {levels}", partial(ziggurats.pop, place), removes=True)
                for place, levels in ziggurats.items()
            ],
            spots={f"place {place}": partial(build, place) for place in places},
            hint="Tap a hex once for each level.",
        )
        yield items("Hand", tribe["hand"], _FOOD | {"plow": "plow"})
        yield Row("Camels", choices(table["camels"], seat, labelled(range(11))))
        yield Row("Offering", choices(tribe, "offering", labelled(range(8))))
        yield Row("Points", number=(table["scores"][seat], set_score))

    def _pile(
        self, label: str, key: str, cards: Mapping[str, Any], wholes: Mapping[str, Any]
    ) -> Row:
        """Adding a card makes it known."""

        def add(card: Any) -> None:
            self.table[key] = [*(self.table[key] or []), card][: sum(FOOD_DECK.values())]

        held = items(label, self.table[key] or [], {}).buttons
        known = choices(self.table, key, {"not known": None, "empty": [], **wholes})
        more = [Button(name, partial(add, card)) for name, card in cards.items()]
        return Row(label, [*known, *held], more)
