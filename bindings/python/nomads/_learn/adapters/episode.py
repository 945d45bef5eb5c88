"""What the PettingZoo and Gymnasium adapters share."""

import warnings
from typing import Any

import gymnasium
import numpy as np

from nomads._base.checks import quoted
from nomads._games.pictures import text_board
from nomads._model.game import Game
from nomads._model.state import State, View

RENDER_MODES = ["ansi", "human"]


def features_space(game: Game) -> gymnasium.spaces.Space[Any]:
    return gymnasium.spaces.Box(0, 1, (game.num_features,), np.uint8)


def earnings(state: State, by_score: bool) -> list[float]:
    """What each seat has earned so far. A reward is the change in this."""
    return [float(score) for score in state.scores] if by_score else state.returns


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f'render_mode must be "ansi", "human" or None, not {quoted(mode)}')
    return mode


def warn_of_options(options: dict[str, Any] | None) -> None:
    """They are not refused, since PettingZoo's own check passes some."""
    if options:
        problem = f"reset() has no options, so it ignores {quoted(options)}"
        advice = "Give the game's options, or starts=, when you make the environment"
        warnings.warn(f"{problem}. {advice}", stacklevel=3)


def rendered(view: View, mode: str | None) -> Any:
    if mode is None:
        gymnasium.logger.warn("render() does nothing without a render_mode")
        return None
    text = text_board(view)
    return print(text) if mode == "human" else text
