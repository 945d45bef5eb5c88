"""What a person is told: whole turns, each with what it does and what it costs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from nomads._agents.result import MoveResult, SearchResult, TurnResult, mark_of, plain_turn, turn_of
from nomads._games.kit import events_of
from nomads._games.marks import AdvisedTurn
from nomads._model.game import Move
from nomads._model.state import View

Line = tuple[Move, ...]
"""Moves that one seat makes in a row."""


@dataclass(frozen=True, slots=True)
class Advice:
    result: SearchResult
    turns: tuple[TurnResult, ...]
    """They end in different positions, and the best comes first."""
    best: TurnResult
    """What costs are measured against. If the person named the turns, it need not be among them."""

    @classmethod
    def of(cls, result: SearchResult, count: int) -> Advice:
        """A search that compared no turns gives those of its best moves."""
        turns = result.turns or _different_turns(result.view, result.moves, count)
        return cls(result, turns, turns[0])

    def with_ideas(self, ideas: Sequence[SearchResult]) -> Advice:
        """Each of these searches has one move: a turn that the person asked about."""
        view, searches = self.result.view, [self.result, *ideas]
        known = {after(view, turn.moves): turn for turn in self.turns if turn.searched}

        def agreed(entry: MoveResult) -> MoveResult:
            """One position has one value."""
            same = known.get(after(view, entry.turn))
            if same is None or entry.proven:
                return entry
            return replace(entry, value=same.value, lead=same.lead, proven=same.proven)

        moves = sorted((agreed(idea.moves[0]) for idea in ideas), key=_worth, reverse=True)
        moves = [replace(entry, policy=float(entry is moves[0])) for entry in moves]
        seconds = sum(search.stats.seconds for search in searches)
        result = replace(
            self.result,
            moves=tuple(moves),
            turns=(),
            simulations=sum(search.simulations for search in searches),
            stats=replace(self.result.stats, seconds=seconds),
        )
        turns = _different_turns(view, moves, len(moves))
        is_no_worse = turns[0].value >= self.best.value and turns[0].lead >= self.best.lead
        return Advice(result, turns, turns[0] if is_no_worse else self.best)

    @property
    def listed(self) -> tuple[TurnResult, ...]:
        """The turns, after the best one if they lack it."""
        return self.turns if self.best in self.turns else (self.best, *self.turns)

    def cost(self, turn: TurnResult) -> tuple[float, float] | None:
        """In the share of the win, and in points. A turn that was not searched has none."""
        if turn.searched != self.best.searched:
            return None
        return max(0.0, self.best.value - turn.value), max(0.0, self.best.lead - turn.lead)

    def marked(self, turn: TurnResult) -> AdvisedTurn:
        moves, result = list(map(str, turn.moves)), self.result
        figures = turn.value, turn.lead, result.simulations
        return AdvisedTurn(result.view, moves, *figures, mark_of(turn))

    def to_dict(self) -> dict[str, Any]:
        turns = list(map(self.turn_as_dict, self.turns))
        return self.result.to_dict() | {"turns": turns, "best_turn": self.turn_as_dict(self.best)}

    def turn_as_dict(self, turn: TurnResult) -> dict[str, Any]:
        cost, points = self.cost(turn) or (None, None)
        return plain_turn(turn) | {"cost": cost, "cost_in_points": points}


@dataclass(frozen=True, slots=True)
class Choice:
    """The turn of an agent that gives no figures."""

    view: View
    turn: Line
    spec: str
    seed: int

    @property
    def best(self) -> Move:
        return self.turn[0]

    def to_dict(self) -> dict[str, Any]:
        """The keys of `Advice.to_dict`, with null for what is not known."""
        blank = {"visits": 0, "value": None, "lead": None, "proven": False, "searched": False}
        others = [(move,) for move in self.view.legal_moves() if move != self.best]
        turns = [[move.text for move in turn] for turn in [self.turn, *others]]
        events = list(map(str, events_of(self.view, self.turn)))
        whole = {"moves": turns[0], **blank, "events": events, "cost": None, "cost_in_points": None}
        return {
            "best": self.best.text,
            "player": self.view.seat,
            "moves": [{"move": turn[0], **blank, "line": turn[1:], "turn": turn} for turn in turns],
            "turns": [whole],
            "best_turn": whole,
            "simulations": 0,
            "stats": None,
            "agent": self.spec,
            "seed": self.seed,
        }


def after(view: View, moves: Iterable[Move]) -> View:
    ahead = view.copy()
    for move in moves:
        if not ahead._follow(move):  # then any deal will do, to tell this turn from others
            world = ahead.sample(seed=0)
            world.play(move)
            ahead = world.view(view.seat)
    return ahead


def _worth(entry: MoveResult) -> tuple[float, float]:
    return entry.value, entry.lead


def _different_turns(view: View, moves: Sequence[MoveResult], count: int) -> tuple[TurnResult, ...]:
    by_end: dict[View, MoveResult] = {}
    for entry in moves:
        by_end.setdefault(after(view, entry.turn), entry)
    return tuple(turn_of(entry, view) for entry in list(by_end.values())[:count])
