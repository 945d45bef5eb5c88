"""Errors for bad input. They carry their facts, so that no caller has to read a message."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any


class InputError(ValueError):
    """The extension raises this too. A fact that is not known is None."""

    reason: str
    """The message, without what says where."""
    file: str | None = None
    line: int | None = None
    field: str | None = None
    """The path to the value at fault, like `tribes[1].huts[2]`."""
    unknown: str | None = None
    """A name that is none of the choices."""
    hint: str | None = None
    """The choice nearest to it."""
    faults: Sequence["InputError"] = ()
    """Each of them, if it stands for several. Its other facts are then the first one's."""

    def __init__(self, message: str, **facts: Any) -> None:
        super().__init__(message)
        vars(self).update({"reason": message, **facts})


class MissingFileError(InputError, FileNotFoundError):
    """Bad input like any other, and also what Python callers expect of a missing file."""


class RulesError(ValueError):
    """Rules that are written in Python raised an exception, or gave an answer that cannot be."""

    game: str
    method: str


class WorkerError(ChildProcessError):
    """A process that was playing games has died."""

    report: Any = None
    """In a match or a tournament, the report of the games that had finished, if any had."""


def reworded(problem: Exception | str, message: str, **facts: Any) -> InputError:
    """An error with a new message, the facts of the problem, and these as well."""
    known = vars(problem) if isinstance(problem, InputError) else {"reason": str(problem)}
    return InputError(message, **(known | facts))


def together(faults: Sequence[InputError]) -> InputError:
    """One error for them all, with a line for each."""
    if len(faults) == 1:
        return faults[0]
    return reworded(faults[0], "\n".join(map(str, faults)), faults=tuple(faults))


def in_file(problem: Exception | str, file: str, line: int | None = None) -> InputError:
    place = file if line is None else f"{file}:{line}"
    return reworded(problem, f"{place}: {problem}", file=file, line=line)


@contextlib.contextmanager
def if_memory_runs_out(advice: str) -> Iterator[None]:
    """A MemoryError does not say what the memory was for, so this adds a note."""
    try:
        yield
    except MemoryError as error:
        error.add_note(advice)
        raise
