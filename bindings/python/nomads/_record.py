"""A game as its moves."""

from __future__ import annotations

import json
from dataclasses import dataclass

from nomads._game import Game, Move
from nomads._state import State, View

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
        return "".join(f"{line}\n" for line in [*header_lines(self.game, self.seat), *self.moves])

    def __repr__(self) -> str:
        return f"<Record of {self.game.name}, {self.game.players} players, {len(self.moves)} steps>"


def header_lines(game: Game, seat: int | None) -> list[str]:
    stamp = game._stamp()
    header = {"game": game.name, "players": game.players, **game.options}
    if "components" in header:
        header["components"] = game._components_path or header["components"]
    if seat is not None:
        header["seat"] = seat
    header |= {"version": VERSION, "rules": stamp["rules"]}
    if game._facts.fingerprint:
        header["fingerprint"] = stamp["fingerprint"]
    return [
        f"{key}: {value if isinstance(value, str) else json.dumps(value)}"
        for key, value in header.items()
    ]
