"""A seat's chance to win at a moment when it is not to move, which no single search can give."""

from statistics import fmean

from nomads import _core
from nomads._advice.adviser import Adviser
from nomads._agents.agent import Agent
from nomads._agents.result import SearchResult
from nomads._agents.search import search_seeded
from nomads._agents.spec import Spec
from nomads._model.state import State, View

_SAMPLES = 128
_SIMULATIONS_OF_OTHERS = 2
_SIMULATIONS_AT_THE_END = 16


class Outlook:
    """Samples the unseen cards and the draws, lets the other seats play quickly up to the seat's
    next decision, and searches a little there. Every estimate uses the same seeds, so that much
    of the noise cancels in the difference between two."""

    def __init__(self, adviser: Adviser) -> None:
        self._seeds = [_core.mix(adviser.seed, number) for number in range(_SAMPLES)]
        brief = adviser.settings | {"seconds": None, "simulations": _SIMULATIONS_AT_THE_END}
        self._spec = Spec(adviser.spec.name, brief)
        quick = self._spec.changed(simulations=_SIMULATIONS_OF_OTHERS, threads=1)
        self._others = Agent(str(quick), adviser.seed)

    def __call__(self, view: View) -> tuple[float, float]:
        """The share of the win, and the lead."""
        ends = {seed: self._played_on(view, seed) for seed in self._seeds}
        going = {seed: end.view(view.seat) for seed, end in ends.items() if not end.is_over}
        results = search_seeded(list(going.values()), list(going), self._spec, lines=False)
        finished = [_result(end, view.seat) for end in ends.values() if end.is_over]
        values, leads = zip(*finished, *map(_mean_figures, results), strict=True)
        return fmean(values), fmean(leads)

    def _played_on(self, view: View, seed: int) -> State:
        world = view.sample(seed)
        world.deal(seed)
        self._others.reset(seed)
        while not world.is_over and world.player != view.seat:
            world.play(self._others.choose(world))
            world.deal(seed)
        return world


def _result(end: State, seat: int) -> tuple[float, float]:
    others = end.scores
    own = others.pop(seat)
    return end.returns[seat], own - max(others, default=0)


def _mean_figures(result: SearchResult) -> tuple[float, float]:
    """Over all the simulations: the best move of so short a search is often just the luckiest."""
    if result.moves[0].proven:
        return result.moves[0].value, result.moves[0].lead
    rows = ((entry.value, entry.lead, entry.visits) for entry in result.moves)
    values, leads, weights = zip(*rows, strict=True)
    return fmean(values, weights), fmean(leads, weights)
