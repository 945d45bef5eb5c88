"""The latest positions of self-play, with what the model should say of each."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nomads._formats.tensors import Tensors, checked
from nomads._learn.selfplay.data import SelfplayData, from_mover, offsets_of, shares_of_the_win
from nomads._model.game import Game


def soft_outcomes(scores: NDArray[np.int32], softness: float) -> NDArray[np.float32]:
    """Shares that follow the margin, which says much more than who won."""
    if softness == 0 or scores.max() <= 1:  # then the score is only who won
        return shares_of_the_win(scores)
    weights = np.exp((scores - scores.max(axis=1, keepdims=True)) / softness, dtype=np.float32)
    shares: NDArray[np.float32] = weights / weights.sum(axis=1, keepdims=True)
    return shares


def value_targets(data: SelfplayData, softness: float, lambda_: float) -> NDArray[np.float32]:
    """Lambda-returns over the searches' values, from each mover on.

    A search values its mover alone. The other seats divide the rest as they do later in the game.
    """
    returns = soft_outcomes(data.scores, softness) + np.float32(1e-6)
    targets = np.empty((len(data), data.game.players), np.float32)
    lengths = np.bincount(data.game_index, minlength=len(returns))
    ends = lengths.cumsum()
    for back in range(1, lengths.max() + 1):
        games = np.flatnonzero(lengths >= back)
        positions = ends[games] - back
        own = np.eye(data.game.players)[data.player[positions]]
        value = data.value[positions, None].clip(1e-6, 1 - 1e-6)
        others = returns[games] * (1 - own)
        searched = own * value + (1 - value) * others / others.sum(axis=1, keepdims=True)
        returns[games] = targets[positions] = lambda_ * returns[games] + (1 - lambda_) * searched
    return from_mover(targets, data.player)


@dataclass(frozen=True)
class Samples:
    """A batch. `rows`, `columns`, `moves` and `policy` have an entry for each legal move."""

    features: NDArray[np.uint8]
    rows: NDArray[np.int64]
    columns: NDArray[np.int64]
    moves: NDArray[np.int64]
    policy: NDArray[np.float32]
    values: NDArray[np.float32]


@dataclass(frozen=True)
class Replay:
    """It is never changed in place, so that Ctrl-C cannot leave it half written."""

    packed: NDArray[np.uint8]
    values: NDArray[np.float32]
    lengths: NDArray[np.int32]
    moves: NDArray[np.uint16]
    policy: NDArray[np.float32]

    @staticmethod
    def empty(game: Game) -> Replay:
        return Replay(
            np.empty((0, game.num_features // 8), np.uint8),
            np.empty((0, game.players), np.float32),
            np.empty(0, np.int32),
            np.empty(0, np.uint16),
            np.empty(0, np.float32),
        )

    @staticmethod
    def of(tensors: Tensors, prefix: str, game: Game) -> Replay:
        """Reads back what `tensors` gave."""
        likes = Replay.empty(game).tensors(prefix).items()
        replay = Replay(
            *(checked(tensors, n, (None, *a.shape[1:]), a.dtype.type) for n, a in likes)
        )
        if not (
            len(replay.packed) == len(replay.values) == len(replay)
            and len(replay.moves) == len(replay.policy) == replay.lengths.sum()
            and (replay.lengths > 0).all()
            and (replay.moves < game.num_moves).all()
        ):
            raise ValueError("its replay buffer is damaged")
        return replay

    def tensors(self, prefix: str) -> Tensors:
        return {prefix + field.name: getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(self.lengths)

    def extended(self, data: SelfplayData, values: NDArray[np.float32], capacity: int) -> Replay:
        lengths = np.concatenate([self.lengths, np.diff(data.policy_offsets)], dtype=np.int32)
        first = max(0, len(lengths) - capacity)
        first_entry = lengths[:first].sum()
        return Replay(
            np.concatenate([self.packed, data.packed])[first:],
            np.concatenate([self.values, values])[first:],
            lengths[first:],
            np.concatenate([self.moves, data.policy_moves])[first_entry:],
            np.concatenate([self.policy, data.policy_shares])[first_entry:],
        )

    def sample(self, size: int, rng: np.random.Generator) -> Samples:
        picks = rng.integers(len(self), size=size)
        lengths = self.lengths[picks]
        rows = np.repeat(np.arange(size), lengths)
        columns = np.arange(len(rows)) - offsets_of(lengths)[rows]
        entries = self._offsets[picks][rows] + columns
        return Samples(
            np.unpackbits(self.packed[picks], axis=1, bitorder="little"),
            rows,
            columns,
            self.moves[entries].astype(np.int64),
            self.policy[entries],
            self.values[picks],
        )

    @cached_property
    def _offsets(self) -> NDArray[np.int64]:
        return offsets_of(self.lengths)
