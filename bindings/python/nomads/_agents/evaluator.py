"""Searches whose leaves are valued by a Python callable, a batch at a time."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nomads import _core
from nomads._agents.spec import Spec
from nomads._base.checks import nearest, printable, whole_number
from nomads._base.errors import InputError, reworded
from nomads._model.game import Game
from nomads._model.state import View


@dataclass(frozen=True)
class Leaves:
    """The positions that an evaluator is asked about, each from its mover's view."""

    features: NDArray[np.uint8]
    mask: NDArray[np.bool_]
    player: NDArray[np.int32]

    @cached_property
    def views(self) -> list[View]:
        """Made when first asked for, which must be before the evaluator returns."""
        if "_waiting" not in vars(self):
            raise ValueError("the search has moved on: read batch.views inside the evaluator")
        game, batch = vars(self)["_waiting"]
        return [View(game, view) for view in batch.views()]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_waiting"}

    def __len__(self) -> int:
        return len(self.player)


Evaluator = Callable[[Leaves], tuple[Any, Any]]
_Floats = NDArray[np.float32]


def require_evaluator(evaluator: object) -> None:
    if not callable(evaluator):
        raise TypeError(f"the evaluator must be callable, not {type(evaluator).__name__}")


def name_of(evaluator: Evaluator) -> str:
    return printable(getattr(evaluator, "__qualname__", type(evaluator).__qualname__))


class BatchedSearch:
    """The settings of searches with an evaluator, parsed once for any number of them."""

    def __init__(self, agent: str, settings: Mapping[str, Any]) -> None:
        settings = dict(settings)
        leaves = settings.pop("leaves", 1)
        leaves = int(leaves) if isinstance(leaves, str) and leaves.isdecimal() else leaves
        self.leaves = whole_number("leaves", leaves, 1, 1024)
        self.spec = Spec(agent, settings, evaluator=True)
        try:
            self.spelled = self.spec.native.spec()
        except InputError as error:  # the native settings know nothing of leaves
            if error.hint or error.field != error.unknown or not nearest(error.unknown, ["leaves"]):
                raise
            problem = f"there is no setting {printable(error.unknown)} (did you mean leaves?)"
            raise reworded(error, problem, reason=problem, hint="leaves") from None

    def with_focus(self, focus: _core.Focus) -> Self:
        search = copy.copy(self)
        search.spec = self.spec.with_focus(focus)
        return search

    def spec_of_model(self, name: str, weights: object) -> str:
        settings = f"{self.spelled.partition(':')[2]},leaves={self.leaves}"
        return f"{name}:{settings}" + (f",weights={weights}" if weights else "")

    def run(
        self,
        evaluator: Evaluator,
        game: Game,
        views: list[_core.View],
        seeds: list[int],
        lines: bool = False,
    ) -> list[_core.Result]:
        batch = _core.Batch(game._native, self.spec.native, views, seeds, self.leaves)
        while count := batch.gather():
            # Fresh arrays, since an evaluator may keep what it is given.
            arrays: dict[str, NDArray[Any]] = {
                "features": np.empty((count, game.num_features), np.uint8),
                "mask": np.empty((count, game.num_moves), np.bool_),
                "player": np.empty(count, np.int32),
            }
            batch.encode(arrays)
            leaves = Leaves(**arrays)
            vars(leaves)["_waiting"] = game, batch
            try:
                answer = evaluator(leaves)
            finally:
                del vars(leaves)["_waiting"]
            try:
                batch.resolve(*_arrays_of(answer, count, game))
            except ValueError as error:
                raise ValueError(f"the evaluator {name_of(evaluator)} {error}") from None
        return [batch.result(index, lines) for index in range(len(views))]


def _arrays_of(answer: object, count: int, game: Game) -> tuple[_Floats, _Floats | None]:
    """No logits mean even priors, and no values mean playouts."""
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise ValueError(f"must return (logits, values), not {type(answer).__name__}")
    logits, values = answer
    logits = np.zeros((count, game.num_moves), np.float32) if logits is None else logits
    return (
        _array_of("logits", logits, (count, game.num_moves)),
        None if values is None else _array_of("values", values, (count, game.players)),
    )


def _array_of(name: str, given: Any, shape: tuple[int, int]) -> _Floats:
    plain = given.detach().float().cpu() if hasattr(given, "detach") else given  # from PyTorch
    try:
        array = np.asarray(plain, dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise ValueError(f"gave {name} that are not an array of numbers: {error}") from None
    if array.shape != shape:
        raise ValueError(f"gave {name} of shape {array.shape}, not {shape}")
    return array
