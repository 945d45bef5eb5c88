"""The native method: temporal-difference learning of a value network."""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from nomads import _core
from nomads._base.checks import real_number, whole_number
from nomads._base.files import PathLike, typed_path
from nomads._formats import weights
from nomads._formats.tensors import Tensors
from nomads._learn.training.method import DivergedError, Step, Yardstick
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
        if self._start is not None:
            return self._trainer_of(self._read_start(self._start))
        return self._trainer_of(self._fresh(self._width or _WIDTH))

    def _fresh(self, width: int) -> _core.Network:
        return _core.Network.fresh(self._game._native, width, self._seed)

    def _read_start(self, name: str) -> _core.Network:
        """The weights may be for other options or another player count."""
        game = self._game
        path = (
            weights.shipped_path(game.name, game.players) if name == "shipped" else typed_path(name)
        )
        if path is None:
            raise ValueError(weights.why_none_ship(game))
        with weights.NETWORK.read(path) as (trained, header, _):
            game._check_stamp({key: header.get(key) for key in ("game", "rules", "features")})
            if self._width not in (None, width := weights.width_of(trained)):
                raise ValueError(f"the weights to start from have width {width}, not {self._width}")
            earlier = _commands_in(header.get("earlier_commands"))
            self._earlier_commands = earlier + _commands_in([header.get("command")])
            fresh = weights.tensors_of(self._fresh(width), np.float32)
            return weights.network_of(_carried_over(trained, fresh), game)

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
        tensors = weights.tensors_of(self._trainer.network(), np.float32)
        return tensors, {"rounds": self._rounds, "earlier_commands": self._earlier_commands}

    def restore(self, tensors: Tensors, state: Mapping[str, Any]) -> None:
        self._trainer = self._trainer_of(weights.network_of(tensors, self._game))
        self._rounds = whole_number("rounds", state.get("rounds"), 0, 2**63)
        self._earlier_commands = _commands_in(state.get("earlier_commands"))

    def weights(self, notes: Mapping[str, Any]) -> bytes:
        network = self._trainer.network()
        if self._earlier_commands:
            notes = {**notes, "earlier_commands": self._earlier_commands}
        return weights.weights_file(network, self._game, **notes)

    def agent(self, weights: Path) -> str:
        return f"net:simulations=0,weights={weights}"


def _commands_in(stored: object) -> list[str]:
    """They are only notes, so whatever else a header holds in their place is dropped."""
    return [item for item in stored if isinstance(item, str)] if isinstance(stored, list) else []


def _carried_over(trained: Tensors, fresh: Tensors) -> Tensors:
    """Each further seat adds features at the end, so the rows that both have mean the same."""
    if np.shape(trained.get("policy.factors", ())) != np.shape(fresh.get("policy.factors", ())):
        # Its factors mean other moves, as on another map. A policy is quickly learned anew.
        trained = {name: value for name, value in trained.items() if not name.startswith("policy.")}
    tensors = fresh | trained
    for name in ("baseline", *weights.FEATURE_ROWS):
        if name in trained and name in fresh and trained[name].ndim == fresh[name].ndim:
            rows = min(len(trained[name]), len(fresh[name]))
            if trained[name].shape[1:] == fresh[name].shape[1:]:
                tensors[name] = np.concatenate([trained[name][:rows], fresh[name][rows:]])
    return tensors
