"""What a step of Origin does."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from nomads._games.events import Event, scored
from nomads._games.origin import cards, goals
from nomads._model.state import Table


def of_step(box: Table, before: Table, move: str, after: Table) -> Iterator[Event]:
    for seat in range(len(after["tribes"])):
        yield from _points(box, before, move, after, seat)
        if before["pawns"] != after["pawns"] or move.startswith(("tile", "raid")):
            yield from _objectives(box, before, after, seat)
    if after["turns_left"] and not before["turns_left"]:
        yield Event(None, "the end is triggered, and each seat has one more turn")


def _points(box: Table, before: Table, move: str, after: Table, seat: int) -> Iterator[Event]:
    old, new = before["tribes"][seat], after["tribes"][seat]
    for name in _beyond(new["objectives"], old["objectives"]):
        yield from scored(
            seat, cards.objective_points(box, name), "objectives", f"the objective {name}"
        )
    for points in _beyond(new["hunted"], old["hunted"]):
        yield from scored(seat, points, "hunting", f"the hunting token of {before['region']}")
    bonus = cards.strait_bonus(box, new)
    for name, strait in after["straits"].items():
        if strait["owner"] == seat and before["straits"][name]["owner"] is None:
            yield from scored(seat, strait["points"] + bonus, "straits", f"the strait {name}")
    raised = (bonus - cards.strait_bonus(box, old)) * len(cards.straits_of(before, seat))
    yield from scored(seat, raised, "straits", "the straits already held")
    for sign, more, fewer in ((1, new, old), (-1, old, new)):
        for tile in _beyond(more["tiles"], fewer["tiles"]):
            yield from scored(seat, sign * cards.tile_points(tile), "tiles", f"the tile {tile}")
    drawn = len(new["hand"]) - len(old["hand"])
    gone = "the card played" if move.startswith("play") else "the card put back"
    yield from scored(seat, drawn, "cards in hand", "a card in hand" if drawn > 0 else gone)


def _objectives(box: Table, before: Table, after: Table, seat: int) -> Iterator[Event]:
    for name in after["tribes"][seat]["hand"]:
        progress = goals.progress(box, after, seat, name)
        if progress and progress != goals.progress(box, before, seat, name):
            yield Event(seat, "has {} of {} for {}".format(*progress, name), part=name)


def _beyond(more: list[Any], fewer: list[Any]) -> Iterator[Any]:
    return (Counter(more) - Counter(fewer)).elements()
