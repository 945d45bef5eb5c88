"""Origin."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from nomads._base.checks import counted
from nomads._games.drawing.canvas import Canvas, Point, Spot
from nomads._games.events import Event
from nomads._games.kit import GameKit, register_kit
from nomads._games.origin import cards, editor, events, goals, picture, regions, text, words
from nomads._model.game import Game
from nomads._model.state import State, Table, View

_ACTIONS = ("evolve", "migrate", "swap")

_TURNS_FOR_THE_WEIGHTS = 10  # in shorter games they do not beat mcts


class Origin(GameKit):
    folder = Path(__file__).parent
    notes = words.NOTES
    worked_out = ("scores", "turn", "memory", "fingerprint")
    _clicks = words.CLICKS
    _editor = editor.OriginEditor
    _first_verb = "evolve"
    _has_own_components = True

    def progress(self, position: State | View) -> list[str]:
        table = position.table()
        left = [f"{counted(table['turns_left'], 'turn')} left"] if table["turns_left"] else []
        return [f"turn {table['turn']}" if table["turn"] else "set-up", *left]

    def step(self, position: State | View) -> str:
        return words.next_step(position.table(), cards.box_of(position.game))

    def text(self, position: State | View) -> Iterator[str]:
        return text.lines(position.table(), cards.box_of(position.game))

    def draw(self, canvas: Canvas, position: State | View) -> Point:
        return picture.draw(canvas, cards.box_of(position.game), position.table())

    def spots(self, position: State | View, move: str, earlier: Sequence[str] = ()) -> list[str]:
        verb, *names = move.split()
        if verb == "evolve":
            return [f"pawn {names[0]}", f"place {names[1]}"]
        if verb in _ACTIONS:
            return [f"place {name}" for name in names]
        if verb in ("play", "discard"):
            return [f"hand {names[0]}"]
        if verb not in ("hunt", "cards"):
            return [move]
        arrivals = [step.split()[-1] for step in earlier if step.split()[0] in _ACTIONS]
        arrival = arrivals[-1] if arrivals else position.table()["region"]
        colours = {each["name"]: each["colour"] for each in cards.box_of(position.game)["regions"]}
        return [f"place {arrival}" if verb == "hunt" else f"deck {colours[arrival]}"]

    def _mark(self, canvas: Canvas, verb: str, path: list[Spot]) -> list[Point]:
        places = super()._mark(canvas, verb, path)
        if verb in ("migrate", "swap") and len(path) == 2:
            regions.arrow(canvas, path[0], path[1], both_ways=verb == "swap")
        return places

    def _events(self, before: State | View, move: str, after: State | View) -> Iterator[Event]:
        return events.of_step(cards.box_of(before.game), before.table(), move, after.table())

    def _score_parts(self, position: State | View, seat: int) -> dict[str, int]:
        return cards.score_parts(cards.box_of(position.game), position.table(), seat)

    def _stage(self, position: State | View) -> str:
        turn = position.table()["turn"]
        return f"round {(turn - 1) // position.game.players + 1}" if turn else "set-up"

    def _glossary(self, position: State | View) -> Mapping[str, str]:
        box, table = cards.box_of(position.game), position.table()
        seat, glossary = table.get("seat", words.whose_turn(table) % position.game.players), {}
        for name, (deck, meaning) in cards.cards_of(box).items():
            if not name.startswith("?"):
                glossary[name] = f"{meaning} ({deck} card)"
            if progress := goals.progress(box, table, seat, name):
                glossary[name] += "; seat {} has {} of {}".format(seat, *progress)
        return glossary

    def _short_text(self, position: State | View) -> Iterator[str]:
        return text.short_lines(position.table(), cards.box_of(position.game))

    def _assumptions(self, table: Table, written: Collection[str]) -> Iterator[tuple[str, str]]:
        if table["player"] is not None and table["turn"] and "turn" not in written:
            yield "turn", f"this is taken to be turn {table['turn']}, to judge by the villages"
            yield "player", f"seat {table['player']} is taken to be the one to move"

    def _weights_serve(self, game: Game) -> bool:
        return bool(game.options["max_turns"] >= _TURNS_FOR_THE_WEIGHTS)

    def _blank(self, game: Game) -> Table:
        return editor.blank(game)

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
