"""Assyria."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from nomads._games.assyria import picture, text, words
from nomads._games.drawing.canvas import Canvas, Point, Spot
from nomads._games.kit import GameKit, register_kit
from nomads._model.state import State, View

_ON_A_HEX = ("start", "hut", "feed", "ziggurat", "extend")


class Assyria(GameKit):
    folder = Path(__file__).parent
    notes = words.NOTES
    worked_out = ("discard", "expansion_deck")
    _rows = ("market",)
    _first_verb = "hut"

    def progress(self, position: State | View) -> list[str]:
        return [f"round {position.table()['round']} of {words.REIGNS[-1][-1]}"]

    def step(self, position: State | View) -> str:
        return words.next_step(position.table())

    def text(self, position: State | View) -> Iterator[str]:
        return text.lines(position.table(), position.game.components)

    def draw(self, canvas: Canvas, position: State | View) -> Point:
        return picture.draw(canvas, position)

    def spots(self, position: State | View, move: str, earlier: Sequence[str] = ()) -> list[str]:
        verb, _, place = move.partition(" ")
        return [f"place {place}" if verb in _ON_A_HEX else move]

    def _mark(self, canvas: Canvas, verb: str, path: list[Spot]) -> list[Point]:
        return [picture.mark(canvas, verb, spot) for spot in path]


register_kit("assyria", Assyria())
