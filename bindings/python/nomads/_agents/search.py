"""Asking for the best move."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from nomads import _core
from nomads._agents.agent import entrant_of, settings_of
from nomads._agents.evaluator import BatchedSearch, Evaluator, require_evaluator
from nomads._agents.result import SearchResult, result_of
from nomads._base.checks import seed_of
from nomads._model.game import Game
from nomads._model.state import State, View, movers_view


def search(
    position: View | State,
    *,
    agent: str = "mcts",
    seed: int | None = None,
    evaluator: Evaluator | None = None,
    **settings: Any,
) -> SearchResult:
    """Searches a position. Given a state, it sees only the mover's view.

    The budget is `simulations=` or `seconds=`, or 1,000 simulations if neither is given. Any other
    setting of the agent may be a keyword too, like `threads=2`. For `evaluator`, see `search_many`.
    """
    if evaluator is None:
        return next(analyse(position, agent, seed, settings))
    return search_seeded([movers_view(position)], [seed_of(seed)], agent, evaluator, settings)[0]


def search_many(
    positions: Iterable[View | State],
    *,
    agent: str = "mcts",
    seed: int | None = None,
    evaluator: Evaluator | None = None,
    **settings: Any,
) -> list[SearchResult]:
    """Searches each position of one game, with the budget for each. Threads share the positions.

    `evaluator(batch)` takes the place of playouts. The batch has `features`, `mask` and `player`,
    with a row for each leaf of any of the searches. It returns logits `[n, num_moves]` and shares
    of the win `[n, players]`, from each row's mover on.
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
    return search_seeded(views, seeds, agent, evaluator, settings)


def search_seeded(
    views: list[View],
    seeds: list[int],
    agent: str,
    evaluator: Evaluator | None,
    settings: Mapping[str, Any],
    lines: bool = True,
) -> list[SearchResult]:
    """`search_many` with a seed for each view, so that a result does not depend on its company."""
    natives = [view._native for view in views]
    if evaluator is None:
        parsed = settings_of(agent, settings)
        run = functools.partial(_search_each, parsed)
    else:
        require_evaluator(evaluator)
        batched = BatchedSearch(agent, settings)
        parsed, run = batched.settings, functools.partial(batched.run, evaluator)
    found, spec = run(views[0].game, natives, seeds, lines) if views else [], parsed.spec()
    return [
        result_of(one, view, spec, seed)
        for one, view, seed in zip(found, views, seeds, strict=True)
    ]


def _search_each(
    settings: _core.Settings, game: Game, views: list[_core.View], seeds: list[int], lines: bool
) -> list[_core.Result]:
    return _core.search_each(game._native, entrant_of(settings, game), views, seeds, lines)


def analyse(
    position: View | State,
    agent: str,
    seed: int | None,
    settings: Mapping[str, Any],
    every: float = math.inf,
) -> Iterator[SearchResult]:
    """Yields the result so far after `every` seconds of search, and last the final one."""
    view, parsed, seed = movers_view(position), settings_of(agent, settings), seed_of(seed)
    native = _core.Search(view.game._native, entrant_of(parsed, view.game))
    native.start(view._native, seed)
    finished = False
    while not finished:
        finished = native.run(every)
        yield result_of(native.result(True), view, parsed.spec(), seed)
