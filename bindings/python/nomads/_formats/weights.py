"""Networks as safetensors files, stamped with the game that they were trained for."""

import functools
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import DTypeLike, NDArray

from nomads import _core
from nomads._base.checks import printable
from nomads._base.errors import InputError, in_file
from nomads._base.files import PathLike, read_bytes
from nomads._games.kit import kit_of
from nomads._model.game import Game

FORMAT = "nomads-network"
MODEL_FORMAT = "nomads-model"
VERSION = 1
MAX_BYTES = 64 << 20

_DENSE, _MIDDLE, _OUTPUTS, _POLICY_RANK = 24, 16, 8, 32
FEATURE_ROWS = ("first.weight", "policy.weight")

Tensors = dict[str, NDArray[Any]]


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
    for name in tensors.keys() & FEATURE_ROWS:
        tensors[name] = tensors[name].astype(feature_rows)
    return tensors | {"baseline": network.baseline()}


def width_of(tensors: Mapping[str, NDArray[Any]]) -> int:
    if "first.bias" not in tensors:
        raise ValueError("the tensor first.bias is missing")
    return tensors["first.bias"].size


def network_of(tensors: Mapping[str, NDArray[Any]], game: Game) -> _core.Network:
    width = width_of(tensors)
    has_policy = any(name.startswith("policy.") for name in tensors)
    factors = game._facts.factors if has_policy else 0
    shapes = _shapes(game.num_features, width, factors)
    for name, shape in (shapes | {"baseline": (game.num_features // 64,)}).items():
        if name not in tensors:
            raise ValueError(f"the tensor {name} is missing")
        if tensors[name].shape != shape:
            raise ValueError(f"the tensor {name} has shape {tensors[name].shape}, not {shape}")
        if name in shapes and tensors[name].dtype.kind != "f":
            raise ValueError(f"the tensor {name} holds {tensors[name].dtype}, not floats")
        if not np.isfinite(tensors[name]).all():
            raise ValueError(f"the tensor {name} is not finite")
    if tensors["baseline"].dtype != np.uint64:
        raise ValueError(f"the tensor baseline holds {tensors['baseline'].dtype}, not uint64")
    parameters = np.concatenate([tensors[name].ravel() for name in shapes], dtype=np.float32)
    return _core.Network(game.players, width, tensors["baseline"], parameters, factors)


def pack(tensors: Mapping[str, NDArray[Any]], header: Mapping[str, Any]) -> bytes:
    """A safetensors file. Its metadata can only be text, so the header is JSON under one key."""
    return safetensors.numpy.save(dict(tensors), metadata={"nomads": json.dumps(header)})


def unpack(data: bytes, kind: str, version: int) -> tuple[Tensors, dict[str, Any]]:
    """The tensors and the header of a file that `pack` wrote, if it is of this kind and version."""
    try:
        tensors = safetensors.numpy.load(data)
    except (safetensors.SafetensorError, KeyError, TypeError) as error:
        raise ValueError(
            f"it is cut short, or not a safetensors file ({printable(error)})"
        ) from None
    try:
        length = int.from_bytes(data[:8], "little")
        header = dict(json.loads(json.loads(data[8 : 8 + length])["__metadata__"]["nomads"]))
    except (KeyError, TypeError, ValueError, RecursionError):
        raise ValueError("it has no nomads stamp") from None
    if header.get("format") != kind:
        raise ValueError(f"its format is {printable(header.get('format'))}, not {kind}")
    if header.get("version") not in range(1, version + 1):
        found = printable(header.get("version"))
        raise ValueError(f"it has version {found}, but this nomads knows only up to {version}")
    return tensors, header


def weights_file(network: _core.Network, game: Game, **notes: Any) -> bytes:
    return pack(
        tensors_of(network), {"format": FORMAT, "version": VERSION, **game._stamp(), **notes}
    )


def load_network(path: PathLike, game: Game) -> _core.Network:
    try:
        status = Path(path).stat()
        version = (status.st_ino, status.st_mtime_ns, status.st_size)
    except OSError:
        version = None  # reading it will say why
    return _load_network(Path(path), game, version)


@functools.lru_cache(maxsize=16)
def _load_network(path: Path, game: Game, _version: object) -> _core.Network:
    data = read_bytes(path, MAX_BYTES)
    try:
        tensors, header = unpack(data, FORMAT, VERSION)
        game._check_whole_stamp(header)
        return network_of(tensors, game)
    except ValueError as error:
        raise in_file(error, printable(path)) from None


def shipped_path(name: str, players: int) -> Path | None:
    return next(kit_of(name)._files(f"weights/{name}-{players}.safetensors"), None)


def shipped_network(game: Game) -> _core.Network:
    """The weights that come with nomads, or an error that says why none fit."""
    path = shipped_path(game.name, game.players)
    if path is None:
        reason = f"{game.name} with {game.players} players"
    elif "components" in game.options:
        reason = "other components"
    elif game != Game(game.name, game.players, {}):
        reason = "these options"
    else:
        return load_network(path, game)
    reason = f"no weights ship for {reason}"
    raise InputError(f"{reason}: train some and give weights=FILE, or use mcts", reason=reason)


def default_agent(game: Game) -> tuple[str, str | None]:
    """The strongest agent that needs no file, and a note if that is not `net`."""
    try:
        shipped_network(game)
    except InputError as error:
        return "mcts", f"using mcts, since {error.reason}"
    return "net", None
