"""Agents, each named by one string."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import re
import sys
import threading
from collections.abc import Iterator, Mapping
from typing import Any, Protocol, SupportsIndex

from nomads import _core
from nomads._agents.pytorch.factories import agent_of_spec, names_a_model
from nomads._base.checks import native_text, printable, quoted, seed_of
from nomads._base.files import require_existing, typed_path
from nomads._formats.weights import load_network, shipped_network
from nomads._model.game import Game, Move
from nomads._model.state import State, View, movers_view

_SPEC_OF_A_MODEL = re.compile(r"(?P<name>\w+):(?P<search>.*?),(?P<rest>leaves=\d+(?:,weights=.*)?)")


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


def settings_of(spec: str, overrides: Mapping[str, Any], evaluator: bool = False) -> _core.Settings:
    spec = native_text("an agent's spec", spec)
    if _names_a_class(spec):
        raise ValueError(f"agent {quoted(spec)} does not search: use uct, mcts or net")
    return _core.Settings(spec, dict(overrides), evaluator)


def respelled(spec: Any, evaluator: bool = False) -> Any:
    """A stored spec as this release writes it: settings that were added since take their defaults.

    What is not the spec of a search stays as it is.
    """
    try:
        if of_model := _SPEC_OF_A_MODEL.fullmatch(spec):
            search = settings_of(f"mcts:{of_model['search']}", {}, evaluator=True).spec()
            return f"{of_model['name']}:{search.removeprefix('mcts:')},{of_model['rest']}"
        return settings_of(spec, {}, evaluator).spec()
    except (TypeError, ValueError):
        return spec


def entrant_of(settings: _core.Settings, game: Game) -> _core.Entrant:
    """The settings, with the network that they name."""
    if not settings.spec().startswith("net"):
        return _core.Entrant(settings, None)
    path = settings.table().get("weights")
    if names_a_model("net", {"weights": path}):
        raise ValueError(
            f"{printable(path)} holds a PyTorch model, and only native agents can play here. "
            "It plays in matches, and nomads.model_agent(FILE).search(view) gives its advice"
        )
    network = load_network(typed_path(path), game) if path else shipped_network(game)
    return _core.Entrant(settings, network)


class Agent:
    """A native agent. Make one with `nomads.agent`.

    A seed fixes its choices, given a budget in simulations and one thread or a tree per thread. A
    copy or a pickle keeps the settings and the seed, but not the tree.
    """

    def __init__(self, spec: str, seed: int, choices: int = 0) -> None:
        self._settings = settings_of(spec, {})
        self._seed = seed
        self._choices = choices
        self._playing: tuple[Game, _core.Agent] | None = None
        self._lock = threading.Lock()

    @property
    def spec(self) -> str:
        """The name, with every setting spelled out."""
        return self._settings.spec()

    def choose(self, view: View | State) -> Move:
        """The agent's move. Given a state, it sees only the mover's view."""
        view = movers_view(view)
        with self._lock:
            if self._playing is None or self._playing[0] != view.game:
                entrant = entrant_of(self._settings, view.game)
                self._playing = view.game, _core.Agent(view.game._native, entrant)
            move = self._playing[1].choose(view._native, _core.mix(self._seed, self._choices))
            self._choices += 1
        return view.game._move(move)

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


def is_python_spec(spec: str) -> bool:
    """Whether the agent runs in Python: a user's class, or `net` with a PyTorch model's weights."""
    return _names_a_class(spec) or names_a_model(spec, {})


def _names_a_class(spec: str) -> bool:
    return spec.strip().lower().startswith("py:")


def python_agent(spec: str) -> Chooser:
    """A new agent for such a spec. The module of py:module:Class may lie in the working folder."""
    if not _names_a_class(spec):
        return agent_of_spec(spec, None, {})
    parts = [part.strip() for part in spec.split(":")]
    if len(parts) != 3 or not all(parts):
        raise ValueError(f"agent {quoted(spec)}: write a Python agent as py:module:Class")
    if "" not in sys.path:
        sys.path.append("")
    try:
        made: Chooser = getattr(importlib.import_module(parts[1]), parts[2])()
    except (Exception, SystemExit) as error:  # a module that is also a script may exit
        raise ValueError(f"agent {quoted(spec)}: {type(error).__name__}: {error}") from error
    if not callable(getattr(made, "choose", None)):
        raise ValueError(f"agent {quoted(spec)}: it has no method choose(view)")
    return made


def agent(spec: str, seed: int | None = None, **settings: Any) -> Any:
    """The agent that a string names, such as "mcts:seconds=0.5,threads=2".

    The names are random, greedy, uct, mcts and net, which give an `Agent`, and py:module:Class,
    which gives an instance of that class, reset with the seed if one is given. Settings may also be
    keywords.
    """
    if names_a_model(native_text("an agent's spec", spec), settings):
        return agent_of_spec(spec, seed, settings)
    if not _names_a_class(spec):
        parsed = settings_of(spec, settings)
        # Not in Agent itself, which may be unpickled on a node that lacks the file.
        if weights := parsed.table().get("weights"):
            require_existing(typed_path(weights))
        return Agent(parsed.spec(), seed_of(seed))
    if settings:
        raise ValueError(f"agent {quoted(spec)}: a Python agent takes no settings")
    made = python_agent(spec)
    if seed is not None:
        seed = seed_of(seed)
        with blame_agent(spec):
            reset_agent(made, seed)
    return made
