"""Rules in Python, as the extension needs them. docs/own-games.md has the protocol."""

import inspect
import itertools
import json
import re
import traceback
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

from nomads._base.checks import hint, printable, quoted, real_number, whole_number
from nomads._base.errors import InputError, RulesError
from nomads._base.grammar import HEADER_KEYS, TITLE_KEYS

MAX_SEATS = 4
MAX_IDS = 32_000  # an environment lists them in 16 bits
MAX_HIDDEN_MOVES = 8192  # another seat's node has an edge for each
MAX_FEATURES = 4096
MAX_STEPS = 1_000_000

_REQUIRED = ["start", "player", "legal_moves", "play", "scores"]
_OPTIONAL = ["copy", "key", "chances", "information", "resample", "features", "check", "text"]
_PAIRS = [("outcomes", "chances"), ("information", "resample"), ("num_features", "features")]
_HEADER = {*HEADER_KEYS, *TITLE_KEYS, "history"}
_MOVE_NAME = r"""[^#=:/[{"'?][^#=:]*"""  # as a line of a record can hold it
_STEPS_SHOWN = 30

About = dict[str, Any]


def about_of(rules: type) -> About:
    """What a class says of its game. Nothing of it is run."""
    if not isinstance(rules, type):
        raise TypeError(f"expected a class of rules, not an object of {type(rules).__name__}")
    name = getattr(rules, "name", None)
    if not isinstance(name, str) or not re.fullmatch("[a-z][a-z0-9_]{0,79}", name):
        raise ValueError(f'{rules.__name__} needs a name like "my_game", not {name!r}')
    if missing := [method for method in _REQUIRED if not callable(getattr(rules, method, None))]:
        raise ValueError(f"{name}: the rules lack {', '.join(f'{each}()' for each in missing)}")
    seats = getattr(rules, "players", 2)
    counts = list(seats) if isinstance(seats, range | tuple | list) else [seats]
    if not counts or counts not in (
        list(range(low, low + len(counts))) for low in range(2, MAX_SEATS + 2 - len(counts))
    ):
        raise ValueError(f"{name}: players is 2, 3 or 4, or a range of them, not {seats!r}")
    about: About = {"name": name, "credit": (rules.__doc__ or name).strip().partition("\n")[0]}
    about |= {"min_players": counts[0], "max_players": counts[-1]}
    for key in ("rules_version", "features_version"):
        about[key] = whole_number(f"{name}: {key}", getattr(rules, key, 1), 1, 999_999)
    return about


