"""Monte Carlo tree search for modern board games: 2 to 4 players, chance and hidden cards."""

import importlib
from typing import TYPE_CHECKING, Any

from nomads._agent import Agent, agent
from nomads._game import Game, Move, game
from nomads._load import load
from nomads._record import Record
from nomads._result import MoveResult, SearchResult, SearchStats
from nomads._search import search, search_many
from nomads._state import State, View

if TYPE_CHECKING:
    from nomads._adapters import gymnasium_env, openspiel_game, pettingzoo_env
    from nomads._alphazero import model_agent
    from nomads._matches import (
        AgentError,
        MatchReport,
        SprtReport,
        TournamentReport,
        match,
        sprt,
        tournament,
    )
    from nomads._review import Review, review
    from nomads._selfplay import SelfplayData, load_selfplay, selfplay
    from nomads._training import TrainingResult, train
    from nomads._vector_env import VectorEnv, vector_env

__version__ = "0.1.0"

__all__ = [
    "Agent",
    "AgentError",
    "Game",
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
    "_matches": [
        "match",
        "MatchReport",
        "tournament",
        "TournamentReport",
        "sprt",
        "SprtReport",
        "AgentError",
    ],
    "_training": ["train", "TrainingResult"],
    "_selfplay": ["selfplay", "SelfplayData", "load_selfplay"],
    "_vector_env": ["vector_env", "VectorEnv"],
    "_adapters": ["pettingzoo_env", "gymnasium_env", "openspiel_game"],
    "_review": ["review", "Review"],
    "_alphazero": ["model_agent"],
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(importlib.import_module(f"nomads.{module}"), name)
    raise AttributeError(f"module 'nomads' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
