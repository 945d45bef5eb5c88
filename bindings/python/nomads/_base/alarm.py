"""Interrupting a call that takes too long."""

import signal
import threading
from collections.abc import Callable
from typing import Any, TypeVar

_AGAIN_SECONDS = 0.1  # in case the call catches everything

_Result = TypeVar("_Result")


class TimeIsUp(BaseException):
    """Like KeyboardInterrupt, it passes through `except Exception`."""


def call_within(
    seconds: float | None, function: Callable[..., _Result], *arguments: Any
) -> _Result:
    """Only the main thread gets signals, so on any other the call runs to its end."""
    if seconds is None or threading.current_thread() is not threading.main_thread():
        return function(*arguments)
    running = True

    def ring(*_: object) -> None:
        if running:
            raise TimeIsUp

    timer = signal.setitimer(signal.ITIMER_REAL, 0)  # the caller's own is paused meanwhile
    handler = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds, _AGAIN_SECONDS)
        return function(*arguments)
    finally:
        running = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL if handler is None else handler)
        signal.setitimer(signal.ITIMER_REAL, *timer)
