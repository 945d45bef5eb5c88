"""A game in progress."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import SupportsIndex

from nomads._formats.position_file import position_text
from nomads._model.game import Game, Move
from nomads._model.record import Record
from nomads._model.state import State, View


class Session:
    """A starting position, the moves made since, and the position that they reach.

    If the start is a View, the moves are as its seat saw them. Change `moves` and `position` only
    through `play` and `undo`.
    """

    def __init__(self, start: State | View, moves: Iterable[Move | str] = ()) -> None:
        self.start = start.copy()
        self.position = start.copy()
        self.moves: list[Move] = []
        for move in moves:
            self.play(move)

    @property
    def game(self) -> Game:
        return self.start.game

    @property
    def seat(self) -> int | None:
        """The seat that the game is seen from, or None if every card is known."""
        return self.start.seat if isinstance(self.start, View) else None

    def play(self, move: Move | str | SupportsIndex) -> Move:
        """Plays a decision or a chance outcome. If it is illegal: ValueError, and no change."""
        self.position.play(move)
        self.moves.append(self.game.move(move))
        return self.moves[-1]

    def undo(self, is_choice: Callable[[State | View], bool]) -> Move:
        """Goes back to the last position that was a choice, and returns the move made there."""
        choices = [(n, before) for n, (before, _) in enumerate(self.steps()) if is_choice(before)]
        if not choices:
            raise ValueError("there is no move to take back")
        kept, self.position = choices[-1]
        move, self.moves = self.moves[kept], self.moves[:kept]
        return move

    def steps(self) -> Iterator[tuple[State | View, Move]]:
        """Each move, with a copy of the position before it."""
        position = self.start.copy()
        for move in self.moves:
            yield position.copy(), move
            position.play(move)

    def seen_by(self, seat: int) -> Session:
        """The same game as one seat saw it."""
        if isinstance(self.start, View):
            if seat != self.seat:
                raise ValueError(
                    f"the game was written down by seat {self.seat}, "
                    f"so it does not say what seat {seat} knew"
                )
            return Session(self.start, self.moves)
        seen, state = Session(self.start.view(seat)), self.start.copy()
        for move in self.moves:
            seen.play(state.observed(move, seat))
            state.play(move)
        return seen

    def text(self) -> str:
        """What `parse` reads back: a record, or else a position followed by moves."""
        record = Record(self.game, tuple(self.moves), self.seat)
        if self.start == record.replay(0):
            return str(record)
        return position_text(self.start) + "".join(f"{move}\n" for move in self.moves)
