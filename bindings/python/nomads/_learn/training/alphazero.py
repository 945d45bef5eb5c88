"""AlphaZero (Silver et al., 2018) with Gumbel search (Danihelka et al., 2022), for any model."""

import math
import os
import statistics
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch

from nomads import _core
from nomads._agents.pytorch.agent import ModelAgent
from nomads._agents.pytorch.files import ModelFile, arrays_of, description_of, tensors_like
from nomads._agents.pytorch.models import (
    MAX_WIDTH,
    DefaultModel,
    ModelEvaluator,
    best_device,
    device_of,
    require_module,
    torch_seed,
    torch_threads,
)
from nomads._base.checks import printable, real_number, whole_number
from nomads._base.files import PathLike, typed_path
from nomads._base.jobs import check_backend
from nomads._formats.tensors import Tensors
from nomads._formats.weights import MODEL
from nomads._learn.training.method import DivergedError, Losses
from nomads._learn.training.replay import Replay, Samples, value_targets
from nomads._learn.training.sources import (
    Counts,
    LocalGames,
    Play,
    RemoteGames,
    Source,
    StoredGames,
)
from nomads._model.game import Game

_WARM_UP_UPDATES = 30
_VALUE_WEIGHT = 4
_MOMENTS = ("exp_avg", "exp_avg_sq")


