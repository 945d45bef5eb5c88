"""Searching while a person waits, and advice as text."""

import textwrap
from collections.abc import Iterable, Iterator

from nomads._advice.adviser import Adviser, Choice
from nomads._agents.focus import Moves
from nomads._agents.result import SearchResult, mark_of
from nomads._base.progress import progress_bar
from nomads._model.state import State, View

MOVES_SHOWN = 5
_SECONDS_BETWEEN_REPORTS = 0.5
_LONG_SEARCH = 1.5  # seconds


def think(
    adviser: Adviser, position: State | View, moves: Moves | None = None
) -> tuple[SearchResult | Choice, bool]:
    """The advice, and whether Ctrl-C cut the search short."""
    if adviser.chooser or (adviser.settings.get("seconds") or _LONG_SEARCH) < _LONG_SEARCH:
        return next(adviser.advise(position, moves=moves))[0], False
    advice = None
    with progress_bar() as show:
        try:
            for advice, final in adviser.advise(position, _SECONDS_BETWEEN_REPORTS, moves):
                if isinstance(advice, SearchResult) and not final:
                    so_far = f"Searching: {advice.best}, wins {advice.moves[0].value:.0%}"
                    show(adviser.share_done(advice), so_far)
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
        comparable = entry.searched == entries[0].searched
        figures = f"{entry.value:6.1%}  {lead:+6.1f}" if comparable else ""
        yield f"  {entry.move:{width}}  {entry.visits:10,}  {figures:14}  {mark_of(entry)}".rstrip()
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
