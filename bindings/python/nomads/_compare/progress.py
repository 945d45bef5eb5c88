"""The running result, on standard error."""

import contextlib
import time
from collections.abc import Callable, Iterator

_REDRAW_SECONDS = 0.25
_LOG_SECONDS = 10.0


@contextlib.contextmanager
def live_display(
    total: int | None, played: Callable[[], int], summary: Callable[[], str]
) -> Iterator[Callable[[], None]]:
    """Gives a function to call when games have finished: a bar on a terminal, or lines in a log."""
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    console = Console(stderr=True, markup=False, highlight=False, emoji=False, force_jupyter=False)
    bar = progress.Progress(
        progress.BarColumn(16 if total else 6),
        progress.MofNCompleteColumn() if total else progress.TextColumn("{task.completed} games"),
        progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
        # A plain column wraps, where the default one would squeeze out the others.
        progress.TextColumn("{task.description}", markup=False, table_column=Column()),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("", total=total, completed=played())
    due = 0.0

    def log() -> None:
        count = f"{played()}/{total}" if total else played()
        console.print(f"{count} games: {summary()}", soft_wrap=True)

    def update() -> None:
        nonlocal due
        bar.update(task, completed=played())
        if (began := time.monotonic()) < due:
            return
        if console.is_interactive:
            bar.update(task, description=summary())
        else:
            log()
        pause = _REDRAW_SECONDS if console.is_interactive else _LOG_SECONDS
        # Summing up many games takes a while, so it gets a fiftieth of the time, once warm.
        due = began + max(pause, 50 * (time.monotonic() - began) if due else 0)

    try:
        with bar if console.is_interactive else contextlib.nullcontext():
            yield update
    except KeyboardInterrupt:
        if played():
            log()
        raise
