"""The positions and records of self-play, as arrays."""

import operator
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from nomads._model.game import Game
from nomads._model.record import Record
from nomads._model.starts import Starts, start_for
from nomads._model.state import State, leads_of, shares_of

Columns = dict[str, NDArray[Any]]

# Rows of unequal length lie end to end, beside a column of their lengths.
COLUMNS: dict[str, type[np.generic]] = {
    "packed": np.uint8,
    "player": np.int8,
    "move": np.uint16,
    "value": np.float32,
    "lead": np.float32,
    "lead_now": np.int32,
    "step": np.int32,
    "policy_lengths": np.int32,
    "policy_moves": np.uint16,
    "policy_shares": np.float32,
    "scores": np.int32,
    "game_lengths": np.int32,
    "record_lengths": np.int32,
    "record_moves": np.uint16,
}


def offsets_of(lengths: NDArray[Any]) -> NDArray[np.int64]:
    """Where each row starts, and last where they all end."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def from_mover(by_seat: NDArray[Any], movers: NDArray[Any]) -> NDArray[Any]:
    """Turns each row so that its mover comes first."""
    players = by_seat.shape[1]
    return np.take_along_axis(by_seat, (movers[:, None] + np.arange(players)) % players, axis=1)


def shares_of_the_win(scores: NDArray[Any]) -> NDArray[np.float32]:
    return shares_of(scores).astype(np.float32, order="C")


class SelfplayData:
    """Every real choice of some games, from the mover's view. Forced moves are left out.

    It is a map-style dataset: an item is a dict of dense arrays, which a PyTorch `DataLoader`
    collates. It has `features`, `mask`, `policy` and `value`, and `lead_now`, `final_lead`,
    `outcome` and `scores` from the mover on.

    Get one from `nomads.selfplay` or `nomads.load_selfplay`.
    """

    def __init__(self, game: Game, columns: Columns, starts: Starts = ()) -> None:
        self.game = game
        self._columns = columns
        self._starts = starts  # one for each game, or none
        self.packed: NDArray[np.uint8] = columns["packed"]
        """`[n, num_features / 8]`: the features, eight to a byte, lowest bit first."""
        self.player: NDArray[np.int8] = columns["player"]
        self.move: NDArray[np.uint16] = columns["move"]
        """The id that was played."""
        self.value: NDArray[np.float32] = columns["value"]
        """The mover's share of the win after its best move, as the search saw it."""
        self.lead: NDArray[np.float32] = columns["lead"]
        """Its final lead, likewise. NaN in files of version 1."""
        self.lead_now: NDArray[np.int32] = columns["lead_now"]
        """`[n, players]`: each seat's points ahead of the best other, from the mover on."""
        self.step: NDArray[np.int32] = columns["step"]
        """Position `i` is `records[game_index[i]].replay(step[i])`."""
        self.policy_offsets = offsets_of(columns["policy_lengths"])
        """Position `i` has the entries from `policy_offsets[i]` to `policy_offsets[i + 1]`."""
        self.policy_moves: NDArray[np.uint16] = columns["policy_moves"]
        """Every legal id of each position, best first."""
        self.policy_shares: NDArray[np.float32] = columns["policy_shares"]
        self.scores: NDArray[np.int32] = columns["scores"]
        """`[games, players]`: the final points, by seat."""
        self.game_index = np.repeat(np.arange(len(self.scores)), columns["game_lengths"])

    @property
    def features(self) -> NDArray[np.uint8]:
        """`[n, num_features]`, unpacked at each call."""
        return np.unpackbits(self.packed, axis=1, bitorder="little")

    @cached_property
    def outcomes(self) -> NDArray[np.float32]:
        """`[n, players]`: the final shares of the win, from the mover on."""
        return from_mover(shares_of_the_win(self.scores)[self.game_index], self.player)

    @cached_property
    def final_leads(self) -> NDArray[np.int32]:
        """`[n, players]`: `lead_now` as it was at the end of the game."""
        return from_mover(leads_of(self.scores)[self.game_index], self.player)

    @cached_property
    def records(self) -> list[Record]:
        return [
            Record(self.game, tuple(map(self.game._move, ids.tolist())), start=start)
            for start, ids in self._games()
        ]

    def _games(self) -> Iterator[tuple[State | None, NDArray[np.uint16]]]:
        """Each one's start, and the ids of its steps."""
        games = np.split(self._columns["record_moves"], self._columns["record_lengths"].cumsum())
        return ((start_for(self._starts, index), ids) for index, ids in enumerate(games[:-1]))

    def __len__(self) -> int:
        return len(self.player)

    def __getitem__(self, index: SupportsIndex) -> dict[str, Any]:
        number = operator.index(index)
        if not -len(self) <= number < len(self):
            raise IndexError(f"there is no position {number}: there are {len(self)}")
        number %= len(self)
        entries = slice(*self.policy_offsets[number : number + 2])
        mask = np.zeros(self.game.num_moves, np.bool_)
        policy = np.zeros(self.game.num_moves, np.float32)
        mask[self.policy_moves[entries]] = True
        policy[self.policy_moves[entries]] = self.policy_shares[entries]
        return {
            "features": np.unpackbits(self.packed[number], bitorder="little"),
            "mask": mask,
            "policy": policy,
            "value": self.value[number],
            "outcome": self.outcomes[number].copy(),
            "scores": np.roll(self.scores[self.game_index[number]], -self.player[number]),
            "lead_now": self.lead_now[number].copy(),
            "final_lead": self.final_leads[number].copy(),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return SelfplayData, (self.game, self._columns, self._starts)

    def __repr__(self) -> str:
        return (
            f"<SelfplayData of {self.game.name}, {self.game.players} players: "
            f"{len(self.scores):,} games, {len(self):,} positions>"
        )


def joined(parts: Sequence[SelfplayData]) -> SelfplayData:
    columns = {name: np.concatenate([part._columns[name] for part in parts]) for name in COLUMNS}
    game, starts = parts[0].game, list[State]()
    if any(part._starts for part in parts):
        for part in parts:
            starts += part._starts or [game.new_state()] * len(part.scores)
    return SelfplayData(game, columns, tuple(starts))
