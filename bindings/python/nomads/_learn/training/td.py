"""The native method: temporal-difference learning of a value network."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from nomads import _core
from nomads._agents.agent import Entrant
from nomads._agents.spec import Spec
from nomads._base.checks import quoted, real_number, whole_number
from nomads._base.files import PathLike, typed_path
from nomads._formats import shipped, weights
from nomads._formats.stamps import reading
from nomads._formats.tensors import Tensors, checked
from nomads._learn.selfplay.files import data_paths, read_shard
from nomads._learn.training.method import DivergedError, Losses
from nomads._model.game import Game

_DECAY = _core.Recipe().decay
_WIDTH = 128
_RATE, _HIDDEN_RATE = 0.035, 0.012  # what a seat cannot see makes its targets noisier
_CHANCE_EXPLORATION = 0.025  # chance already varies the games, and random moves blur the targets
_WARM_UP_ROUNDS = 5


def usual_recipe(game: Game) -> _core.Recipe:
    recipe = _core.Recipe()
    if game._facts.chance:
        recipe.exploration = _CHANCE_EXPLORATION
    return recipe


class TemporalDifference:
    simulations = 0
    _trainer: _core.Trainer

    def __init__(
        self,
        game: Game,
        seed: int,
        threads: int,
        *,
        start: PathLike | None = None,
        width: int | None = None,
        rate: float | None = None,
        decay: float = _DECAY,
        exploration: float | None = None,
        data: PathLike | None = None,
        against: str | None = None,
    ) -> None:
        if data is not None and against is not None:
            raise ValueError("data= and against= both say where the games come from: give one")
        self._game, self._seed, self._threads = game, seed, threads
        self._start = None if start is None else os.fspath(start)
        self._data = None if data is None else os.fspath(data)
        self._against = None if against is None else _frozen_agent(against, game)
        if start is None and width is None:
            width = _WIDTH
        self._width = None if width is None else whole_number("width", width, 64, 512)
        if self._width and self._width % 64:
            raise ValueError(f"the width must be a multiple of 64, not {self._width}")
        usual_rate = _HIDDEN_RATE if game._facts.hidden else _RATE
        self._rate = real_number("rate", usual_rate if rate is None else rate, 0, 1e6)
        self._recipe = usual_recipe(game)
        self._recipe.decay = real_number("decay", decay, 0, 1)
        if exploration is not None:
            self._recipe.exploration = real_number("exploration", exploration, 0, 1)
        self._earlier_rounds = 0
        self._earlier_commands: list[str] = []
        has_v1 = shipped.path_of("v1", game.name, game.players) is not None
        usual = "net:simulations=0,weights=v1" if has_v1 else "mcts:simulations=100"
        self.opponent = against or usual

    def settings(self) -> dict[str, Any]:
        return {
            "start": self._start,
            "width": self._width,
            "rate": self._rate,
            "decay": self._recipe.decay,
            "exploration": self._recipe.exploration,
            "data": self._data,
            "against": self._against and self._against.spec.text,
        }

    def begin(self) -> None:
        start = self._start
        self._train(self._fresh(self._width or _WIDTH) if start is None else self._read(start))

    def restore(self, tensors: Tensors, state: Mapping[str, Any]) -> None:
        frozen = self._against and self._against.digest
        if state.get("against", frozen) != frozen:
            raise ValueError("the weights that against= names have changed since the run began")
        self._train(weights.network_of(tensors, self._game))
        if "momentum" in tensors:  # version 1 had none
            if not np.isfinite(checked(tensors, "momentum", (None,), np.float32)).all():
                raise ValueError("the tensor momentum is not finite")
            self._trainer.set_momentum(tensors["momentum"])
        self._earlier_rounds = whole_number("rounds", state.get("rounds"), 0, 2**63)
        self._earlier_commands = _commands_in(state.get("earlier_commands"))

    def _fresh(self, width: int) -> _core.Network:
        return _core.Network.fresh(self._game._native, width, self._seed)

    def _read(self, name: str) -> _core.Network:
        """The weights may be narrower, or for other options or another player count."""
        game = self._game
        path = shipped.named_path(name, game) or typed_path(name)
        with weights.NETWORK.read(path) as (trained, header, _):
            game._check_stamp({key: header.get(key) for key in ("game", "rules", "features")})
            width = weights.width_of(trained)
            if (self._width or width) < width:
                problem = f"the weights to start from have width {width}"
                raise ValueError(f"{problem}, and cannot shrink to {self._width}")
            earlier = _commands_in(header.get("earlier_commands"))
            self._earlier_commands = earlier + _commands_in([header.get("command")])
            fresh = weights.tensors_of(self._fresh(self._width or width), np.float32)
            return weights.network_of(_carried_over(trained, fresh), game)

    def _train(self, network: _core.Network) -> None:
        self._trainer = _core.Trainer(self._game._native, network, self._threads, self._recipe)
        if self._against:
            self._trainer.play_against(self._against.native)
        for path in data_paths(self._data) if self._data is not None else []:
            self._add_records(path)

    def _add_records(self, path: Path) -> None:
        data, opening = read_shard(path, self._game).data, self._game.new_state()
        with reading(path):
            for start, ids in data._games():
                self._trainer.add_record((start or opening)._native, ids)

    def advance(self, progress: float, games_left: int) -> Losses:
        rate = self._rate * (1 - progress) * min(1, (self._rounds + 1) / _WARM_UP_ROUNDS)
        seed = _core.mix(self._seed, self._rounds)
        try:
            positions, lead, win, choices, policy = self._trainer.train_round(
                rate, seed, games_left
            )
        except ValueError as error:
            raise DivergedError(error) from None
        losses = {"policy_loss": policy / choices} if choices else {}
        if positions:
            losses |= {"loss": lead / positions, "win_loss": win / positions}
        return losses

    @property
    def _rounds(self) -> int:
        return self._earlier_rounds + self._trainer.total()[0]

    def learned_from(self) -> tuple[int, int]:
        return self._trainer.total()[1:]

    def save(self) -> tuple[Tensors, dict[str, Any]]:
        tensors = weights.tensors_of(self._trainer.network(), np.float32)
        tensors["momentum"] = self._trainer.momentum()
        state = {"rounds": self._rounds, "earlier_commands": self._earlier_commands}
        return tensors, state | {"against": self._against and self._against.digest}

    def weights(self, notes: Mapping[str, Any]) -> bytes:
        network = self._trainer.network()
        if self._earlier_commands:
            notes = {**notes, "earlier_commands": self._earlier_commands}
        return weights.weights_file(network, self._game, **notes)

    def agent(self, weights: Path, simulations: int) -> str:
        return f"net:simulations={simulations},weights={weights}"

    def close(self) -> None:
        """Its threads work only within `advance`."""


def _frozen_agent(text: str, game: Game) -> Entrant:
    spec = Spec(text)
    if spec.kind != "native":
        raise ValueError(f"against= takes random, greedy, uct, mcts or net, not {quoted(text)}")
    return Entrant(spec, game)


def _commands_in(stored: object) -> list[str]:
    """They are only notes, so whatever else a header holds in their place is dropped."""
    return [item for item in stored if isinstance(item, str)] if isinstance(stored, list) else []


def _carried_over(trained: Tensors, fresh: Tensors) -> Tensors:
    """Further seats add rows at the end. A greater width adds units, which begin with no effect."""
    if np.shape(trained.get("policy.factors", ())) != np.shape(fresh.get("policy.factors", ())):
        # Its factors mean other moves, as on another map. A policy is quickly learned anew.
        trained = weights.without_policy(trained)
    # Twins whose outputs cancel. Outputs of zero would give a new unit no gradient to grow by.
    fresh["first.weight"][:, 1::2] = fresh["first.weight"][:, ::2]
    fresh["dense.weight"][1::2] = -fresh["dense.weight"][::2]
    for name, tensor in fresh.items():
        if name in trained or not name.startswith("policy."):
            kind = np.uint64 if name == "baseline" else np.floating
            old = checked(trained, name, (None,) * tensor.ndim, kind)
            both = tuple(map(slice, np.minimum(old.shape, tensor.shape)))
            tensor[both] = old[both]
    return fresh