class AlphaZero:
    opponent = "mcts:simulations=100"

    def __init__(
        self,
        game: Game,
        seed: int,
        threads: int,
        *,
        model: torch.nn.Module | None = None,
        width: int | None = None,
        simulations: int = 16,
        tables: int = 128,
        rate: float = 0.002,
        batch: int = 256,
        buffer: int = 50_000,
        reuse: float = 3,
        decay: float = 0.85,
        softness: float = 10,
        device: str | torch.device | None = None,
        start: PathLike | None = None,
        data: PathLike | None = None,
        backend: str = "local",
        address: str | None = None,
    ) -> None:
        check_backend(backend, address)
        if data is not None and backend != "local":
            raise ValueError("with data=, no games are played, so there is no use for a backend")
        self._game, self._seed, self._threads = game, seed, threads
        self._settings = SimpleNamespace(
            simulations=whole_number("simulations", simulations, 2, 100_000),
            tables=whole_number("tables", tables, 1, 65_536),
            rate=real_number("rate", rate, 0, 1e6),
            batch=whole_number("batch", batch, 2, 65_536),
            buffer=whole_number("buffer", buffer, 1, 5_000_000),
            reuse=real_number("reuse", reuse, 0.01, 1000),
            decay=real_number("decay", decay, 0, 1),
            softness=real_number("softness", softness, 0, 1000),
            start=None if start is None else os.fspath(start),
            data=None if data is None else os.fspath(data),
        )
        self.simulations: int = self._settings.simulations
        if model is None:
            if width is None and start is not None:
                width = description_of(_model_in(start, None, game))["width"]
            width = whole_number("width", 128 if width is None else width, 1, MAX_WIDTH)
            model = DefaultModel(game, width, seed)
        elif width is not None:
            raise ValueError("width is a setting of the default model, so give it or model=")
        self._model = _moved(require_module(model), device)
        self._evaluator = ModelEvaluator(self._model, game)
        self._optimizer = torch.optim.AdamW(
            self._model.parameters(), self._settings.rate, (0.9, 0.99)
        )
        self._replay = Replay.empty(game)
        self._counts = Counts()
        self._learned_from = 0, 0
        play = Play(game, seed, self._settings.tables, self.simulations)
        self._source: Source = LocalGames(play, self._model)
        if data is not None:
            self._source = StoredGames(game, data)
        elif backend != "local":
            self._source = RemoteGames(play, self._model, backend, address, threads)

    def settings(self) -> dict[str, Any]:
        return description_of(self._model) | vars(self._settings)

    def begin(self) -> None:
        if self._settings.start is not None:
            trained = _model_in(self._settings.start, self._model, self._game)
            self._model.load_state_dict(trained.state_dict())

    def advance(self, progress: float, games_left: int) -> Losses:
        self._counts.steps += 1
        seed = _core.mix(self._seed, self._counts.steps)
        with torch_threads(self._threads), torch_seed(seed, device_of(self._model)):
            data = self._source.next_games(self._counts, games_left)
            if data is None:
                return {}
            targets = value_targets(data, self._settings.softness, self._settings.decay)
            self._replay = self._replay.extended(data, targets, self._settings.buffer)
            self._counts.owed += math.ceil(self._settings.reuse * len(data))
            games, positions = self._learned_from
            self._learned_from = games + len(data.scores), positions + len(data)
            updates = self._learn(progress, np.random.default_rng(seed))
        means = map(statistics.fmean, zip(*updates, strict=True))
        return dict(zip(("loss", "policy_loss", "win_loss"), means, strict=False))

    def learned_from(self) -> tuple[int, int]:
        return self._learned_from

    def _learn(self, progress: float, rng: np.random.Generator) -> list[list[float]]:
        losses = []
        self._model.train()
        while self._counts.owed >= self._settings.batch:
            warmth = min(1, (self._counts.updates + 1) / _WARM_UP_UPDATES)
            for group in self._optimizer.param_groups:
                group["lr"] = self._settings.rate * warmth * (1 - 0.95 * progress)
            self._optimizer.zero_grad()
            policy_loss, win_loss = self._losses(self._replay.sample(self._settings.batch, rng))
            loss = policy_loss + _VALUE_WEIGHT * win_loss
            torch.autograd.backward(loss)
            size = torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1)
            if not (loss + size).isfinite():
                raise DivergedError("training diverged: the loss is not finite")
            self._optimizer.step()
            self._counts.updates += 1
            self._counts.owed -= self._settings.batch
            losses.append([part.item() for part in (loss, policy_loss, win_loss)])
        return losses

    def _losses(self, samples: Samples) -> tuple[torch.Tensor, torch.Tensor]:
        """The cross-entropy of the policy, over the legal moves, and of the shares of the win."""
        tensor = self._evaluator.tensor
        logits, values = self._evaluator.predict(samples.features, samples.rows, samples.moves)
        places = tensor(samples.rows), tensor(samples.columns)
        table = logits.new_full((len(values), int(samples.columns.max()) + 1), -math.inf)
        logs = table.index_put(places, logits).log_softmax(dim=1)[places]
        policy_loss = -(tensor(samples.policy) * logs).sum() / len(values)
        return policy_loss, torch.nn.functional.cross_entropy(values, tensor(samples.values))

    def save(self) -> tuple[Tensors, dict[str, Any]]:
        tensors = arrays_of(self._model.state_dict(), "model.") | self._replay.tensors("replay.")
        for index, moments in self._optimizer.state_dict()["state"].items():
            tensors |= arrays_of(moments, f"optimizer.{index}.")
        return tensors, asdict(self._counts)

    def restore(self, tensors: Tensors, state: Mapping[str, Any]) -> None:
        counts = {key: whole_number(key, state.get(key), 0, 2**62) for key in asdict(Counts())}
        replay = Replay.of(tensors, "replay.", self._game)
        weights = tensors_like(self._model.state_dict(), tensors, "model.")
        moments = {
            index: tensors_like(
                {"step": torch.zeros(()), **dict.fromkeys(_MOMENTS, parameter)},
                tensors,
                f"optimizer.{index}.",
            )
            for index, parameter in enumerate(self._model.parameters())
            if f"optimizer.{index}.step" in tensors  # it has none until it gets a gradient
        }
        if any(each["step"] < 0 for each in moments.values()):
            raise ValueError("its optimizer's count of steps is negative")
        self._model.load_state_dict(weights)
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
        self._counts, self._replay = Counts(**counts), replay

    def weights(self, notes: Mapping[str, Any]) -> bytes:
        tensors = arrays_of(self._model.state_dict())
        return MODEL.pack(tensors, self._game, **description_of(self._model), **notes)

    def agent(self, weights: Path, simulations: int) -> ModelAgent:
        return ModelAgent(weights, self._model, self._seed, {"simulations": simulations})

    def close(self) -> None:
        self._source.close()


def _model_in(path: PathLike, like: torch.nn.Module | None, game: Game) -> torch.nn.Module:
    return ModelFile(typed_path(path), like).model_for(game)


def _moved(model: torch.nn.Module, device: str | torch.device | None) -> torch.nn.Module:
    try:
        return model.to(best_device() if device is None else torch.device(device))
    except (RuntimeError, AssertionError, TypeError) as error:
        raise ValueError(f"device={printable(device)} cannot be used: {error}") from None
