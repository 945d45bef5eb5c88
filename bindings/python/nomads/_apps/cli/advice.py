"""What the commands that give advice share: their arguments, their input and their output."""

import contextlib
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from nomads._advice.adviser import Adviser, Choice
from nomads._agents.result import SearchResult
from nomads._apps.cli.common import console
from nomads._base.checks import hint, printable
from nomads._formats.load import STANDARD_INPUT, read_session
from nomads._formats.session import Session
from nomads._games.kit import example_path
from nomads._model.game import game_names
from nomads._model.state import State, View

File = Annotated[
    str | None,
    typer.Argument(
        metavar="FILE", help="A record or a position. - is standard input.", show_default=False
    ),
]
Example = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Use a file that ships with nomads: assyria, origin, assyria.toml or origin.toml.",
    ),
]
AgentSpec = Annotated[
    str | None,
    typer.Option(metavar="SPEC", help="The agent that judges.", show_default="net, or else mcts"),
]
Simulations = Annotated[int | None, typer.Option(help="Simulations for each search.")]
Seconds = Annotated[float | None, typer.Option(help="Seconds for each search.")]

MOVES_SHOWN = 5
_SECONDS_BETWEEN_REPORTS = 0.5
_LONG_SEARCH = 1.5  # seconds


def names_a_game(source: str) -> bool:
    return source.strip().lower() in game_names()


def require_file(source: str | None) -> None:
    """For an argument that names no game, though it may be the misspelling of one."""
    if source is not None and source.isidentifier() and not Path(source).exists():
        nearest = hint(source.lower(), game_names())
        raise ValueError(f"there is no game or file {printable(source)}{nearest}")


def session_from(file: str | None, example: str | None) -> Session:
    if example is not None:
        if file is not None:
            raise ValueError("give a file or --example, not both")
        return read_session(example_path(example))
    if file is None and (sys.stdin is None or sys.stdin.isatty()):
        raise ValueError("give a record or a position file, or try --example assyria")
    try:
        return read_session(STANDARD_INPUT if file is None else file)
    except FileNotFoundError as error:
        with contextlib.suppress(ValueError):
            name = example_path(str(file).rpartition("/")[2]).name.removesuffix(".txt")
            error = FileNotFoundError(f"{error}. For the one that ships, use --example {name}")
        raise error from None


def tell(note: str | None) -> None:
    if note is not None:
        print(f"note: {printable(note)}", file=sys.stderr)


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, str], None]]:
    """Gives `show(share done, remark)`. The bar appears at the first call, on a terminal."""
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    remark = TextColumn("{task.fields[remark]}", markup=False)
    bar = Progress(
        *(TextColumn(label), BarColumn(), TimeRemainingColumn(), remark),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task(label, total=1, remark="")

    def show(share: float, text: str) -> None:
        bar.update(task, completed=share, remark=printable(text))
        if bar.console.is_terminal:
            bar.start()

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()


def think(adviser: Adviser, position: State | View) -> tuple[SearchResult | Choice, bool]:
    """The advice, and whether Ctrl-C cut the search short."""
    if adviser.chooser or (adviser.settings.get("seconds") or _LONG_SEARCH) < _LONG_SEARCH:
        return next(adviser.advise(position)), False
    advice = None
    with progress_bar("Searching") as show:
        try:
            for advice in adviser.advise(position, _SECONDS_BETWEEN_REPORTS):
                if isinstance(advice, SearchResult) and (share := adviser.share_done(advice)) < 1:
                    show(share, f"{advice.best}, wins {advice.moves[0].value:.0%}")
        except KeyboardInterrupt:
            if advice is None:
                raise
            return advice, True
    assert advice is not None
    return advice, False


def advice_lines(advice: SearchResult | Choice, shown: int = MOVES_SHOWN) -> Iterator[str]:
    if isinstance(advice, Choice):
        yield f"{advice.spec} plays: {', '.join(map(str, advice.turn))}"
        return
    entries = advice.moves[:shown]
    width = max(len("Move"), *(len(entry.move.text) for entry in entries))
    yield f"  {'Move':{width}}  {'Visits':>10}  {'Win':>6}  {'Lead':>6}"
    for entry in entries:
        lead = round(entry.lead, 1) + 0.0  # never -0.0
        yield f"  {entry.move:{width}}  {entry.visits:10,}  {entry.value:6.1%}  {lead:+6.1f}"
    if rest := len(advice.moves) - len(entries):
        yield f"  and {rest} more"
    yield ""
    yield f"Best move: {advice.best}"
    turn = advice._advised()
    yield f"Best turn: {', '.join(turn.moves)}{', then draw' * turn.ends_in_a_draw}"


def wrapped_moves(label: str, moves: Iterable[object], width: int) -> list[str]:
    """Lines that break between moves, never inside one."""
    unbroken = ", ".join(str(move).replace(" ", "\xa0") for move in moves)
    lines = textwrap.wrap(label + unbroken, width, subsequent_indent="  ", break_on_hyphens=False)
    return [line.replace("\xa0", " ") for line in lines]


def say(*lines: str) -> None:
    """Prints lines that may hold names from a user's file."""
    print("\n".join(map(printable, "\n".join(lines).split("\n"))), flush=True)
