"""A read-only copy of a search's graph."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from nomads import _core
from nomads._agents.tree.export import Arc, arcs_of, dot_text, networkx_graph
from nomads._agents.tree.picture import tree_svg
from nomads._agents.tree.snapshot import Snapshot
from nomads._base.checks import whole_number
from nomads._model.game import Game, Move

_MOST = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Edge:
    """A move, with what search found of it."""

    move: Move
    visits: int
    prior: float
    value: float
    """Its mover's expected share of the win. NaN if only searches with no `tree` have been here."""
    proven: bool
    children: tuple[Tree, ...] = field(repr=False)
    """The decisions that it led to, the most visited first. After a draw there may be many."""


class Tree:
    """A decision, and all below it. Orders of moves that meet in one node give equal trees.

    The exports are cut to `depth` moves, and to moves with `min_visits` or more. In them, an edge
    that has no child, or several, ends at a vertex with a negative number.
    """

    __slots__ = ("_node", "_snapshot")

    def __init__(self, snapshot: Snapshot, node: int) -> None:
        self._snapshot, self._node = snapshot, node

    @property
    def player(self) -> int:
        return self._snapshot.player(self._node)

    @property
    def visits(self) -> int:
        """The sum over its edges."""
        return self._snapshot.visits(self._node)

    @property
    def edges(self) -> tuple[Edge, ...]:
        """At the root, the result's moves. Below it, those that were tried, most visited first."""
        snapshot, edges = self._snapshot, []
        for each in snapshot.choices(self._node):
            children = tuple(Tree(snapshot, node) for node in snapshot.after(each.number))
            edges.append(
                Edge(each.move, each.visits, each.prior, each.value, each.proven, children)
            )
        return tuple(edges)

    def to_dot(self, *, depth: int | None = None, min_visits: int = 0) -> str:
        """Text for Graphviz."""
        return dot_text(self._snapshot, self._node, self._arcs(depth, min_visits))

    def to_networkx(self, *, depth: int | None = None, min_visits: int = 0) -> Any:
        """A `MultiDiGraph`, whose first node is this one. It needs the extra `networkx`."""
        return networkx_graph(self._snapshot, self._node, self._arcs(depth, min_visits))

    def to_svg(self, *, depth: int | None = None, min_visits: int = 0) -> str:
        """A picture of the most visited moves."""
        return tree_svg(self._snapshot, self._node, *_cut(depth, min_visits))

    def _arcs(self, depth: int | None, min_visits: int) -> list[Arc]:
        return list(arcs_of(self._snapshot, self._node, *_cut(depth, min_visits)))

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return self._node

    def __reduce__(self) -> tuple[Any, ...]:
        return Tree, (self._snapshot, self._node)

    def __repr__(self) -> str:
        return f"<Tree: seat {self.player} to move, {self.visits:,} visits>"


def _cut(depth: int | None, min_visits: int) -> tuple[float, int]:
    deepest = math.inf if depth is None else whole_number("depth", depth, 0, _MOST)
    return deepest, whole_number("min_visits", min_visits, 0, _MOST)


def tree_of(result: _core.Result, game: Game) -> Tree | None:
    arrays = result.tree()
    return None if arrays is None else Tree(Snapshot(game, *arrays), 0)
