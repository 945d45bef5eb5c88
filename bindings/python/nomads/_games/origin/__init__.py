"""Origin."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from nomads._base.checks import counted
from nomads._games.drawing.canvas import Canvas, Point, Spot
from nomads._games.kit import GameKit, register_kit
from nomads._games.origin import marks, picture, text, words
from nomads._model.state import State, View


class Origin(GameKit):
    folder = Path(__file__).parent
    notes = words.NOTES
    worked_out = ("scores", "turn", "memory", "fingerprint")
    _clicks = words.CLICKS
    _first_verb = "evolve"
    _has_own_components = True

    def progress(self, position: State | View) -> list[str]:
        table = position.table()
        left = [f"{counted(table['turns_left'], 'turn')} left"] if table["turns_left"] else []
        return [f"turn {table['turn']}" if table["turn"] else "set-up", *left]

    def step(self, position: State | View) -> str:
        return words.next_step(position.table(), position.game.components)

    def text(self, position: State | View) -> Iterator[str]:
        return text.lines(position.table(), position.game.components)

    def draw(self, canvas: Canvas, position: State | View) -> Point:
        return picture.draw(canvas, position)

    def spots(self, position: State | View, move: str, earlier: Sequence[str] = ()) -> list[str]:
        return marks.spots(position, move, earlier)

    def _mark(self, canvas: Canvas, verb: str, path: list[Spot]) -> list[Point]:
        places = super()._mark(canvas, verb, path)
        if verb in ("migrate", "swap") and len(path) == 2:
            marks.arrow(canvas, path[0], path[1], both_ways=verb == "swap")
        return places

    def _is_drawing(self, position: State | View) -> bool:
        return position.table().get("phase") in ("draw", "draw_to_keep")

    def _brief(self, item: Any) -> Any:
        match item:
            case {"pawn": pawn, "owner": owner}:
                return pawn if owner is None else f"{pawn} p{owner}"
            case {"points": points, "owner": None}:
                return points
        return item


register_kit("origin", Origin())
