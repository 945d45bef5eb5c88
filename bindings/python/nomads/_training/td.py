"""The native method: temporal-difference learning of a value network."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from nomads import _core
from nomads._checks import real_number, whole_number
from nomads._game import Game
from nomads._training.method import DivergedError, Step, Tensors, Yardstick
from nomads._weights import network_of, tensors_of, weights_file

_POOL = 8000
_WARM_UP_ROUNDS = 5


class TemporalDifference:
    yardstick = Yardstick("mcts:simulations=1000", opponent_games=0.25, rival_games=15)

    def __init__(
        self,
        game: Game,
        seed: int,
        threads: int,
        *,
        width: int = 128,
        rate: float = 0.035,
        decay: float = 0.85,
        exploration: float = 0.025,
    ) -> None:
        self._game, self._seed, self._threads = game, seed, threads
        self._width = whole_number("width", width, 64, 512)
        self._rate = real_number("rate", rate, 0, 1e6)
        self._decay = real_number("decay", decay, 0, 1)
        self._exploration = real_number("exploration", exploration, 0, 1)
        self._rounds = 0
        self._trainer = self._trainer_of(_core.Network.fresh(game._native, self._width, seed))

    def _trainer_of(self, network: _core.Network) -> _core.Trainer:
        return _core.Trainer(
            self._game._native, network, self._threads, self._decay, self._exploration, _POOL
        )

    def settings(self) -> dict[str, Any]:
        return {
            "width": self._width,
            "rate": self._rate,
            "decay": self._decay,
            "exploration": self._exploration,
        }

    def advance(self, progress: float) -> Step:
        rate = self._rate * (1 - progress) * min(1, (self._rounds + 1) / _WARM_UP_ROUNDS)
        try:
            games, positions, squared_error, _ = self._trainer.train_round(
                rate, _core.mix(self._seed, self._rounds)
            )
        except ValueError as error:
            raise DivergedError(error) from None
        self._rounds += 1
        return Step(games, positions, squared_error / positions if positions else None)

    def save(self) -> tuple[Tensors, dict[str, Any]]:
        # Plain SGD on positions that are used once: there is no optimizer or buffer to keep.
        return tensors_of(self._trainer.network(), np.float32), {"rounds": self._rounds}

    def restore(self, tensors: Tensors, state: Mapping[str, Any]) -> None:
        self._trainer = self._trainer_of(network_of(tensors, self._game))
        self._rounds = whole_number("rounds", state.get("rounds"), 0, 2**63)

    def weights(self, notes: Mapping[str, Any]) -> bytes:
        return weights_file(self._trainer.network(), self._game, **notes)

    def agent(self, weights: Path) -> str:
        return f"net:simulations=0,weights={weights}"
