import sys
from collections.abc import Collection
from typing import Annotated

import typer

from nomads._advice.advice import Advice
from nomads._advice.adviser import Adviser
from nomads._agents.registry import agent
from nomads._apps.cli import common
from nomads._apps.cli.advice import think
from nomads._apps.cli.common import say, tell
from nomads._apps.cli.sources import names_a_game, new_or_saved
from nomads._base.checks import whole_number
from nomads._formats.position_file import (
    VERSION,
    blank_text,
    components_text,
    players_header,
    position_text,
)
from nomads._games.kit import kit_of
from nomads._games.marks import AdvisedTurn
from nomads._games.pictures import Picture, text_board
from nomads._model.game import Game, game_names
from nomads._model.record import header_of
from nomads._model.state import State, View

_CHOICES_FOR_EACH_SEAT = 16
_SOURCE = "A game, for a position file to start from. Or a record or a position, to look at."


def show(
    source: Annotated[str | None, common.argument("GAME|FILE", _SOURCE)] = None,
    example: common.Example = None,
    players: common.Players = None,
    options: common.GameOptions = None,
    seat: Annotated[int | None, typer.Option(help="Show only what this seat knows.")] = None,
    as_svg: Annotated[bool, typer.Option("--svg", help="Print a picture.")] = False,
    advice: Annotated[
        bool, typer.Option("--advice", help="Mark the best turn on the picture.")
    ] = False,
    as_toml: Annotated[bool, typer.Option("--toml", help="Print a position file.")] = False,
    components: Annotated[
        bool, typer.Option("--components", help="Print the board, tiles and cards, as JSON.")
    ] = False,
    empty: Annotated[
        bool, typer.Option("--empty", help="Print a position file with nothing filled in.")
    ] = False,
    as_json: common.AsJson = False,
) -> None:
    """Print a position file to start from, or show the board of a record or a position."""
    if as_svg + (as_toml or empty) + as_json + components > 1:
        raise ValueError("give only one of --svg, --toml, --empty, --json and --components")
    if advice and not as_svg:
        raise ValueError("--advice marks a picture, so add --svg. For text, use nomads best")
    if source is None and example is None:
        source = game_names()[0]
        tell(f"this is a file for {source}. See also nomads show GAME, and nomads show FILE")
    session, is_template = new_or_saved(source, example, players, options), names_a_game(source)
    if components:
        _write(components_text(session.game))
        return
    if empty:
        if not is_template:
            raise ValueError("--empty goes with a game's name, as in: nomads show assyria --empty")
        if seat is not None:
            whole_number("--seat", seat, 0, session.game.players - 1)
        _write(blank_text(session.game, seat))
        return
    if is_template:
        position = _sample_position(session.game, seat)
    else:
        position = (session if seat is None else session.seen_by(seat)).position

    if as_svg:
        marked = _advice_on(position, session.guessed) if advice else None
        _write(Picture(position, session.seats).svg(marked))
    elif as_json:
        table = kit_of(position.game.name)._in_full(position.table())
        guessed = {"guessed": sorted(session.guessed)} if session.guessed else {}
        header = header_of(position.game, None, VERSION) | players_header(session.seats)
        common.print_json(header | table | guessed)
    elif is_template:
        _write(position_text(position, kit_of(position.game.name).worked_out))
    elif as_toml:
        _write(position_text(position, session.guessed, session.seats))
    else:
        say(text_board(position, session.seats))


def _write(file: str) -> None:
    """In UTF-8 whatever the terminal's encoding, so that no name is lost."""
    sys.stdout.buffer.write(file.encode())
    sys.stdout.flush()


def _advice_on(position: State | View, guessed: Collection[str]) -> AdvisedTurn:
    adviser = Adviser(position.game, guessed=guessed)
    tell(adviser.note)
    advice, _ = think(adviser, position)
    assert isinstance(advice, Advice)
    return advice.marked(advice.best)


def _sample_position(game: Game, seat: int | None) -> State | View:
    """Early in a quickly played game, at the start of a turn, with something in most lists.

    In a game with hidden cards it is a view: of `seat`, or else of seat 0.
    """
    state, player = game.new_state(), agent("mcts:simulations=30,playouts=random", seed=1)
    state.deal(seed=1)
    found, choices = state.copy(), 0
    enough = _CHOICES_FOR_EACH_SEAT * game.players if game._facts.chance else game.players
    while not state.is_over:
        if state.player == (seat or 0) and "phase" not in state.table():
            found = state.copy()
            if choices >= enough:
                break
        state.play(player.choose(state))
        state.deal(seed=1)
        choices += 1
    return found.view(seat or 0) if game._facts.hidden or seat is not None else found
