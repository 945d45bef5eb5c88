"""What a search found."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nomads import _core
from nomads._agents.tree import Tree, tree_of
from nomads._games.kit import events_of
from nomads._games.marks import AdvisedTurn
from nomads._games.pictures import svg
from nomads._model.game import Move
from nomads._model.state import View


@dataclass(frozen=True, slots=True)
class MoveResult:
    """One move at the root, with what the search found of it."""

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
    proven: bool = False
    """Its value and lead are exact."""
    searched: bool = True
    """If not, its figures are only the network's first opinion, or else the average."""


@dataclass(frozen=True, slots=True)
class TurnResult:
    """The mover's moves until another seat or chance moves. Its figures are as a move's."""

    moves: tuple[Move, ...]
    visits: int
    value: float
    lead: float
    proven: bool
    searched: bool
    events: tuple[str, ...]
    """What it does, in words, like "seat 0 gains 5 points for the well at b1-c1-c2"."""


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
    threads: int = 1
    """Those that it had use for, which may be fewer than it was given."""
    reused: int = 0
    """The visits that the root had kept from an agent's earlier searches."""

    def __getitem__(self, name: str) -> Any:
        return asdict(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(asdict(self))

    def __len__(self) -> int:
        return len(fields(self))


@dataclass(frozen=True, slots=True)
class SearchResult:
    """What a search found. Its `view`, `spec` and `seed` are what it takes to repeat it."""

    view: View
    moves: tuple[MoveResult, ...]
    """Every legal move, or those that were asked for, best first."""
    simulations: int
    stats: SearchStats
    spec: str
    """The agent that searched, with every setting spelled out."""
    seed: int
    turns: tuple[TurnResult, ...] = ()
    """With `turns=`: whole turns that end in different positions, best first."""
    tree: Tree | None = field(default=None, compare=False)
    """With `tree=True`: a snapshot of the search, from its root."""

    @property
    def best(self) -> Move:
        return self.moves[0].move

    @property
    def policy(self) -> NDArray[np.float32]:
        """A probability for each move id: the shares of the visits, or Gumbel's improved policy.

        A proven best move has all of it, and other proven moves none.
        """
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
                "proven": entry.proven,
                "searched": entry.searched,
            }
            for entry in self.moves
        ]
        turns = list(map(plain_turn, self.turns))
        return {
            "best": self.best.text,
            "player": self.view.seat,
            "moves": moves,
            **({"turns": turns} if turns else {}),
            "simulations": self.simulations,
            "stats": asdict(self.stats),
            "agent": self.spec,
            "seed": self.seed,
        }

    def _advised(self) -> AdvisedTurn:
        top = self.moves[0]
        turn = [move.text for move in top.turn]
        return AdvisedTurn(self.view, turn, top.value, top.lead, self.simulations, mark_of(top))

    def _repr_svg_(self) -> str:
        return svg(self.view, self._advised())

    def __repr__(self) -> str:
        top = self.moves[0]
        parts = [top.move.text, f"wins {top.value:.0%}", f"lead {top.lead:+.1f}", mark_of(top)]
        return f"<SearchResult: {', '.join(filter(None, parts))}, {self.simulations:,} simulations>"


def plain_turn(turn: TurnResult) -> dict[str, Any]:
    return asdict(turn) | {"moves": list(map(str, turn.moves)), "events": list(turn.events)}


def mark_of(entry: MoveResult | TurnResult) -> str:
    """What a reader must know of a move's figures, if anything."""
    return "proven" if entry.proven else "" if entry.searched else "not searched"


def _move_result(report: "_core._Report", view: View) -> MoveResult:
    number, visits, value, lead, policy, line_ids, own_moves, proven, searched = report
    move, line = view.game._move(number), tuple(map(view.game._move, line_ids))
    turn = (move, *line[:own_moves])
    return MoveResult(move, visits, value, lead, line, turn, policy, proven, searched)


def turn_of(entry: MoveResult, view: View) -> TurnResult:
    events = tuple(map(str, events_of(view, entry.turn)))
    figures = entry.visits, entry.value, entry.lead, entry.proven, entry.searched
    return TurnResult(entry.turn, *figures, events)


def result_of(native: _core.Result, view: View, spec: str, seed: int) -> SearchResult:
    moves = tuple(_move_result(report, view) for report in native.moves())
    turns = tuple(turn_of(_move_result(report, view), view) for report in native.turns())
    stats = SearchStats(
        native.seconds,
        native.steps,
        native.nodes,
        native.depth,
        native.bytes,
        _core.instruction_set(),
        native.memory_limit_reached,
        native.threads,
        native.reused,
    )
    tree = tree_of(native, view.game)
    return SearchResult(view, moves, native.simulations, stats, spec, seed, turns, tree)
