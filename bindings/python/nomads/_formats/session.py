"""A game in progress."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Iterable, Iterator, Mapping
from typing import SupportsIndex

from nomads._base.grammar import key_of
from nomads._formats.position_file import players_header, position_text
from nomads._games.kit import kit_of
from nomads._games.seats import UNNAMED, Seats
from nomads._model.game import Game, Move, cards_dropped
from nomads._model.record import Record
from nomads._model.state import State, Table, View


class Session:
    """A starting position, the moves made since, and the position that they reach.

    If the start is a View, the moves are as its seat saw them. Change `moves` and `position` only
    through `play`. A pile that had to be guessed yields to the cards that come up: `start` is then
    revised, and `given` stays as it was.
    """

    def __init__(
        self,
        start: State | View,
        moves: Iterable[Move | str] = (),
        seats: Seats = UNNAMED,
        assumed: Mapping[str, str] = {},
    ) -> None:
        self.given = self.start = start.copy()
        self.position = start.copy()
        self.seats = seats
        self.assumed = assumed
        """What was taken for granted, in words, by the key that the table lacked."""
        self.guessed = assumed.keys() & set(kit_of(self.game.name)._piles)
        self.moves: list[Move] = []
        for move in moves:
            self.play(move)

    @classmethod
    def from_table(cls, game: Game, table: Table) -> Session:
        start = game._from_table(table)
        written = {key_of(key) for key, value in table.items() if value is not None}
        assumed = {
            key: f"{key} is left out, so {consequence}"
            for key, consequence in kit_of(game.name)._assumptions(start.table(), written)
            if key not in written
        }
        if dropped := cards_dropped(table, start):
            assumed["hidden_cards"] = dropped
        return cls(start, assumed=assumed)

    @property
    def game(self) -> Game:
        return self.start.game

    @property
    def seat(self) -> int | None:
        """The seat that the game is seen from, or None if every card is known."""
        return self.start.seat if isinstance(self.start, View) else None

    @property
    def notes(self) -> list[str]:
        return list(self.assumed.values())

    def copy(self) -> Session:
        twin = copy.copy(self)
        twin.position, twin.moves = self.position.copy(), list(self.moves)
        return twin

    def cut(self, steps: int) -> Session:
        """The same game, up to so many steps."""
        return Session(self.given, self.moves[:steps], self.seats, self.assumed)

    def leads_to(self, other: Session) -> bool:
        """Whether the other is the same game, as far on or further."""
        return self.given == other.given and self.moves == other.moves[: len(self.moves)]

    def next_moves(self) -> list[Move]:
        """Every step that may come next, whatever the guessed piles hold."""
        positions = [self.position, *(position for _, position in self._other_guesses())]
        return sorted({move for position in positions for move in position._next_moves()})

    def is_forced(self, position: State | View) -> bool:
        """Whether just one step can follow this position of the game."""
        return len(position._next_moves()) == 1 and not (self.guessed and position.player is None)

    def play(self, move: Move | str | SupportsIndex) -> Move:
        """Plays a decision or a chance outcome. If it is illegal: ValueError, and no change."""
        try:
            self.position.play(move)
        except ValueError:
            for start, position in self._other_guesses():
                if self.position._id_of(move) in map(int, position._next_moves()):
                    position.play(move)
                    self.start, self.position = start, position
                    break
            else:
                raise
        self.moves.append(self.game.move(move))
        return self.moves[-1]

    def _other_guesses(self) -> Iterator[tuple[State | View, State | View]]:
        """At a chance step, other starts that allow the moves so far, with where they lead."""
        if not self.guessed or self.position.player is not None:
            return
        kit, moves = kit_of(self.game.name), list(map(str, self.moves))
        for table in kit._guesses(self.start.table(), self.guessed, moves, self.position.table()):
            with contextlib.suppress(ValueError):
                other = Session(self.game.from_table(table), self.moves)
                yield other.start, other.position

    def steps(self) -> Iterator[tuple[State | View, Move]]:
        """Each move, with a copy of the position before it."""
        position = self.start.copy()
        for move in self.moves:
            yield position.copy(), move
            position.play(move)

    def record(self) -> Record:
        return Record(self.game, tuple(self.moves), self.seat, self.start)

    def rename(self, names: list[str] | None, colours: list[str] | None) -> None:
        """None leaves those as they are."""
        self.seats = Seats.of(
            self.game.players,
            self.seats.names if names is None else names,
            self.seats.colours if colours is None else colours,
        )

    def seen_by(self, seat: int) -> Session:
        """The same game as one seat saw it."""
        moves = self.record().seen_by(seat).moves
        if isinstance(self.given, View):
            return self.copy()
        return Session(self.given.view(seat), moves, self.seats, self.assumed)

    def text(self) -> str:
        """What `parse` reads back: a record, or else a position followed by moves."""
        record = Record(self.game, tuple(self.moves), self.seat)
        if self.given == record.replay(0):
            return record._text(players_header(self.seats))
        start = position_text(self.given, self.guessed, self.seats)
        return start + "".join(f"{move}\n" for move in self.moves)
