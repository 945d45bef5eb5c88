"""Writing files that a crash cannot leave half done, in folders that one run uses at a time."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from nomads._base.checks import printable
from nomads._base.files import PathLike, typed_path


@contextlib.contextmanager
def blame_file(path: Path) -> Iterator[None]:
    """A failed write, as on a full disk, does not say which file it was for."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def write_atomically(path: Path, data: bytes) -> None:
    """The file is whole at every moment: the old one, or the new."""
    with blame_file(path):
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)  # nor a link


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def locked_folder(path: PathLike) -> Iterator[Path]:
    """Makes the folder if need be, and keeps other runs out of it. A kill releases the lock."""
    import filelock  # it is slow to load

    folder = typed_path(path)
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{printable(folder)}: this is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)  # the folder itself, so that no lock file is left
    try:
        if not filelock.lock_descriptor(handle, blocking=False):
            raise ValueError(f"{printable(folder)}: another run is using this folder")
        yield folder
    finally:
        os.close(handle)
