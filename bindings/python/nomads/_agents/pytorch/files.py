"""Models and optimizers as plain tensors, so that no stored file is ever unpickled."""

from __future__ import annotations

import contextlib
import copy
import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from nomads._agents.pytorch.extra import torch
from nomads._agents.pytorch.models import MAX_WIDTH, DefaultModel
from nomads._base.checks import printable, whole_number
from nomads._base.files import PathLike, read_bytes
from nomads._formats.weights import MODEL_FORMAT, Tensors, pack, unpack
from nomads._model.game import Game

VERSION = 1
MAX_BYTES = 8 << 30


def arrays_of(tensors: Mapping[str, torch.Tensor], prefix: str = "") -> Tensors:
    """NumPy has no bfloat16, so that is widened."""
    return {
        prefix + name: np.array(
            (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy(force=True),
            order="C",
        )
        for name, tensor in tensors.items()
    }


def tensors_like(
    wanted: Mapping[str, torch.Tensor], arrays: Tensors, prefix: str = ""
) -> dict[str, torch.Tensor]:
    """The arrays under the prefix, which must have just these names and shapes."""
    found = {
        name.removeprefix(prefix): array
        for name, array in arrays.items()
        if name.startswith(prefix)
    }
    for name in sorted(wanted.keys() ^ found.keys()):
        fault = "is missing" if name in wanted else "has no place in the model"
        raise ValueError(f"the tensor {printable(prefix + name)} {fault}")
    for name, array in found.items():
        shape = tuple(wanted[name].shape)
        if array.shape != shape:
            raise ValueError(f"the tensor {prefix}{name} has shape {array.shape}, not {shape}")
        if np.isnan(array).any():
            raise ValueError(f"the tensor {prefix}{name} holds NaN")
    return {name: torch.tensor(array) for name, array in found.items()}


def description_of(model: torch.nn.Module) -> dict[str, Any]:
    if isinstance(model, DefaultModel):
        return {"width": model.middle.in_features}
    return {"model": type(model).__name__}


def model_file(model: torch.nn.Module, game: Game, notes: Mapping[str, Any]) -> bytes:
    header = {"format": MODEL_FORMAT, "version": VERSION, **game._stamp(), **description_of(model)}
    return pack(arrays_of(model.state_dict()), header | dict(notes))


class ModelFile:
    def __init__(self, path: PathLike) -> None:
        self._name = printable(path)
        data = read_bytes(path, MAX_BYTES)
        self.digest = hashlib.sha256(data).hexdigest()
        with self._named_errors():
            self._arrays, self._header = unpack(data, MODEL_FORMAT, VERSION)

    def require_model(self, template: torch.nn.Module | None) -> None:
        if template is None and "model" in self._header:
            own = printable(self._header["model"])
            raise ValueError(
                f"{self._name}: these are the weights of your own model, so load them in Python: "
                f"nomads.model_agent(FILE, model={own}(...))"
            )

    def model_for(self, game: Game, template: torch.nn.Module | None) -> torch.nn.Module:
        with self._named_errors():
            game._check_whole_stamp(self._header)
            if template is None:
                width = whole_number("width", self._header.get("width"), 1, MAX_WIDTH)
                model: torch.nn.Module = DefaultModel(game, width, seed=0)
            else:
                model = copy.deepcopy(template)
            model.load_state_dict(tensors_like(model.state_dict(), self._arrays))
        return model.eval()

    @contextlib.contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise ValueError(f"{self._name}: {error}") from None
