"""What a way of training offers to the run that drives it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from nomads._formats.tensors import Tensors


class DivergedError(ValueError):
    """The loss or the weights are no longer finite."""


@dataclass(frozen=True)
class Step:
    games: int
    positions: int
    loss: float | None
    """The mean over the positions, or None if nothing was trained yet."""


@dataclass(frozen=True)
class Yardstick:
    """How checkpoints are measured. The rates keep that to a small share of the time."""

    opponent: str
    opponent_games: float
    """Games against the fixed opponent, for each second of training on each thread."""
    rival_games: float
    """The same, against the best checkpoint so far."""


class Method(Protocol):
    yardstick: Yardstick

    def settings(self) -> dict[str, Any]:
        """JSON that must be the same when a run is resumed."""

    def advance(self, progress: float) -> Step:
        """Works for a second or less. `progress` runs from 0 to 1. May raise DivergedError."""

    def save(self) -> tuple[Tensors, dict[str, Any]]:
        """All that is needed to go on: tensors, and JSON. It is also called after Ctrl-C."""

    def restore(self, tensors: Tensors, state: Mapping[str, Any]) -> None:
        """Raises ValueError if they do not fit."""

    def weights(self, notes: Mapping[str, Any]) -> bytes:
        """A weights file of the present network, with the notes in its header."""

    def agent(self, weights: Path) -> Any:
        """What plays a weights file in a match: a spec, or an object with `choose`."""
