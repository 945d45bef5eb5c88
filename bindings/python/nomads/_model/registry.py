"""Which games there are: compiled ones, those in Python, and those that a package announces."""

import functools
import importlib
import os
import sys
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from nomads import _core
from nomads._base.checks import hint, nearest, printable, quoted
from nomads._base.errors import InputError
from nomads._base.grammar import key_of
from nomads._model.openspiel import names_openspiel, openspiel_rules
from nomads._model.rules import About, Rules, about_of

ENTRY_POINTS = "nomads.games"

_Class = TypeVar("_Class", bound=type)

_classes: dict[str, type] = {}
_imported: list[str] = []


def register_game(rules: _Class) -> _Class:
    """Adds a game whose rules are this class, under the class's `name`. It may be a decorator.

    A later class of the same name takes its place, as when a notebook's cell is run again.
    """
    name = about_of(rules)["name"]
    if any(about["name"] == name for about in _core.games()):
        raise ValueError(f"there is already a compiled game named {name}")
    _classes[name] = rules
    return rules


def import_games(module: str) -> None:
    """For a module that the user named. The current folder is searched last."""
    name = module.removesuffix(".py")
    if not all(map(str.isidentifier, name.split("."))):
        raise ValueError(f"--import takes a module's name, like my_game, not {quoted(module)}")
    if os.getcwd() not in sys.path:  # noqa: PTH109
        sys.path.append(os.getcwd())  # noqa: PTH109
    try:
        importlib.import_module(name)
    except Exception as error:
        raise ValueError(
            printable(f"cannot import {name}: {type(error).__name__}: {error}")
        ) from error
    if name not in _imported:
        _imported.append(name)


@functools.cache
def _load_entry_points() -> None:
    """All of them, whatever name was missed, so that no file can choose what is imported."""
    from importlib.metadata import entry_points  # it is slow to load

    for entry in entry_points(group=ENTRY_POINTS):
        try:
            if isinstance(loaded := entry.load(), type):
                register_game(loaded)
        except Exception as error:
            warnings.warn(printable(f"cannot load {entry.value}: {error!r}"), stacklevel=2)


def loaded_games() -> list[About]:
    return [*_core.games(), *(about_of(_classes[name]) for name in sorted(_classes))]


def all_games() -> list[About]:
    _load_entry_points()
    return loaded_games()


def is_game(name: str) -> bool:
    """Installed packages are looked through only if need be."""
    listings = (loaded_games, all_games)
    known = (about["name"] for listing in listings for about in listing())
    return names_openspiel(name) or key_of(name) in known


@dataclass(frozen=True)
class Source:
    """What another process needs to know a game. It goes into pickles, and never into files."""

    modules: tuple[str, ...]
    rules: type | None = None

    def install(self) -> None:
        for module in self.modules:
            importlib.import_module(module)
        if self.rules is not None:
            register_game(self.rules)


def find_rules(
    name: str, players: int | None, options: Mapping[str, Any]
) -> tuple[Rules | None, Source]:
    """A compiled game has no rules in Python."""
    if names_openspiel(name):
        rules, module = openspiel_rules(name, players, options)
        return rules, Source((module,))
    if not is_game(name):
        names, typed = [about["name"] for about in all_games()], key_of(name)
        problem = f"there is no game {printable(typed[:80])}{hint(typed, names)}"
        if nearest(typed, names) is None:
            problem += ". A game from outside needs --import MODULE, or an import in Python"
        raise InputError(problem, unknown=typed, hint=nearest(typed, names))
    if own := _classes.get(key_of(name)):
        return Rules.of_class(own, players, options), Source((), own)
    return None, Source(())


def with_modules(source: Source, game: _core.Game) -> Source:
    """Also those that the user imported, and the extension that a compiled game came in."""
    extension = _modules_in(game.library())
    return Source((*_imported, *source.modules, *extension), source.rules)


@functools.cache
def _modules_in(library: bytes | None) -> list[str]:
    files = {
        name: getattr(module, "__dict__", {}).get("__file__")
        for name, module in sys.modules.copy().items()
    }
    return [name for name, file in files.items() if library and file == os.fsdecode(library)]
