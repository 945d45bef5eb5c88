"""Games and their moves."""

from __future__ import annotations

import functools
import json
import operator
import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np

from nomads import _core
from nomads._base.checks import counted, native_text, printable, quoted, seed_of, whole_number
from nomads._base.document import json_file
from nomads._base.errors import reworded
from nomads._base.files import composed, read_text, typed_path
from nomads._base.grammar import MAX_NESTING
from nomads._model.registry import Source, find_rules, loaded_games, with_modules
from nomads._model.state import State, View

_STAMP_VERSIONS = {"rules": "rules", "features": "feature layout"}


@dataclass(frozen=True, order=True, slots=True)
class Move:
    """A decision or a chance outcome. `str(move)` is its notation, and `int(move)` its id."""

    id: int
    text: str

    def __str__(self) -> str:
        return self.text

    def __index__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"<Move {self.text}>"

    def __format__(self, layout: str) -> str:
        return format(self.text, layout)


def _with_composed_names(part: Any, depth: int = 0) -> Any:
    """As they will be read from a record. The game itself refuses deeper nesting."""
    if isinstance(part, str):
        return composed(part)
    if depth < MAX_NESTING and isinstance(part, dict):
        named = ((_with_composed_names(key), item) for key, item in part.items())
        return {key: _with_composed_names(item, depth + 1) for key, item in named}
    if depth < MAX_NESTING and isinstance(part, list | tuple):
        return [_with_composed_names(item, depth + 1) for item in part]
    return part


class Game:
    """The rules of one game, for a player count and options. Make one with `nomads.game`."""

    def __init__(self, name: str, players: int | None, options: Mapping[str, Any]) -> None:
        options = _with_composed_names(dict(options))
        self._rules, self._source = find_rules(name, players, options)
        self._native = (
            _core.Game(self._rules) if self._rules else _core.Game(name, players, options)
        )
        self._facts = self._native.facts
        self._about = self._facts.about
        self._identity = (self.name, self.players, json.dumps(self.options, sort_keys=True))
        self._components_path: str | None = None
        self._moves: list[Move | None] = [None] * self._facts.num_ids  # _core reads it too

    @property
    def name(self) -> str:
        return str(self._about["name"])

    @property
    def players(self) -> int:
        return self._facts.players

    @property
    def options(self) -> dict[str, Any]:
        """Every option, in a form that `nomads.game` takes."""
        return self._facts.options

    @functools.cached_property
    def _default_options(self) -> dict[str, Any]:
        return Game(self.name, self.players, {}).options

    def _changed_options(self) -> dict[str, Any]:
        defaults = self._default_options
        return {key: value for key, value in self.options.items() if value != defaults.get(key)}

    @property
    def components(self) -> dict[str, Any]:
        """The board, tiles and cards in use, as a components file has them. Empty if none."""
        return self._facts.components or {}

    @property
    def num_moves(self) -> int:
        """Decisions have the ids below this. Chance outcomes follow."""
        return self._facts.num_moves

    @property
    def num_features(self) -> int:
        return 64 * self._facts.feature_words

    def move(self, move: Move | str | SupportsIndex) -> Move:
        """The move with this id or notation."""
        if isinstance(move, Move):
            if 0 <= move.id < self._facts.num_ids and self._move(move.id).text == move.text:
                return move
            move = move.text  # it is another game's, where ids may mean something else
        if isinstance(move, str):
            try:
                return self._move(self._native.parse(move.encode(errors="replace")))
            except ValueError as error:
                raise reworded(error, f"{quoted(move)}: {error}") from None
        try:
            number = operator.index(move)
        except TypeError:
            raise ValueError(f"a move is a Move, its text or its id, not {move!r}") from None
        if not 0 <= number < self._facts.num_ids:
            raise ValueError(
                f"there is no move {number}: decisions have ids below {self.num_moves}"
            )
        return self._move(number)

    def new_state(self) -> State:
        """The start of a game, before any card is drawn."""
        return State(self, self._native.start())

    def from_table(self, table: Mapping[str, Any]) -> State | View:
        """The position that `table()` described: a View if it has a `seat`, and else a State."""
        position = self._from_table(table)
        if note := cards_dropped(table, position):
            warnings.warn(note, stacklevel=2)
        return position

    def _from_table(self, table: Mapping[str, Any]) -> State | View:
        if not isinstance(table, Mapping):
            raise ValueError(f"a table is a dict, not {type(table).__name__}")
        if any(str(key).strip().lower() == "seat" for key in table):
            return View(self, self._native.view_from(dict(table)))
        return State(self, self._native.state_from(dict(table)))

    def check(self, games: int = 20, *, seed: int = 1) -> None:
        """Plays random games under the conformance suite. A ValueError names the first fault."""
        self._native.check_conformance(whole_number("games", games, 1, 10**6), seed_of(seed))

    @property
    def _score_type(self) -> type[Any]:
        """Of arrays. Rules in Python may give fractions."""
        return np.float64 if self._rules else np.int32

    def _plays_like(self, other: Game) -> bool:
        """A class that is registered again gives an equal game, whose rules may differ."""
        return self == other and self._source.rules is other._source.rules

    def _require_features(self) -> None:
        if not self.num_features:
            raise ValueError(f"{self.name} has no features, so there is nothing to learn from")

    @property
    def _title(self) -> str:
        return self.name.replace("_", " ").title() if self.name.isidentifier() else self.name

    def _move(self, number: int) -> Move:
        move = self._moves[number] if 0 <= number < len(self._moves) else None
        if move is None:  # `name` refuses an id that is out of range
            move = self._moves[number] = Move(number, self._native.name(number))
        return move

    def _stamp(self) -> dict[str, Any]:
        """What a stored file says of the game that it was made for."""
        return {
            "game": self.name,
            "players": self.players,
            "options": {key: value for key, value in self.options.items() if key != "components"},
            "rules": self._about["rules_version"],
            "features": self._about["features_version"],
            "fingerprint": f"{self._facts.fingerprint:016x}",
        }

    def _check_stamp(self, stamp: Mapping[str, Any]) -> None:
        """Raises unless each key that the stamp has fits this game."""
        own, options = self._stamp(), stamp.get("options")
        if isinstance(options, dict) and own["options"].keys() - options.keys():
            # An option that was added after the file was written has its default there.
            stamp = {**stamp, "options": self._default_options | options}
        for key in own.keys() & stamp.keys() & _STAMP_VERSIONS.keys():
            if stamp[key] not in range(1, own[key] + 1) and stamp.get("game") in (None, self.name):
                raise ValueError(
                    f"it has version {printable(stamp[key])} of the {_STAMP_VERSIONS[key]}, but "
                    f"this nomads knows only up to version {own[key]}"
                )
        for key, what in [("game", "{}"), ("players", "{} players"), ("options", "the options {}")]:
            if stamp.get(key, own[key]) != own[key]:
                made_for, wanted = what.format(printable(stamp[key])), what.format(own[key])
                raise ValueError(f"it was made for {made_for}, not {wanted}")
        if stamp.get("fingerprint", own["fingerprint"]) != own["fingerprint"]:
            raise ValueError(
                f"it was made for other components (fingerprint {printable(stamp['fingerprint'])}, "
                f"not {own['fingerprint']})"
            )

    def _check_whole_stamp(self, stamp: Mapping[str, Any]) -> None:
        if missing := sorted(self._stamp().keys() - stamp.keys()):
            raise ValueError(f"its stamp lacks {', '.join(missing)}")
        self._check_stamp(stamp)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        return (
            _unpickled,
            (with_modules(self._source, self._native), self.name, self.players, self.options),
            {"_components_path": self._components_path},
        )

    def __deepcopy__(self, memo: object) -> Game:
        return self

    def __repr__(self) -> str:
        options = self.options
        if self._components_path:
            options["components"] = self._components_path
        listed = "".join(f", {key}={value!r}" for key, value in options.items())
        return f"nomads.game({self.name!r}, players={self.players}{listed})"


