"""Output for a terminal. Rich is imported only when there is some."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from nomads._base.checks import printable

if TYPE_CHECKING:
    from rich.console import Console


def console(stderr: bool = False) -> "Console":
    """Results go to standard output and progress to standard error. No text is read as markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, force_jupyter=False)


@contextlib.contextmanager
def progress_bar(total: float | None = 1, done: int = 0) -> Iterator[Callable[[float, str], None]]:
    """Gives `show(done, remark)`. The bar appears at the first call, on a terminal."""
    from rich import progress
    from rich.table import Column

    bar = progress.Progress(
        progress.BarColumn(16),
        progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
        # A plain column wraps, where the default one would squeeze out the others.
        progress.TextColumn("{task.description}", markup=False, table_column=Column()),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("", total=total, completed=done)

    def show(done: float, remark: str) -> None:
        bar.update(task, completed=done, description=printable(remark))
        if bar.console.is_interactive:
            bar.start()

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
