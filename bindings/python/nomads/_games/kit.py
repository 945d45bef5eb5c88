"""What Python knows about a game beyond its rules, as one object that the game registers."""

import importlib
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from nomads._base.checks import hint, native_text, quoted
from nomads._games.drawing.canvas import Canvas, Point, Spot
from nomads._games.drawing.pieces import MARGIN, TOP, frame
from nomads._games.drawing.text import wrapped
from nomads._games.editor import Editor
from nomads._games.events import Event, scored
from nomads._model.game import Game, Move, game_names
from nomads._model.state import State, Table, View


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
    _piles: Collection[str] = ()
    """The keys of piles that are guessed if a file leaves them out."""
    _editor: type[Editor] | None = None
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
        table, rules = position.table(), position.game._rules
        if rules and (own := rules.text(table)) is not None:
            yield from own.splitlines()
            return
        for key, value in table.items():
            yield f"{key}: {json.dumps(value, ensure_ascii=False)}"

    def draw(self, canvas: Canvas, position: State | View) -> Point:
        """Draws the board from 96 units down, and returns the picture's width and height."""
        lines = wrapped(self.text(position))
        for row, line in enumerate(lines):
            canvas.text(MARGIN, TOP + 10 + 20 * row, line)
        return 860, TOP + 20 * len(lines) + MARGIN

    def spots(self, position: State | View, move: str, earlier: Sequence[str] = ()) -> list[str]:
        """The spots that a move points at, after the `earlier` ones of its turn, its target last.

        A spot is a `canvas.spot` group, which advice marks and the page makes clickable. One that
        serves one move bears that move's name. The picture need not have every spot.
        """
        return [move]

    def _mark(self, canvas: Canvas, verb: str, path: list[Spot]) -> list[Point]:
        """Picks out the spots of an advised move, and returns where its number goes."""
        return [frame(canvas, spot) for spot in path]

    def _events(self, before: State | View, move: str, after: State | View) -> Iterator[Event]:
        """What one step does. The points of a seat's events come to the change in its score."""
        for seat, (old, new) in enumerate(zip(before.scores, after.scores, strict=True)):
            yield from scored(seat, new - old)

    def _score_parts(self, position: State | View, seat: int) -> dict[str, int]:
        """As far as the pieces tell them."""
        return {"earlier points": position.scores[seat]}

    def _stage(self, position: State | View) -> str:
        """Like "round 3", for a review and a log. Empty if the game has no rounds."""
        return ""

    def _glossary(self, position: State | View) -> Mapping[str, str]:
        """What each card does."""
        return {}

    def _short_text(self, position: State | View) -> Iterable[str]:
        """The board for a terminal of 24 lines, in at most 19."""
        return self.text(position)

    def _assumptions(self, table: Table, written: Collection[str]) -> Iterator[tuple[str, str]]:
        """Each key that a file of this position should have, and what is assumed if it does not."""
        return iter(())

    def _in_full(self, table: Table) -> Table:
        """With those of such keys that `table()` leaves out."""
        return table

    def _guesses(
        self, start: Table, piles: Collection[str], moves: Sequence[str], now: Table
    ) -> Iterator[Table]:
        """The start, with other contents for the guessed pile that is now drawn from."""
        return iter(())

    def _likeliest(self, table: Table, piles: Collection[str]) -> Table:
        """With these guessed piles as a search should take them."""
        return table

    def _blank(self, game: Game) -> Table:
        """An empty table, with None for each value that is yet to be given."""
        return game.new_state().table()

    def _is_drawing(self, position: State | View) -> bool:
        """Whether the turn waits for a card, and goes on after it."""
        return False

    def _brief(self, item: Any) -> Any:
        """The short form in which a position file has an item of a section."""
        return item

    def _weights_serve(self, game: Game) -> bool:
        """Whether the shipped weights beat `mcts` with options other than the defaults."""
        return False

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
    if name not in _KITS and name.isidentifier() and Path(__file__).with_name(name).is_dir():
        importlib.import_module(f"{__package__}.{name}")
    return _KITS.get(name) or GameKit()


def events_of(start: State | View, moves: Iterable[Move]) -> list[Event]:
    """What these steps do. Of the events that state a count, only the last is kept."""
    kit, position = kit_of(start.game.name), start.copy()
    events: list[Event] = []
    for move in moves:
        before = position.copy()
        if not position._follow(move):
            break
        for event in kit._events(before, move.text, position):
            events = [*(kept for kept in events if not event.replaces(kept)), event]
        if position.is_over:
            events.append(Event(None, "the game ends"))
    return events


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
