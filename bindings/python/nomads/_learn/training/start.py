"""Starting a run from trained weights, which may be for other options or another player count."""

from dataclasses import dataclass

import numpy as np

from nomads import _core
from nomads._base.checks import printable
from nomads._base.files import read_bytes, typed_path
from nomads._formats import weights
from nomads._formats.weights import Tensors
from nomads._model.game import Game


@dataclass(frozen=True)
class Start:
    network: _core.Network
    commands: list[str]
    """Those that made the weights, in order."""


def read_start(name: str, game: Game, seed: int) -> Start:
    """From a weights file, or from "shipped"."""
    path = weights.shipped_path(game.name, game.players) if name == "shipped" else typed_path(name)
    if path is None:
        raise ValueError(f"no weights ship for {game.name} with {game.players} players")
    data = read_bytes(path, weights.MAX_BYTES)
    try:
        return _start_of(data, game, seed)
    except ValueError as error:
        raise ValueError(f"{printable(path)}: {error}") from None


def commands_in(stored: object) -> list[str]:
    """They are only notes, so whatever else a header holds in their place is dropped."""
    return [item for item in stored if isinstance(item, str)] if isinstance(stored, list) else []


def _start_of(data: bytes, game: Game, seed: int) -> Start:
    trained, header = weights.unpack(data, weights.FORMAT, weights.VERSION)
    game._check_stamp({key: header.get(key) for key in ("game", "rules", "features")})
    width = weights.width_of(trained)
    fresh = weights.tensors_of(_core.Network.fresh(game._native, width, seed), np.float32)
    return Start(
        weights.network_of(_carried_over(trained, fresh), game),
        commands_in(header.get("earlier_commands")) + commands_in([header.get("command")]),
    )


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
