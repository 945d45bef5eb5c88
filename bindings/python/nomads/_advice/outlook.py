"""A seat's chance to win at a moment when it is not to move, which no single search can give."""

from statistics import fmean

from nomads import _core
from nomads._advice.adviser import Adviser
from nomads._agents.agent import Agent
from nomads._agents.result import SearchResult
from nomads._agents.search import search_seeded
from nomads._agents.spec import Spec
from nomads._model.state import State, View

_SAMPLES = 32
_SIMULATIONS_OF_OTHERS = 8
_SIMULATIONS_AT_THE_END = 64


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

    def __call__(self, view: View) -> float:
        ends = {seed: self._played_on(view, seed) for seed in self._seeds}
        going = {seed: end.view(view.seat) for seed, end in ends.items() if not end.is_over}
        results = search_seeded(list(going.values()), list(going), self._spec, lines=False)
        finished = [end.returns[view.seat] for end in ends.values() if end.is_over]
        return fmean([*finished, *map(_mean_value, results)])

    def _played_on(self, view: View, seed: int) -> State:
        world = view.sample(seed)
        world.deal(seed)
        self._others.reset(seed)
        while not world.is_over and world.player != view.seat:
            world.play(self._others.choose(world))
            world.deal(seed)
        return world


def _mean_value(result: SearchResult) -> float:
    """Over all the simulations: the best move of so short a search is often just the luckiest."""
    if result.moves[0].proven:
        return result.moves[0].value
    weights = [entry.visits for entry in result.moves]
    return fmean([entry.value for entry in result.moves], weights)
