"""Games played side by side, so that every round of moves is one batch of searches."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from nomads import _core
from nomads._learn.selfplay.data import COLUMNS, Columns, SelfplayData, from_mover
from nomads._model.game import Game
from nomads._model.state import State, leads_of

SearchEach = Callable[[Game, list[_core.View], list[int]], list[_core.Result]]


class OngoingGame:
    """One game under way. It uses native objects, since wrappers would cost more than search."""

    def __init__(
        self, game: Game, seed: int, number: int, sampled: int, start: State | None = None
    ) -> None:
        self.start = start
        self.state = game._native.start() if start is None else start.copy()._native
        self._random = random.Random(_core.mix(seed, number))
        self._deal_seed = self.next_seed()
        self._sampled = sampled
        self.columns: dict[str, list[Any]] = {name: [] for name in COLUMNS}
        self._record = self.columns["record_moves"]
        self._play_to_choice()

    @property
    def is_over(self) -> bool:
        return self.state.actor() == _core.OVER

    def next_seed(self) -> int:
        return self._random.getrandbits(64)

    def play(self, view: _core.View, found: _core.Result) -> None:
        moves, _, values, leads, policy, *_ = zip(*found.moves(), strict=True)
        drawn = len(self.columns["move"]) < self._sampled
        move = self._random.choices(moves, policy)[0] if drawn else moves[0]
        self._add(
            packed=np.packbits(view.features(), bitorder="little"),
            player=view.seat(),
            move=move,
            value=values[0],
            lead=leads[0],
            lead_now=self.state.scores(),  # `data_of` makes leads of them all at once
            step=len(self._record),
            policy_lengths=len(moves),
        )
        self.columns["policy_moves"] += moves
        self.columns["policy_shares"] += policy
        self._record.append(move)
        self.state.play(move)
        self._play_to_choice()

    def _play_to_choice(self) -> None:
        while True:
            if self.state.actor() == _core.CHANCE:
                self._record += self.state.deal(self._deal_seed)
            moves = self.state.next_moves()
            if len(moves) != 1:
                break
            self._record += moves
            self.state.play(moves[0])
        if self.is_over:
            choices, steps = len(self.columns["move"]), len(self._record)
            self._add(scores=self.state.scores(), game_lengths=choices, record_lengths=steps)

    def _add(self, **row: Any) -> None:
        for name, value in row.items():
            self.columns[name].append(value)


def play_round(game: Game, tables: list[OngoingGame], search: SearchEach) -> None:
    """Makes one choice in each unfinished game."""
    playing = [table for table in tables if not table.is_over]
    views = [table.state.view(table.state.actor()) for table in playing]
    results = search(game, views, [table.next_seed() for table in playing])
    for table, view, found in zip(playing, views, results, strict=True):
        table.play(view, found)


def play_out(game: Game, tables: list[OngoingGame], search: SearchEach) -> SelfplayData:
    while not all(table.is_over for table in tables):
        play_round(game, tables, search)
    return data_of(game, tables)


def data_of(game: Game, tables: list[OngoingGame]) -> SelfplayData:
    columns: Columns = {
        name: np.array([row for table in tables for row in table.columns[name]], dtype)
        for name, dtype in (COLUMNS | {"scores": game._score_type}).items()
    }
    columns["packed"] = columns["packed"].reshape(len(columns["move"]), game.num_features // 8)
    scores_now = columns["lead_now"].reshape(-1, game.players)
    columns["lead_now"] = from_mover(leads_of(scores_now), columns["player"])
    starts = tuple(table.start for table in tables if table.start is not None)
    return SelfplayData(game, columns, starts)
