"""Making an agent of a model. PyTorch is imported only when one is asked for."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import safetensors

from nomads._base.checks import quoted
from nomads._base.files import typed_path
from nomads._formats.weights import MODEL_FORMAT

if TYPE_CHECKING:
    import torch

    from nomads._agents.pytorch.agent import ModelAgent
    from nomads._base.files import PathLike


def model_agent(
    source: torch.nn.Module | PathLike,
    *,
    model: torch.nn.Module | None = None,
    seed: int | None = None,
    **settings: Any,
) -> ModelAgent:
    """An agent that searches with a PyTorch model, or with a file of `method="alphazero"`.

    A file of your own model needs `model=`, a module of the same shape, which is copied. The
    settings are those of a search with an evaluator: by default Gumbel's, with 100 simulations.
    """
    from nomads._agents.pytorch.agent import ModelAgent

    return ModelAgent(source, model, seed, settings)


def _settings_in(spec: str, overrides: Mapping[str, Any]) -> list[tuple[str, Any]]:
    # As in every spec, a path may hold commas.
    parts = re.split(r",(?=[^,]*=)", spec.partition(":")[2].rstrip(", "))
    pairs = (part.partition("=") for part in parts if part.strip())
    written = [(key.strip().lower(), value.strip()) for key, _, value in pairs]
    given = {key: value for key, value in overrides.items() if value is not None}
    return [*(pair for pair in written if pair[0] not in given), *given.items()]


def names_a_model(spec: str, overrides: Mapping[str, Any]) -> bool:
    """Whether this is `net` with the weights of a model. Other faults are for others to report."""
    if spec.partition(":")[0].strip().lower() != "net":
        return False
    try:
        path = typed_path(dict(_settings_in(spec, overrides))["weights"])
        if not path.is_file():
            return False
        with safetensors.safe_open(os.fspath(path), "numpy") as file:
            return bool(json.loads(file.metadata()["nomads"])["format"] == MODEL_FORMAT)
    except (safetensors.SafetensorError, OSError, LookupError, TypeError, ValueError, RuntimeError):
        return False


def agent_of_spec(spec: str, seed: int | None, overrides: Mapping[str, Any]) -> ModelAgent:
    from nomads._agents.pytorch.agent import ModelAgent

    pairs = _settings_in(spec, overrides)
    settings = dict(pairs)
    if len(settings) < len(pairs):
        raise ValueError(f"agent {quoted(spec)}: a setting is given twice")
    if str(settings.get("leaves")).isdecimal():
        settings["leaves"] = int(settings["leaves"])
    return ModelAgent(settings.pop("weights"), None, seed, settings)
