"""Asking for the best move."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any

from nomads import _core
from nomads._agents.agent import LOWER_MEMORY, Entrant
from nomads._agents.evaluator import BatchedSearch, Evaluator, require_evaluator
from nomads._agents.focus import Belief, Moves, focus_of, turn_count
from nomads._agents.result import SearchResult, result_of
from nomads._agents.spec import Spec
from nomads._base.checks import seed_of
from nomads._base.errors import if_memory_runs_out
from nomads._model.state import State, View, movers_view


def search(
    position: View | State,
    *,
    agent: str = "mcts",
    seed: int | None = None,
    evaluator: Evaluator | None = None,
    moves: Moves | None = None,
    turns: int | None = None,
    tree: bool = False,
    belief: Belief | None = None,
    **settings: Any,
) -> SearchResult:
    """Searches a position. Given a state, it sees only the mover's view.

    The budget is `simulations=` or `seconds=`, or 1,000 simulations if neither is given. Any other
    setting of the agent may be a keyword too, like `threads=2`. For `evaluator`, see `search_many`.

    With `moves`, it searches only those. With `turns`, it spends half of the budget on comparing
    so many whole turns, which end in different positions. With `tree`, the result has a snapshot of
    the search. `belief` lists (state, weight): the only deals of the hidden cards to consider.
    """
    view = movers_view(position)
    focus = focus_of(view, moves, turns, tree, belief)
    if evaluator is None:
        return next(analyse(view, Spec(agent, settings).with_focus(focus), seed))[0]
    return _evaluated([view], [seed_of(seed)], agent, evaluator, settings, focus)[0]


def search_many(
    positions: Iterable[View | State],
    *,
    agent: str = "mcts",
    seed: int | None = None,
    evaluator: Evaluator | None = None,
    turns: int | None = None,
    **settings: Any,
) -> list[SearchResult]:
    """Searches each position of one game, with the budget for each. Threads share the positions.

    `evaluator(batch)` takes the place of playouts. The batch has `features`, `mask`, `player` and
    `views`, with a row for each leaf of any of the searches. It returns logits `[n, num_moves]` and
    shares of the win `[n, players]`, from each row's mover on. With None for those, playouts stay.
    """
    views = []
    for index, position in enumerate(positions):
        try:
            views.append(movers_view(position))
        except ValueError as error:
            raise ValueError(f"position {index}: {error}") from None
        if views[index].game != views[0].game:
            raise ValueError(f"position {index} is of {views[index].game}, not {views[0].game}")
    base = seed_of(seed)
    seeds = [_core.mix(base, index) for index in range(len(views))]
    focus = _core.Focus([], turn_count(turns), False, [])
    if evaluator is None:
        return search_seeded(views, seeds, Spec(agent, settings).with_focus(focus))
    return _evaluated(views, seeds, agent, evaluator, settings, focus)


def search_seeded(
    views: list[View], seeds: list[int], spec: Spec, lines: bool = True
) -> list[SearchResult]:
    """`search_many` with a seed for each view, so that a result does not depend on its company."""
    spelled, natives = spec.native.spec(), [view._native for view in views]
    if not views:
        return []
    found = Entrant(spec, views[0].game).search_each(views[0].game, natives, seeds, lines)
    return list(map(result_of, found, views, itertools.repeat(spelled), seeds))


def _evaluated(
    views: list[View],
    seeds: list[int],
    agent: str,
    evaluator: Evaluator,
    settings: dict[str, Any],
    focus: _core.Focus,
) -> list[SearchResult]:
    require_evaluator(evaluator)
    batched = BatchedSearch(agent, settings).with_focus(focus)
    natives = [view._native for view in views]
    found = batched.run(evaluator, views[0].game, natives, seeds, lines=True) if views else []
    return list(map(result_of, found, views, itertools.repeat(batched.spelled), seeds))


def analyse(
    position: View | State, spec: Spec, seed: int | None, every: float = math.inf
) -> Iterator[tuple[SearchResult, bool]]:
    """Yields the result so far after `every` seconds of search, and whether it is the final one."""
    view, seed = movers_view(position), seed_of(seed)
    native = _core.Search(view.game._native, Entrant(spec, view.game).native)
    native.start(view._native, seed)
    finished = False
    while not finished:
        with if_memory_runs_out(LOWER_MEMORY):
            finished = native.run(every)
        yield result_of(native.result(True), view, str(spec), seed), finished
