"""What a file says, whatever its syntax."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nomads._base.checks import quoted
from nomads._formats.load.keys import key_of

_FIELD = re.compile(r"([\w.\[\]-]+): ")


@dataclass
class Document:
    name: str
    is_record: bool
    entries: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    """Where fields such as `tribes[0].huts` stand, as far as that is known."""
    titles: list[tuple[int, str]] = field(default_factory=list)
    moves: list[tuple[int | None, str]] = field(default_factory=list)

    def add(self, key: str, value: Any, line: int | None = None) -> None:
        key = key_of(key)
        if key in self.entries:
            raise self.error(f"{quoted(key)} is given twice", line)
        self.entries[key] = value
        if line is not None:
            self.lines[key] = line

    def error(self, message: object, line: int | None = None) -> ValueError:
        return ValueError(f"{self.name}{'' if line is None else f':{line}'}: {message}")

    def fault(self, problem: object, key: str) -> ValueError:
        """An error at the line of the field that the problem names, or else at that of `key`."""
        named = _FIELD.match(str(problem))
        line = self._line_of(named[1]) if named else None
        return self.error(problem, line or self.lines.get(key))

    @contextlib.contextmanager
    def blame(self, key: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise self.fault(error, key) from None

    def _line_of(self, path: str) -> int | None:
        while path and path not in self.lines:
            path = path[: max(path.rfind("."), path.rfind("["), 0)]
        return self.lines.get(path)
