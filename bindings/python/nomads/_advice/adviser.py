"""Advice for a person: unless told otherwise, the strongest agent on all cores for a second."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from nomads._agents.agent import Chooser, Entrant, checked_choice
from nomads._agents.focus import Moves, legal_ids
from nomads._agents.registry import make_agent
from nomads._agents.result import SearchResult
from nomads._agents.search import analyse
from nomads._agents.spec import Spec
from nomads._base.checks import quoted, seed_of, threads_of
from nomads._formats.weights import default_agent
from nomads._model.game import Game, Move
from nomads._model.state import State, View, movers_view

_ONE_SECOND = {"seconds": 1.0}


@dataclass(frozen=True, slots=True)
class Choice:
    """The turn of an agent that gives no figures."""

    view: View
    turn: tuple[Move, ...]
    spec: str
    seed: int

    @property
    def best(self) -> Move:
        return self.turn[0]

    def to_dict(self) -> dict[str, Any]:
        """The keys of `SearchResult.to_dict`, with null for what is not known."""
        blank = {"visits": 0, "value": None, "lead": None, "proven": False, "searched": False}
        others = [(move,) for move in self.view.legal_moves() if move != self.best]
        turns = [[move.text for move in turn] for turn in [self.turn, *others]]
        return {
            "best": self.best.text,
            "player": self.view.seat,
            "moves": [{"move": turn[0], **blank, "line": turn[1:], "turn": turn} for turn in turns],
            "simulations": 0,
            "stats": None,
            "agent": self.spec,
            "seed": self.seed,
        }


class Adviser:
    """An agent for one game. A budget or thread count given here replaces the spec's own."""

    def __init__(
        self,
        game: Game,
        spec: str | None = None,
        *,
        simulations: int | None = None,
        seconds: float | None = None,
        threads: int | None = None,
        seed: int | None = None,
        usual_budget: Mapping[str, float] = _ONE_SECOND,
    ) -> None:
        self.note = None
        """Something that the user should be told, once."""
        if spec is None:
            spec, self.note = default_agent(game)
        self.seed = seed_of(seed)
        self.settings: dict[str, Any] = {}
        given = {"simulations": simulations, "seconds": seconds, "threads": threads}
        given = {key: value for key, value in given.items() if value is not None}
        self.spec = Spec(spec, given)
        if given and self.spec.name in ("random", "greedy", "py"):
            self.note = f"this agent does not search, so it has no use for {' or '.join(given)}"
            self.spec = Spec(spec)
        self.chooser: Chooser | None = None
        if not self.spec.searches:
            self.chooser = make_agent(self.spec, self.seed)
            return
        self.settings = _with_defaults(self.spec, given, usual_budget, repeatable=seed is not None)
        self.spec = Spec(self.spec.name, self.settings)
        Entrant(self.spec, game)  # so that bad weights are refused before any work

    def advise(
        self, position: State | View, every: float = math.inf, moves: Moves | None = None
    ) -> Iterator[tuple[SearchResult | Choice, bool]]:
        """Yields the advice so far after `every` seconds, and whether it is the final one."""
        view = movers_view(position)
        chosen = self.root_moves(view, moves)
        if self.chooser is None:
            yield from analyse(view, self.spec.focused(chosen), self.seed, every)
            return
        ahead, turn = view.copy(), []
        while ahead.player == view.seat:
            turn.append(checked_choice(self.chooser, self.spec.text, ahead))
            ahead.play(turn[-1])
        yield Choice(view, tuple(turn), self.spec.text, self.seed), True

    def root_moves(self, view: View, moves: Moves | None) -> list[int]:
        if moves is not None and self.chooser is not None:
            raise ValueError(f"agent {quoted(self.spec.text)} gives no figures for a move")
        return legal_ids(view, moves)

    def share_done(self, result: SearchResult) -> float:
        spent = {"simulations": result.simulations, "seconds": result.stats.seconds}
        shares = [spent[key] / self.settings[key] for key in spent if self.settings.get(key)]
        return float(min(1, max(shares, default=1)))


def _with_defaults(
    spec: Spec, given: dict[str, Any], usual_budget: Mapping[str, float], repeatable: bool
) -> dict[str, Any]:
    settings, named = spec.settings, spec.given.keys()
    budget: dict[str, Any] = {key: given[key] for key in ("simulations", "seconds") if key in given}
    if not budget and not named & {"simulations", "seconds"}:
        planned = settings.get("selection") == "gumbel"  # it needs a count of simulations
        budget = {} if planned and "seconds" in usual_budget else dict(usual_budget)
    if budget:
        settings |= {"simulations": None, "seconds": None} | budget
    # Threads that share a tree race each other, so a seed would not fix the result.
    exact = repeatable and settings.get("seconds") is None
    if exact and "parallel" in settings and "parallel" not in named:
        settings["parallel"] = "root"
    if "threads" not in named:
        settings["threads"] = 1 if exact and "parallel" not in settings else threads_of(None)
    return settings
