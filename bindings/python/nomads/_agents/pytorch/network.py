"""The native network's arithmetic in PyTorch, as docs/formats.md gives it."""

from collections.abc import Iterable

import numpy as np
import torch

from nomads._agents.pytorch.files import arrays_of
from nomads._formats.tensors import Tensors
from nomads._model.game import Game
from nomads._model.state import View, leads_of

_POINTS_PER_UNIT = 20
_SHARPNESS = 4  # the output after the leads. Those after it are the other seats' biases
_FIRST_SHARPNESS = 1.5
_LOWEST_LOGIT = -40


class NetworkModule(torch.nn.Module):
    """Its parameters have the names and shapes of the file's tensors."""

    baseline: torch.Tensor
    first: torch.nn.ParameterDict
    dense: torch.nn.ParameterDict
    head: torch.nn.ParameterDict

    def __init__(self, game: Game, tensors: Tensors) -> None:
        super().__init__()
        self.game = game
        layers: dict[str, dict[str, torch.nn.Parameter]] = {}
        for name, array in tensors.items():
            if name != "baseline":
                layer, _, part = name.partition(".")
                layers.setdefault(layer, {})[part] = torch.nn.Parameter(torch.tensor(array))
        for layer, parts in layers.items():
            self.add_module(layer, torch.nn.ParameterDict(parts))
        bits = np.unpackbits(tensors["baseline"].view(np.uint8), bitorder="little")
        self.register_buffer("baseline", torch.tensor(bits))

    def forward(
        self, features: torch.Tensor, lead_now: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The shares of the win and the final leads. All list the seats from the viewer on."""
        players, kind = self.game.players, self.first["weight"].dtype
        inputs = features.to(kind) - self.baseline
        hidden = (inputs @ self.first["weight"] + self.first["bias"]).relu()
        dense = hidden @ self.dense["weight"] + self.dense["bias"]
        middle, skip = dense.split(list(self.head["weight"].shape), dim=-1)
        outputs = skip + middle.relu() @ self.head["weight"]

        lead = lead_now + _POINTS_PER_UNIT * outputs[..., :players]
        slope = (_FIRST_SHARPNESS + outputs[..., _SHARPNESS, None]) / _POINTS_PER_UNIT
        biases = outputs[..., _SHARPNESS + 1 : _SHARPNESS + players]
        logits = slope * lead + torch.nn.functional.pad(biases, (1, 0))
        logits = (logits - logits.amax(dim=-1, keepdim=True)).clamp(min=_LOWEST_LOGIT)
        return logits.softmax(dim=-1), lead

    def inputs(self, views: Iterable[View]) -> tuple[torch.Tensor, torch.Tensor]:
        """The arguments of `forward` for these views."""
        views = list(views)
        features = np.array([view.features() for view in views], np.uint8)
        scores = np.array([np.roll(view.scores, -view.seat) for view in views], np.int32)
        device = self.baseline.device
        return (
            torch.tensor(features.reshape(-1, self.game.num_features), device=device),
            torch.tensor(leads_of(scores.reshape(-1, self.game.players)), device=device),
        )

    def _tensors(self) -> Tensors:
        tensors = arrays_of(self.state_dict())
        words = np.packbits(tensors["baseline"], bitorder="little").view(np.uint64)
        return tensors | {"baseline": words}
