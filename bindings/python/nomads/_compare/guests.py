"""An agent written in Python, as the native referee calls it."""

import traceback
import warnings
from collections.abc import Callable
from typing import Any

from nomads import _core
from nomads._agents.agent import Chooser, reset_agent
from nomads._base.alarm import TimeIsUp, call_within
from nomads._base.checks import printable, quoted
from nomads._model.game import Game
from nomads._model.state import View


class Fault(Exception):
    """Carries a guest's failure through the referee, which knows the game but not the agent."""

    def __init__(self, slot: int, what: str) -> None:
        super().__init__(slot, what)
        self.slot, self.what = slot, what


class Guest:
    """A failure raises a `Fault`, or with a time limit returns False, which forfeits the game."""

    def __init__(
        self, agent: Chooser, name: str, slot: int, game: Game, time_limit: float | None
    ) -> None:
        self._agent, self._name, self._slot = agent, name, slot
        self._game, self._time_limit = game, time_limit
        self._observer = getattr(agent, "observe", None)

    def native(self, before_game: Callable[[], None]) -> _core.Guest:
        def begin(seed: int) -> None:
            before_game()
            self._call("reset", reset_agent, self._agent, seed)

        observe = self._guarded(self._observe) if callable(self._observer) else None
        return _core.Guest(self._guarded(begin), self._guarded(self._choose), observe)

    def _guarded(self, call: Callable[[Any], int | None]) -> Callable[[Any], int | None]:
        def guarded(argument: Any) -> int | None:
            try:
                return call(argument)
            except Fault as fault:
                message = f"agent {quoted(self._name)} forfeits a game: {fault.what}"
            warnings.warn(message, stacklevel=1)
            return False

        return call if self._time_limit is None else guarded

    def _choose(self, native: _core.View) -> int:
        view = View(self._game, native)
        choice = self._call("choose", self._agent.choose, view.copy())  # it may play on its copy
        try:
            view._require_legal(choice)
        except ValueError as error:
            raise Fault(self._slot, f"it chose an illegal move: {error}") from None
        return self._game.move(choice).id

    def _observe(self, move: int) -> None:
        self._call("observe", self._observer, self._game._move(move))

    def _call(self, name: str, method: Any, *arguments: Any) -> Any:
        try:
            return call_within(self._time_limit, method, *arguments)
        except TimeIsUp:
            raise Fault(self._slot, f"{name} took over {self._time_limit:g} seconds") from None
        except (Exception, SystemExit) as error:  # or a command would end as if all were well
            raise Fault(self._slot, f"{name} raised {_described(error)}") from error


def _described(error: BaseException) -> str:
    """With the place, since a command shows no traceback."""
    frames = traceback.extract_tb(error.__traceback__)[2:]  # past `_call` and `call_within`
    place = f" ({frames[-1].filename}:{frames[-1].lineno})" if frames else ""
    return printable(f"{type(error).__name__}: {error}{place}")
