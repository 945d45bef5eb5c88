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
    start: State | View | None = None
    """The position before the first move, if that is not the start of the game."""

    def __post_init__(self) -> None:
        if (start := self.start) is None:
            return
        if not isinstance(start, State | View) or start.game != self.game:
            raise ValueError(f"a record of {self.game!r} cannot start from {start!r}")
        if isinstance(start, View) and start.seat != self.seat:
            raise ValueError(f"a record that starts from this view needs seat={start.seat}")
        if isinstance(start, State) and self.seat is not None:
            start = start.view(self.seat)
        object.__setattr__(self, "start", start.copy())

    def replay(self, steps: int | None = None) -> State | View:
        """The position after the first `steps` moves, or after all of them."""
        position = self.game.new_state() if self.start is None else self.start.copy()
        if isinstance(position, State) and self.seat is not None:
            position = position.view(self.seat)
        for move in self.moves[:steps]:
            position.play(move)
        return position

    def seen_by(self, seat: int) -> Record:
        """The same game as one seat saw it, with nothing that the seat did not know."""
        state = self.replay(0)
        if isinstance(state, View):
            if seat != self.seat:
                raise ValueError(
                    f"the game was written down by seat {self.seat}, "
                    f"so it does not say what seat {seat} knew"
                )
            return self
        seat, seen = state._seat(seat), []
        for move in self.moves:
            seen.append(state.observed(move, seat))
            state.play(move)
        return Record(self.game, tuple(seen), seat, self.start)

    def __str__(self) -> str:
        return self._text({})

    def _text(self, more: dict[str, Any]) -> str:
        header = header_of(self.game, self.seat, VERSION) | more
        if self.start is not None:  # a position file, in its form as JSON
            entries = header | self.start.table() | {"moves": list(map(str, self.moves))}
            lines = [f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
            return "{\n" + ",\n".join(lines) + "\n}\n"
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
    return value if plain else json.dumps(value, ensure_ascii=not isinstance(value, list))
