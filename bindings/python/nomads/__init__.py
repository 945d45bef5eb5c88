"""Monte Carlo tree search for modern board games: 2 to 4 players, chance and hidden cards."""

import importlib
from typing import TYPE_CHECKING, Any

from nomads._agents.agent import Agent
from nomads._agents.registry import agent, model_agent
from nomads._agents.result import MoveResult, SearchResult, SearchStats
from nomads._agents.search import search, search_many
from nomads._base.pickles import follow_moved_modules
from nomads._base.version import NOMADS_VERSION
from nomads._games.kit import GameKit, register_kit
from nomads._model.game import Game, Move, game
from nomads._model.record import Record
from nomads._model.state import State, View

if TYPE_CHECKING:
    from nomads._advice.judge import review
    from nomads._advice.report import Review
    from nomads._compare.guests import AgentError
    from nomads._compare.matches import MatchReport, match
    from nomads._compare.sequential import SprtReport, sprt
    from nomads._compare.tournaments import TournamentReport, tournament
    from nomads._formats.load import load
    from nomads._learn.adapters.factories import gymnasium_env, openspiel_game, pettingzoo_env
    from nomads._learn.selfplay.data import SelfplayData
    from nomads._learn.selfplay.files import load_selfplay
    from nomads._learn.selfplay.run import selfplay
    from nomads._learn.training.run import TrainingResult, train
    from nomads._learn.vector_env import VectorEnv, vector_env

__version__ = NOMADS_VERSION

__all__ = [
    "Agent",
    "AgentError",
    "Game",
    "GameKit",
    "MatchReport",
    "Move",
    "MoveResult",
    "Record",
    "Review",
    "SearchResult",
    "SearchStats",
    "SelfplayData",
    "SprtReport",
    "State",
    "TournamentReport",
    "TrainingResult",
    "VectorEnv",
    "View",
    "agent",
    "game",
    "gymnasium_env",
    "load",
    "load_selfplay",
    "match",
    "model_agent",
    "openspiel_game",
    "pettingzoo_env",
    "register_kit",
    "review",
    "search",
    "search_many",
    "selfplay",
    "sprt",
    "tournament",
    "train",
    "vector_env",
]

# Imported on first use, so that asking for a move does not wait for SciPy.
_LAZY = {
    "_advice.judge": ["review"],
    "_advice.report": ["Review"],
    "_compare.guests": ["AgentError"],
    "_compare.matches": ["match", "MatchReport"],
    "_compare.sequential": ["sprt", "SprtReport"],
    "_compare.tournaments": ["tournament", "TournamentReport"],
    "_formats.load": ["load"],
    "_learn.adapters.factories": ["pettingzoo_env", "gymnasium_env", "openspiel_game"],
    "_learn.selfplay.data": ["SelfplayData"],
    "_learn.selfplay.files": ["load_selfplay"],
    "_learn.selfplay.run": ["selfplay"],
    "_learn.training.run": ["train", "TrainingResult"],
    "_learn.vector_env": ["vector_env", "VectorEnv"],
}

follow_moved_modules()


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(importlib.import_module(f"nomads.{module}"), name)
    raise AttributeError(f"module 'nomads' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
