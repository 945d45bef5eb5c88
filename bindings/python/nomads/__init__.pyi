# The public names. __init__.py reads this list, and imports each when it is first used.
from ._advice.judge import review as review
from ._advice.report import Review as Review
from ._agents.agent import Agent as Agent
from ._agents.network import Network as Network, network as network
from ._agents.registry import agent as agent, model_agent as model_agent
from ._agents.result import (
    MoveResult as MoveResult,
    SearchResult as SearchResult,
    SearchStats as SearchStats,
    TurnResult as TurnResult,
)
from ._agents.search import search as search, search_many as search_many
from ._compare.jobs import AgentError as AgentError
from ._compare.matches import MatchReport as MatchReport, match as match
from ._compare.sequential import SprtReport as SprtReport, sprt as sprt
from ._compare.stored import load_report as load_report
from ._compare.tournaments import TournamentReport as TournamentReport, tournament as tournament
from ._formats.load import load as load
from ._games.kit import GameKit as GameKit, register_kit as register_kit
from ._learn.adapters.factories import (
    gymnasium_env as gymnasium_env,
    openspiel_game as openspiel_game,
    pettingzoo_env as pettingzoo_env,
)
from ._learn.selfplay.data import SelfplayData as SelfplayData
from ._learn.selfplay.files import load_selfplay as load_selfplay
from ._learn.selfplay.run import selfplay as selfplay
from ._learn.training.curve import TrainingResult as TrainingResult
from ._learn.training.run import train as train
from ._learn.vector_env import VectorEnv as VectorEnv, vector_env as vector_env
from ._model.game import Game as Game, Move as Move, game as game
from ._model.record import Record as Record
from ._model.registry import register_game as register_game
from ._model.state import State as State, View as View

__version__: str
