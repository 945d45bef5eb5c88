"""What a caller asks of one search, beside the agent's settings."""

from collections.abc import Iterable
from typing import SupportsIndex

from nomads import _core
from nomads._base.checks import real_number, whole_number
from nomads._model.game import Move, state_of
from nomads._model.state import State, View

MAX_TURNS = 100
MAX_BELIEF = 100_000

_MAX_WEIGHT = 1e300  # so that their sum is finite

Moves = Iterable[Move | str | SupportsIndex]
Belief = Iterable[tuple[State, float]]


def focus_of(
    view: View, moves: Moves | None, turns: int | None, tree: bool, belief: Belief | None
) -> _core.Focus:
    return _core.Focus(legal_ids(view, moves), turn_count(turns), bool(tree), _deals(view, belief))


def legal_ids(view: View, moves: Moves | None) -> list[int]:
    """Of the moves to search at the root. None means all, and gives no ids."""
    if moves is None:
        return []
    if isinstance(moves, str | bytes) or not isinstance(moves, Iterable):
        raise TypeError(f"moves must be a list of moves, like [{moves!r}]")
    ids = [view._id_of(move) for move in moves]
    if not ids:
        raise ValueError("the list of moves to search is empty: leave it out to search them all")
    for number in set(ids):
        view._require_legal(number)
    return ids


def turn_count(turns: int | None) -> int:
    return 0 if turns is None else whole_number("turns", turns, 1, MAX_TURNS)


def _deals(view: View, belief: Belief | None) -> list[tuple[_core.State, float]]:
    if belief is None:
        return []
    if not isinstance(belief, Iterable):
        raise TypeError(f"a belief is a list of (state, weight), not {type(belief).__name__}")
    deals = []
    for index, pair in enumerate(belief):
        name = f"belief[{index}]"
        if index == MAX_BELIEF:
            raise ValueError(f"a belief holds at most {MAX_BELIEF:,} states")
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError(f"{name} must be a pair (state, weight), not {type(pair).__name__}")
        state = state_of(view.game, pair[0], name)
        if (seen := state.view(view.seat)) != view:
            difference = _difference(view.table(), seen.table(), "") or "the seat remembers more"
            raise ValueError(f"{name} contradicts the view of seat {view.seat}: {difference}")
        if weight := real_number(f"the weight of {name}", pair[1], 0, _MAX_WEIGHT):
            deals.append((state._native, weight))
    if not deals:
        raise ValueError("the belief has no state with a weight above 0")
    return deals


def _difference(known: object, believed: object, field: str) -> str | None:
    """The first, in two tables."""
    if isinstance(known, dict) and isinstance(believed, dict):
        keys = known | believed
        parts = [(known.get(k), believed.get(k), f"{field}.{k}".lstrip(".")) for k in keys]
    elif isinstance(known, list) and isinstance(believed, list) and len(known) == len(believed):
        parts = [(known[i], believed[i], f"{field}[{i}]") for i in range(len(known))]
    else:
        return None if known == believed else f"{field} is {believed}, but the view has {known}"
    return next(filter(None, (_difference(*part) for part in parts)), None)
