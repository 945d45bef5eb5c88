"""The position that a file starts from."""

import re
from typing import Any

from nomads._base.checks import nearest
from nomads._base.document import Document
from nomads._base.errors import InputError
from nomads._base.grammar import TITLE_KEYS, key_of
from nomads._formats.load.header import HEADER_KEYS, number_in, option_keys, refuse_key, seats_in
from nomads._model.game import Game
from nomads._model.state import State, View

_ITEM = r"[^\s;]++(?:(?<=[^\W\d])\s++\d++\b)?"  # "uva 2" is one card


def start_in(document: Document, game: Game) -> State | View:
    start, seat = game.new_state(), number_in(document, "seat", 0, game.players - 1)
    model = start.table()
    document.lift([key for key, value in model.items() if not isinstance(value, list | dict)])
    skipped = {*HEADER_KEYS, *TITLE_KEYS} - model.keys()
    table = {key: value for key, value in document.entries.items() if key not in skipped}
    if not table:
        return start if seat is None else start.view(seat)
    header = [*option_keys(game), *HEADER_KEYS]
    has_pieces = any(isinstance(model.get(key), list | dict) for key in table)
    for key in table:
        if document.syntax == "record" and (not has_pieces or document.follows_moves(key)):
            refuse_key(document, key, header)
    table = _with_lists(table, model)
    try:
        if seat is None and _has_unknown_card(table):
            return _implied_view(game, table)
        return game.from_table(table if seat is None else table | {"seat": seat})
    except InputError as error:
        # The game knows only the keys of its table, but one of the header may have been meant.
        typed = error.unknown
        if typed and typed == error.field and nearest(typed, [*header, error.hint or ""]) in header:
            refuse_key(document, typed, header)
        raise document.error(error) from None


def _with_lists(part: Any, model: Any) -> Any:
    """A list for each lone value where the model has several, as in `huts = c1 c2`."""
    if isinstance(part, list) and isinstance(model, list) and model:
        return [_with_lists(item, model[0]) if isinstance(item, dict) else item for item in part]
    if isinstance(part, dict) and isinstance(model, dict):
        return {key: _with_lists(value, model.get(key_of(key))) for key, value in part.items()}
    # Pieces by their places may be a list of the places alone.
    if type(part) in (str, int) and (isinstance(model, list) or model == {}):
        items = [] if key_of(str(part)) == "none" else re.findall(_ITEM, str(part))
        return [int(item) if item.isdecimal() and len(item) < 10 else item for item in items]
    return part


def _has_unknown_card(part: Any) -> bool:
    if isinstance(part, dict | list):
        return any(map(_has_unknown_card, part.values() if isinstance(part, dict) else part))
    return isinstance(part, str) and part.strip().startswith("?")


def _implied_view(game: Game, table: dict[str, Any]) -> State | View:
    """The view of the only seat whose cards are all known, or of the mover if it is one of them."""
    views, error = {}, InputError("every seat holds unknown cards: name the cards of your own seat")
    for seat in reversed(range(game.players)):
        if not _has_unknown_card(seats_in(table)[seat : seat + 1]):
            try:
                views[seat] = game.from_table(table | {"seat": seat})
            except InputError as refusal:
                error = refusal
    if not views:
        raise error
    names_mover = table.get("player") is not None or "turn" in table
    for seat, view in views.items():
        if len(views) == 1 or (names_mover and view.player == seat):
            return view
    raise InputError(
        f"it has unknown cards, and may be the view of seat {' or '.join(map(str, sorted(views)))}"
        f": add a line like seat = {min(views)}"
    )
