"""The arguments and the output that commands share."""

import json
from typing import Annotated, Any

import typer
from rich.console import Console

import nomads
from nomads._checks import quoted

GameName = Annotated[str, typer.Argument(metavar="GAME", help="assyria, origin or connect_four.")]
Players = Annotated[int | None, typer.Option(help="The number of seats.", show_default="2")]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="An option of the game. May be repeated."),
]
Seed = Annotated[int | None, typer.Option(help="Makes the run repeat.", show_default="random")]
Threads = Annotated[int | None, typer.Option(help="Threads to use.", show_default="all cores")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def console(stderr: bool = False) -> Console:
    """Results go to standard output and progress to standard error. No text is read as markup."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def print_json(data: Any) -> None:
    print(json.dumps(data, allow_nan=False))


def game_from(name: str, players: int | None, options: list[str] | None) -> nomads.Game:
    named = {}
    for option in options or []:
        key, equals, value = option.partition("=")
        key = key.strip().lower()
        if not equals or key in ("name", "players"):
            raise ValueError(f"write --option as NAME=VALUE of the game, not {quoted(option)}")
        named[key] = value.strip()
    return nomads.game(name, players, **named)
