"""A game as its moves."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from nomads._model.game import Game, Move
from nomads._model.state import State, View

VERSION = 1


@dataclass(frozen=True, slots=True)
class Record:
    """Every step of a game, chance included. `str(record)` is the text that `nomads.load` reads."""

    game: Game
    moves: tuple[Move, ...]
    seat: int | None = None
    """If set, the moves are as this seat saw them, with `?` for the others' cards."""

    def replay(self, steps: int | None = None) -> State | View:
        """The position after the first `steps` moves, or after all of them."""
        start = self.game.new_state()
        position = start if self.seat is None else start.view(self.seat)
        for move in self.moves[:steps]:
            position.play(move)
        return position

    def __str__(self) -> str:
        header = header_of(self.game, self.seat, VERSION)
        lines = [f"{key}: {_header_value(value)}" for key, value in header.items()]
        return "".join(f"{line}\n" for line in [*lines, *self.moves])

    def __repr__(self) -> str:
        return f"<Record of {self.game.name}, {self.game.players} players, {len(self.moves)} steps>"


def header_of(game: Game, seat: int | None, version: int) -> dict[str, Any]:
    """What a record or a position file says of its game."""
    stamp = game._stamp()
    header = {"game": game.name, "players": game.players, **game.options}
    if "components" in header:
        header["components"] = game._components_path or header["components"]
    if seat is not None:
        header["seat"] = seat
    header |= {"version": version, "rules": stamp["rules"]}
    if game._facts.fingerprint:
        header["fingerprint"] = stamp["fingerprint"]
    return header


def _header_value(value: Any) -> str:
    plain = isinstance(value, str) and re.fullmatch(r"[\w./-]+", value)
    return value if plain else json.dumps(value)
