"""Many games stepped natively in one call, for reinforcement learning."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nomads import _core
from nomads._agents.agent import Agent, Entrant
from nomads._agents.spec import Spec
from nomads._base.checks import quoted, seed_of, threads_of, whole_number
from nomads._model.game import Game, Move, game_of
from nomads._model.starts import Starts, starts_of
from nomads._model.state import State

MAX_SIZE = 1 << 20
_REWARDS = ["win", "score"]
_NEEDS = {
    "features": "packed=False",
    "packed": "packed=True",
    "mask": "sparse=False",
    "legal": "sparse=True",
    "legal_count": "sparse=True",
}


class Batch:
    """A row for each game, from its mover's view. The next step overwrites these arrays."""

    features: NDArray[np.uint8]
    """`[n, num_features]`, 0 or 1."""
    packed: NDArray[np.uint8]
    """`[n, num_features / 8]`, for `numpy.unpackbits(packed, axis=1, bitorder="little")`."""
    mask: NDArray[np.bool_]
    """`[n, num_moves]`."""
    legal: NDArray[np.int16]
    """In each row the legal ids, ascending, and then -1."""
    legal_count: NDArray[np.int32]
    player: NDArray[np.int32]
    rewards: NDArray[np.float32]
    """`[n, players]`, by seat."""
    done: NDArray[np.bool_]
    """Where true, `rewards` belong to the finished game, and the other arrays to a new one."""

    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None:
        vars(self).update(arrays)
        if "packed" in arrays:
            self.packed = arrays["packed"].view(np.uint8)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            hint = f": give vector_env {_NEEDS[name]}" if name in _NEEDS else ""
            raise AttributeError(f"this batch has no {name}{hint}")

    def __len__(self) -> int:
        return len(self.player)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} games: {', '.join(vars(self))}>"


@dataclass(frozen=True)
class _Setup:
    game: Game
    size: int
    seed: int
    threads: int
    score_rewards: bool
    opponents: str | None
    seat: int | None
    packed: bool
    sparse: bool
    starts: Starts = ()

    def native(self) -> _core.Env:
        rivals = Entrant(Spec(self.opponents), self.game).native if self.opponents else None
        env = _core.Env(
            self.game._native,
            self.size,
            self.seed,
            self.threads,
            self.score_rewards,
            rivals,
            self.seat,
        )
        env.start_from([start._native for start in self.starts])
        return env

    def arrays(self) -> dict[str, NDArray[Any]]:
        game, size = self.game, self.size
        arrays: dict[str, NDArray[Any]] = {}
        if self.packed:
            arrays["packed"] = np.zeros((size, game._facts.feature_words), np.uint64)
        else:
            arrays["features"] = np.zeros((size, game.num_features), np.uint8)
        if self.sparse:
            arrays["legal"] = np.full((size, game._facts.max_moves), -1, np.int16)
            arrays["legal_count"] = np.zeros(size, np.int32)
        else:
            arrays["mask"] = np.zeros((size, game.num_moves), np.bool_)
        arrays["player"] = np.zeros(size, np.int32)
        arrays["rewards"] = np.zeros((size, game.players), np.float32)
        arrays["done"] = np.zeros(size, np.bool_)
        return arrays


