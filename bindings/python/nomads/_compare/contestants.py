"""The agents of a match or a tournament, in a form that can be seated here or on a cluster."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from nomads import _core
from nomads._agents.agent import Agent, Chooser, Entrant, unshared
from nomads._agents.evaluator_agent import EvaluatorAgent
from nomads._agents.registry import make_agent
from nomads._agents.spec import Spec
from nomads._base.checks import printable, quoted
from nomads._model.game import Game

Agents = Iterable[str | Chooser] | Mapping[str, str | Chooser]
Listed = list[tuple[str | None, str | Chooser]]
"""Each agent, after its label if it has one."""

MAX_LABEL = 200


@dataclass(frozen=True)
class Entry:
    """Who played."""

    name: str
    """Its label, or else the agent as it was given, with a number if another has the same."""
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

    def __init__(self, spec: Spec, game: Game, stored_digest: object) -> None:
        self._entrant = Entrant(spec, game, stored_digest)
        self.threads: int = spec.settings.get("threads", 1)
        self.searches = spec.searches
        cheats = spec.settings.get("hidden") == "oracle"
        self.entry = Entry(spec.text.strip(), str(spec), self._entrant.digest, cheats)

    def player(self, _copy: int) -> _core.Entrant:
        return self._entrant.native


class PythonContestant:
    """Each seat gets an object of its own, so that none learns the secrets of two."""

    threads, searches = 1, False

    def __init__(self, given: Spec | Chooser) -> None:
        self._given = given
        self._players: list[Chooser] = []
        named = str(given) if isinstance(given, Spec) else getattr(given, "spec", None)
        if isinstance(named, str):
            name, spec = given._name if isinstance(given, EvaluatorAgent) else named, named
        else:
            name = type(given).__name__
            spec = f"py:{type(given).__module__}:{type(given).__qualname__}"
        digest = getattr(self.player(0), "_weights_digest", None)  # a model's, from a file
        self.entry = Entry(name, spec, digest, False)

    def player(self, copy: int) -> Chooser:
        given, players = self._given, self._players
        while len(players) <= copy:
            players.append(
                make_agent(given) if isinstance(given, Spec) else unshared(given, players)
            )
        return players[copy]

    def __getstate__(self) -> dict[str, Any]:
        # A worker makes its own instances of a named class, which then need not pickle.
        return vars(self) | ({"_players": []} if isinstance(self._given, Spec) else {})


Contestant = NativeContestant | PythonContestant


def listed(agents: Agents) -> Listed:
    if isinstance(agents, str | bytes) or not isinstance(agents, Iterable):
        raise TypeError(f'agents must be a list, such as ["mcts", "random"], not {agents!r}')
    if not isinstance(agents, Mapping):
        return [(None, agent) for agent in agents]
    for label in agents:
        if not isinstance(label, str) or not 0 < len(label.strip()) <= len(label) <= MAX_LABEL:
            raise ValueError(f"a label is text of 1 to {MAX_LABEL} characters, not {quoted(label)}")
    return list(agents.items())


def enter(agents: Listed, game: Game, stored_digests: Sequence[object] = ()) -> list[Contestant]:
    """A contestant for each agent, with names that differ."""
    contestants = []
    names: Counter[str] = Counter()
    digests = dict(enumerate(stored_digests))
    for index, (label, agent) in enumerate(agents):
        earlier = [each for _, each in agents[:index]]
        contestant = _contestant(agent, game, earlier, digests.get(index))
        name = label or contestant.entry.name
        names[name] += 1
        name += f" #{names[name]}" if names[name] > 1 else ""
        contestant.entry = replace(contestant.entry, name=name)
        contestants.append(contestant)
    return contestants


def _contestant(
    agent: str | Chooser, game: Game, earlier: list[str | Chooser], digest: object
) -> Contestant:
    agent = agent.spec if type(agent) is Agent else agent  # a subclass may choose otherwise
    if not isinstance(agent, str):
        return PythonContestant(unshared(agent, earlier))
    spec = Spec(agent)
    return NativeContestant(spec, game, digest) if spec.kind == "native" else PythonContestant(spec)
