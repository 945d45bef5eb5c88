"""The native method: temporal-difference learning of a value network."""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from nomads import _core
from nomads._base.checks import real_number, whole_number
from nomads._base.files import PathLike
from nomads._formats.weights import Tensors, network_of, tensors_of, weights_file
from nomads._learn.training.method import DivergedError, Step, Yardstick
from nomads._learn.training.start import commands_in, read_start
from nomads._model.game import Game

_USUAL = _core.Recipe()
_WIDTH = 128
_RATE, _HIDDEN_RATE = 0.035, 0.012  # what a seat cannot see makes its targets noisier
_WARM_UP_ROUNDS = 5


class TemporalDifference:
    yardstick = Yardstick(
        "mcts:simulations=1000,playouts=random", opponent_games=0.25, rival_games=15
    )

    def __init__(
        self,
        game: Game,
        seed: int,
        threads: int,
        *,
        start: PathLike | None = None,
        width: int | None = None,
        rate: float | None = None,
        decay: float = _USUAL.decay,
        exploration: float = _USUAL.exploration,
    ) -> None:
        self._game, self._seed, self._threads = game, seed, threads
        self._start = None if start is None else os.fspath(start)
        if start is None and width is None:
            width = _WIDTH
        self._width = None if width is None else whole_number("width", width, 64, 512)
        usual_rate = _HIDDEN_RATE if game._facts.hidden else _RATE
        self._rate = real_number("rate", usual_rate if rate is None else rate, 0, 1e6)
        self._recipe = _core.Recipe()
        self._recipe.decay = real_number("decay", decay, 0, 1)
        self._recipe.exploration = real_number("exploration", exploration, 0, 1)
        self._rounds = 0
        self._earlier_commands: list[str] = []

    @functools.cached_property
    def _trainer(self) -> _core.Trainer:
        """Made on first use, since a run that goes on no longer needs the file to start from."""
        if self._start is None:
            return self._trainer_of(
                _core.Network.fresh(self._game._native, self._width or _WIDTH, self._seed)
            )
        start = read_start(self._start, self._game, self._seed)
        if self._width not in (None, width := start.network.width()):
            raise ValueError(f"the weights to start from have width {width}, not {self._width}")
        self._earlier_commands = start.commands
        return self._trainer_of(start.network)

    def _trainer_of(self, network: _core.Network) -> _core.Trainer:
        return _core.Trainer(self._game._native, network, self._threads, self._recipe)

    def settings(self) -> dict[str, Any]:
        return {
            "start": self._start,
            "width": self._width,
            "rate": self._rate,
            "decay": self._recipe.decay,
            "exploration": self._recipe.exploration,
        }

    def advance(self, progress: float) -> Step:
        rate = self._rate * (1 - progress) * min(1, (self._rounds + 1) / _WARM_UP_ROUNDS)
        trainer = self._trainer
        try:
            games, positions, squared_error, _ = trainer.train_round(
                rate, _core.mix(self._seed, self._rounds)
            )
        except ValueError as error:
            raise DivergedError(error) from None
        self._rounds += 1
        return Step(games, positions, squared_error / positions if positions else None)

    def save(self) -> tuple[Tensors, dict[str, Any]]:
        # Plain SGD on positions that are used once: there is no optimizer or buffer to keep.
        tensors = tensors_of(self._trainer.network(), np.float32)
        return tensors, {"rounds": self._rounds, "earlier_commands": self._earlier_commands}

    def restore(self, tensors: Tensors, state: Mapping[str, Any]) -> None:
        self._trainer = self._trainer_of(network_of(tensors, self._game))
        self._rounds = whole_number("rounds", state.get("rounds"), 0, 2**63)
        self._earlier_commands = commands_in(state.get("earlier_commands"))

    def weights(self, notes: Mapping[str, Any]) -> bytes:
        network = self._trainer.network()
        if self._earlier_commands:
            notes = {**notes, "earlier_commands": self._earlier_commands}
        return weights_file(network, self._game, **notes)

    def agent(self, weights: Path) -> str:
        return f"net:simulations=0,weights={weights}"
