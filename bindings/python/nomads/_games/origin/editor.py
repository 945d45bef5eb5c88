"""Setting up a table of Origin by clicking."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from nomads._games.drawing.canvas import Canvas, Point
from nomads._games.editor import Button, Editor, Row, choices, items, labelled
from nomads._games.origin import cards, picture
from nomads._model.game import Game
from nomads._model.state import Table

_PROGRESS = ("phase", "region", "played", "in_force", "interrupted", "deck", "drawn")
_HELD = ("hand", "tiles", "permanents", "objectives", "hunted")


def blank(game: Game) -> Table:
    box = cards.box_of(game)
    return dict.fromkeys(("player", "turn", "turns_left")) | {
        "spent": [],
        "pawns": game.new_state().table()["pawns"],
        "display": {area: [] for area in box["display"]},
        "tokens": dict.fromkeys(_greens(box)),
        "straits": dict.fromkeys(map("-".join, box["straits"])),
        "tribes": [{key: [] for key in _HELD} for _ in range(game.players)],
    }


def _greens(box: Table) -> list[str]:
    return [region["name"] for region in box["regions"] if region["colour"] == "green"]


class OriginEditor(Editor):
    def __init__(self, game: Game, table: Table) -> None:
        # Scores follow from the pieces, and what a seat remembers may not fit the new table.
        super().__init__(game, {key: table[key] for key in table.keys() - {"scores", "memory"}})
        self._box = cards.box_of(game)
        self.table["straits"] = {
            name: table["straits"].get(name) or {"points": None, "owner": None}
            for name in map("-".join, self._box["straits"])
        }
        self._tiles = labelled(self._box["tiles"])
        self._tokens = labelled(sorted(self._box["hunting_tokens"]))
        self._placing: dict[str, str] = {}  # a pawn or a region that waits for the other

    def sections(self) -> Mapping[str, Sequence[Row]]:
        table, box = self.table, self._box
        display = [
            items(f"{area.title()} area", table["display"][area], self._tiles, size)
            for area, size in box["display"].items()
        ]
        tokens = [
            Row(name, choices(table["tokens"], name, self._tokens | {"hunted": None}))
            for name in _greens(box)
        ]
        straits = [self._strait(name, strait) for name, strait in table["straits"].items()]
        return {
            "When": list(self._clock()),
            **{name: list(self._tribe(seat)) for name, seat in self.seats.items()},
            "Display": display,
            "Hunting tokens": tokens,
            "Straits: open one to say who took it": straits,
            "Out of the game": [items("Yellow cards played", table["spent"], self._deck("yellow"))],
        }

    def finished(self) -> Table:
        straits = {
            name: at for name, at in self.table["straits"].items() if at["points"] is not None
        }
        tokens = {
            name: points for name, points in self.table["tokens"].items() if points is not None
        }
        return self.table | {"straits": straits, "tokens": tokens}

    def draw(self, canvas: Canvas, spots: Sequence[str]) -> Point:
        table = self.finished()
        scores = [
            sum(cards.score_parts(self._box, table, seat).values()) for seat in self.seats.values()
        ]
        return picture.draw(
            canvas, self._box, table | {"scores": scores, "turn": table["turn"] or 0}
        )

    def _strait(self, name: str, strait: Table) -> Row:
        points = choices(strait, "points", labelled(sorted(self._box["strait_tokens"])))
        owners = choices(strait, "owner", self.seats)
        free = partial(strait.update, owner=None)
        taken = [Button(owner.label, free, removes=True) for owner in owners if owner.is_on]
        return Row(name, points + taken, [] if taken else owners)

    def _deck(self, colour: str) -> dict[str, str]:
        return labelled(card["name"] for card in self._box[cards.DECKS[colour]])

    def _clock(self) -> Iterator[Row]:
        table, players = self.table, self.game.players

        def set_mover(seat: int) -> None:
            table["player"] = seat
            if table["turn"]:
                table["turn"] += seat - (table["turn"] - 1) % players

        def set_turn(turn: int | None) -> None:
            table["turn"] = turn
            if turn and table["player"] is not None:
                table["player"] = (turn - 1) % players

        def restart() -> None:
            self.table = {key: table[key] for key in table.keys() - set(_PROGRESS)}

        def arrive(region: str) -> None:
            restart()
            self.table |= {"phase": "reward", "region": region}

        movers = [
            Button(name, partial(set_mover, n), n == table["player"])
            for name, n in self.seats.items()
        ]
        yield Row("To move", movers)
        yield Row("Turn, counting every seat's (optional)", number=(table["turn"], set_turn))
        left = {"not yet": None} | labelled(range(1, players + 1))
        yield Row("Turns left, once the end is triggered", choices(table, "turns_left", left))
        is_under_way = bool(table.keys() & _PROGRESS)
        yield Row(
            "Step",
            [
                Button("the start of a turn", restart, not is_under_way),
                *[
                    Button(
                        f"{table.get('phase', 'action')} {table.get('region', '')}".strip(),
                        lambda: None,
                        is_on=True,
                    )
                ]
                * is_under_way,
            ],
            spots={f"place {name}": partial(arrive, name) for name in table["pawns"]},
            hint="If the action is made and its reward is still to take, tap where it led.",
        )
        if table.get("phase") == "reward":
            colours = labelled(cards.DECKS)
            yield items("Colours played this turn", table.setdefault("played", []), colours, 3)

    def _tribe(self, seat: int) -> Iterator[Row]:
        tribe, is_known = self.table["tribes"][seat], self.table.get("seat") in (None, seat)
        every_card = {name: name for deck in cards.DECKS for name in self._deck(deck)}
        yield self._pawns(seat)
        yield items(
            "Hand",
            tribe["hand"],
            every_card if is_known else {deck: f"?{deck}" for deck in cards.DECKS},
        )
        yield items("Tiles", tribe["tiles"], self._tiles)
        yield items("Orange cards played", tribe["permanents"], self._deck("orange"))
        yield items("Objectives played", tribe["objectives"], self._deck("purple"))
        yield items("Tokens hunted", tribe["hunted"], self._tokens)

    def _pawns(self, seat: int) -> Row:
        pawns, placing = self.table["pawns"], self._placing

        def choose(kind: str, name: str) -> None:
            placing[kind] = name
            if len(placing) == 2:
                pawns[placing.pop("region")] = {"pawn": placing.pop("pawn"), "owner": seat}

        own = [
            Button(f"{at['pawn']} {region}", partial(pawns.pop, region), removes=True)
            for region, at in pawns.items()
            if at["owner"] == seat
        ]
        reserve = [name for name, copies in cards.reserve(self.table).items() if copies > 0]
        offered = [
            Button(name, partial(choose, "pawn", name), name == placing.get("pawn"))
            for name in reserve
        ]
        regions = [region["name"] for region in self._box["regions"]]
        regions.remove(self._box["start"])
        spots = {f"place {name}": partial(choose, "region", name) for name in regions}
        spots |= {f"pawn {name}": partial(choose, "pawn", name) for name in reserve}
        hint = f"Now tap the pawn in {placing['region']}." if "region" in placing else ""
        return Row("Pawns", own, offered, spots, hint or "Tap a region and its pawn.")
