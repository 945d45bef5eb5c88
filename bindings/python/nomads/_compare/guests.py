"""Python agents at the native referee's table."""

import traceback
from collections.abc import Callable
from typing import Any

from nomads import _core
from nomads._agents.agent import Chooser, reset_agent
from nomads._base.checks import printable
from nomads._model.game import Game
from nomads._model.record import Record
from nomads._model.state import View


class AgentError(ValueError):
    """A Python agent raised an exception, or chose a move that is not legal."""

    _problem: str
    """What went wrong, without the record."""
    record: Record
    """The game so far."""
    report: Any = None
    """The report of the games that had finished, if any had."""


class Fault(Exception):
    """Carries a guest's failure through the referee, which knows the game but not the agent."""

    def __init__(self, slot: int, what: str) -> None:
        super().__init__(slot, what)
        self.slot, self.what = slot, what


def guest(agent: Chooser, slot: int, game: Game, before_game: Callable[[], None]) -> _core.Guest:
    observe = getattr(agent, "observe", None)

    def call(method: Any, name: str, *arguments: Any) -> Any:
        try:
            return method(*arguments)
        except (Exception, SystemExit) as error:  # or a command would end as if all were well
            raise Fault(slot, f"{name} raised {_described(error)}") from error

    def begin(seed: int) -> None:
        before_game()
        call(reset_agent, "reset", agent, seed)

    def choose(native: _core.View) -> int:
        view = View(game, native)
        choice = call(agent.choose, "choose", view.copy())  # the agent may play on its copy
        try:
            view.play(choice)
        except ValueError as error:
            raise Fault(slot, f"it chose an illegal move: {error}") from None
        return game.move(choice).id

    def show(move: int) -> None:
        call(observe, "observe", game._move(move))

    return _core.Guest(begin, choose, show if callable(observe) else None)


def _described(error: BaseException) -> str:
    """With the place, since a command shows no traceback."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    place = f" ({frames[-1].filename}:{frames[-1].lineno})" if frames else ""
    return printable(f"{type(error).__name__}: {error}{place}")
