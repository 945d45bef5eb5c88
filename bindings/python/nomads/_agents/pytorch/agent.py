"""An agent that searches with a PyTorch model."""

import os
from collections.abc import Mapping
from typing import Any

import torch

from nomads import _core
from nomads._agents.evaluator import BatchedSearch
from nomads._agents.evaluator_agent import BatchedAgent
from nomads._agents.pytorch.files import ModelFile
from nomads._agents.pytorch.models import (
    DefaultModel,
    ModelEvaluator,
    evaluating,
    require_module,
    torch_threads,
)
from nomads._base.errors import InputError, reworded
from nomads._base.files import PathLike, typed_path
from nomads._model.game import Game

DEFAULT_SIMULATIONS = 100


class ModelAgent(BatchedAgent):
    """Make one with `nomads.model_agent`. With a file of the default model, its `spec` names it."""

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
            search = BatchedSearch("mcts", settings)
        except InputError as error:
            setting = "" if error.field in (None, error.unknown) else f"{error.field}: "
            problem = f"an agent with a PyTorch model: {setting}{error.reason}"
            raise reworded(error, problem) from None
        name = "net" if self._model is None else type(self._model).__name__
        super().__init__(search, search.spec_of_model(name, path), seed)
        self._evaluator: ModelEvaluator | None = None

    @property
    def _weights_digest(self) -> str | None:
        return self._file.digest if self._file else None

    def _search_each(
        self, game: Game, views: list[_core.View], seeds: list[int]
    ) -> list[_core.Result]:
        return self._run(self._search, game, views, seeds, lines=False)

    def _run(
        self,
        search: BatchedSearch,
        game: Game,
        views: list[_core.View],
        seeds: list[int],
        lines: bool,
    ) -> list[_core.Result]:
        with self._lock:
            evaluator = self._evaluator_for(game)
            # Sharing so small a model among threads would only slow it.
            small = isinstance(evaluator.model, DefaultModel)
            with evaluating(evaluator.model), torch_threads(1 if small else None):
                return search.run(evaluator, game, views, seeds, lines)

    def _evaluator_for(self, game: Game) -> ModelEvaluator:
        if self._file is None:
            return ModelEvaluator(require_module(self._model), game)
        if self._evaluator is None or self._evaluator.game != game:
            self._evaluator = ModelEvaluator(self._file.model_for(game), game)
        return self._evaluator

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_evaluator": None}
