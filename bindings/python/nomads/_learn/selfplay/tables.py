"""Games played side by side, so that every round of moves is one batch of searches."""

import random
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nomads import _core
from nomads._learn.selfplay.data import COLUMNS, Columns, SelfplayData
from nomads._model.game import Game

SearchEach = Callable[[Game, list[_core.View], list[int]], list[_core.Result]]


class Table:
    """One game under way. It uses native objects, since wrappers would cost more than search."""

    def __init__(self, game: Game, seed: int, number: int, sampled: int) -> None:
        self.state = game._native.start()
        self._random = random.Random(_core.mix(seed, number))
        self._deal_seed = self.next_seed()
        self._sampled = sampled
        self._record: list[int] = []
        self._features: list[NDArray[np.uint8]] = []
        self._choices: list[tuple[int, int, float, int, int]] = []
        self._policy_moves: list[int] = []
        self._policy: list[float] = []
        self._play_to_choice()

    @property
    def is_over(self) -> bool:
        return self.state.actor() == _core.OVER

    def next_seed(self) -> int:
        return self._random.getrandbits(64)

    def play(self, view: _core.View, found: _core.Result) -> None:
        moves, _, values, _, policy, *_ = zip(*found.moves(), strict=True)
        drawn = len(self._choices) < self._sampled
        move = self._random.choices(moves, policy)[0] if drawn else moves[0]
        self._features.append(np.packbits(view.features(), bitorder="little"))
        self._choices.append((view.seat(), move, values[0], len(self._record), len(moves)))
        self._policy_moves += moves
        self._policy += policy
        self._record.append(move)
        self.state.play(move)
        self._play_to_choice()

    def _play_to_choice(self) -> None:
        while True:
            if self.state.actor() == _core.CHANCE:
                self._record += self.state.deal(self._deal_seed)
            moves = self.state.next_moves()
            if len(moves) != 1:
                return
            self._record += moves
            self.state.play(moves[0])

    def columns(self) -> dict[str, list[Any]]:
        names = ("player", "move", "value", "step", "policy_lengths")
        return {
            **{name: [choice[i] for choice in self._choices] for i, name in enumerate(names)},
            "packed": self._features,
            "policy_moves": self._policy_moves,
            "policy_shares": self._policy,
            "scores": [self.state.scores()],
            "game_lengths": [len(self._choices)],
            "record_lengths": [len(self._record)],
            "record_moves": self._record,
        }


def play_round(game: Game, tables: list[Table], search: SearchEach) -> None:
    """Makes one choice in each unfinished game."""
    playing = [table for table in tables if not table.is_over]
    views = [table.state.view(table.state.actor()) for table in playing]
    results = search(game, views, [table.next_seed() for table in playing])
    for table, view, found in zip(playing, views, results, strict=True):
        table.play(view, found)


def data_of(game: Game, tables: Iterable[Table]) -> SelfplayData:
    parts = [table.columns() for table in tables]
    columns: Columns = {
        name: np.array([row for part in parts for row in part[name]], dtype)
        for name, dtype in COLUMNS.items()
    }
    columns["packed"] = columns["packed"].reshape(-1, game.num_features // 8)
    return SelfplayData(game, columns)
