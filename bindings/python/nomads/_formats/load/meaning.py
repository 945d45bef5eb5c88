"""From what a file says to the game that it describes."""

import re
from pathlib import Path
from typing import Any, NoReturn

from nomads._base.checks import hint, quoted, whole_number
from nomads._base.files import typed_path
from nomads._formats import position_file
from nomads._formats.load.document import Document
from nomads._formats.load.keys import (
    HEADER_KEYS,
    every_game,
    guess_in,
    key_of,
    option_keys,
    table_keys,
)
from nomads._formats.load.lists import with_lists
from nomads._formats.session import Session
from nomads._model import record
from nomads._model.game import Game, game
from nomads._model.state import State, View

_BETWEEN_MOVES = re.compile(r",\s*+(?=[^\W\d])")  # as `nomads best` prints a turn


def session_of(document: Document, folder: Path | None) -> Session:
    if not document.is_record:
        _flatten(document)
    _check_version(document)
    made = _game_of(document, folder)
    _check_stamp(document, made)
    for number, title in document.titles:
        if _is_move(made, title):
            raise document.error(f"{quoted(title)}: the moves come after the header", number)
    session = Session(_start_of(document, made))
    moves = ((line, move) for line, text in document.moves for move in _BETWEEN_MOVES.split(text))
    for line, move in moves:
        try:
            session.play(move)
        except ValueError as error:
            if "?" in move and session.seat is None and _is_move(made, move):
                advice = "a game with unknown cards needs a line like seat: 0, to say who saw it"
                raise document.error(f"{quoted(move)}: {advice}", line) from None
            raise document.error(error, line) from None
    return session


def _flatten(document: Document) -> None:
    """Programs tend to keep the options and the table under keys of their own."""
    for group in ("options", "table"):
        if isinstance(document.entries.get(group), dict):
            for key, value in document.entries.pop(group).items():
                document.add(key, value, document.lines.get(f"{group}.{key}"))


def _number(document: Document, key: str, least: int, most: int) -> int | None:
    value = document.entries.get(key)
    if isinstance(value, str | float):
        digits = str(value).strip().lower().removesuffix(".0")
        digits = digits.removeprefix("p") if key == "seat" else digits
        value = int(digits) if digits.isdecimal() and len(digits) < 10 else str(value)[:80]
    with document.blame(key):
        return None if value is None else whole_number(key, value, least, most)


def _check_version(document: Document) -> None:
    known = record.VERSION if document.is_record else position_file.VERSION
    version = _number(document, "version", 1, 999_999)
    if version is not None and version > known:
        raise document.error(
            f"it has version {version} of the format, but this nomads knows only up to {known}",
            document.lines.get("version"),
        )


def _check_stamp(document: Document, made: Game) -> None:
    if (rules := _number(document, "rules", 1, 999_999)) is not None:
        with document.blame("rules"):
            made._check_stamp({"rules": rules})
    if (fingerprint := document.entries.get("fingerprint")) is not None:
        with document.blame("fingerprint"):
            made._check_stamp({"fingerprint": str(fingerprint).strip().lower()[:80]})


def _name_of_game(document: Document) -> str:
    if (name := document.entries.get("game")) is not None:
        return key_of(str(name))
    if document.is_record:
        for key in document.entries:
            if guess_in(hint(key, ["game"])):
                _refuse_key(document, key, ["game"])
        raise document.error("it names no game. A record starts with a line like game: assyria")
    # A bare table() does not name its game, but its keys do.
    shared = {each.name: len(document.entries.keys() & table_keys(each)) for each in every_game()}
    likeliest = [name for name, count in shared.items() if count == max(shared.values())]
    if len(likeliest) > 1:
        raise document.error('it names no game. Add a line like game = "assyria"')
    return likeliest[0]


def _game_of(document: Document, folder: Path | None) -> Game:
    name = _name_of_game(document)
    with document.blame("game"):
        default = game(name)
    known, about = option_keys(default), default._about
    players = _number(document, "players", about["min_players"], about["max_players"])
    if players is None and isinstance(tribes := document.entries.get("tribes"), list):
        players = len(tribes)
    for key in document.entries if document.is_record else []:
        if key not in known + HEADER_KEYS:
            _refuse_key(document, key, known + HEADER_KEYS)
    options = {key: document.entries.pop(key) for key in known if key in document.entries}
    if isinstance(path := options.get("components"), str):
        if folder is None:
            raise document.error(
                "components: no file can be read from here, so give them in full, not as a path",
                document.lines.get("components"),
            )
        options["components"] = folder / typed_path(path)
    with document.blame("components"):
        return game(name, players, **options)


def _refuse_key(document: Document, key: str, known: list[str]) -> NoReturn:
    raise document.error(
        f"there is no header line or option {quoted(key)}{hint(key, known)}",
        document.lines.get(key),
    )


def _is_move(made: Game, text: str) -> bool:
    try:
        made.move(text)
    except ValueError:
        return False
    return True


def _start_of(document: Document, made: Game) -> State | View:
    seat = _number(document, "seat", 0, made.players - 1)
    table = {key: value for key, value in document.entries.items() if key not in HEADER_KEYS}
    if not table:
        return made.new_state() if seat is None else made.new_state().view(seat)
    table = with_lists(table, made.new_state().table())
    try:
        if seat is None and _has_unknown_card(table):
            return _implied_view(made, table)
        return made.from_table(table if seat is None else table | {"seat": seat})
    except ValueError as error:
        problem = str(error)
    # The game's reader knows only the keys of its table, but a header key may have been meant.
    key = next((key for key in table if problem.startswith(f"there is no key {key}")), "")
    header = [*option_keys(made), *HEADER_KEYS, "moves"]
    if guess_in(hint(key, [*header, guess_in(problem) or ""])) in header:
        _refuse_key(document, key, header)
    raise document.fault(problem, key)


def _has_unknown_card(part: Any) -> bool:
    if isinstance(part, dict | list):
        return any(map(_has_unknown_card, part.values() if isinstance(part, dict) else part))
    return isinstance(part, str) and part.strip().startswith("?")


def _implied_view(made: Game, table: dict[str, Any]) -> State | View:
    """The view of the only seat whose cards are all known, or of the mover if it is one of them."""
    tribes = table.get("tribes")
    tribes = tribes if isinstance(tribes, list) else []
    views, errors = {}, []
    for seat in range(made.players):
        if not _has_unknown_card(tribes[seat : seat + 1]):
            try:
                views[seat] = made.from_table(table | {"seat": seat})
            except ValueError as error:
                errors.append(error)
    if errors and not views:
        raise errors[0]
    if not views:
        raise ValueError("every seat holds unknown cards: name the cards of your own seat")
    names_mover = table.get("player") is not None or "turn" in table
    for seat, view in views.items():
        if len(views) == 1 or (names_mover and view.player == seat):
            return view
    raise ValueError(
        f"it has unknown cards, and may be the view of seat {' or '.join(map(str, views))}: "
        f"add a line like seat = {min(views)}"
    )
