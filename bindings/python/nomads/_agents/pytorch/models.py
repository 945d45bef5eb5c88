"""The default model, and any model as the evaluator of a search."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from nomads import _core
from nomads._agents.evaluator import Leaves
from nomads._base.checks import printable
from nomads._model.game import Game

MAX_WIDTH = 4096
COMPILED_PART = "_orig_mod"  # where the wrapper that torch.compile makes keeps its module
_MIDDLE = 64


def _words_of_moves(game: Game) -> torch.Tensor:
    """`[num_moves, words]`: each move's words as numbers, counted apart for each verb and place."""
    texts = [game._native.name(move).split() for move in range(game.num_moves)]
    longest = max(map(len, texts))
    numbers: dict[tuple[str, int, str], int] = {}
    return torch.tensor(
        [
            [numbers.setdefault((text[0], *word), len(numbers)) for word in enumerate(text)]
            for text in (text + [""] * (longest - len(text)) for text in texts)
        ]
    )


class DefaultModel(torch.nn.Module):
    """Two layers, made for a CPU. A move's logit is the sum of one for each word of its notation.

    So thousands of moves need a few hundred outputs, and what is learned of one place carries
    over to every move that names it.
    """

    words: torch.Tensor
    usual: torch.Tensor

    def __init__(self, game: Game, width: int, seed: int) -> None:
        super().__init__()
        self.register_buffer("words", _words_of_moves(game), persistent=False)
        # Features count by how they differ from their commonest values, which leaves few set.
        usual = _core.Network.fresh(game._native, 64, 0).baseline().view(np.uint8)
        self.register_buffer("usual", torch.from_numpy(np.unpackbits(usual, bitorder="little")))
        with torch_seed(seed):
            self.rows = torch.nn.Parameter(0.05 * torch.randn(game.num_features, width))
            self.norm = torch.nn.LayerNorm(width)
            self.middle = torch.nn.Linear(width, _MIDDLE)
            self.heads = torch.nn.Linear(_MIDDLE, game.players + int(self.words.max()) + 1)
        torch.nn.init.zeros_(self.heads.weight)
        torch.nn.init.zeros_(self.heads.bias)
        self.players = game.players

    def forward(
        self, features: torch.Tensor, rows: torch.Tensor, moves: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        hidden = self.norm(self._sum_of_rows(features ^ self.usual)).relu()
        outputs = self.heads(torch.nn.functional.leaky_relu(self.middle(hidden), 0.1))
        logits = outputs[:, self.players :][rows[:, None], self.words[moves]].sum(dim=1)
        return logits, outputs[:, : self.players]

    def _sum_of_rows(self, features: torch.Tensor) -> torch.Tensor:
        if self.training or not features.is_cpu:
            return features.float() @ self.rows
        # Few bits are set, so with no gradient to find, adding their rows beats a product.
        bits = np.flatnonzero(features.numpy().view(np.bool_))
        starts = np.searchsorted(bits, np.arange(0, features.numel(), len(self.rows)))
        bits -= bits // len(self.rows) * len(self.rows)  # NumPy's % is several times slower
        return torch.nn.functional.embedding_bag(
            torch.from_numpy(bits), self.rows.detach(), torch.from_numpy(starts), mode="sum"
        )


def require_module(model: object) -> torch.nn.Module:
    if not isinstance(model, torch.nn.Module):
        raise TypeError(f"the model must be a torch.nn.Module, not {type(model).__name__}")
    return model


def uncompiled(model: torch.nn.Module) -> torch.nn.Module:
    return getattr(model, COMPILED_PART, model)


def device_of(model: torch.nn.Module) -> torch.device:
    return next((parameter.device for parameter in model.parameters()), torch.device("cpu"))


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


@contextlib.contextmanager
def torch_threads(count: int | None) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextlib.contextmanager
def torch_seed(seed: int, device: torch.device | None = None) -> Iterator[None]:
    """Seeds the CPU and the device for a while, and leaves the caller's streams as they were."""
    generators = [torch.default_generator]
    if device and device.type == "mps":
        generators.append(torch.mps._get_default_mps_generator())
    elif device and device.type in ("cuda", "xpu"):
        generators.append(getattr(torch, device.type).default_generators[device.index])
    with contextlib.ExitStack() as stack:
        for generator in generators:
            stack.callback(generator.set_state, generator.get_state())
            generator.manual_seed(seed)
        yield


class ModelEvaluator:
    """Asks a model about the legal moves of positions."""

    def __init__(self, model: torch.nn.Module, game: Game) -> None:
        self.model = model
        self.game = game
        self._device = device_of(model)
        self.__qualname__ = type(uncompiled(model)).__qualname__  # errors name the user's class

    def tensor(self, array: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)

    def predict(
        self, features: NDArray[np.uint8], rows: NDArray[np.int64], moves: NDArray[np.int64]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """A logit for each (row, move), and for each row the logits of the shares of the win."""
        inputs, legal = self.tensor(features), (self.tensor(rows), self.tensor(moves))
        if isinstance(self.model, DefaultModel):
            return self.model.forward(inputs, *legal)
        logits, values = self._checked(self.model(inputs.float()), len(features))
        return logits[legal].float(), values.float()

    def __call__(self, leaves: Leaves) -> tuple[NDArray[np.float32], torch.Tensor]:
        legal = np.flatnonzero(leaves.mask)
        with torch.inference_mode():
            found, values = self.predict(leaves.features, *np.divmod(legal, self.game.num_moves))
            logits = np.empty(leaves.mask.shape, np.float32)  # search reads the legal ones alone
            logits.ravel()[legal] = found.cpu().numpy()
            return logits, values.softmax(dim=1)

    def _checked(self, answer: object, count: int) -> tuple[torch.Tensor, torch.Tensor]:
        wanted = [(count, self.game.num_moves), (count, self.game.players)]
        parts: Any = answer if isinstance(answer, tuple | list) else [answer]
        found = [
            tuple(part.shape) if isinstance(part, torch.Tensor) else type(part).__name__
            for part in parts
        ]
        if found != wanted:
            raise ValueError(
                f"the model {printable(self.__qualname__)} must return (logits, values), tensors "
                f"of shapes {wanted[0]} and {wanted[1]}, not {' and '.join(map(str, found))}"
            )
        return parts[0], parts[1]


@contextlib.contextmanager
def evaluating(model: torch.nn.Module) -> Iterator[None]:
    """Turns dropout and the like off for a while, then puts each layer back as it was."""
    training = [module for module in model.modules() if module.training]
    model.eval()
    try:
        yield
    finally:
        for module in training:
            module.training = True
