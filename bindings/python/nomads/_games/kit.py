"""What Python knows about a game beyond its rules, as one object that the game registers."""

import importlib
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from nomads._base.checks import counted, hint, native_text, quoted
from nomads._games.drawing.canvas import Canvas, Point, Spot
from nomads._games.drawing.pieces import MARGIN, TOP, frame
from nomads._games.drawing.text import wrapped
from nomads._model.game import game_names
from nomads._model.state import State, View


class GameKit:
    """A game's words, pictures and files. The defaults suit any game, so override what you have."""

    folder: Path | None = None
    """It may hold examples/NAME.txt and weights/GAME-PLAYERS.safetensors."""
    notes: Mapping[str, str] = {}
    """The comments of a position file, by key. "top" is added to its heading."""
    worked_out: Collection[str] = ()
    """The keys that a template leaves out, since they follow from the pieces."""

    _rows: Collection[str] = ()
    """The keys whose lists are written a row a line, as they lie on the table."""
    _first_verb = ""
    """The benchmark's positions begin where such a move is legal, past the set-up."""
    _peer: str | None = None
    """The same game in OpenSpiel, whose search the benchmark times beside ours."""
    _clicks: Mapping[str, str] = {}
    """What the page says to click, by the first word of a move."""
    _has_own_components = False
    """Whether the page asks for a components file."""

    def progress(self, position: State | View) -> list[str]:
        """How far the game has got, for a heading, like ["round 3 of 8"]."""
        return []

    def step(self, position: State | View) -> str:
        """What the mover is to do, like "bet or fold". At a chance step, a whole sentence."""
        return "A chance step comes next" if position.player is None else "move"

    def text(self, position: State | View) -> Iterable[str]:
        """The lines of the board in a terminal."""
        for key, value in position.table().items():
            yield f"{key}: {json.dumps(value, ensure_ascii=False)}"

    def draw(self, canvas: Canvas, position: State | View) -> Point:
        """Draws the board below the heading, and returns the picture's width and height."""
        lines = wrapped(self.text(position))
        for row, line in enumerate(lines):
            canvas.text(MARGIN, TOP + 10 + 20 * row, line)
        return 860, TOP + 20 * len(lines) + MARGIN

    def spots(self, position: State | View, move: str, earlier: Sequence[str] = ()) -> list[str]:
        """The spots that a move points at, after the `earlier` ones of its turn, its target last.

        A spot that serves one move bears that move's name. The picture need not have every spot.
        """
        return [move]

    def _mark(self, canvas: Canvas, verb: str, path: list[Spot]) -> list[Point]:
        """Picks out the spots of an advised move, and returns where its number goes."""
        return [frame(canvas, spot) for spot in path]

    def _events(self, before: View, after: View) -> Iterator[str]:
        """What a turn does, in words."""
        for seat, (old, new) in enumerate(zip(before.scores, after.scores, strict=True)):
            if new != old:
                change = "gains" if new > old else "loses"
                yield f"seat {seat} {change} {counted(abs(new - old), 'point')}"
        if after.is_over:
            yield "the game ends"

    def _is_drawing(self, position: State | View) -> bool:
        """Whether the turn waits for a card, and goes on after it."""
        return False

    def _brief(self, item: Any) -> Any:
        """The short form in which a position file has an item of a section."""
        return item

    def _files(self, pattern: str) -> Iterator[Path]:
        return iter(sorted(Path(self.folder).glob(pattern)) if self.folder else [])


_KITS: dict[str, GameKit] = {}


def register_kit(name: str, kit: GameKit) -> None:
    """Gives the game of this name its words, pictures and files."""
    if not isinstance(name, str) or not isinstance(kit, GameKit):
        raise TypeError(f"expected a game's name and a nomads.GameKit, not {name!r} and {kit!r}")
    _KITS[name] = kit


def kit_of(name: str) -> GameKit:
    """A game with a folder beside this file registers its kit when it is first needed."""
    if name not in _KITS and Path(__file__).with_name(name).is_dir():
        importlib.import_module(f"{__package__}.{name}")
    return _KITS.get(name) or GameKit()


def examples() -> dict[str, Path]:
    paths = (path for name in game_names() for path in kit_of(name)._files("examples/*"))
    return {path.name.removesuffix(".txt"): path for path in paths}


def example_path(name: str) -> Path:
    """A record by its game, or any example by the name of its file."""
    paths = examples()
    key = native_text("an example's name", name).strip().lower().removesuffix(".txt")
    if key not in paths:
        raise ValueError(f"there is no example {quoted(name)}{hint(key, paths)}")
    return paths[key]
