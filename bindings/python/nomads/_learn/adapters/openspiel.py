"""Any game as an OpenSpiel game. Chance outcomes count from 0, and decisions keep their ids."""

from __future__ import annotations

import functools
import json
import re
import urllib.parse
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pyspiel  # type: ignore[import-not-found]

from nomads import _core
from nomads._learn.vector_env import is_score_reward
from nomads._model.game import Game
from nomads._model.state import State

# OpenSpiel wants a bound, which not all rules give. Random games take a few hundred steps.
_LONGEST_GAME = 10_000

_HIGHEST_SCORE = 1e9  # likewise
_TRIAL_GAMES = 200
_ROUNDING = 1e-6


def _short_name(name: str) -> str:
    """Brackets and commas would be read as parameters."""
    return "nomads_" + re.sub(r"\W", lambda mark: f"_{ord(mark[0]):x}_", name)


@functools.lru_cache(maxsize=64)
def _is_zero_sum(game: Game) -> bool:
    """Solvers ask, and no rules say. It is judged by random games, and checked at each ending."""
    totals = game.new_state().playouts(_TRIAL_GAMES, seed=1).sum(axis=1)
    return bool(abs(totals).max() < _ROUNDING)


def _game_type(game: Game, utility: Any = pyspiel.GameType.Utility.CONSTANT_SUM) -> Any:
    kinds, facts = pyspiel.GameType, game._facts
    chance, information = kinds.ChanceMode, kinds.Information
    return kinds(
        short_name=_short_name(game.name),
        long_name=game._about["credit"],
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=chance.EXPLICIT_STOCHASTIC if facts.chance else chance.DETERMINISTIC,
        information=(
            information.IMPERFECT_INFORMATION if facts.hidden else information.PERFECT_INFORMATION
        ),
        utility=utility,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=game._about["max_players"],
        min_num_players=game._about["min_players"],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={
            "players": game._about["min_players"],
            "options": "",
            "reward": "win",
        },
    )


def _our_game(name: str, players: int | None, options: str) -> Game:
    return Game(name, players, json.loads(urllib.parse.unquote(options) or "{}"))


