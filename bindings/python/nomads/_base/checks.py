"""Checks on arguments, and the wording of messages."""

import importlib
import numbers
import operator
import secrets
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from nomads import _core
from nomads._base.errors import InputError

_LONGEST_QUOTE = 80


def printable(text: object) -> str:
    """A user's text with no character that a terminal would obey."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in str(text))


def quoted(text: object) -> str:
    """A user's text for a message: printable, cut short, and in quotes."""
    whole = str(text)
    return f'"{printable(whole[:_LONGEST_QUOTE])}{"..." * (len(whole) > _LONGEST_QUOTE)}"'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def native_text(name: str, text: object) -> str:
    """Text that can cross into C++, which a lone surrogate cannot."""
    if not isinstance(text, str):
        raise TypeError(f"{name} must be text, not {type(text).__name__}")
    return text.encode(errors="replace").decode()


def hint(name: object, choices: Iterable[str]) -> str:
    """What to add to the refusal of a name: the nearest choice, or else all of them."""
    return _core.hint(printable(name), list(choices))


def nearest(name: object, choices: Iterable[str]) -> str | None:
    """The choice that the name is, or may be a misspelling of."""
    return _core.nearest(printable(name), list(choices)) or None


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool) or not least <= number <= most:
        problem = f"{name} must be a whole number from {least} to {most}, not {value!r}"
        raise InputError(problem, field=name)
    return number


def real_number(name: str, value: Any, least: float, most: float) -> float:
    # A whole number may be too large for a float, so it is compared as it is.
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not is_number or value < least or not value <= most:
        problem = f"{name} must be a number from {least:g} to {most:g}, not {value!r}"
        raise InputError(problem, field=name)
    return float(value)


def checked_seed(seed: Any) -> int:
    return whole_number("seed", seed, 0, 2**64 - 1)


def seed_of(seed: int | None) -> int:
    """The seed, or a fresh one if there is none."""
    return secrets.randbits(48) if seed is None else checked_seed(seed)


def threads_of(threads: int | None) -> int:
    """The thread count, or all that this process may use if there is none."""
    if threads is None:
        return _core.available_threads()
    return whole_number("threads", threads, 1, _core.MAX_THREADS)


def install_hint(package: str, extra: str) -> str:
    return f"{package} is not installed. In the nomads source folder, run: pip install '.[{extra}]'"


def optional_import(module: str, extra: str) -> ModuleType:
    """Imports a package of an optional extra, or says how to install it."""
    package = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != package:
            raise
        raise ModuleNotFoundError(install_hint(package, extra), name=package) from None
