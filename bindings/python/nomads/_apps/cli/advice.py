"""Searching while a person waits, and advice as text."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from nomads._advice.advice import Advice, Choice, Line
from nomads._advice.adviser import TURNS, Adviser
from nomads._agents.result import TurnResult, mark_of
from nomads._base.progress import progress_bar
from nomads._games.drawing.text import COLUMNS
from nomads._games.events import Event, told
from nomads._games.kit import events_of
from nomads._games.seats import Seats
from nomads._model.state import State, View

_SECONDS_BETWEEN_REPORTS = 0.5
_LONG_SEARCH = 1.5  # seconds
_INDENT = "   "


def think(
    adviser: Adviser, position: State | View, turns: int = TURNS, ideas: Sequence[Line] = ()
) -> tuple[Advice | Choice, bool]:
    """The advice, and whether Ctrl-C cut the search short."""
    if adviser.chooser or (adviser.settings.get("seconds") or _LONG_SEARCH) < _LONG_SEARCH:
        return next(adviser.advise(position, turns=turns, ideas=ideas))[0], False
    advice = None
    updates = adviser.advise(position, _SECONDS_BETWEEN_REPORTS, turns=turns, ideas=ideas)
    with progress_bar() as show:
        try:
            for advice, final in updates:
                if isinstance(advice, Advice) and not final:
                    so_far = f"Searching: {advice.best.moves[0]}, wins {advice.best.value:.0%}"
                    show(adviser.share_done(advice.result), so_far)
        except KeyboardInterrupt:
            if advice is None:
                raise
            return advice, True
    assert advice is not None
    return advice, False


def advice_lines(advice: Advice | Choice, seats: Seats, asked: bool = False) -> Iterator[str]:
    """`asked` if the person named the turns."""
    if isinstance(advice, Choice):
        yield f"{advice.spec} plays: {', '.join(map(str, advice.turn))}"
        yield from event_lines(events_of(advice.view, advice.turn), advice.view.seat, seats)
        return
    for number, turn in enumerate(advice.listed, 1):
        marked = advice.marked(turn)
        whose = "Yours: " if asked and turn in advice.turns else ""
        yield f"{number}. {whose}{_verdict(advice, turn)}"
        moves = [*marked.moves, *["then draw"] * marked.ends_in_a_draw]
        yield from wrapped_moves(_INDENT, moves, COLUMNS, _INDENT)
        yield from event_lines(marked.events, marked.view.seat, seats)
    best = advice.marked(advice.best)
    yield ""
    yield f"Best move: {best.moves[0]}"
    yield f"Best turn: {', '.join(best.moves)}{', then draw' * best.ends_in_a_draw}"


def _verdict(advice: Advice, turn: TurnResult) -> str:
    if (cost := advice.cost(turn)) is None:
        return mark_of(turn)
    rank = "the best" if turn == advice.best else "costs {:.1%} and {:.1f} points".format(*cost)
    mark = f" ({mark_of(turn)})" if mark_of(turn) else ""
    return f"{turn.value:.1%} to win, lead {turn.lead:+z.1f}: {rank}{mark}"


def event_lines(events: Iterable[Event], mover: int | None, seats: Seats) -> list[str]:
    words = seats.named(told(events, mover))
    first, rest = f"{_INDENT}-> ", f"{_INDENT}   "
    return textwrap.wrap(
        words, COLUMNS, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def wrapped_moves(label: str, moves: Iterable[object], width: int, indent: str = "  ") -> list[str]:
    """Lines that break between moves, never inside one."""
    unbroken = ", ".join(str(move).replace(" ", "\xa0") for move in moves)
    lines = textwrap.wrap(label + unbroken, width, subsequent_indent=indent, break_on_hyphens=False)
    return [line.replace("\xa0", " ") for line in lines]
