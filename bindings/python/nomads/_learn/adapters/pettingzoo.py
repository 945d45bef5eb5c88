"""Any game as a PettingZoo AEC environment."""

import random
from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from nomads._base.checks import seed_of
from nomads._learn.adapters import episode
from nomads._learn.vector_env import is_score_reward
from nomads._model.game import Game
from nomads._model.starts import starts_of
from nomads._model.state import State


class PettingZooEnv(AECEnv):  # type: ignore[misc]
    """Agents are player_0, player_1 and so on. An illegal action raises, and changes nothing."""

    def __init__(
        self,
        game: Game,
        reward: str,
        render_mode: str | None,
        starts: Iterable[State] | None = None,
    ) -> None:
        super().__init__()
        self.game = game
        self.metadata = {
            "name": f"nomads_{game.name}_v{game._stamp()['rules']}",
            "render_modes": episode.RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = episode.checked_render_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.action_spaces = {
            name: spaces.Discrete(game.num_moves) for name in self.possible_agents
        }
        self.observation_spaces = {
            name: spaces.Dict(
                observation=episode.features_space(game),
                action_mask=spaces.Box(0, 1, (game.num_moves,), np.int8),
            )
            for name in self.possible_agents
        }
        self._by_score = is_score_reward(reward)
        self._starts = starts_of(game, starts)
        self._random = random.Random(seed_of(None))
        self._position: State | None = None

    @property
    def position(self) -> State:
        """A copy of the game, for `nomads.search` or an agent."""
        return self._live().copy()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        episode.warn_of_options(options)
        if seed is not None:
            self._random.seed(seed_of(seed))
        starts = self._starts
        self._position = self._random.choice(starts).copy() if starts else self.game.new_state()
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {name: {} for name in self.agents}
        self._skip_agent_selection = None
        self._deal()

    def observe(self, agent: str) -> dict[str, Any]:
        view = self._live().view(self.possible_agents.index(agent))
        return {"observation": view.features(), "action_mask": view.mask().view(np.int8)}

    def step(self, action: Any) -> None:
        position = self._live()
        if not self.agents:
            raise ValueError("the game is over: call reset()")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        before = episode.earnings(position, self._by_score)
        position.play(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._deal()
        after = episode.earnings(position, self._by_score)
        self.rewards = {name: after[seat] - before[seat] for seat, name in enumerate(self.agents)}
        self.terminations = dict.fromkeys(self.agents, position.is_over)
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        """The table, as the selected agent sees it."""
        seat = self.possible_agents.index(self.agent_selection)
        return episode.rendered(self._live().view(seat), self.render_mode)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this beside `render`."""

    def _live(self) -> State:
        if self._position is None:
            raise ValueError("the game has not begun: call reset() first")
        return self._position

    def _deal(self) -> None:
        position = self._live()
        position.deal(self._random.getrandbits(64))
        self.agent_selection = self.possible_agents[position.player or 0]
