"""The arrays of a snapshot, which search/result.h describes."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nomads._model.game import Game, Move


@dataclass(frozen=True, slots=True)
class Choice:
    """A move at a node."""

    number: int
    move: Move
    visits: int
    prior: float
    value: float
    proven: bool

    @property
    def wins(self) -> str:
        return "?" if math.isnan(self.value) else f"{self.value:.0%}"

    @property
    def figures(self) -> str:
        return f"{self.visits:,} visits, {self.wins}" + ", proven" * self.proven


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Nodes and edges are known by their numbers, and get objects only when they are looked at."""

    game: Game
    nodes: NDArray[Any]
    edges: NDArray[Any]
    children: NDArray[np.int32]

    def player(self, node: int) -> int:
        return int(self.nodes["player"][node])

    def visits(self, node: int) -> int:
        return int(self.nodes["visits"][node])

    def choices(self, node: int) -> list[Choice]:
        """At the root in the result's order, and below it the most visited first."""
        span = _span(self.nodes["edges_end"], node)
        rows = enumerate(self.edges[span].tolist(), span.start)
        found = [
            Choice(number, self.game._move(move), visits, prior, value, proven)
            for number, (visits, prior, value, _, move, proven) in rows
        ]
        return found if node == 0 else sorted(found, key=lambda choice: -choice.visits)

    def after(self, edge: int) -> list[int]:
        """The most visited first."""
        nodes = self.children[_span(self.edges["children_end"], edge)].tolist()
        return sorted(nodes, key=lambda node: -self.visits(node))


def _span(ends: NDArray[np.int32], index: int) -> slice:
    return slice(int(ends[index - 1]) if index else 0, int(ends[index]))
