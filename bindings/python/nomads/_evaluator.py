"""Searches whose leaves are valued by a Python callable, a batch at a time."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nomads import _core
from nomads._agent import settings_of
from nomads._checks import printable, whole_number
from nomads._game import Game
from nomads._result import SearchResult, result_of
from nomads._state import View


@dataclass(frozen=True, slots=True)
class Leaves:
    """The positions that an evaluator is asked about, each from its mover's view."""

    features: NDArray[np.uint8]
    mask: NDArray[np.bool_]
    player: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.player)


Evaluator = Callable[[Leaves], tuple[Any, Any]]


def search_with_evaluator(
    views: list[View],
    seeds: list[int],
    evaluator: Evaluator,
    agent: str,
    settings: Mapping[str, Any],
    lines: bool = True,
) -> list[SearchResult]:
    if not callable(evaluator):
        raise TypeError(f"the evaluator must be callable, not {type(evaluator).__name__}")
    settings = dict(settings)
    leaves_each = whole_number("leaves", settings.pop("leaves", 1), 1, 1024)
    parsed = settings_of(agent, settings, evaluator=True)
    if not views:
        return []
    game = views[0].game
    batch = _core.Batch(game._native, parsed, [view._native for view in views], seeds, leaves_each)
    while count := batch.gather():
        arrays: dict[str, NDArray[Any]] = {
            "features": np.empty((count, game.num_features), np.uint8),
            "mask": np.empty((count, game.num_moves), np.bool_),
            "player": np.empty(count, np.int32),
        }
        batch.encode(arrays)
        answer = evaluator(Leaves(**arrays))
        try:
            batch.resolve(*_arrays_of(answer, count, game))
        except ValueError as error:
            name = getattr(evaluator, "__qualname__", type(evaluator).__qualname__)
            raise ValueError(f"the evaluator {printable(name)} {error}") from None
    spec = parsed.spec()
    return [result_of(batch.result(i, lines), view, spec, seeds[i]) for i, view in enumerate(views)]


def _arrays_of(answer: object, count: int, game: Game) -> list[NDArray[np.float32]]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise ValueError(f"must return (logits, values), not {type(answer).__name__}")
    shapes = {"logits": (count, game.num_moves), "values": (count, game.players)}
    arrays = []
    for (name, shape), given in zip(shapes.items(), answer, strict=True):
        plain = given.detach().float().cpu() if hasattr(given, "detach") else given  # from PyTorch
        try:
            array = np.asarray(plain, dtype=np.float32)
        except (TypeError, ValueError) as error:
            raise ValueError(f"gave {name} that are not an array of numbers: {error}") from None
        if array.shape != shape:
            raise ValueError(f"gave {name} of shape {array.shape}, not {shape}")
        arrays.append(array)
    return arrays