class Rules:
    """One object of rules, with its declarations checked."""

    error_type = RulesError

    def __init__(self, rules: Any, about: About, players: int, options: dict[str, Any]) -> None:
        self.about, self.players, self.options = about, players, options
        self.methods: dict[str, Any] = {
            name: getattr(rules, name, None) for name in _REQUIRED + _OPTIONAL
        }
        try:
            self._read(rules)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{about['name']}: {error}") from None

    @classmethod
    def of_class(cls, rules: type, players: int | None, given: Mapping[str, Any]) -> "Rules":
        about = about_of(rules)
        name, least, most = about["name"], about["min_players"], about["max_players"]
        players = least if players is None else players
        if not least <= players <= most:
            counts = f"{least} to {most}" if least < most else least
            raise ValueError(f"{name} is for {counts} players, not {players}")
        parameters = inspect.signature(rules).parameters
        options = _options(parameters, given)
        seats = {"players": players} if "players" in parameters else {}
        try:
            made = rules(**seats, **options)
        except Exception as error:
            raise _fault(name, "__init__", error) from error
        return cls(made, about, players, options)

    def _read(self, rules: Any) -> None:
        for pair in _PAIRS:
            if len(absent := [name for name in pair if getattr(rules, name, None) is None]) == 1:
                raise ValueError(f"{' and '.join(pair)} go together, but it lacks {absent[0]}")
        moves, outcomes = (
            list(itertools.islice(getattr(rules, name, None) or (), MAX_IDS + 1))
            for name in ("moves", "outcomes")
        )
        if any(
            isinstance(getattr(rules, name, ()), set | frozenset) for name in ("moves", "outcomes")
        ):
            raise ValueError("moves and outcomes are numbered in their order, which a set lacks")
        if not moves:
            raise ValueError("it needs moves, a list of every move of the game")
        if len(moves) + len(outcomes) > MAX_IDS:
            raise ValueError(f"a game has at most {MAX_IDS:,} moves and chance outcomes")
        if self.methods["information"] and len(moves) >= MAX_HIDDEN_MOVES:
            raise ValueError(f"a game that hides something has under {MAX_HIDDEN_MOVES:,} moves")
        if self.methods["information"] and len(outcomes) >= MAX_HIDDEN_MOVES:
            raise ValueError(f"a game that hides something has under {MAX_HIDDEN_MOVES:,} outcomes")
        self.values = moves + outcomes
        self.move_ids, self.outcome_ids = _ids(moves, 0), _ids(outcomes, len(moves))
        self.names = [*map(str, moves), *(f"chance {outcome}" for outcome in outcomes)]
        for name in self.names:
            if not name.isprintable() or not re.fullmatch(_MOVE_NAME, name.strip()):
                raise ValueError(f"a record could not hold a move that is written {quoted(name)}")

        def declared(name: str, usual: int, most: int) -> int:
            value = getattr(rules, name, None)
            return usual if value is None else whole_number(name, value, 1, most)

        self.num_features = declared("num_features", 0, MAX_FEATURES)
        self.max_steps = declared("max_steps", 10_000, MAX_STEPS)
        self.max_lead = declared("max_lead", 0, 2**31 - 1) or None
        self.lead_scale = real_number("lead_scale", getattr(rules, "lead_scale", 4), 1e-6, 1e9)

    def text(self, table: Mapping[str, Any]) -> str | None:
        """The position of this table in the game's own words, if it has any that a seat may see."""
        is_view = "seat" in table and self.methods["information"]
        if not self.methods[method := "information" if is_view else "text"]:
            return None
        try:
            state, values = self.methods["start"](), dict(zip(self.names, self.values, strict=True))
            for step in table["history"]:
                played = self.methods["play"](state, values[step])
                state = state if played is None else played
            return str(self.methods[method](state, *([table["seat"]] if is_view else [])))
        except Exception as error:
            raise _fault(self.about["name"], method, error) from error

    def fault(self, method: str, problem: Exception | str, history: Sequence[int]) -> RulesError:
        """For the extension to raise."""
        steps = ["..."] * (len(history) > _STEPS_SHOWN)
        steps += [self.names[step] for step in history[-_STEPS_SHOWN:]]
        place = f"after: {', '.join(steps)}" if steps else "at the start"
        return _fault(self.about["name"], method, problem, f" ({place})")


def _fault(game: str, method: str, problem: Exception | str, place: str = "") -> RulesError:
    what = problem
    if isinstance(problem, Exception):
        what = f"raised {problem!r}"
        for frame in traceback.extract_tb(problem.__traceback__)[-1:]:
            what += f" at {Path(frame.filename).name}:{frame.lineno}"
    error = RulesError(printable(f"{game}: {method}() {what}{place}"))
    error.game, error.method = game, method
    error.__cause__ = problem if isinstance(problem, Exception) else None
    return error


def _ids(values: list[Hashable], first: int) -> dict[Hashable, int]:
    ids = {value: number for number, value in enumerate(values, first)}
    for number, value in enumerate(values, first):
        if ids[value] != number:
            raise ValueError(f"{value!r} is listed twice")
    return ids


def _options(
    parameters: Mapping[str, inspect.Parameter], given: Mapping[str, Any]
) -> dict[str, Any]:
    """Those of the constructor, each of the type of its default. They may be given as text."""
    options = {}
    for key, parameter in parameters.items():
        if key == "players":
            continue
        if key in _HEADER or type(parameter.default) not in (bool, int, float, str):
            raise ValueError(
                f"{quoted(key)} cannot be an option: it needs a name that no file's header has, "
                "and a number, a bool or text as its default"
            )
        options[key] = parameter.default
    for key, value in given.items():
        if key not in options:
            raise InputError(f"there is no option {quoted(key)}{hint(key, options)}", field=key)
        kind, read = type(options[key]), value
        if isinstance(value, str) and kind is not str:
            try:
                read = json.loads(value.lower())
            except (ValueError, RecursionError):
                read = None
        if type(read) is not kind and (type(read), kind) != (int, float):
            problem = f"{key}: expected a value like {options[key]!r}, not {quoted(value)}"
            raise InputError(problem, field=key)
        options[key] = kind(read)
    return options
