"""The game on the page: who enters which step, and what the person at the screen may see."""

from collections.abc import Sequence
from typing import Any

from nomads import _core
from nomads._agents.agent import reset_agent
from nomads._agents.registry import agent
from nomads._base.checks import quoted
from nomads._formats.session import Session
from nomads._games.kit import kit_of
from nomads._games.pictures import status, svg
from nomads._model.game import Move
from nomads._model.state import State, View, movers_view


class Sitting:
    """`specs` has an agent for each seat, or None for a person, and the cards are dealt from
    `seed`. With no `specs` it follows a real game, and every step is entered."""

    def __init__(self, session: Session, specs: Sequence[str | None] | None, seed: int) -> None:
        if specs is not None and session.seat is not None:
            raise ValueError("the file leaves cards unknown, so it can be followed but not played")
        if specs is not None and len(specs) != session.game.players:
            raise ValueError(f"seats: the game has {session.game.players}, not {len(specs)}")
        self.session = session
        self._deals = specs is not None
        self._specs = list(specs or [None] * session.game.players)
        self._seed = seed
        self._agents: dict[int, tuple[Any, int]] = {}  # each with how many steps it has observed
        if self._deals:
            self._play_what_is_forced()

    @property
    def agent_moves(self) -> bool:
        player = self.session.position.player
        return player is not None and self._specs[player] is not None

    def enter(self, move: str) -> None:
        if self.agent_moves:
            raise ValueError(f"seat {self.session.position.player} is played by an agent")
        self.session.play(move)
        self._play_what_is_forced()

    def let_agent_move(self) -> None:
        position = self.session.position
        if position.player is None or (spec := self._specs[position.player]) is None:
            raise ValueError("no agent is to move")
        try:
            self.session.play(self._informed(position.player, spec).choose(movers_view(position)))
        except (Exception, SystemExit) as error:  # a Python agent may raise anything
            self._agents.pop(position.player, None)
            raise ValueError(f"agent {quoted(spec)}: {type(error).__name__}: {error}") from error
        self._play_what_is_forced()

    def undo(self) -> None:
        """Goes back to the last choice that a person made."""
        self.session.undo(self._asks)
        self._agents.clear()

    def shown(self) -> State | View:
        position, seat = self.session.position, self._viewer()
        return (
            position.copy() if isinstance(position, View) or seat is None else position.view(seat)
        )

    def can_advise(self) -> bool:
        shown = self.shown()
        return not self.agent_moves and bool(shown.legal_moves())

    def describe(self) -> dict[str, Any]:
        """All that the page needs to show."""
        shown, seat = self.shown(), self._viewer()
        seen = self.session if seat is None else self.session.seen_by(seat)
        kit = kit_of(shown.game.name)
        moves = [] if self.agent_moves else shown._next_moves()
        return {
            "picture": svg(shown),
            "status": status(shown),
            "following": not self._deals,
            "agent": self._specs[shown.player] if shown.player is not None else None,
            "moves": [{"text": move.text, "spots": kit.spots(shown, move.text)} for move in moves],
            "log": [[before.player, move.text] for before, move in seen.steps()],
            "can_undo": any(self._asks(before) for before, _ in self.session.steps()),
            "can_advise": self.can_advise(),
            "is_over": shown.is_over,
            "warnings": self.session.game._facts.warnings,
        }

    def _viewer(self) -> int | None:
        """The person who is to move or moved last. None shows all that the session holds."""
        people = [seat for seat, spec in enumerate(self._specs) if spec is None]
        if not self._deals or not people or self.session.position.is_over:
            return None
        movers = [before.player for before, _ in self.session.steps()]
        movers = [people[0], *movers, self.session.position.player]
        return next(seat for seat in reversed(movers) if seat in people)

    def _asks(self, position: State | View) -> bool:
        player = position.player
        entered = not self._deals if player is None else self._specs[player] is None
        return entered and len(position._next_moves()) > 1

    def _play_what_is_forced(self) -> None:
        while forced := self._forced(self.session.position):
            for move in forced:
                self.session.play(move)

    def _forced(self, position: State | View) -> list[Move]:
        if self._deals and isinstance(position, State) and position.player is None:
            return position.copy().deal(self._seed)
        moves = position._next_moves()
        return moves if len(moves) == 1 else []

    def _informed(self, seat: int, spec: str) -> Any:
        """The seat's agent, once it has observed every step so far."""
        if seat not in self._agents:
            self._agents[seat] = agent(spec), 0
            reset_agent(self._agents[seat][0], _core.mix(self._seed, seat))
        player, observed = self._agents[seat]
        if hasattr(player, "observe"):
            for move in self.session.seen_by(seat).moves[observed:]:
                player.observe(move)
        self._agents[seat] = player, len(self.session.moves)
        return player