def _unpickled(source: Source, name: str, players: int, options: Mapping[str, Any]) -> Game:
    source.install()
    return Game(name, players, options)


def unknown_cards(part: Any) -> int:
    """How many a table, or a part of one, has."""
    if isinstance(part, Mapping | list | tuple):
        return sum(map(unknown_cards, part.values() if isinstance(part, Mapping) else part))
    return int(isinstance(part, str) and part.strip().startswith("?"))


def cards_dropped(table: Mapping[str, Any], position: State | View) -> str | None:
    """What to say if the table names cards that its view cannot hold."""
    if not isinstance(position, View) or not position.game._facts.hidden:
        return None
    if (count := unknown_cards(position.table()) - unknown_cards(table)) <= 0:
        return None
    cards = counted(count, "card")
    return f"the table names {cards} that seat {position.seat} cannot see, taken here as unknown"


def game(name: str, players: int | None = None, **options: Any) -> Game:
    """A game by name: "assyria", "origin", "connect_four", one that was registered, or one of
    OpenSpiel's, like "openspiel:hex(board_size=5)".

    `players` is 2 unless given. Options are keywords; `components` is the path of a JSON file.
    """
    name = native_text("the game's name", name)
    if players is not None:
        try:
            players = whole_number("players", players, -(2**31), 2**31 - 1)
        except ValueError:  # the game itself says which counts it takes
            raise ValueError(f"players must be a whole number of seats, not {players!r}") from None
    path = options.get("components")
    if isinstance(path, str | os.PathLike):
        # First without the file, so that other faults are not blamed on it.
        Game(name, players, options | {"components": None})
        if not path:
            raise ValueError("components: expected the path of a file")
        path = typed_path(path)
        file = json_file(read_text(path), printable(path))
        with file.blame("components"):
            made = Game(name, players, options | {"components": file.entries})
        made._components_path = os.fspath(path.resolve())
    else:
        made = Game(name, players, options)
    for warning in made._facts.warnings:
        warnings.warn(warning, stacklevel=2)
    return made


def game_names() -> list[str]:
    return [about["name"] for about in loaded_games()]


def game_of(given: Game | str, players: int | None = None, **options: Any) -> Game:
    """For functions that take a game or its name."""
    if not isinstance(given, Game):
        return game(given, players, **options)
    if options or players not in (None, given.players):
        raise ValueError(
            "give the players and options to nomads.game, or else give the game by name"
        )
    return given


def require_same_game(game: Game, other: Game, name: str) -> None:
    if other != game:
        try:
            game._check_stamp(other._stamp())
        except ValueError as error:
            raise ValueError(f"{name} is from another game: {error}") from None
        raise ValueError(f"{name} is from another game: its components differ")


def state_of(game: Game, given: object, name: str) -> State:
    """A copy of a caller's state, which must be of this game. Errors call it `name`."""
    if isinstance(given, View):
        raise ValueError(f"{name} is a view, not a state: view.sample(seed) deals what it lacks")
    if not isinstance(given, State):
        raise TypeError(f"{name} must be a State, not {type(given).__name__}")
    require_same_game(game, given.game, name)
    return given.copy()
