import time
from pathlib import Path
from typing import Annotated

import typer

from nomads._advice.advice import Advice
from nomads._advice.adviser import TURNS, Adviser
from nomads._agents.focus import MAX_TURNS
from nomads._agents.result import SearchResult
from nomads._apps.cli import common
from nomads._apps.cli.advice import advice_lines, think
from nomads._apps.cli.common import say, tell
from nomads._apps.cli.sources import session_from
from nomads._apps.host import idea_in
from nomads._base.checks import counted
from nomads._base.files import typed_path
from nomads._base.saving import write_atomically
from nomads._games.pictures import Picture, heading, status
from nomads._model.state import movers_view

_SECONDS_FOR_START_AND_SEARCH = 1.6  # which leaves time to print and exit within two


def best(
    file: common.File = None,
    example: common.Example = None,
    simulations: common.Simulations = None,
    seconds: common.Seconds = None,
    threads: common.Threads = None,
    seed: common.Seed = None,
    agent: common.AgentSpec = None,
    moves: Annotated[
        list[str] | None,
        typer.Option(
            "--move",
            metavar="MOVE",
            help="What this move, or these with commas, would cost. May be repeated.",
        ),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many turns to list.")] = TURNS,
    picture: Annotated[
        Path | None,
        typer.Option("--svg", metavar="FILE", help="Also draw the board, with the advice on it."),
    ] = None,
    as_json: common.AsJson = False,
) -> None:
    """Find the best turn in a record or a position. It searches for a second unless told."""
    common.require_writable(picture)
    session = session_from(file, example)
    view, seats = movers_view(session.position), session.seats
    ideas = [idea_in(line, view) for line in moves or []]
    adviser = Adviser(
        view.game,
        agent,
        simulations=simulations,
        seconds=seconds,
        threads=threads,
        seed=seed,
        usual_budget={"seconds": _usual_seconds(time.thread_time())},
        guessed=session.guessed,
    )
    tell(adviser.note)
    advice, interrupted = think(adviser, view, min(top, MAX_TURNS), ideas)
    if as_json:
        common.print_json(advice.to_dict() | {"assumed": session.notes})
    else:
        scores = ", ".join(f"seat {seat} has {points}" for seat, points in enumerate(view.scores))
        say(
            f"{heading(view, seats)}. Points: {seats.named(scores)}.", f"{status(view, seats)}.", ""
        )
        say(*advice_lines(advice, seats, asked=bool(ideas)))
    if isinstance(advice, Advice):
        if not as_json:
            say("", _effort(advice.result, adviser))
        if advice.result.stats.memory_limit_reached:
            tell("the tree reached its memory limit, which the agent's memory= raises, in MB")
    if picture is not None:
        marked = advice.marked(advice.best) if isinstance(advice, Advice) else None
        write_atomically(typed_path(picture), Picture(view, seats).svg(marked).encode())
    if interrupted:
        tell("the search was interrupted, and this is what it had found")
        raise typer.Exit(common.INTERRUPTED)


def _usual_seconds(start_up: float) -> float:
    """A second, or less after a slow start, as when Python has no cache of its bytecode."""
    return round(min(1, max(0.25, _SECONDS_FOR_START_AND_SEARCH - start_up)), 2)


def _effort(result: SearchResult, adviser: Adviser) -> str:
    return (
        f"{counted(result.simulations, 'simulation')} by {adviser.spec.name} "
        f"in {result.stats.seconds:.1f} s, on {counted(result.stats.threads, 'thread')} "
        f"({result.stats.instruction_set})."
    )
