"""What a search found."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nomads import _core
from nomads._games.marks import AdvisedTurn
from nomads._games.pictures import svg
from nomads._model.game import Move
from nomads._model.state import View


@dataclass(frozen=True, slots=True)
class MoveResult:
    """One legal move. With no visits, its figures are the network's, or else the average."""

    move: Move
    visits: int
    value: float
    """The mover's expected share of the win, from 0 to 1."""
    lead: float
    """The mover's expected final lead over the best other seat, in points."""
    line: tuple[Move, ...]
    """The moves that follow: to the end of the turn or beyond, but not past a chance step."""
    turn: tuple[Move, ...] = field(repr=False)
    """This move, and the part of the line that belongs to the same turn."""
    policy: float = field(repr=False)


@dataclass(frozen=True, slots=True)
class SearchStats(Mapping[str, Any]):
    """Its fields can be read as attributes, or as a dict's items."""

    seconds: float
    steps: int
    """Moves played in descents, playouts and looks ahead."""
    nodes: int
    depth: int
    bytes: int
    instruction_set: str
    memory_limit_reached: bool
    """The tree stopped growing, and the search went on without it."""

    def __getitem__(self, name: str) -> Any:
        return asdict(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(asdict(self))

    def __len__(self) -> int:
        return len(fields(self))


@dataclass(frozen=True, slots=True)
class SearchResult:
    view: View
    moves: tuple[MoveResult, ...]
    """Every legal move, best first."""
    simulations: int
    stats: SearchStats
    spec: str
    """The agent that searched, with every setting spelled out."""
    seed: int

    @property
    def best(self) -> Move:
        return self.moves[0].move

    @property
    def policy(self) -> NDArray[np.float32]:
        """A probability for each move id: the shares of the visits, or Gumbel's improved policy."""
        policy = np.zeros(self.view.game.num_moves, dtype=np.float32)
        policy[[entry.move.id for entry in self.moves]] = [entry.policy for entry in self.moves]
        return policy

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with moves as text."""
        moves = [
            {
                "move": entry.move.text,
                "visits": entry.visits,
                "value": entry.value,
                "lead": entry.lead,
                "line": [move.text for move in entry.line],
                "turn": [move.text for move in entry.turn],
            }
            for entry in self.moves
        ]
        return {
            "best": self.best.text,
            "player": self.view.seat,
            "moves": moves,
            "simulations": self.simulations,
            "stats": asdict(self.stats),
            "agent": self.spec,
            "seed": self.seed,
        }

    def _advised(self) -> AdvisedTurn:
        top = self.moves[0]
        turn = [move.text for move in top.turn]
        return AdvisedTurn(self.view, turn, top.value, top.lead, self.simulations)

    def _repr_svg_(self) -> str:
        return svg(self.view, self._advised())

    def __repr__(self) -> str:
        top = self.moves[0]
        return (
            f"<SearchResult: {top.move}, wins {top.value:.0%}, lead {top.lead:+.1f}, "
            f"{self.simulations:,} simulations>"
        )


def result_of(native: _core.Result, view: View, spec: str, seed: int) -> SearchResult:
    named = view.game._move
    moves = []
    for number, visits, value, lead, policy, line_ids, own_moves in native.moves():
        move, line = named(number), tuple(map(named, line_ids))
        moves.append(MoveResult(move, visits, value, lead, line, (move, *line[:own_moves]), policy))
    stats = SearchStats(
        native.seconds,
        native.steps,
        native.nodes,
        native.depth,
        native.bytes,
        _core.instruction_set(),
        native.memory_limit_reached,
    )
    return SearchResult(view, tuple(moves), native.simulations, stats, spec, seed)
