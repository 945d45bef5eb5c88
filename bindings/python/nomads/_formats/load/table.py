"""The position that a file starts from."""

import re
from typing import Any

from nomads._base.checks import nearest
from nomads._base.document import Document
from nomads._base.errors import InputError
from nomads._base.grammar import HEADER_KEYS, TITLE_KEYS, key_of
from nomads._formats.load.header import number_in, option_keys, refuse_key, seats_in
from nomads._formats.session import Session
from nomads._games.kit import kit_of
from nomads._model.game import Game, unknown_cards

# "uva 2" is one card, and so is "2 grapes".
_ITEM = r"\d\s++[^\W\d]++(?!\w|\s++\d\b(?!\s++[^\W\d]))|[^\s;]++(?:(?<=[^\W\d])\s++\d++\b)?"


def start_in(document: Document, game: Game) -> Session:
    start, seat = game.new_state(), number_in(document, "seat", 0, game.players - 1)
    model = start.table()
    document.lift([key for key, value in model.items() if not isinstance(value, list | dict)])
    skipped = {*HEADER_KEYS, *TITLE_KEYS} - model.keys() | _guesses_in(document, game)
    table = {key: value for key, value in document.entries.items() if key not in skipped}
    if not table:
        return Session(start if seat is None else start.view(seat))
    header = [*option_keys(game), *HEADER_KEYS]
    has_pieces = any(isinstance(model.get(key), list | dict) for key in table)
    for key in table:
        if document.syntax == "record" and (not has_pieces or document.follows_moves(key)):
            refuse_key(document, key, header)
    table = _with_lists(table, model)
    try:
        if seat is None and unknown_cards(table):
            seat = _implied_seat(game, table)
        return Session.from_table(game, table if seat is None else table | {"seat": seat})
    except InputError as error:
        # The game knows only the keys of its table, but one of the header may have been meant.
        typed = error.unknown
        is_lone_key = typed == error.field and not error.faults
        if typed and is_lone_key and nearest(typed, [*header, error.hint or ""]) in header:
            refuse_key(document, typed, header)
        raise document.error(error) from None


def _guesses_in(document: Document, game: Game) -> set[str]:
    """The key "guessed" and the piles that it names, which count as left out."""
    named, piles = document.entries.get("guessed"), kit_of(game.name)._piles
    if named is None or not piles:
        return set()
    if not isinstance(named, list) or not all(pile in piles for pile in named):
        raise document.error(f"guessed: expected a list of {' or '.join(piles)}", "guessed")
    return {"guessed", *named}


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


def _implied_seat(game: Game, table: dict[str, Any]) -> int:
    """The only seat whose cards are all known, or the mover if it is one of them."""
    views, error = {}, InputError("every seat holds unknown cards: name the cards of your own seat")
    for seat in reversed(range(game.players)):
        if not unknown_cards(seats_in(table)[seat : seat + 1]):
            try:
                views[seat] = game._from_table(table | {"seat": seat})
            except InputError as refusal:
                error = refusal
    if not views:
        raise error
    names_mover = table.get("player") is not None or "turn" in table
    for seat, view in views.items():
        if len(views) == 1 or (names_mover and view.player == seat):
            return seat
    raise InputError(
        f"it has unknown cards, and may be the view of seat {' or '.join(map(str, sorted(views)))}"
        f": add a line like seat = {min(views)}"
    )
