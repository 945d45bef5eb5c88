"""Where AlphaZero's games come from: this process, others, or files."""

import copy
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass

import torch

from nomads._agents.evaluator import BatchedSearch
from nomads._agents.pytorch.models import ModelEvaluator, evaluating, torch_threads
from nomads._base.files import PathLike
from nomads._base.jobs import run_jobs
from nomads._learn.selfplay.data import SelfplayData
from nomads._learn.selfplay.files import data_paths, read_shard
from nomads._learn.selfplay.tables import OngoingGame, SearchEach, data_of, play_out, play_round
from nomads._model.game import Game

_EVALUATIONS_IN_A_STEP = 16_000


@dataclass
class Counts:
    steps: int = 0
    games: int = 0
    """Those begun. Games under way are not saved, and a resumed run begins new ones."""
    updates: int = 0
    owed: int = 0
    """Positions that are still to be drawn from the replay buffer and trained on."""


class Source(ABC):
    @abstractmethod
    def next_games(self, counts: Counts, games_left: int) -> SelfplayData | None:
        """Works for a moment, and returns any games that ended."""

    def close(self) -> None:  # noqa: B027
        """Ends any work that is going on elsewhere."""


@dataclass(frozen=True)
class Play:
    """How a model plays itself."""

    game: Game
    seed: int
    tables: int
    simulations: int

    def table(self, number: int) -> OngoingGame:
        return OngoingGame(self.game, self.seed, number, sampled=0)

    def search_by(self, model: torch.nn.Module) -> SearchEach:
        search = BatchedSearch("mcts:selection=gumbel,noise=1", {"simulations": self.simulations})
        return functools.partial(search.run, ModelEvaluator(model, self.game))

    def whole_games(self, model: torch.nn.Module, numbers: range) -> SelfplayData:
        with torch_threads(1):
            return play_out(self.game, list(map(self.table, numbers)), self.search_by(model.eval()))


class LocalGames(Source):
    """The tables stay full, and each move is made by the latest weights."""

    def __init__(self, play: Play, model: torch.nn.Module) -> None:
        self._play, self._model, self._search = play, model, play.search_by(model)
        self._tables: list[OngoingGame] = []

    def next_games(self, counts: Counts, games_left: int) -> SelfplayData | None:
        play = self._play
        while len(self._tables) < min(play.tables, games_left):
            self._tables.append(play.table(counts.games))
            counts.games += 1
        with evaluating(self._model):
            for _ in range(max(1, _EVALUATIONS_IN_A_STEP // (play.tables * play.simulations))):
                play_round(play.game, self._tables, self._search)
        finished = [table for table in self._tables if table.is_over]
        self._tables = [table for table in self._tables if not table.is_over]
        return data_of(play.game, finished) if finished else None


class RemoteGames(Source):
    """Each job plays whole games with the weights of when it was sent, while learning goes on."""

    def __init__(
        self, play: Play, model: torch.nn.Module, backend: str, address: str | None, processes: int
    ) -> None:
        self._play, self._model = play, model
        self._place = backend, address, 1, processes
        self._results: Generator[SelfplayData, None, None] | None = None

    def next_games(self, counts: Counts, games_left: int) -> SelfplayData:
        self._results = self._results or run_jobs(self._jobs(counts, games_left), *self._place)
        return next(self._results)

    def _jobs(self, counts: Counts, games: int) -> Iterator[Callable[[], SelfplayData]]:
        numbers, tables = range(counts.games, counts.games + games), self._play.tables
        for first in range(0, games, tables):
            batch = numbers[first : first + tables]
            counts.games += len(batch)
            yield functools.partial(self._play.whole_games, copy.deepcopy(self._model).cpu(), batch)

    def close(self) -> None:
        if self._results:
            self._results.close()


class StoredGames(Source):
    """A file at a time, round and round."""

    def __init__(self, game: Game, folder: PathLike) -> None:
        self._game, self._paths = game, data_paths(folder)
        read_shard(self._paths[0], game)  # another game's data is refused before any work

    def next_games(self, counts: Counts, games_left: int) -> SelfplayData:
        return read_shard(self._paths[(counts.steps - 1) % len(self._paths)], self._game).data
