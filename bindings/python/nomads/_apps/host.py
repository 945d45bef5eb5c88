"""A game between people and agents, or one that a person follows. It does no input or output."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from nomads import _core
from nomads._agents.agent import Chooser, blame_agent, checked_choice
from nomads._agents.registry import make_agent
from nomads._agents.spec import Spec
from nomads._formats.session import Session
from nomads._model.game import Move
from nomads._model.state import State, View, movers_view


class Step(NamedTuple):
    player: int | None
    move: Move
    """As the viewer saw it."""
    forced: bool


class Host:
    """`agents` is by seat. The session then holds every card, and the host deals from the seed.

    With None for `agents` it follows a real game: a person enters every step, chance included.
    """

    def __init__(self, session: Session, agents: Mapping[int, Spec] | None, seed: int) -> None:
        self.session, self.agents, self.deals = session, agents or {}, agents is not None
        self._seed = seed
        self._informed: dict[int, tuple[Chooser, int]] = {}  # each with the steps it has observed

    @property
    def viewer(self) -> int | None:
        """The person who is to move or moved last. None shows all that the session holds."""
        people = [seat for seat in range(self.session.game.players) if seat not in self.agents]
        if not self.deals or not people:
            return None
        steps = self.session.steps() if len(people) > 1 else ()
        movers = [people[0], *(before.player for before, _ in steps), self.session.position.player]
        return next(seat for seat in reversed(movers) if seat in people)

    @property
    def seen(self) -> State | View:
        """A copy of the position, without the secrets that the viewer may not see."""
        position, seat = self.session.position.copy(), self.viewer
        return position if isinstance(position, View) or seat is None else position.view(seat)

    def asks(self, position: State | View) -> bool:
        """Whether a person has a choice to enter there."""
        entered = not self.deals if position.player is None else position.player not in self.agents
        return entered and len(position._next_moves()) > 1

    def play(self, move: Move | str) -> Step:
        before, seat = self.session.position.copy(), self.viewer
        seen = self.session.play(move)
        if isinstance(before, State) and seat is not None:
            seen = before.observed(seen, seat)
        return Step(before.player, seen, len(before._next_moves()) == 1)

    def play_forced(self) -> list[Step]:
        """Deals, and makes the moves that are nobody's choice."""
        steps: list[Step] = []
        while True:
            position = self.session.position
            if self.deals and isinstance(position, State) and position.chances():
                steps += map(self.play, position.copy().deal(self._seed))
            elif len(moves := position._next_moves()) == 1:
                steps.append(self.play(moves[0]))
            else:
                return steps

    def let_agent_move(self) -> Step:
        position = self.session.position
        if position.player is None or position.player not in self.agents:
            raise ValueError("no agent is to move")
        chooser, spec = self._inform(position.player), self.agents[position.player]
        return self.play(checked_choice(chooser, spec.text, movers_view(position)))

    def advance(self) -> Iterator[Step]:
        """Plays on until a person has a choice, or the game is over."""
        yield from self.play_forced()
        while self.session.position.player in self.agents:
            yield self.let_agent_move()
            yield from self.play_forced()
        for seat in self.agents:
            self._inform(seat)

    def undo(self) -> Move:
        """Goes back to a person's last choice, and returns the move that was made there."""
        taken_back = self.session.undo(self.asks)
        self._informed.clear()
        return taken_back

    def _inform(self, seat: int) -> Chooser:
        """The seat's agent, once it has observed every step. One that fails is made anew."""
        spec = self.agents[seat]
        known = self._informed.pop(seat, None)
        chooser, observed = known or (make_agent(spec, _core.mix(self._seed, seat)), 0)
        if callable(observe := getattr(chooser, "observe", None)):
            with blame_agent(spec.text):
                for move in self.session.seen_by(seat).moves[observed:]:
                    observe(move)
        self._informed[seat] = chooser, len(self.session.moves)
        return chooser
