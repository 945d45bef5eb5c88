"""Assyria."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from nomads._games.assyria import assumptions, editor, events, picture, text, words
from nomads._games.drawing.canvas import Canvas, Point, Spot
from nomads._games.events import Event
from nomads._games.kit import GameKit, register_kit
from nomads._model.game import Game
from nomads._model.state import State, Table, View

_ON_A_HEX = ("start", "hut", "feed", "ziggurat", "extend")


class Assyria(GameKit):
    folder = Path(__file__).parent
    notes = words.NOTES
    worked_out = _piles = ("discard", "expansion_deck")
    _editor = editor.AssyriaEditor
    _rows = ("market",)
    _first_verb = "hut"

    def progress(self, position: State | View) -> list[str]:
        return [f"round {position.table()['round']} of {words.REIGNS[-1][-1]}"]

    def step(self, position: State | View) -> str:
        return words.next_step(position.table())

    def text(self, position: State | View) -> Iterator[str]:
        return text.lines(position.table(), position.game.components)

    def draw(self, canvas: Canvas, position: State | View) -> Point:
        moves = [move.text for move in position._next_moves()]
        return picture.draw(canvas, position.game.components, position.table(), moves)

    def spots(self, position: State | View, move: str, earlier: Sequence[str] = ()) -> list[str]:
        verb, _, place = move.partition(" ")
        return [f"place {place}" if verb in _ON_A_HEX else move]

    def _mark(self, canvas: Canvas, verb: str, path: list[Spot]) -> list[Point]:
        return [picture.mark(canvas, verb, spot) for spot in path]

    def _events(self, before: State | View, move: str, after: State | View) -> Iterator[Event]:
        return events.of_step(before.game, before.table(), move, after.table())

    def _stage(self, position: State | View) -> str:
        return f"round {position.table()['round']}"

    def _glossary(self, position: State | View) -> Mapping[str, str]:
        return words.GLOSSARY

    def _short_text(self, position: State | View) -> Iterator[str]:
        return text.short_lines(position.table(), position.game.components)

    def _assumptions(self, table: Table, written: Collection[str]) -> Iterator[tuple[str, str]]:
        return assumptions.of(table)

    def _in_full(self, table: Table) -> Table:
        return assumptions.in_full(table)

    def _guesses(
        self, start: Table, piles: Collection[str], moves: Sequence[str], now: Table
    ) -> Iterator[Table]:
        return assumptions.guesses(start, piles, moves, now)

    def _likeliest(self, table: Table, piles: Collection[str]) -> Table:
        return assumptions.likeliest(table, piles)

    def _weights_serve(self, game: Game) -> bool:
        return True

    def _blank(self, game: Game) -> Table:
        return editor.blank(game)


register_kit("assyria", Assyria())
