"""The searches that can play themselves. Each pickles, so that it can be sent to a cluster."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any, Protocol

from nomads import _core
from nomads._agents.agent import is_python_spec, settings_of
from nomads._agents.evaluator import BatchedSearch, Evaluator, name_of, require_evaluator
from nomads._agents.pytorch.factories import agent_of_spec, names_a_model
from nomads._base.checks import native_text, quoted
from nomads._compare.contestants import NativeContestant
from nomads._learn.selfplay.tables import SearchEach
from nomads._model.game import Game


class Searcher(Protocol):
    identity: dict[str, Any]
    """What must be the same when a folder is resumed. Threads do not change the games."""

    def start(self) -> SearchEach: ...


class _Native:
    def __init__(self, game: Game, agent: str, settings: Mapping[str, Any], threads: int) -> None:
        if "threads" not in settings_of(agent, settings).table():
            raise ValueError(f"agent {quoted(agent)} does not search: use uct, mcts or net")
        self._game = game
        spec = settings_of(agent, {**settings, "threads": threads}).spec()
        self._contestant = NativeContestant(spec, game)
        self.identity = {
            "agent": settings_of(spec, {"threads": 1}).spec(),
            "weights": self._contestant.entry.weights,
        }

    def start(self) -> SearchEach:
        entrant = self._contestant.player(self._game, 0)
        return lambda game, views, seeds: _core.search_each(
            game._native, entrant, views, seeds, False
        )


class _Evaluated:
    def __init__(
        self, evaluator: Evaluator, agent: str, settings: Mapping[str, Any], threads: int
    ) -> None:
        require_evaluator(evaluator)
        self._evaluator, self._agent = evaluator, agent
        self._settings = {**settings, "threads": threads}
        alone = BatchedSearch(agent, {**settings, "threads": 1})
        self.identity = {
            "agent": alone.settings.spec(),
            "leaves": alone.leaves,
            "evaluator": name_of(evaluator),
        }

    def start(self) -> SearchEach:
        return functools.partial(BatchedSearch(self._agent, self._settings).run, self._evaluator)


class _Model:
    def __init__(self, agent: str, settings: Mapping[str, Any]) -> None:
        self._agent = agent_of_spec(agent, 0, settings)
        self.identity = {"agent": self._agent.spec, "weights": self._agent._weights_digest}

    def start(self) -> SearchEach:
        return self._agent._search_each


def searcher_of(
    game: Game, agent: str, evaluator: Evaluator | None, settings: Mapping[str, Any], threads: int
) -> Searcher:
    if evaluator is not None:
        return _Evaluated(evaluator, agent, settings, threads)
    if names_a_model(native_text("the agent's spec", agent), settings):
        return _Model(agent, settings)
    if is_python_spec(agent):
        raise ValueError(f"agent {quoted(agent)} gives no policy: use uct, mcts or net")
    return _Native(game, agent, settings, threads)
