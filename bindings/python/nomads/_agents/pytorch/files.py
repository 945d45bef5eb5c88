"""Models and optimizers as plain tensors, so that no stored file is ever unpickled."""

import copy
import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from nomads._agents.pytorch.models import COMPILED_PART, MAX_WIDTH, DefaultModel, uncompiled
from nomads._base.checks import printable, whole_number
from nomads._formats.stamps import reading
from nomads._formats.tensors import Tensors, checked
from nomads._formats.weights import MODEL
from nomads._model.game import Game


def _stored_name(name: str) -> str:
    """The same whether or not the model, or any part of it, is compiled."""
    return name.replace(f"{COMPILED_PART}.", "")


def arrays_of(tensors: Mapping[str, torch.Tensor], prefix: str = "") -> Tensors:
    """NumPy has no bfloat16, so that is widened."""
    return {
        prefix + _stored_name(name): np.array(
            (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy(force=True),
            order="C",
        )
        for name, tensor in tensors.items()
    }


def tensors_like(
    wanted: Mapping[str, torch.Tensor], arrays: Tensors, prefix: str = ""
) -> dict[str, torch.Tensor]:
    """The arrays under the prefix, which must have just these names and shapes."""
    arrays = {_stored_name(name): array for name, array in arrays.items()}
    stored = {name: prefix + _stored_name(name) for name in wanted}
    for name in sorted(arrays.keys() - stored.values()):
        if name.startswith(prefix):
            raise ValueError(f"the tensor {printable(name)} has no place in the model")
    for name, like in wanted.items():
        kind = np.floating if like.is_floating_point() else np.generic
        if np.isnan(checked(arrays, stored[name], tuple(like.shape), kind)).any():
            raise ValueError(f"the tensor {stored[name]} holds NaN")
    return {name: torch.tensor(arrays[stored[name]]) for name in wanted}


def description_of(model: torch.nn.Module) -> dict[str, Any]:
    if isinstance(model, DefaultModel):
        return {"width": model.middle.in_features}
    return {"model": type(uncompiled(model)).__name__}


class ModelFile:
    """A file of the default model, or of a user's own, which `template` must then be like."""

    def __init__(self, path: Path, template: torch.nn.Module | None) -> None:
        self._path, self._template = path, template
        with MODEL.read(path) as (self._arrays, self._header, data):
            self.digest = hashlib.sha256(data).hexdigest()
            if template is None and "model" in self._header:
                raise ValueError(
                    "these are the weights of your own model, so load them in Python: "
                    f"nomads.model_agent(FILE, model={printable(self._header['model'])}(...))"
                )

    def model_for(self, game: Game) -> torch.nn.Module:
        with reading(self._path):
            game._check_whole_stamp(self._header)
            if (model := copy.deepcopy(self._template)) is None:
                width = whole_number("width", self._header.get("width"), 1, MAX_WIDTH)
                model = DefaultModel(game, width, seed=0)
            wanted = description_of(model).get("width")
            if wanted and (stored := self._header.get("width", wanted)) != wanted:
                raise ValueError(f"these weights have width {printable(stored)}, not {wanted}")
            model.load_state_dict(tensors_like(model.state_dict(), self._arrays))
        return model.eval()
