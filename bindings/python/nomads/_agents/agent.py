"""What an agent is, and the native ones."""

import contextlib
import copy
import inspect
import threading
from collections.abc import Iterable, Iterator
from typing import Any, Protocol, SupportsIndex

from nomads import _core
from nomads._agents.focus import Belief, Moves, focus_of
from nomads._agents.result import SearchResult, result_of
from nomads._agents.spec import Spec
from nomads._base.checks import printable, quoted, seed_of
from nomads._base.errors import if_memory_runs_out
from nomads._formats.shipped import weights_named
from nomads._model.game import Game, Move
from nomads._model.state import State, View, movers_view

LOWER_MEMORY = "give the agent a lower memory=, in MB"


class Chooser(Protocol):
    """Any object with this method is an agent."""

    def choose(self, view: View, /) -> Move | str | SupportsIndex: ...


def reset_agent(agent: Chooser, seed: int) -> None:
    """Calls the agent's `reset`, if it has one, with the seed if it takes one."""
    reset = getattr(agent, "reset", None)
    if not callable(reset):
        return
    seed %= 2**32  # NumPy's old generator takes no more
    try:
        inspect.signature(reset).bind(seed=seed)
    except (TypeError, ValueError):
        reset()
    else:
        reset(seed=seed)


@contextlib.contextmanager
def blame_agent(spec: str) -> Iterator[None]:
    """Turns a fault in a user's agent into a ValueError that names it."""
    try:
        yield
    except (Exception, SystemExit) as error:
        kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
        raise ValueError(f"agent {quoted(spec)}: {kind}{error}") from error


def checked_choice(chooser: Chooser, spec: str, view: View) -> Move:
    with blame_agent(spec):
        move = view.game.move(chooser.choose(view.copy()))
        view._require_legal(move)
    return move


def unshared(agent: Chooser, seated: Iterable[object]) -> Chooser:
    """The agent, or a copy if it has a seat already, so that none learns the secrets of two."""
    if isinstance(agent, type) or not callable(getattr(agent, "choose", None)):
        raise TypeError(f"an agent is a spec, or an instance with choose(view), not {agent!r}")
    try:
        return copy.deepcopy(agent) if any(agent is other for other in seated) else agent
    except Exception as error:
        raise ValueError(
            f"agent {quoted(type(agent).__name__)} fills several seats, but cannot be copied "
            f"({printable(error)}): give one object for each seat"
        ) from error


class Entrant:
    """A native agent's spec, with the weights that it names for a game. It pickles."""

    def __init__(self, spec: Spec, game: Game, stored_digest: object = None) -> None:
        self.spec, self.weights = spec, None
        if spec.name == "net" and spec.native:  # a fault in the settings is named first
            self.weights = weights_named(spec.weights, game, stored_digest)

    @property
    def digest(self) -> str | None:
        return self.weights.digest if self.weights else None

    @property
    def native(self) -> _core.Entrant:
        return _core.Entrant(self.spec.native, self.weights.network if self.weights else None)

    def search_each(
        self, game: Game, views: list[_core.View], seeds: list[int], lines: bool = False
    ) -> list[_core.Result]:
        with if_memory_runs_out(LOWER_MEMORY):
            return _core.search_each(game._native, self.native, views, seeds, lines)


class Agent:
    """A native agent. Make one with `nomads.agent`.

    A seed fixes its choices, given a budget in simulations and one thread or a tree per thread. A
    copy or a pickle keeps the settings and the seed, but not the tree.
    """

    def __init__(self, spec: str, seed: int, choices: int = 0) -> None:
        self._spec = Spec(spec)
        self._spelled = self._spec.native.spec()
        self._seed = seed
        self._choices = choices
        self._playing: tuple[Game, _core.Agent] | None = None
        self._lock = threading.Lock()

    @property
    def spec(self) -> str:
        """The name, with every setting spelled out."""
        return self._spelled

    def choose(self, view: View | State) -> Move:
        """The agent's move. Given a state, it sees only the mover's view."""
        view = movers_view(view)
        with self._turn(view.game) as (native, seed):
            return view.game._move(native.choose(view._native, seed))

    def search(
        self,
        position: View | State,
        *,
        moves: Moves | None = None,
        turns: int | None = None,
        tree: bool = False,
        belief: Belief | None = None,
    ) -> SearchResult:
        """What `choose` finds, in full. The keywords are those of `nomads.search`.

        The visits include those that it kept from earlier moves, which `stats.reused` counts.
        """
        view = movers_view(position)
        focus = focus_of(view, moves, turns, tree, belief)
        with self._turn(view.game) as (native, seed):
            found = native.search(view._native, seed, focus)
        return result_of(found, view, self.spec, native.search_seed(seed))

    @contextlib.contextmanager
    def _turn(self, game: Game) -> Iterator[tuple[_core.Agent, int]]:
        """The native agent, and the seed of its next choice."""
        with self._lock, if_memory_runs_out(LOWER_MEMORY):
            if self._playing is None or not self._playing[0]._plays_like(game):
                self._playing = game, _core.Agent(game._native, Entrant(self._spec, game).native)
            yield self._playing[1], _core.mix(self._seed, self._choices)
            self._choices += 1

    def reset(self, seed: int | None = None) -> None:
        """Forgets the tree, for a new game. With a seed, the agent is as new."""
        with self._lock:
            if seed is not None:
                self._seed, self._choices = seed_of(seed), 0
            if self._playing is not None:
                self._playing[1].reset(0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Agent, (self.spec, self._seed, self._choices)

    def __repr__(self) -> str:
        return f"nomads.agent({self.spec!r}, seed={self._seed})"
