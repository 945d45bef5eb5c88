"""The network of `net`, for a caller's own use."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from nomads._base.checks import optional_import
from nomads._base.files import PathLike, typed_path
from nomads._base.saving import write_atomically
from nomads._formats.shipped import weights_named
from nomads._formats.tensors import Tensors
from nomads._formats.weights import network_of, tensors_of, weights_file
from nomads._model.game import Game, game_of, require_same_game
from nomads._model.state import View

if TYPE_CHECKING:
    from nomads._agents.pytorch.network import NetworkModule

_VIEWS_AT_ONCE = 4096  # so that Ctrl-C is seen


@dataclass(frozen=True, eq=False)
class Opinion:
    """A row for each view, and a column for each seat, counted from 0."""

    win: NDArray[np.float32]
    """The expected shares of the win."""
    lead: NDArray[np.float32]
    """The expected final leads over the best other seat, in points."""


class Network:
    """Get one from `nomads.network` or `Network.from_torch`. It never changes."""

    def __init__(self, game: Game, tensors: Tensors) -> None:
        self.game = game
        self._native = network_of(tensors, game)

    def evaluate(self, views: Iterable[View]) -> Opinion:
        """What each view's seat would expect, at any step. A game that is over has its result."""
        if not isinstance(views, Iterable):
            raise TypeError(f"views must be a list of views, not {type(views).__name__}")
        game, parts = self.game, [np.empty((2, 0, self.game.players), np.float32)]
        numbered = enumerate(views)
        while chunk := list(itertools.islice(numbered, _VIEWS_AT_ONCE)):
            for index, view in chunk:
                if not isinstance(view, View):
                    kind = type(view).__name__
                    raise TypeError(f"views[{index}] is a {kind}: give a View, like state.view(0)")
                if view._game is not game:
                    require_same_game(self.game, game := view._game, f"views[{index}]")
            found = self._native.evaluate(game._native, [view._native for _, view in chunk])
            parts.append(found[:, :, : game.players])
        return Opinion(*np.concatenate(parts, axis=1))

    def save(self, path: PathLike) -> None:
        """Writes a file for `net:weights=FILE`, `train --start` and `nomads.network`."""
        write_atomically(typed_path(path), weights_file(self._native, self.game))

    def to_torch(self) -> NetworkModule:
        """A copy as a `torch.nn.Module`, which can be trained."""
        optional_import("torch", "train")
        from nomads._agents.pytorch.network import NetworkModule

        return NetworkModule(self.game, tensors_of(self._native, np.float32))

    @staticmethod
    def from_torch(module: NetworkModule) -> Network:
        """A copy of a module that `to_torch` made, with its weights as they now are."""
        optional_import("torch", "train")
        from nomads._agents.pytorch.models import uncompiled
        from nomads._agents.pytorch.network import NetworkModule

        plain = uncompiled(module)
        if not isinstance(plain, NetworkModule):
            raise TypeError(
                f"expected a module from Network.to_torch, not {type(module).__name__}. "
                "A model of another shape plays through nomads.model_agent"
            )
        return Network(plain.game, plain._tensors())

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.game, tensors_of(self._native, np.float32))

    def __deepcopy__(self, memo: object) -> Network:
        return self

    def __repr__(self) -> str:
        game, width = self.game, self._native.width()
        return f"<Network of {game.name}, {game.players} players, width {width}>"


def network(
    game: Game | str, path: PathLike | None = None, *, players: int | None = None
) -> Network:
    """The network that ships for this game, or the one in a file, or "v1"."""
    game = game_of(game, players)
    weights = weights_named(path, game)
    return Network(game, tensors_of(weights.network, np.float32))
