"""The agents of a match or a tournament, in a form that can be seated here or on a cluster."""

from __future__ import annotations

import copy
import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from nomads import _core
from nomads._agents.agent import (
    Agent,
    Chooser,
    entrant_of,
    is_python_spec,
    python_agent,
    settings_of,
)
from nomads._base.checks import printable, quoted
from nomads._base.files import read_bytes, typed_path
from nomads._formats import weights
from nomads._model.game import Game

Agents = Iterable[str | Chooser]


@dataclass(frozen=True)
class Entry:
    """Who played."""

    name: str
    """The agent as it was given, with a number if another has the same name."""
    spec: str
    """Every setting, spelled out."""
    weights: str | None
    """The SHA-256 of its network's file."""
    cheats: bool
    """Whether it sees the other players' cards."""

    @property
    def _label(self) -> str:
        return printable(self.name) + " (cheats)" * self.cheats


class NativeContestant:
    """It carries its weights, so that a file which changes or is on one node only does no harm."""

    def __init__(self, spec: str, game: Game) -> None:
        settings = settings_of(spec, {})
        table = settings.table()
        entrant_of(settings, game)  # which says why weights do not fit
        self._network_file = digest = None
        if settings.spec().startswith("net"):
            path = typed_path(
                table.get("weights") or weights.shipped_path(game.name, game.players) or ""
            )
            self._network_file = read_bytes(path, weights.MAX_BYTES)
            digest = hashlib.sha256(self._network_file).hexdigest()
        self.threads: int = table.get("threads", 1)
        cheats = table.get("hidden") == "oracle"
        self.entry = Entry(spec.strip(), settings.spec(), digest, cheats)

    def player(self, game: Game, _copy: int) -> _core.Entrant:
        network = None
        if self._network_file is not None:
            tensors, _ = weights.unpack(self._network_file, weights.FORMAT, weights.VERSION)
            network = weights.network_of(tensors, game)
        return _core.Entrant(settings_of(self.entry.spec, {}), network)


class PythonContestant:
    """Each seat gets an object of its own, so that none learns the secrets of two."""

    threads = 1

    def __init__(self, given: str | Chooser) -> None:
        self._given = given
        self._players = [python_agent(given) if isinstance(given, str) else given]
        if isinstance(given, str):
            name = spec = given.strip()
        elif isinstance(getattr(given, "spec", None), str):
            name = spec = getattr(given, "spec")  # noqa: B009
        else:
            name = type(given).__name__
            spec = f"py:{type(given).__module__}:{type(given).__qualname__}"
        digest = getattr(self._players[0], "_weights_digest", None)  # a model's, from a file
        self.entry = Entry(name, spec, digest, False)

    def player(self, _game: Game, copy: int) -> Chooser:
        while len(self._players) <= copy:
            given = self._given
            self._players.append(python_agent(given) if isinstance(given, str) else _twin(given))
        return self._players[copy]

    def __getstate__(self) -> dict[str, Any]:
        # A worker makes its own instances of a named class, which then need not pickle.
        return vars(self) | ({"_players": []} if isinstance(self._given, str) else {})


Contestant = NativeContestant | PythonContestant


def _twin(agent: Chooser) -> Chooser:
    try:
        return copy.deepcopy(agent)
    except Exception as error:
        raise ValueError(
            f"agent {quoted(type(agent).__name__)} fills several seats, but cannot be copied "
            f"({printable(error)}): give one object for each seat"
        ) from error


def listed(agents: Agents) -> list[str | Chooser]:
    if isinstance(agents, str | bytes) or not isinstance(agents, Iterable):
        raise TypeError(f'agents must be a list, such as ["mcts", "random"], not {agents!r}')
    return list(agents)


def enter(agents: list[str | Chooser], game: Game) -> list[Contestant]:
    """A contestant for each agent, with names that differ."""
    contestants = []
    names: Counter[str] = Counter()
    for index, agent in enumerate(agents):
        contestant = _contestant(agent, game, any(agent is other for other in agents[:index]))
        name = contestant.entry.name
        names[name] += 1
        if names[name] > 1:
            contestant.entry = replace(contestant.entry, name=f"{name} #{names[name]}")
        contestants.append(contestant)
    return contestants


def _contestant(agent: str | Chooser, game: Game, repeated: bool) -> Contestant:
    if isinstance(agent, str):
        return PythonContestant(agent) if is_python_spec(agent) else NativeContestant(agent, game)
    if type(agent) is Agent:  # a subclass may choose otherwise
        return NativeContestant(agent.spec, game)
    if isinstance(agent, type) or not callable(getattr(agent, "choose", None)):
        raise TypeError(f"an agent is a spec, or an instance with choose(view), not {agent!r}")
    return PythonContestant(_twin(agent) if repeated else agent)
