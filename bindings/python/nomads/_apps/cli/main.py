"""The `nomads` command. Each subcommand parses its arguments, calls the library and prints."""

import importlib
import os
import sys
import warnings
from typing import Annotated

import typer

from nomads._apps.cli.common import INTERRUPTED, tell
from nomads._base.version import NOMADS_VERSION
from nomads._model.registry import import_games

# Each is a function of the same name, in a module of the same name.
COMMANDS = [
    "best",
    "show",
    "review",
    "play",
    "serve",
    "engine",
    "match",
    "tournament",
    "train",
    "selfplay",
    "bench",
    "info",
]

BAD_INPUT = 2

_IMPORT = "--import"


def _show_version(asked: bool) -> None:
    if asked:
        print(f"nomads {NOMADS_VERSION}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
    modules: Annotated[
        list[str] | None,
        typer.Option(
            _IMPORT, metavar="MODULE", help="A module that adds games. It goes with any command."
        ),
    ] = None,
) -> None:
    """Monte Carlo tree search for the board games Assyria and Origin."""


def _application(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_options)
    # Importing only the command that was asked for keeps start-up short.
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        app.command()(getattr(importlib.import_module(f"nomads._apps.cli.{name}"), name))
    return app


def _after_imports(arguments: list[str]) -> list[str]:
    """Imports the modules that are named, before or after the command. Returns what is left."""
    left, words = list[str](), iter(arguments)
    for word in words:
        if word == "--":
            return [*left, word, *words]
        flag, equals, module = word.partition("=")
        if flag == _IMPORT:
            import_games(module if equals else next(words, ""))
        else:
            left.append(word)
    return left


def main() -> None:
    warnings.showwarning = lambda message, *_, **__: tell(message, "warning")
    try:
        arguments = _after_imports(sys.argv[1:])
        _application(arguments)(arguments, prog_name="nomads")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        # Or else Python complains when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except MemoryError as error:
        cause = getattr(error, "__notes__", [str(error)])[0]
        tell(f"out of memory: {cause}" if cause else "out of memory", "error")
        sys.exit(BAD_INPUT)
    except (ValueError, OSError, ModuleNotFoundError) as error:
        tell(error, "error")
        sys.exit(BAD_INPUT)
