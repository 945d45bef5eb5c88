"""Making an adapter. Each library is imported only when its adapter is asked for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from nomads._base.checks import optional_import
from nomads._model.game import Game, game_of
from nomads._model.state import State

if TYPE_CHECKING:
    from nomads._agents.agent import Chooser
    from nomads._learn.adapters.gymnasium import GymnasiumEnv
    from nomads._learn.adapters.openspiel import OpenSpielGame
    from nomads._learn.adapters.pettingzoo import PettingZooEnv


def pettingzoo_env(
    game: Game | str,
    players: int | None = None,
    *,
    reward: str = "win",
    render_mode: str | None = None,
    starts: Iterable[State] | None = None,
    **options: Any,
) -> PettingZooEnv:
    """A PettingZoo AEC environment. `reward` is "win", the share at the end, or "score".

    Each game begins from one of any `starts`, drawn at random.
    """
    optional_import("pettingzoo", "pettingzoo")
    from nomads._learn.adapters.pettingzoo import PettingZooEnv

    return PettingZooEnv(game_of(game, players, **options), reward, render_mode, starts)


def gymnasium_env(
    game: Game | str,
    players: int | None = None,
    *,
    opponents: str | Chooser | Sequence[str | Chooser] = "random",
    seat: int | None = None,
    reward: str = "win",
    render_mode: str | None = None,
    starts: Iterable[State] | None = None,
    **options: Any,
) -> GymnasiumEnv:
    """A Gymnasium environment for one seat, which is drawn for each game unless given.

    `opponents` is an agent or a list of them, and the last fills the remaining seats. Each game
    begins from one of any `starts`, drawn at random.
    """
    optional_import("gymnasium", "gymnasium")
    from nomads._learn.adapters.gymnasium import GymnasiumEnv

    return GymnasiumEnv(
        game_of(game, players, **options), opponents, seat, reward, render_mode, starts
    )


def openspiel_game(
    game: Game | str, players: int | None = None, *, reward: str = "win", **options: Any
) -> OpenSpielGame:
    """An OpenSpiel game, registered as nomads_NAME.

    Its returns are the shares of the win, or with `reward="score"` the final scores.
    """
    optional_import("pyspiel", "openspiel")
    from nomads._learn.adapters.openspiel import load_game

    return load_game(game_of(game, players, **options), reward)
