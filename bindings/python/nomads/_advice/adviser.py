"""Advice for a person: unless told otherwise, the strongest agent on all cores for a second."""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from nomads._advice.advice import Advice, Choice, Line, after
from nomads._agents.agent import Chooser, Entrant, checked_choice
from nomads._agents.focus import Moves, legal_ids
from nomads._agents.registry import make_agent
from nomads._agents.result import SearchResult
from nomads._agents.search import analyse
from nomads._agents.spec import MAX_SECONDS, MAX_SIMULATIONS, MIN_SECONDS, Spec
from nomads._base.checks import quoted, seed_of, threads_of
from nomads._formats.shipped import default_agent, options_note
from nomads._games.kit import kit_of
from nomads._model.game import Game
from nomads._model.state import State, View, movers_view

TURNS = 5

_ONE_SECOND = {"seconds": 1.0}
_SECONDS_IF_PROVEN = 1
_LEAST_FOR_A_TURN = 40  # simulations: with fewer, comparing turns picks a worse one

Updates = Iterator[tuple[SearchResult, bool]]


class Adviser:
    """An agent for one game. A budget or thread count given here replaces the spec's own.

    `guessed` names the piles that the positions' file left out.
    """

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
        guessed: Collection[str] = (),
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
        if self.spec.is_plain_net:
            self.note = options_note(game)
        if given and self.spec.name in ("random", "greedy", "py"):
            self.note = f"this agent does not search, so it has no use for {' or '.join(given)}"
            self.spec = Spec(spec)
        # The baseline's results for a seed never change: no turns are compared, no pile refilled.
        self._is_baseline = self.spec.name == "uct"
        self._guessed = () if self._is_baseline else guessed
        self.chooser: Chooser | None = None
        if not self.spec.searches:
            self.chooser = make_agent(self.spec, self.seed)
            return
        self.settings = _with_defaults(self.spec, given, usual_budget, repeatable=seed is not None)
        self.spec = Spec(self.spec.name, self.settings)
        Entrant(self.spec, game)  # so that bad weights are refused before any work

    def advise(
        self,
        position: State | View,
        every: float = math.inf,
        moves: Moves | None = None,
        turns: int = TURNS,
        ideas: Sequence[Line] = (),
    ) -> Iterator[tuple[Advice | Choice, bool]]:
        """Yields the advice so far after `every` seconds, and whether it is the final one.

        `moves` are the only ones to search. `ideas` begin turns to weigh against the best one, and
        share half of the budget.
        """
        view = movers_view(position)
        chosen = self.root_moves(view, moves)
        if self.chooser is not None:
            self._require_figures(bool(ideas))
            yield self._choice(self.chooser, view), True
            return
        free = budgeted(self.spec, 0.5 if ideas else 1)
        is_enough = (free.settings.get("simulations") or math.inf) >= _LEAST_FOR_A_TURN * turns
        compares = turns > 1 and is_enough and not self._is_baseline
        free = free.focused(chosen, turns if compares else 0)
        searched = self.likeliest(view)
        searches = [self._until_proven(analyse(searched, free, self.seed, every))]
        for idea in ideas:
            spec = budgeted(self.spec, 0.5 / len(ideas))
            searches.append(analyse_line(searched, idea, spec, self.seed, every))
        latest: dict[int, tuple[SearchResult, bool]] = {}
        for updates in itertools.zip_longest(*searches):
            latest |= {number: update for number, update in enumerate(updates) if update}
            result, *others = (replace(result, view=view) for result, _ in latest.values())
            advice = Advice.of(result, turns)
            is_final = all(final for _, final in latest.values())
            yield advice.with_ideas(others) if ideas else advice, is_final

    def likeliest(self, view: View) -> View:
        """The view to search in place of this one."""
        if not self._guessed:
            return view
        found = view.game.from_table(kit_of(view.game.name)._likeliest(view.table(), self._guessed))
        return found if isinstance(found, View) else found.view(view.seat)

    def root_moves(self, view: View, moves: Moves | None) -> list[int]:
        self._require_figures(moves is not None)
        return legal_ids(view, moves)

    def _until_proven(self, updates: Updates) -> Updates:
        """Once the best move is certain, nobody wants to wait long for the figures of the rest."""
        for result, final in updates:
            is_late = "seconds" in self.spec.given and result.stats.seconds >= _SECONDS_IF_PROVEN
            yield result, (final := final or (is_late and result.moves[0].proven))
            if final:
                return

    def _require_figures(self, wanted: bool) -> None:
        if wanted and self.chooser is not None:
            raise ValueError(f"agent {quoted(self.spec.text)} gives no figures for a move")

    def _choice(self, chooser: Chooser, view: View) -> Choice:
        ahead, turn = view.copy(), []
        while ahead.player == view.seat:
            turn.append(checked_choice(chooser, self.spec.text, ahead))
            if not ahead._follow(turn[-1]):
                break
        return Choice(view, tuple(turn), self.spec.text, self.seed)

    def share_done(self, result: SearchResult) -> float:
        spent = {"simulations": result.simulations, "seconds": result.stats.seconds}
        shares = [spent[key] / self.settings[key] for key in spent if self.settings.get(key)]
        return float(min(1, max(shares, default=1)))


def budgeted(spec: Spec, factor: float) -> Spec:
    """With its budget scaled, within the limits of a search."""
    simulations, seconds = map(spec.settings.get, ("simulations", "seconds"))
    return spec.changed(
        simulations=simulations and min(math.ceil(factor * simulations), MAX_SIMULATIONS),
        seconds=seconds and min(max(factor * seconds, MIN_SECONDS), MAX_SECONDS),
    )


def analyse_line(view: View, line: Line, spec: Spec, seed: int, every: float) -> Updates:
    """Searches only the turn that begins with these moves. The result has it as its one move."""
    *before, last = line
    for result, final in analyse(after(view, before), spec.focused([last.id]), seed, every):
        (entry,) = result.moves
        turn, rest = (*before, *entry.turn), (*line[1:], *entry.line)
        entry = replace(entry, move=line[0], turn=turn, line=rest)
        yield replace(result, view=view, moves=(entry,)), final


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
