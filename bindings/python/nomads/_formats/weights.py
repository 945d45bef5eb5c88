"""The native networks as files."""

import functools
import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from nomads import _core
from nomads._formats.tensors import TensorFormat, Tensors, checked
from nomads._model.game import Game

NETWORK = TensorFormat("network", 64 << 20)
MODEL = TensorFormat("model", 8 << 30)

_DENSE, _MIDDLE, _OUTPUTS, _POLICY_RANK = 24, 16, 8, 32
_FEATURE_ROWS = ("first.weight", "policy.weight")


def _shapes(features: int, width: int, factors: int) -> dict[str, tuple[int, ...]]:
    """The layers, in the order of the native parameters."""
    policy = {
        "policy.weight": (features, _POLICY_RANK),
        "policy.bias": (_POLICY_RANK,),
        "policy.factors": (factors, _POLICY_RANK),
    }
    return {
        "first.weight": (features, width),
        "first.bias": (width,),
        "dense.weight": (width, _DENSE),
        "dense.bias": (_DENSE,),
        "head.weight": (_MIDDLE, _OUTPUTS),
        **(policy if factors else {}),
    }


def tensors_of(network: _core.Network, feature_rows: DTypeLike = np.float16) -> Tensors:
    """The rows of the features are nearly all of a file, and play as well in half precision."""
    shapes = _shapes(64 * len(network.baseline()), network.width(), network.factors())
    ends = np.cumsum([np.prod(shape) for shape in shapes.values()])
    layers = zip(shapes.items(), np.split(network.parameters(), ends[:-1]), strict=True)
    tensors: Tensors = {name: flat.reshape(shape) for (name, shape), flat in layers}
    for name in tensors.keys() & _FEATURE_ROWS:
        tensors[name] = tensors[name].astype(feature_rows)
    return tensors | {"baseline": network.baseline()}


def width_of(tensors: Tensors) -> int:
    return len(checked(tensors, "first.bias", (None,)))


def without_policy(tensors: Tensors) -> Tensors:
    return {name: tensor for name, tensor in tensors.items() if not name.startswith("policy.")}


def network_of(tensors: Tensors, game: Game) -> _core.Network:
    width = width_of(tensors)
    has_policy = any(name.startswith("policy.") for name in tensors)
    factors = game._facts.factors if has_policy else 0
    shapes = _shapes(game.num_features, width, factors)
    for name, shape in shapes.items():
        if not np.isfinite(checked(tensors, name, shape, np.floating)).all():
            raise ValueError(f"the tensor {name} is not finite")
    baseline = checked(tensors, "baseline", (game.num_features // 64,), np.uint64)
    parameters = np.concatenate([tensors[name].ravel() for name in shapes], dtype=np.float32)
    return _core.Network(game.players, width, baseline, parameters, factors)


def weights_file(network: _core.Network, game: Game, **notes: Any) -> bytes:
    return NETWORK.pack(tensors_of(network), game, **notes)


class Weights:
    """A network with the SHA-256 of its file. A pickle carries it to nodes that lack the file."""

    def __init__(self, tensors: Tensors, game: Game, digest: str) -> None:
        self.network, self.digest = network_of(tensors, game), digest
        self._game = game

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (tensors_of(self.network, np.float32), self._game, self.digest)


def load_weights(path: Path, game: Game) -> Weights:
    try:
        status = path.stat()
        version = (status.st_ino, status.st_mtime_ns, status.st_size)
    except OSError:
        version = None  # reading it will say why
    return _load_weights(path, game, version)


@functools.lru_cache(maxsize=16)
def _load_weights(path: Path, game: Game, _version: object) -> Weights:
    with NETWORK.read(path) as (tensors, header, data):
        game._check_whole_stamp(header)
        return Weights(tensors, game, hashlib.sha256(data).hexdigest())
