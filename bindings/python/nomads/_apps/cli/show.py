import sys
from typing import Annotated

import typer

from nomads._advice.adviser import Adviser
from nomads._agents.result import SearchResult
from nomads._apps.cli.advice import (
    Example,
    names_a_game,
    require_file,
    say,
    session_from,
    tell,
    think,
)
from nomads._apps.cli.common import AsJson, GameOptions, Players, game_from, print_json
from nomads._apps.template import sample_position
from nomads._formats.position_file import VERSION, position_text
from nomads._games.kit import kit_of
from nomads._games.pictures import svg, text_board
from nomads._model.game import game_names
from nomads._model.record import header_of
from nomads._model.state import State, View

Source = Annotated[
    str | None,
    typer.Argument(
        metavar="GAME|FILE",
        help="A game, for a position file to start from. Or a record or a position, to look at.",
        show_default=False,
    ),
]


def show(
    source: Source = None,
    example: Example = None,
    players: Players = None,
    options: GameOptions = None,
    seat: Annotated[int | None, typer.Option(help="Show only what this seat knows.")] = None,
    as_svg: Annotated[bool, typer.Option("--svg", help="Print a picture.")] = False,
    advice: Annotated[
        bool, typer.Option("--advice", help="Mark the best turn on the picture.")
    ] = False,
    as_toml: Annotated[bool, typer.Option("--toml", help="Print a position file.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print a position file to start from, or show the board of a record or a position."""
    if as_svg + as_toml + as_json > 1:
        raise ValueError("give only one of --svg, --toml and --json")
    if advice and not as_svg:
        raise ValueError("--advice marks a picture, so add --svg. For text, use nomads best")
    if source is None and example is None:
        source = game_names()[0]
        tell(f"this is a file for {source}. See also nomads show GAME, and nomads show FILE")
    is_template = source is not None and example is None and names_a_game(source)
    if is_template:
        position = sample_position(game_from(str(source), players, options), seat)
    else:
        require_file(source)
        if players is not None or options:
            raise ValueError("--players and --option go with a game's name: a file has its own")
        session = session_from(source, example)
        position = (session if seat is None else session.seen_by(seat)).position

    if as_svg:
        print(svg(position, _advice_on(position)._advised() if advice else None))
    elif as_json:
        print_json(header_of(position.game, None, VERSION) | position.table())
    elif is_template:
        sys.stdout.write(position_text(position, kit_of(position.game.name).worked_out))
    elif as_toml:
        sys.stdout.write(position_text(position))
    else:
        say(text_board(position))


def _advice_on(position: State | View) -> SearchResult:
    adviser = Adviser(position.game)
    tell(adviser.note)
    result, _ = think(adviser, position)
    assert isinstance(result, SearchResult)
    return result