class OpenSpielGame(pyspiel.Game):  # type: ignore[misc]
    _game_name: str

    def __init__(self, params: Mapping[str, Any]) -> None:
        self.game = game = _our_game(self._game_name, params["players"], params["options"])
        self.reward, kinds = params["reward"], pyspiel.GameType.Utility
        if not is_score_reward(self.reward):
            kind, lowest, highest, total = kinds.CONSTANT_SUM, 0.0, 1.0, 1.0
        else:
            kind, total = (kinds.ZERO_SUM, 0.0) if _is_zero_sum(game) else (kinds.GENERAL_SUM, None)  # type: ignore[assignment]
            lowest, highest = -_HIGHEST_SCORE, _HIGHEST_SCORE
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_moves,
            max_chance_outcomes=game._facts.num_ids - game.num_moves,
            num_players=game.players,
            min_utility=lowest,
            max_utility=highest,
            utility_sum=total,
            max_game_length=_LONGEST_GAME,
        )
        super().__init__(_game_type(game, kind), info, params)

    def new_initial_state(self) -> OpenSpielState:
        return OpenSpielState(self, self.game.new_state())

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Any:
        if params:
            raise ValueError(f"observations take no parameters, and {params} were given")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        hides = self.game._facts.hidden
        if hides and kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise ValueError("only the observations of a single player are offered")
        if kind.public_info:
            return _Observer(self.game, kind.perfect_recall)
        if hides and self.game._rules:
            raise ValueError("rules in Python do not say what is public: give public_info=True")
        return _PrivateObserver(kind.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return load_game, (self.game, self.reward)


class OpenSpielState(pyspiel.State):  # type: ignore[misc]
    _secrets: tuple[tuple[int, str], ...] = ()
    """Each move that was not public, with a seat that saw it."""

    def __init__(self, game: OpenSpielGame, position: State) -> None:
        super().__init__(game)
        self._by_score = is_score_reward(game.reward)
        self.position = position
        """The game as nomads has it, for `nomads.search` or an agent."""
        self._seen = ("",) * position.game.players
        """For each seat, every move as that seat saw it."""

    def current_player(self) -> int:
        actor = self.position._native.actor()
        if actor >= 0:
            return actor
        return int(pyspiel.PlayerId.TERMINAL if actor == _core.OVER else pyspiel.PlayerId.CHANCE)

    def is_terminal(self) -> bool:
        return self.position.is_over

    def returns(self) -> list[float]:
        if not (self._by_score and self.position.is_over):
            return self.position.returns
        scores = list(map(float, self.position.scores))
        if abs(sum(scores)) >= _ROUNDING and _is_zero_sum(self.position.game):
            raise ValueError(f"the game seemed zero-sum, but ends with the scores {scores}")
        return scores

    def chance_outcomes(self) -> list[tuple[int, float]]:
        first = self.position.game.num_moves
        return sorted((move.id - first, odds) for move, odds in self.position.chances().items())

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> OpenSpielState:
        """For OpenSpiel's Python ISMCTS. The sample has no history, which would tell the truth."""
        world = self.position.view(player).sample(int(sampler() * 2**53))
        sample = OpenSpielState(self.get_game(), world)
        sample._seen = tuple(
            self._seen[player] + ("" if seat == player else json.dumps(world.view(seat).table()))
            for seat in range(world.game.players)
        )
        sample._secrets = tuple(secret for secret in self._secrets if secret[0] == player)
        return sample

    def _legal_actions(self, _player: int) -> list[int]:
        return self.position._native.next_moves()

    def _apply_action(self, action: int) -> None:
        position, game = self.position, self.position.game
        move = game.move(self._id(self.current_player(), action))
        if game._facts.hidden:
            seen = [position.observed(move, seat) for seat in range(game.players)]
            saw_it = [(seat, move.text) for seat, its in enumerate(seen) if its == move]
        else:
            seen, saw_it = [move] * game.players, []
        position.play(move)
        if 0 < len(saw_it) < game.players:
            self._secrets += tuple(saw_it)
        self._seen = tuple(f"{old}{new.text}\n" for old, new in zip(self._seen, seen, strict=True))

    def _action_to_string(self, player: int, action: int) -> str:
        return self.position.game.move(self._id(player, action)).text

    def _id(self, player: int, action: int) -> int:
        return action + (self.position.game.num_moves if player == pyspiel.PlayerId.CHANCE else 0)

    def __str__(self) -> str:
        return json.dumps(self.position.table())


class _Observer:
    def __init__(self, game: Game, recalls: bool) -> None:
        self._recalls = recalls
        self.tensor = None if self._recalls else np.zeros(game.num_features, np.float32)
        self.dict = {} if self._recalls else {"features": self.tensor}

    def set_from(self, state: OpenSpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = state.position.view(player).features()

    def string_from(self, state: OpenSpielState, player: int) -> str:
        if self._recalls:
            return f"seat {player}\n{state._seen[player]}"
        return json.dumps(state.position.view(player).table())


class _PrivateObserver:
    """What a seat knows that is not public, as a string alone."""

    def __init__(self, recalls: bool) -> None:
        self._recalls = recalls
        self.tensor, self.dict = None, dict[str, Any]()

    def set_from(self, state: OpenSpielState, player: int) -> None:
        """There is no tensor to fill."""

    def string_from(self, state: OpenSpielState, player: int) -> str:
        if self._recalls:
            return "\n".join(move for seat, move in state._secrets if seat == player)
        tables = (state.position.view(seat).table() for seat in range(state.num_players()))
        by_seat = [set(_entries_of(table | {"seat": None})) for table in tables]
        private = by_seat[player] - set.intersection(*by_seat)
        return "\n".join(sorted(entry for entry in private if "?" not in entry))


def _entries_of(table: Any, path: str = "") -> list[str]:
    """Like "tribes.0.hand.1: giants"."""
    if not isinstance(table, dict | list):
        return [f"{path[1:]}: {table}"]
    parts = table.items() if isinstance(table, dict) else enumerate(table)
    return [entry for key, part in parts for entry in _entries_of(part, f"{path}.{key}")]


def _register(name: str) -> None:
    if _short_name(name) not in pyspiel.registered_names():
        # OpenSpiel lets go of this after Python has shut down, which only a class survives.
        maker = type("OpenSpielGame", (OpenSpielGame,), {"_game_name": name})
        pyspiel.register_game(_game_type(_our_game(name, None, "")), maker)


def load_game(game: Game, reward: str = "win") -> OpenSpielGame:
    _register(game.name)
    params: dict[str, Any] = {"players": game.players}
    if is_score_reward(reward):
        params["reward"] = reward
    if game != _our_game(game.name, game.players, ""):
        # OpenSpiel's game strings have no way to quote commas and brackets.
        params["options"] = urllib.parse.quote(json.dumps(game.options), safe="")
    loaded: OpenSpielGame = pyspiel.load_game(_short_name(game.name), params)
    return loaded


for _about in _core.games():  # so that a pickled state loads in a new process
    _register(_about["name"])
