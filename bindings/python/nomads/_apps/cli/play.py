import contextlib
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from nomads import _core
from nomads._advice.adviser import Adviser
from nomads._apps.cli import common
from nomads._apps.cli.common import tell
from nomads._apps.cli.sources import names_a_game, new_or_saved
from nomads._apps.cli.terminal import Terminal
from nomads._apps.host import Host
from nomads._base.checks import seed_of, whole_number
from nomads._formats.load import STANDARD_INPUT
from nomads._formats.session import Session
from nomads._model.state import View

_SECONDS_FOR_AN_OPPONENT = 0.25  # for each move, and a turn may have a dozen
_SOURCE = "A game to start, or a record or a position to go on from."


def play(
    source: Annotated[str | None, common.argument("GAME|FILE", _SOURCE)] = None,
    example: common.Example = None,
    agents: Annotated[
        list[str] | None,
        typer.Option(
            "--agent",
            metavar="SPEC",
            help="An opponent. May be repeated, and the last one fills the remaining seats.",
            show_default="net, or else mcts",
        ),
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Follow a real game: you enter every move and card.")
    ] = False,
    seat: Annotated[
        int | None, typer.Option(help="Your seat, from 0.", show_default="0, or the file's")
    ] = None,
    players: common.Players = None,
    options: common.GameOptions = None,
    names: Annotated[
        str | None, typer.Option(metavar="ANNA,BO", help="The players' names, by seat.")
    ] = None,
    colours: Annotated[
        str | None, typer.Option(metavar="RED,BLUE", help="Their colours, for pictures.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the game here after every move.")
    ] = None,
    simulations: common.Simulations = None,
    seconds: Annotated[
        float | None,
        typer.Option(help="Seconds for each search.", show_default="0.25, and 1 for a hint"),
    ] = None,
    threads: common.Threads = None,
    seed: common.Seed = None,
) -> None:
    """Play against agents in the terminal, or follow a real game, with hints and undo."""
    if source is None and example is None:
        raise ValueError("name a game or a file, as in: nomads play assyria")
    session = new_or_saved(source, example, players, options)
    game, deal_seed = session.game, seed_of(seed)
    session.rename(*(None if given is None else given.split(",") for given in (names, colours)))
    own_files = [Path(source)] if source and not names_a_game(source) else []
    if seat is not None:
        whole_number("--seat", seat, 0, game.players - 1)

    def adviser(spec: str | None, number: int, usual_seconds: float) -> Adviser:
        return Adviser(
            game,
            spec,
            simulations=simulations,
            seconds=seconds,
            threads=threads,
            seed=None if seed is None else _core.mix(deal_seed, number),
            usual_budget={"seconds": usual_seconds},
            guessed=session.guessed,
        )

    opponents = None
    if follow:
        if len(agents or []) > 1:
            raise ValueError("with --follow there are no opponents: one --agent gives the hints")
        if seat is None:
            seat = (session.position.player or 0) if session.seat is None else session.seat
        if game._facts.hidden:
            session = session.seen_by(seat)
    else:
        session, seat = _with_every_card(session, seat, deal_seed)
        others = [other for other in range(game.players) if other != seat]
        if len(agents or []) > len(others):
            raise ValueError("there are more agents than other seats: raise --players")
        opponents = {}
        for number, other in enumerate(others):
            spec = agents[min(number, len(agents) - 1)] if agents else None
            opponents[other] = adviser(spec, other, _SECONDS_FOR_AN_OPPONENT).spec

    hints = adviser(agents[0] if follow and agents else None, game.players, 1)
    tell(hints.note)
    terminal = Terminal(Host(session, opponents, deal_seed), hints, own_files)
    if save is not None:
        terminal.keep_saving(save)
    if source == STANDARD_INPUT:
        with contextlib.suppress(OSError):  # the game came down a pipe, but a person plays it
            os.dup2(os.open("/dev/tty", os.O_RDONLY), sys.stdin.fileno())
    terminal.run()


def _with_every_card(session: Session, seat: int | None, seed: int) -> tuple[Session, int]:
    """Agents need real cards, and the person needs a seat."""
    if not isinstance(session.position, View):
        return session, (session.position.player or 0) if seat is None else seat
    if not session.game._facts.hidden and isinstance(session.start, View):
        whole = Session(session.start.sample(), session.moves, session.seats)
        return whole, session.position.seat if seat is None else seat
    own = session.position.seat
    if seat not in (None, own):
        raise ValueError(f"the file holds only the cards of seat {own}, so that is your seat")
    tell("the cards that you have not seen were dealt at random. For a real game, use --follow")
    return Session(session.position.sample(seed), (), session.seats), own
