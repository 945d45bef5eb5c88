"""What a way of training offers to the run that drives it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

from nomads._formats.tensors import Tensors


class DivergedError(ValueError):
    """The loss or the weights are no longer finite."""


Losses = Mapping[str, float]
"""Means, by the names of a CurvePoint's fields. Empty if nothing was trained."""


class Method(Protocol):
    opponent: str
    """Of the curve, unless the user names another."""
    simulations: int
    """For each choice of its own games, which tells what a match costs beside them."""

    def settings(self) -> dict[str, Any]:
        """JSON that must be the same when a run is resumed."""

    def begin(self) -> None:
        """Begins a new run. One that goes on calls `restore` instead."""

    def restore(self, tensors: Tensors, state: Mapping[str, Any]) -> None:
        """Raises ValueError if they do not fit."""

    def advance(self, progress: float, games_left: int) -> Losses:
        """Works for a moment. `progress` runs from 0 to 1. May raise DivergedError."""

    def learned_from(self) -> tuple[int, int]:
        """The games and positions since it was made, with any whose `advance` Ctrl-C cut short."""

    def save(self) -> tuple[Tensors, dict[str, Any]]:
        """All that is needed to go on: tensors, and JSON. It is also called after Ctrl-C."""

    def weights(self, notes: Mapping[str, Any]) -> bytes:
        """A weights file of the present network, with the notes in its header."""

    def agent(self, weights: Path, simulations: int) -> Any:
        """What plays a weights file in a match: a spec, or an object with `choose`."""

    def close(self) -> None:
        """Ends any work that is going on elsewhere."""
