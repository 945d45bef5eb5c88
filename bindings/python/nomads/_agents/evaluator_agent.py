"""Agents whose searches ask an evaluator. They keep no tree between moves."""

import threading
from abc import ABC, abstractmethod
from typing import Any

from nomads import _core
from nomads._agents.evaluator import BatchedSearch, Evaluator, name_of, require_evaluator
from nomads._agents.focus import Belief, Moves, focus_of
from nomads._agents.result import SearchResult, result_of
from nomads._base.checks import printable, seed_of
from nomads._model.game import Game, Move
from nomads._model.state import State, View, movers_view


class BatchedAgent(ABC):
    """A seed fixes its choices."""

    def __init__(self, search: BatchedSearch, spec: str, seed: int | None) -> None:
        self.spec = spec
        """Every setting spelled out."""
        self._search = search
        self._seed, self._choices = seed_of(seed), 0
        self._lock = threading.RLock()

    def search(
        self,
        position: View | State,
        *,
        moves: Moves | None = None,
        turns: int | None = None,
        tree: bool = False,
        belief: Belief | None = None,
    ) -> SearchResult:
        """What `choose` finds, in full. The keywords are those of `nomads.search`."""
        view = movers_view(position)
        search = self._search.with_focus(focus_of(view, moves, turns, tree, belief))
        seed = self._next_seed()
        (found,) = self._run(search, view.game, [view._native], [seed], lines=True)
        return result_of(found, view, self.spec, seed)

    def choose(self, view: View | State) -> Move:
        view = movers_view(view)
        if len(moves := view.legal_moves()) > 1:
            return self.search(view).best
        self._next_seed()  # as if it had searched
        return moves[0]

    def reset(self, seed: int | None = None) -> None:
        """With a seed, the agent is as new."""
        if seed is not None:
            with self._lock:
                self._seed, self._choices = seed_of(seed), 0

    def _next_seed(self) -> int:
        with self._lock:
            self._choices += 1
            return _core.mix(self._seed, self._choices - 1)

    @abstractmethod
    def _run(
        self,
        search: BatchedSearch,
        game: Game,
        views: list[_core.View],
        seeds: list[int],
        lines: bool,
    ) -> list[_core.Result]: ...

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.spec}>"


class EvaluatorAgent(BatchedAgent):
    """Make one with `nomads.agent(spec, evaluator=)`."""

    def __init__(
        self, spec: str, evaluator: Evaluator, seed: int | None, settings: dict[str, Any]
    ) -> None:
        require_evaluator(evaluator)
        search, name = BatchedSearch(spec, settings), name_of(evaluator)
        super().__init__(search, f"{search.spec_of_model('mcts', None)},evaluator={name}", seed)
        self._name = f"{printable(spec.strip())} with {name.rpartition('.')[2]}"
        self._evaluator = evaluator

    def _run(
        self,
        search: BatchedSearch,
        game: Game,
        views: list[_core.View],
        seeds: list[int],
        lines: bool,
    ) -> list[_core.Result]:
        return search.run(self._evaluator, game, views, seeds, lines)
