import contextlib
import shutil
from collections.abc import Iterator
from typing import Annotated

import typer

from nomads._advice.judge import DEFAULT_SIMULATIONS, Reviewer
from nomads._advice.report import Review, Turn
from nomads._apps.cli import common
from nomads._apps.cli.advice import wrapped_moves
from nomads._apps.cli.common import say, tell
from nomads._apps.cli.sources import session_from
from nomads._base.files import typed_path
from nomads._base.progress import progress_bar
from nomads._formats.match_folder import read_game
from nomads._games.seats import Seats

_BAR = 10
_WORTH_A_WORD = 2.0  # points
_FILE = "A record, a position with moves, or a match's folder. - is standard input."


def review(
    file: Annotated[str | None, common.argument("FILE", _FILE)] = None,
    example: common.Example = None,
    number: Annotated[
        int | None, typer.Option("--game", min=0, help="Which game of a match's folder, from 0.")
    ] = None,
    seat: Annotated[
        int | None, typer.Option(help="The seat to judge, from 0.", show_default="the file's")
    ] = None,
    simulations: Annotated[
        int | None,
        typer.Option(help="Simulations for each search.", show_default=str(DEFAULT_SIMULATIONS)),
    ] = None,
    seconds: common.Seconds = None,
    threads: common.Threads = None,
    seed: common.Seed = None,
    agent: common.AgentSpec = None,
    plot: common.PlotFile = None,
    as_json: common.AsJson = False,
) -> None:
    """Show what each turn of a seat cost, judged from what it knew, with luck apart."""
    common.require_plot_file(plot)
    if number is None:
        session = session_from(file, example)
    elif file is None or example is not None:
        raise ValueError(
            "--game goes with the folder of a match, as in: nomads review DIR --game 0"
        )
    else:
        session, first_agents = read_game(typed_path(file), number)
        if seat is None:
            seat = first_agents
            tell(f"the first agent of this game had seat {seat}. For another, give --seat")
    if seat is None and session.seat is None:
        raise ValueError(f"say whose turns to judge: --seat 0 to --seat {session.game.players - 1}")
    budget = {"simulations": simulations, "seconds": seconds, "threads": threads}
    reviewer = Reviewer(session, seat, agent, seed, **budget)
    tell(reviewer.adviser.note)
    with progress_bar() as show, contextlib.closing(reviewer.run()) as updates:
        for found in updates:
            if isinstance(found, float):
                show(found, "Reviewing")
    assert isinstance(found, Review)
    if as_json:
        common.print_json(found.to_dict())
    else:
        say(*_lines(found, session.seats))
    common.save_plot(found.plot, plot)


def _lines(found: Review, seats: Seats) -> Iterator[str]:
    yield f"{found.game._title}, as {seats.named(f'seat {found.seat}')} played it."
    heading = f"Turn  {'Chance to win':{_BAR + 7}}   Lead   Cost  Points  Luck  "
    yield f"{heading}Moves"
    room = max(shutil.get_terminal_size((110, 24)).columns - len(heading) - 1, 24)
    stage = ""
    for number, turn in enumerate(found.turns, 1):
        if turn.stage != stage:
            yield (stage := turn.stage).capitalize()
        cost, luck = _figure(f"{turn.cost:.0%}"), _figure(f"{turn.luck:+.0%}")
        cost = f"({cost})" if cost and turn.within_noise else f"{cost} "
        points = _figure(f"{turn.cost_in_points:.1f}")
        outlook = _outlook(turn.value, turn.lead)
        figures = f"{number:4}  {outlook}  {cost:>5}  {points:>6}  {luck:>4}"
        for row, line in enumerate(_moves(turn, room)):
            yield f"{'' if row else figures:{len(heading)}}{line}"
    yield f"{'End' if found.is_over else 'Now':>4}  {_outlook(found.final_value, found.final_lead)}"
    yield ""
    lost = sum(turn.cost_in_points for turn in found.turns)
    summary = f"The turns cost {found.cost:.0%} of a win in all, or {lost:.1f} points."
    if clear := [turn for turn in found.turns if not turn.within_noise]:
        costliest = max(clear, key=lambda turn: turn.cost)
        summary += f" Turn {found.turns.index(costliest) + 1} cost most."
    yield summary
    yield "A cost in brackets is within the noise of the search, and may be none at all."
    yield f"Luck came to {found.luck:+.0%}. The rest of each change is the other seats' play."


def _outlook(value: float, lead: float) -> str:
    return f"{value:4.0%} |{'#' * round(_BAR * value):{_BAR}}|  {lead:+z5.1f}"


def _figure(text: str) -> str:
    """Blank if it rounds to nothing, so that the eye finds the others."""
    return text if text.strip("+-0.%") else ""


def _moves(turn: Turn, room: int) -> Iterator[str]:
    yield from wrapped_moves("", turn.moves, room)
    if not turn.within_noise or turn.cost_in_points >= _WORTH_A_WORD:
        yield from wrapped_moves("better: ", turn.best, room)