class VectorEnv:
    """Make one with `nomads.vector_env`. A copy or a pickle goes on from the same positions."""

    def __init__(self, setup: _Setup) -> None:
        self._setup = setup
        self._native = setup.native()
        self._arrays = setup.arrays()
        self._batch = Batch(self._arrays)
        self._begun = False
        self._lock = threading.Lock()

    @property
    def game(self) -> Game:
        return self._setup.game

    @property
    def batch(self) -> Batch:
        """What the last `reset` or `step` returned."""
        self._require_begun()
        return self._batch

    def __len__(self) -> int:
        return self._setup.size

    def reset(self, seed: int | None = None) -> Batch:
        """Begins new games everywhere. With a seed, the environment is as new."""
        with self._lock:
            if seed is not None:
                self._setup = replace(self._setup, seed=seed_of(seed))
                self._native = self._setup.native()
            self._begun = False
            self._native.reset(self._arrays)
            self._arrays["rewards"][:] = self._arrays["done"][:] = 0
            self._begun = True
        return self._batch

    def step(self, ids: ArrayLike) -> Batch:
        """Plays one move in each game. If any is illegal: ValueError, and no game changes."""
        checked = _ids_of(ids, len(self))
        with self._lock:
            self._require_begun()
            try:
                self._native.step(checked, self._arrays)
            except KeyboardInterrupt:
                self._rewrite_rows()  # no game has changed, but some rows may have
                self._arrays["rewards"][:] = self._arrays["done"][:] = 0
                raise
        return self._batch

    def state(self, index: int) -> State:
        """A copy of one game's position."""
        number = whole_number("index", index, 0, len(self) - 1)
        with self._lock:
            self._require_begun()
            return State(self.game, self._native.state(number))

    def _require_begun(self) -> None:
        if not self._begun:
            raise ValueError("the games have not begun: call reset() first")

    def _rewrite_rows(self) -> None:
        batch = self._batch
        for row in range(len(self)):
            state = self._native.state(row)
            features, moves = state.view(state.actor()).features(), state.next_moves()
            batch.player[row] = state.actor()
            if self._setup.packed:
                batch.packed[row] = np.packbits(features, bitorder="little")
            else:
                batch.features[row] = features
            if self._setup.sparse:
                batch.legal[row], batch.legal_count[row] = -1, len(moves)
                batch.legal[row, : len(moves)] = moves
            else:
                batch.mask[row] = False
                batch.mask[row, moves] = True

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            feedback = {name: self._arrays[name].copy() for name in ("rewards", "done")}
            saved = (self._native.save(), feedback) if self._begun else None
            return VectorEnv, (self._setup,), saved

    def __setstate__(self, saved: tuple[str, dict[str, NDArray[Any]]]) -> None:
        self._native.restore(saved[0])
        self._rewrite_rows()
        for name, array in saved[1].items():
            self._arrays[name][:] = array
        self._begun = True

    def __repr__(self) -> str:
        return f"<VectorEnv of {len(self)} games of {self.game.name}, {self.game.players} players>"


def _ids_of(given: Any, size: int) -> NDArray[np.int64]:
    ids = np.asarray(given.detach().cpu() if hasattr(given, "detach") else given)  # from PyTorch
    if ids.shape != (size,):
        raise ValueError(f"ids must have the shape ({size},), one for each game, not {ids.shape}")
    if ids.dtype.kind == "O" and all(isinstance(move, Move) for move in ids):
        ids = np.array([move.id for move in ids])
    if ids.dtype.kind not in "iu":
        raise ValueError(f"ids must be whole numbers, not {ids.dtype}")
    return ids.astype(np.int64, copy=False)


def is_score_reward(reward: str) -> bool:
    if reward not in _REWARDS:
        raise ValueError(f'reward must be "win" or "score", not {quoted(reward)}')
    return reward == "score"


def vector_env(
    game: Game | str,
    size: int,
    *,
    players: int | None = None,
    seed: int | None = None,
    threads: int | None = 1,
    reward: str = "win",
    opponents: str | Agent | None = None,
    seat: int | None = None,
    packed: bool = False,
    sparse: bool = False,
    starts: Iterable[State] | None = None,
) -> VectorEnv:
    """`size` games that step together. Chance is dealt natively, and a finished game restarts.

    `reward` is "win", each seat's share at the end, or "score", its change in points. With
    `opponents`, a native agent plays every seat but yours, which is `seat` or else goes round.
    `packed` gives `.packed` in place of `.features`, and `sparse` gives `.legal` and
    `.legal_count` in place of `.mask`. A seed fixes the games, whatever the threads. Games take
    any `starts` in turn.
    """
    game = game_of(game, players)
    text = opponents.spec if isinstance(opponents, Agent) else opponents
    spec = Spec(text) if isinstance(text, str) else None
    if text is not None and (spec is None or spec.kind != "native"):
        raise ValueError(
            'opponents must be a native agent, like "mcts:simulations=100". For one written in '
            "Python, leave it out and play every seat, or use nomads.gymnasium_env"
        )
    if spec is not None and spec.settings.get("hidden") == "oracle":
        raise ValueError("hidden=oracle looks at the true cards, so it works only inside a match")
    if seat is not None and spec is None:
        raise ValueError("seat= needs opponents=: without them, you play every seat")
    return VectorEnv(
        _Setup(
            game,
            whole_number("size", size, 1, MAX_SIZE),
            seed_of(seed),
            threads_of(threads),
            is_score_reward(reward),
            None if spec is None else str(spec),
            None if seat is None else whole_number("seat", seat, 0, game.players - 1),
            bool(packed),
            bool(sparse),
            starts_of(game, starts),
        )
    )
