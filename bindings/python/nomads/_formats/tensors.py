"""Safetensors files with a JSON header, stamped with the game that they were made for."""

import contextlib
import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from nomads._base.checks import printable
from nomads._base.files import read_bytes
from nomads._formats.stamps import Header, check_version, reading, stamp
from nomads._model.game import Game

Tensors = dict[str, NDArray[Any]]


def pack(tensors: Tensors, header: Mapping[str, Any]) -> bytes:
    """The metadata of such a file can only be text, so the header is JSON under one key."""
    return safetensors.numpy.save(tensors, metadata={"nomads": json.dumps(header)})


def read_header(path: Path) -> Header:
    try:
        with safetensors.safe_open(os.fspath(path), "numpy") as file:
            return dict(json.loads(file.metadata()["nomads"]))
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, RecursionError):
        raise ValueError("it has no nomads stamp") from None


@dataclass(frozen=True)
class TensorFormat:
    kind: str
    max_bytes: int
    version: int = 1

    def pack(self, tensors: Tensors, game: Game, **notes: Any) -> bytes:
        return pack(tensors, stamp(self.kind, self.version, game) | notes)

    def is_format_of(self, path: Path) -> bool:
        """What is wrong with a file is left for `read` to report."""
        with contextlib.suppress(OSError, ValueError):
            # A pipe can be read only once.
            return path.is_file() and read_header(path).get("format") == f"nomads-{self.kind}"
        return False

    @contextlib.contextmanager
    def read(self, path: Path) -> Iterator[tuple[Tensors, Header, bytes]]:
        """Gives the tensors, the header and the whole file. A fault in using them is the file's."""
        data = read_bytes(path, self.max_bytes)
        with reading(path):
            tensors, header = _tensors_in(data), _header_in(path, data)
            if (found := header.get("format")) != f"nomads-{self.kind}":
                raise ValueError(f"its format is {printable(found)}, not nomads-{self.kind}")
            check_version(header, self.version)
            yield tensors, header, data


def checked(
    tensors: Tensors, name: str, shape: tuple[int | None, ...], kind: type[np.generic] = np.generic
) -> NDArray[Any]:
    """The tensor of this name. None in the shape stands for any length."""
    if name not in tensors:
        raise ValueError(f"the tensor {name} is missing")
    found = tensors[name].shape
    if len(found) != len(shape) or any(
        n not in (None, m) for n, m in zip(shape, found, strict=True)
    ):
        raise ValueError(f"the tensor {name} has shape {found}, not {shape}".replace("None", "n"))
    if not np.issubdtype(tensors[name].dtype, kind):
        raise ValueError(f"the tensor {name} holds {tensors[name].dtype}, not {kind.__name__}")
    return tensors[name]


def _header_in(path: Path, data: bytes) -> Header:
    """The library reads a header only from a file, so what came down a pipe is put in one."""
    if path.is_file():
        return read_header(path)
    with tempfile.NamedTemporaryFile() as copy:
        Path(copy.name).write_bytes(data)
        return read_header(Path(copy.name))


def _tensors_in(data: bytes) -> Tensors:
    try:
        return safetensors.numpy.load(data)
    except (safetensors.SafetensorError, KeyError, TypeError) as error:
        problem = f"it is cut short, or not a safetensors file ({error})"
        raise ValueError(printable(problem)) from None
