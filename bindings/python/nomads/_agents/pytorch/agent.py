"""An agent that searches with a PyTorch model."""

import os
import threading
from collections.abc import Mapping
from typing import Any

import torch

from nomads import _core
from nomads._agents.evaluator import BatchedSearch
from nomads._agents.pytorch.files import ModelFile
from nomads._agents.pytorch.models import (
    DefaultModel,
    ModelEvaluator,
    evaluating,
    require_module,
    torch_threads,
)
from nomads._agents.result import SearchResult, result_of
from nomads._base.checks import seed_of
from nomads._base.errors import InputError, reworded
from nomads._base.files import PathLike, typed_path
from nomads._model.game import Game, Move
from nomads._model.state import State, View, movers_view

DEFAULT_SIMULATIONS = 100


class ModelAgent:
    """Make one with `nomads.model_agent`. A seed fixes its choices."""

    def __init__(
        self,
        source: torch.nn.Module | PathLike,
        template: torch.nn.Module | None,
        seed: int | None,
        settings: Mapping[str, Any],
    ) -> None:
        path = os.fspath(source) if isinstance(source, str | os.PathLike) else None
        if path is None and template is not None:
            raise ValueError("model= goes with a file of weights, not with another model")
        given = source if path is None else template
        self._model = None if path is not None and given is None else require_module(given)
        self._file = None if path is None else ModelFile(typed_path(path), self._model)
        # Gumbel plans its visits ahead, so it cannot work to a clock.
        defaults = {"selection": "gumbel", "simulations": DEFAULT_SIMULATIONS}
        settings = {**({} if "seconds" in settings else defaults), **settings}
        try:
            self._search = BatchedSearch("mcts", settings)
        except InputError as error:
            setting = "" if error.field in (None, error.unknown) else f"{error.field}: "
            problem = f"an agent with a PyTorch model: {setting}{error.reason}"
            raise reworded(error, problem) from None
        name = "net" if self._model is None else type(self._model).__name__
        self.spec = self._search.spec_of_model(name, path)
        """Every setting spelled out. For a file of the default model, it names this agent."""
        self._seed, self._choices = seed_of(seed), 0
        self._evaluator: ModelEvaluator | None = None
        self._lock = threading.RLock()

    @property
    def _weights_digest(self) -> str | None:
        return self._file.digest if self._file else None

    def search(self, position: View | State) -> SearchResult:
        """What `choose` finds, in full."""
        view = movers_view(position)
        with self._lock:
            seed = _core.mix(self._seed, self._choices)
            self._choices += 1
        found = self._search_each(view.game, [view._native], [seed], lines=True)[0]
        return result_of(found, view, self.spec, seed)

    def choose(self, view: View | State) -> Move:
        return self.search(view).best

    def reset(self, seed: int | None = None) -> None:
        """With a seed, the agent is as new."""
        if seed is not None:
            with self._lock:
                self._seed, self._choices = seed_of(seed), 0

    def _search_each(
        self, game: Game, views: list[_core.View], seeds: list[int], lines: bool = False
    ) -> list[_core.Result]:
        with self._lock:
            evaluator = self._evaluator_for(game)
            # Sharing so small a model among threads would only slow it.
            small = isinstance(evaluator.model, DefaultModel)
            with evaluating(evaluator.model), torch_threads(1 if small else None):
                return self._search.run(evaluator, game, views, seeds, lines)

    def _evaluator_for(self, game: Game) -> ModelEvaluator:
        if self._file is None:
            return ModelEvaluator(require_module(self._model), game)
        if self._evaluator is None or self._evaluator.game != game:
            self._evaluator = ModelEvaluator(self._file.model_for(game), game)
        return self._evaluator

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_lock": None, "_evaluator": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=threading.RLock())

    def __repr__(self) -> str:
        return f"<ModelAgent {self.spec}>"
