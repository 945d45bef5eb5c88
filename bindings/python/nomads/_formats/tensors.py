"""Safetensors files with a JSON header, stamped with the game that they were made for."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.numpy
from numpy.typing import NDArray

from nomads._base.checks import native_text, printable, whole_number
from nomads._base.errors import in_file
from nomads._base.files import read_bytes
from nomads._model.game import Game

Tensors = dict[str, NDArray[Any]]
Header = dict[str, Any]


def pack(tensors: Tensors, header: Mapping[str, Any]) -> bytes:
    """The metadata of such a file can only be text, so the header is JSON under one key."""
    return safetensors.numpy.save(tensors, metadata={"nomads": json.dumps(header)})


def read_header(path: Path) -> Header:
    if not path.is_file():  # opening a pipe again would wait for ever
        raise ValueError("it is not a regular file")
    try:
        with safetensors.safe_open(os.fspath(path), "numpy") as file:
            return dict(json.loads(file.metadata()["nomads"]))
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, RecursionError):
        raise ValueError("it has no nomads stamp") from None


@dataclass(frozen=True)
class TensorFormat:
    name: str
    max_bytes: int
    version: int = 1

    def pack(self, tensors: Tensors, game: Game, **notes: Any) -> bytes:
        return pack(tensors, {"format": self.name, "version": self.version} | game._stamp() | notes)

    def is_format_of(self, path: Path) -> bool:
        """What is wrong with a file is left for `read` to report."""
        with contextlib.suppress(OSError, ValueError):
            return read_header(path).get("format") == self.name
        return False

    @contextlib.contextmanager
    def read(self, path: Path) -> Iterator[tuple[Tensors, Header, bytes]]:
        """Gives the tensors, the header and the whole file. A fault in using them is the file's."""
        data = read_bytes(path, self.max_bytes)
        try:
            yield _tensors_in(data), self._checked(read_header(path)), data
        except (KeyError, TypeError) as error:
            raise in_file(f"its header is damaged ({printable(error)})", printable(path)) from None
        except ValueError as error:
            raise in_file(error, printable(path)) from None

    def _checked(self, header: Header) -> Header:
        if header.get("format") != self.name:
            raise ValueError(f"its format is {printable(header.get('format'))}, not {self.name}")
        check_version(header, self.version)
        return header


def check_version(header: Header, known: int) -> None:
    if header.get("version") not in range(1, known + 1):
        found = printable(header.get("version"))[:80]
        raise ValueError(f"it has version {found}, but this nomads knows only up to {known}")


def stamped_game(header: Header) -> Game:
    """The game that a header describes, with any components that it holds."""
    options = dict(header["options"])
    if header.get("components") is not None:
        options["components"] = header["components"]
    players = whole_number("players", header["players"], 1, 99)
    return Game(native_text("the game", header["game"]), players, options)


def _tensors_in(data: bytes) -> Tensors:
    try:
        return safetensors.numpy.load(data)
    except (safetensors.SafetensorError, KeyError, TypeError) as error:
        problem = f"it is cut short, or not a safetensors file ({error})"
        raise ValueError(printable(problem)) from None
