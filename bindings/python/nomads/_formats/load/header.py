"""The title and the header of a file, and the game that they name."""

import functools
import re
from pathlib import Path
from typing import Any, NoReturn

from nomads import _core
from nomads._base.checks import hint, nearest, quoted, whole_number
from nomads._base.document import Document
from nomads._base.errors import InputError
from nomads._base.files import typed_path
from nomads._base.grammar import HEADER_KEYS, PLAYER_KEYS, TITLE_KEYS, key_of
from nomads._formats import position_file
from nomads._games.seats import Seats
from nomads._model import record
from nomads._model.game import Game, game, game_names
from nomads._model.openspiel import names_openspiel

_SETTING = r"""["'[]*+\s*+(?P<key>\w[\w "'.-]*+)(?:]++$|\s*+(?P<sign>[:=])\s*+(?P<value>.*))"""


def is_title(line: str) -> bool:
    """`Friday: Anna and Bo` is a title, but `plyers: 3` is a mistake that must be reported."""
    setting = re.match(_SETTING, line)
    if setting is None or (line[0].isdigit() and setting["sign"] == ":"):
        return not line.startswith("{")
    typed = setting["key"].strip("\"' ")
    key, value = key_of(typed), setting["value"] or ""
    if key == "game":
        name = key_of(value.strip("\"',; \t"))
        is_known = names_openspiel(name) or nearest(name, game_names())
        return setting["sign"] == ":" and " " in value and not is_known
    if key in TITLE_KEYS:  # the parser takes one that may go on over several lines
        return not value.startswith(('"""', "'''", "[", "{")) or setting["sign"] == ":"
    if key in PLAYER_KEYS and setting["sign"] == ":":  # as in "Colours: Anna red, Bo blue"
        return not re.fullmatch(r"\[.*|\w++(?:\s*+,\s*+\w++)++", value)
    if key in HEADER_KEYS or key in _keys_of_every_game():
        return False
    is_misspelt = nearest(key, HEADER_KEYS + _keys_of_every_game()) is not None
    if not setting["sign"]:  # like [Friday] or [game night]
        return not is_misspelt and (typed.istitle() or " " in typed)
    if setting["sign"] == "=":  # like Anna = red, Bo = blue
        return not is_misspelt and typed.istitle() and bool(re.match(r"[^\W\d]++,? \w", value))
    is_setting = re.fullmatch(r"[a-z_]+", key) and re.fullmatch(r"\w+|\S+\.json", value)
    return key in game_names() or not is_setting or (value.istitle() and not is_misspelt)


@functools.cache
def _keys_of_every_game() -> list[str]:
    games = _compiled_games()
    return ["phase", *(key for each in games for key in [*option_keys(each), *_table_keys(each)])]


def _compiled_games() -> list[Game]:
    """Rules in Python are run only for a file of their own game."""
    return [game(about["name"]) for about in _core.games()]


def option_keys(of: Game) -> list[str]:
    return list(dict.fromkeys([*of.options, *(["components"] if of.components else [])]))


def _table_keys(of: Game) -> set[str]:
    return set(of.new_state().table())


def game_in(document: Document, folder: Path | None) -> Game:
    """Takes the options out of the entries, and checks the stamps."""
    if not any([document.entries, document.moves, document.titles]):
        raise document.error(f"it is empty. A record starts with a line like game: {_example()}")
    for group in ("options", "table"):  # programs tend to keep these under keys of their own
        if isinstance(document.entries.get(group), dict):
            document.add(document.entries.pop(group))
    document.lift(HEADER_KEYS)
    _check_version(document)
    name = _name_in(document)
    with document.blame("game"):
        default = game(name)
    keys, about = option_keys(default), default._about
    document.lift(keys)
    options = {key: document.entries.pop(key) for key in keys if key in document.entries}
    if isinstance(path := options.get("components"), str):
        if folder is None:
            problem = "no file can be read from here, so give them in full, not as a path"
            raise document.error(f"components: {problem}", "components")
        options["components"] = folder / typed_path(path)
    players = number_in(document, "players", about["min_players"], about["max_players"])
    with document.blame("components"):
        made = game(name, players or len(seats_in(document.entries)) or None, **options)
    _check_stamp(document, made)
    return made


def _check_version(document: Document) -> None:
    known = max(record.VERSION, position_file.NAMED_VERSION)
    if (version := number_in(document, "version", 1, 999_999) or known) > known:
        raise document.error(
            f"it has version {version} of the format, but this nomads knows only up to {known}",
            "version",
        )


def _name_in(document: Document) -> str:
    if (name := document.entries.get("game")) is not None:
        return str(name) if names_openspiel(str(name)) else key_of(str(name))
    # A bare table() does not name its game, but its keys do.
    shared = {of.name: len(document.entries.keys() & _table_keys(of)) for of in _compiled_games()}
    likeliest = [name for name, count in shared.items() if count == max(shared.values())]
    if len(likeliest) == 1:
        return likeliest[0]
    for key in document.entries:
        if key != "game" and nearest(key, ["game"]):
            refuse_key(document, key, ["game"])
    line = f"game: {_example()}" if document.syntax == "record" else f'game = "{_example()}"'
    raise document.error(f"it names no game. Add a line like {line}", "game")


def _example() -> str:
    return game_names()[0]


def _check_stamp(document: Document, made: Game) -> None:
    if (rules := number_in(document, "rules", 1, 999_999)) is not None:
        with document.blame("rules"):
            made._check_stamp({"rules": rules})
    if (fingerprint := document.entries.get("fingerprint")) is not None:
        with document.blame("fingerprint"):
            made._check_stamp({"fingerprint": str(fingerprint).strip().lower()[:80]})


def number_in(document: Document, key: str, least: int, most: int) -> int | None:
    value = document.entries.get(key)
    if isinstance(value, str | float):
        digits = str(value).strip().lower().removesuffix(".0")
        digits = digits.removeprefix("p") if key == "seat" else digits
        value = int(digits) if digits.isdecimal() and len(digits) < 10 else str(value)[:80]
    with document.blame(key):
        return None if value is None else whole_number(key, value, least, most)


def seats_in(table: dict[str, Any]) -> list[Any]:
    """The sections that a table has for its seats, if any."""
    lists = (value for value in table.values() if isinstance(value, list) and value)
    return next((parts for parts in lists if isinstance(parts[0], dict)), [])


def players_in(document: Document, game: Game) -> Seats:
    def listed(key: str) -> list[Any]:
        value = document.entries.get(key)
        if isinstance(value, str):
            return value.split("," if "," in value else None)
        return value if isinstance(value, list) else [] if value is None else [value]

    with document.blame("colors" if "colors" in document.entries else "names"):
        return Seats.of(game.players, listed("names"), listed("colours") or listed("colors"))


def refuse_key(document: Document, key: str, known: list[str]) -> NoReturn:
    problem = f"there is no header line or option {quoted(key)}{hint(key, known)}"
    raise document.error(InputError(problem, unknown=key, hint=nearest(key, known)), key)
