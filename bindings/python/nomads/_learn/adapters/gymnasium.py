"""One seat of any game as a Gymnasium environment."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from nomads._agents.agent import Chooser, reset_agent, unshared
from nomads._agents.registry import agent
from nomads._base.checks import whole_number
from nomads._learn.adapters import episode
from nomads._learn.vector_env import is_score_reward
from nomads._model.game import Game, Move
from nomads._model.starts import starts_of
from nomads._model.state import State, View

Observation = NDArray[np.uint8]

_MOST_TRIES = 1000


class GymnasiumEnv(gymnasium.Env[Observation, Any]):
    """An illegal action forfeits the game, since Gymnasium expects any action to be accepted.

    No episode is truncated: a game's own limit on turns ends it with final scores.
    """

    def __init__(
        self,
        game: Game,
        opponents: str | Chooser | Sequence[str | Chooser],
        seat: int | None,
        reward: str,
        render_mode: str | None,
        starts: Iterable[State] | None = None,
    ) -> None:
        self.game = game
        self.metadata = {"render_modes": episode.RENDER_MODES, "render_fps": 1}
        self.render_mode = episode.checked_render_mode(render_mode)
        self.observation_space = episode.features_space(game)
        self.action_space = gymnasium.spaces.Discrete(game.num_moves)
        self._opponents = _seated(opponents, game.players - 1)
        self._given_seat = None if seat is None else whole_number("seat", seat, 0, game.players - 1)
        self._by_score = is_score_reward(reward)
        self._starts = starts_of(game, starts)
        self._position = game.new_state()
        self._seat = self._given_seat or 0
        self._playing = False

    @property
    def view(self) -> View:
        """What your seat knows."""
        return self._position.view(self._seat)

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, where MaskablePPO looks for them."""
        return self.view.mask()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        episode.warn_of_options(options)
        super().reset(seed=seed)
        self._playing = False
        for _ in range(_MOST_TRIES):  # a game might end before this seat's first move
            if self._given_seat is None:
                self._seat = int(self.np_random.integers(self.game.players))
            for opponent in self._opponents:
                reset_agent(opponent, self._next_seed())
            self._position = self._start()
            self._play_to_own_turn()
            if self._playing:
                return self._observed({})
        raise ValueError(
            f"{_MOST_TRIES} games in a row ended before your seat had a move: give other starts"
        )

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise gymnasium.error.ResetNeeded("no game is under way: call reset()")
        move = self.game.move(action)
        if move.id not in self._position._native.next_moves():
            warnings.warn("an illegal action forfeits the game: use action_masks()", stacklevel=2)
            self._playing = False
            features, info = self._observed({"illegal": True})
            return features, 0.0, True, False, info
        before = self._earned()
        self._playing = False  # until the opponents have moved, for one may raise
        self._play(move)
        self._play_to_own_turn()
        features, info = self._observed({})
        return features, self._earned() - before, not self._playing, False, info

    def render(self) -> Any:
        return episode.rendered(self.view, self.render_mode)

    def _start(self) -> State:
        if not self._starts:
            return self.game.new_state()
        return self._starts[self.np_random.integers(len(self._starts))].copy()

    def _earned(self) -> float:
        return episode.earnings(self._position, self._by_score)[self._seat]

    def _observed(self, notes: dict[str, Any]) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        view = self.view
        info = {"seat": self._seat, "action_mask": view.mask().view(np.int8)}
        return view.features(), info | notes

    def _next_seed(self) -> int:
        return int(self.np_random.integers(2**32))

    def _play_to_own_turn(self) -> None:
        position: State = self._position
        while not position.is_over and position.player != self._seat:
            if (mover := position.player) is None:
                for move in position.copy().deal(self._next_seed()):
                    self._play(move)
            else:
                opponent = self._opponents[(mover - self._seat) % self.game.players - 1]
                self._play(self.game.move(opponent.choose(position.view(mover))))
        self._playing = not position.is_over

    def _play(self, move: Move) -> None:
        for offset, opponent in enumerate(self._opponents, 1):
            if observe := getattr(opponent, "observe", None):
                observe(self._position.observed(move, (self._seat + offset) % self.game.players))
        self._position.play(move)


def _seated(given: str | Chooser | Sequence[str | Chooser], seats: int) -> list[Chooser]:
    """An object of its own for each seat, so that none learns the secrets of two."""
    named = [given] if isinstance(given, str) or not isinstance(given, Sequence) else list(given)
    if not 1 <= len(named) <= seats:
        raise ValueError(f"{len(named)} opponents were given, and there are seats for {seats}")
    seated: list[Chooser] = []
    for one in named + named[-1:] * (seats - len(named)):
        seated.append(agent(one) if isinstance(one, str) else unshared(one, seated))
    return seated
