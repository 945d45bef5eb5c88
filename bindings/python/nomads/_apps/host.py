"""A game between a person and agents, or one that a person follows. It does no input or output."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from nomads._advice.adviser import Adviser
from nomads._agents.agent import blame_agent, checked_choice, reset_agent
from nomads._agents.registry import make_agent
from nomads._formats.session import Session
from nomads._model.game import Move
from nomads._model.state import State, View, movers_view


@dataclass(frozen=True, slots=True)
class Step:
    player: int | None
    move: Move
    """As the person saw it."""
    forced: bool


class Opponent:
    def __init__(self, adviser: Adviser) -> None:
        self.spec, self._seed = str(adviser.spec), adviser.seed
        self._agent = adviser.chooser or make_agent(adviser.spec, adviser.seed)

    def choose(self, view: View) -> Move:
        return checked_choice(self._agent, self.spec, view)

    def reset(self) -> None:
        with blame_agent(self.spec):
            reset_agent(self._agent, self._seed)

    def observe(self, move: Move) -> None:
        if callable(observe := getattr(self._agent, "observe", None)):
            with blame_agent(self.spec):
                observe(move)


class Host:
    """With opponents the session holds every card, and the host deals. With none, the person
    enters every step, chance included."""

    def __init__(
        self, session: Session, seat: int | None, opponents: Mapping[int, Opponent], seed: int
    ) -> None:
        self.session, self.seat, self.opponents = session, seat, opponents
        self._seed = seed
        self._brief_opponents()

    @property
    def seen(self) -> State | View:
        """The position, without the secrets that the person may not see."""
        position = self.session.position
        if isinstance(position, State) and self.opponents and self.seat is not None:
            return position.view(self.seat)
        return position

    def play(self, move: Move | str) -> Step:
        before = self.session.position.copy()
        played = seen = self.session.play(move)
        if isinstance(before, State) and self.opponents and self.seat is not None:
            seen = before.observed(played, self.seat)
            for seat, opponent in self.opponents.items():
                opponent.observe(before.observed(played, seat))
        return Step(before.player, seen, len(before._next_moves()) == 1)

    def advance(self) -> Iterator[Step]:
        """Plays on until the person has a choice, or the game is over."""
        while not (position := self.session.position).is_over and not self._asks(position):
            moves = position._next_moves()
            if len(moves) == 1:
                yield self.play(moves[0])
            elif position.player is not None:
                yield self.play(self.opponents[position.player].choose(movers_view(position)))
            elif isinstance(position, State):
                yield from map(self.play, position.copy().deal(self._seed))

    def undo(self) -> Move:
        """Goes back to the person's last choice, and returns the move that was made there."""
        taken_back = self.session.undo(self._asks)
        self._brief_opponents()
        return taken_back

    def _asks(self, position: State | View) -> bool:
        is_the_persons = not self.opponents or position.player == self.seat
        return is_the_persons and len(position._next_moves()) > 1

    def _brief_opponents(self) -> None:
        for seat, opponent in self.opponents.items():
            opponent.reset()
            for move in self.session.seen_by(seat).moves:
                opponent.observe(move)
