"""A game between people and agents, or one that a person follows. It does no input or output."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from nomads import _core
from nomads._advice.advice import Line
from nomads._agents.agent import Chooser, blame_agent, checked_choice
from nomads._agents.registry import make_agent
from nomads._agents.spec import Spec
from nomads._apps.lines import Lines
from nomads._base.checks import quoted
from nomads._formats.load.moves import meant_by, readings, typed_entries
from nomads._formats.session import Session
from nomads._model.game import Move
from nomads._model.state import State, View, movers_view


class Step(NamedTuple):
    """As the viewer saw it."""

    before: State | View
    move: Move
    forced: bool

    @property
    def player(self) -> int | None:
        return self.before.player


class Host:
    """`agents` is by seat. The session then holds every card, and the host deals from the seed.

    With None for `agents` it follows a real game: a person enters every step, chance included.
    The session ends at the position that is shown, and `lines` keeps what was played beyond it.
    """

    def __init__(self, session: Session, agents: Mapping[int, Spec] | None, seed: int) -> None:
        self.session, self.agents, self.deals = session, agents or {}, agents is not None
        self.lines = Lines(session)
        self._seed = seed
        self._informed: dict[int, tuple[Chooser, int]] = {}  # each with the steps it has observed
        self._forced: list[Move] = []  # played for a person since the last entry

    def copy(self) -> Host:
        twin = copy.copy(self)
        twin.session, twin.lines = self.session.copy(), self.lines.copy()
        twin._forced = list(self._forced)
        return twin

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

    def is_entered(self, position: State | View) -> bool:
        """Whether the next step there is a person's to enter."""
        if position.player is None:
            return not self.deals and not position.is_over
        return position.player not in self.agents

    def asks(self, position: State | View) -> bool:
        """Whether a person has a choice to enter there."""
        return self.is_entered(position) and not self.session.is_forced(position)

    def play(self, move: Move | str) -> Step:
        before, seen = self.session.position.copy(), self.seen
        played = self.session.play(move)
        self.lines.follow(self.session)
        if isinstance(before, State) and isinstance(seen, View):
            played = before.observed(played, seen.seat)
        return Step(seen, played, self.session.is_forced(before))

    def enter(self, entry: str, goes_on_a_list: bool = False) -> Step | None:
        """Plays a move as a person typed it. None if it was forced, and is already played."""
        session = self.session
        fitting = meant_by(entry, legal := session.next_moves(), session.game)
        done = meant_by(entry, self._forced, session.game)
        if done and (goes_on_a_list or not fitting):
            del self._forced[: self._forced.index(done[0]) + 1]
            return None
        if session.position.player in self.agents:
            raise ValueError(
                session.seats.named(f"seat {session.position.player} is played by an agent")
            )
        if len(fitting) > 1:
            raise ValueError(f"{quoted(entry)} could be {', '.join(map(str, fitting))}")
        meant = fitting or readings(entry, legal, session.game)  # for the error to name
        step = self.play(min(meant) if meant else entry)
        self._forced = []
        return step

    def enter_line(self, line: str) -> list[Step]:
        """Plays each move of the line, and the forced ones whether it lists them or not."""
        steps: list[Step] = []
        for number, entry in enumerate(typed_entries(self.session.game, line) or [line]):
            steps += filter(None, [self.enter(entry, number > 0)])
            steps += self.play_forced()
        return steps

    def play_forced(self) -> list[Step]:
        """Deals, and makes the moves that are nobody's choice."""
        steps: list[Step] = []
        while True:
            position = self.session.position
            if self.deals and isinstance(position, State) and position.chances():
                steps += map(self.play, position.copy().deal(self._seed))
            elif self.session.is_forced(position):
                (move,) = position._next_moves()
                self._forced += [move] * self.is_entered(position)
                steps.append(self.play(move))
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

    def choices(self) -> list[int]:
        """The steps of the current line at which a person chose."""
        steps = enumerate(self.lines.current.steps())
        return [step for step, (before, _) in steps if self.asks(before)]

    def undo(self) -> Move:
        """Goes back to a person's last choice, and returns the move that was made there."""
        if not (earlier := [step for step in self.choices() if step < len(self.session.moves)]):
            raise ValueError("there is no move to take back")
        self.go(earlier[-1])
        return self.lines.current.moves[earlier[-1]]

    def redo(self) -> Move:
        """Goes on along the line to a person's next choice, and returns the first move."""
        here, line = len(self.session.moves), self.lines.current.moves
        if here == len(line):
            raise ValueError("there is no move to play again")
        self.go(next((step for step in self.choices() if step > here), len(line)))
        return line[here]

    def go(self, step: int) -> None:
        """Shows the current line after so many steps, or where somebody next has a choice."""
        line = self.lines.current
        self.go_on_from(line.cut(step))
        for move in line.moves[step:]:
            position = self.session.position
            is_dealt = self.deals and position.player is None
            if not is_dealt and not self.session.is_forced(position):
                break
            self.session.play(move)

    def go_on_from(self, session: Session) -> None:
        self.session, self._forced = session, []
        self.lines.follow(session)
        self._informed.clear()

    def _inform(self, seat: int) -> Chooser:
        """The seat's agent, once it has observed every step. One that fails is made anew."""
        spec = self.agents[seat]
        known = self._informed.pop(seat, None)
        chooser, observed = known or (make_agent(spec, _core.mix(self._seed, seat)), 0)
        if callable(observe := getattr(chooser, "observe", None)):
            with blame_agent(spec.text):
                for move in self.session.record().seen_by(seat).moves[observed:]:
                    observe(move)
        self._informed[seat] = chooser, len(self.session.moves)
        return chooser


def idea_in(line: str, view: View) -> Line:
    """The start of a turn that a person typed, to ask about it."""
    steps = Host(Session(view), None, 0).enter_line(line)
    own = list(itertools.takewhile(lambda step: step.player == view.seat, steps))
    if not all(step.forced for step in steps[len(own) :]):
        raise ValueError(f"{quoted(line)} goes on past a draw or the end of the turn")
    return tuple(step.move for step in own)
