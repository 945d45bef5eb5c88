"""Searching every decision of a seat, and summing up by turn."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nomads import _core
from nomads._advice.adviser import Adviser
from nomads._advice.outlook import Outlook
from nomads._advice.report import Review, Turn
from nomads._agents.result import SearchResult
from nomads._agents.search import search_seeded
from nomads._base.checks import quoted, seed_of, threads_of
from nomads._base.files import PathLike
from nomads._formats.load import read_session
from nomads._formats.session import Session
from nomads._model.game import Move
from nomads._model.record import Record
from nomads._model.state import View

DEFAULT_SIMULATIONS = 5000


def review(
    source: PathLike | Record,
    seat: int | None = None,
    *,
    agent: str | None = None,
    simulations: int | None = None,
    seconds: float | None = None,
    threads: int | None = None,
    seed: int | None = None,
) -> Review:
    """Judges each turn of a seat in a record, or in a file of a position followed by moves.

    Only what the seat knew is used. `seat` may be left out if the record names one. The budget is
    for each decision, and is 5,000 simulations unless given. The agent is `net`, or `mcts` where no
    weights fit.
    """
    if isinstance(source, Record):
        session = Session(source.replay(0), source.moves)
    else:
        session = read_session(source)
    budget = {"simulations": simulations, "seconds": seconds, "threads": threads}
    return Reviewer(session, seat, agent, seed, **budget).run()


@dataclass(frozen=True, slots=True)
class _Loss:
    value: float = 0.0
    points: float = 0.0


class Reviewer:
    def __init__(
        self, session: Session, seat: int | None, agent: str | None, seed: int | None, **budget: Any
    ) -> None:
        seat = session.seat if seat is None else seat
        if seat is None:
            raise ValueError(f"say which seat to review, from 0 to {session.game.players - 1}")
        seen = session.seen_by(seat)
        positions = [*(position for position, _ in seen.steps()), seen.position]
        self._seat, self._moves = seat, seen.moves
        self._views = [position for position in positions if isinstance(position, View)]
        self._turns = self._group_decisions()
        if not self._turns:
            raise ValueError(f"seat {seat} makes no move in this game, so there is none to review")
        usual = {"simulations": DEFAULT_SIMULATIONS}
        self.adviser = Adviser(
            session.game, agent, seed=seed_of(seed), usual_budget=usual, **budget
        )
        if self.adviser.chooser is not None:
            raise ValueError(f"agent {quoted(agent)} gives no figures: use mcts, net or uct")
        self._outlook = Outlook(self.adviser)
        self._searched: dict[int, SearchResult] = {}

    def run(self, on_progress: Callable[[float], None] = lambda share: None) -> Review:
        last = len(self._moves)
        self._search(lambda share: on_progress(0.7 * share))
        starts = [steps[0] for steps in self._turns]
        values = [self._value_at(step) for step in [*starts, last]]
        turns = []
        for number, (steps, end) in enumerate(zip(self._turns, [*starts[1:], last], strict=True)):
            turns.append(self._judge(steps, end, values[number], values[number + 1]))
            on_progress(0.7 + 0.3 * len(turns) / len(starts))
        final, spec, seed = self._views[last], str(self.adviser.spec), self.adviser.seed
        return Review(final.game, self._seat, tuple(turns), values[-1], final.is_over, spec, seed)

    def _group_decisions(self) -> list[list[int]]:
        """A turn ends when another seat decides, or the table's own count moves on."""

        def whose_turn(step: int) -> tuple[object, ...]:
            table = self._views[step].table()
            return self._views[step].player, table.get("round"), table.get("turn")

        decisions = [step for step, view in enumerate(self._views[:-1]) if view.player is not None]
        groups = itertools.groupby(decisions, whose_turn)
        return [list(steps) for (player, *_), steps in groups if player == self._seat]

    def _search(self, on_progress: Callable[[float], None]) -> None:
        """Each decision gets a thread to itself, so the thread count does not change a figure."""
        steps = [step for step, view in enumerate(self._views) if view.player == self._seat]
        batch = 4 * threads_of(self.adviser.settings["threads"])
        for first in range(0, len(steps), batch):
            some = steps[first : first + batch]
            views = [self._views[step] for step in some]
            seeds = [_core.mix(self.adviser.seed, step) for step in some]
            results = search_seeded(views, seeds, self.adviser.spec)
            self._searched.update(zip(some, results, strict=True))
            on_progress(len(self._searched) / len(steps))

    def _value_at(self, step: int) -> float:
        if step in self._searched:
            return self._searched[step].moves[0].value
        return self._outlook(self._views[step])

    def _judge(self, steps: list[int], end: int, value: float, next_value: float) -> Turn:
        moves = tuple(self._moves[step] for step in steps)
        losses = [self._loss_at(step) for step in steps]
        cost, points = sum(loss.value for loss in losses), sum(loss.points for loss in losses)
        best: tuple[Move, ...] = moves
        if cost > 0 or points > 0:
            worst = max(range(len(steps)), key=lambda i: (losses[i].value, losses[i].points))
            best = moves[:worst] + self._searched[steps[worst]].moves[0].turn
        luck = self._luck_between(steps[0], end)
        others = next_value - value + cost - luck
        return Turn(steps[0], moves, best, value, cost, points, luck, others)

    def _loss_at(self, step: int) -> _Loss:
        entries = self._searched[step].moves
        played = next(entry for entry in entries if entry.move == self._moves[step])
        best = entries[0]
        if played is best or self._rejoins(step, best.turn):
            return _Loss()
        # A search gives a move that it dislikes few visits. If the seat moved again at once, the
        # next search gives a second opinion, and the move gets the kinder of the two.
        opinions = [
            played,
            *(self._searched[step + 1].moves[:1] if step + 1 in self._searched else []),
        ]
        return _Loss(
            max(0.0, best.value - max(opinion.value for opinion in opinions)),
            max(0.0, best.lead - max(opinion.lead for opinion in opinions)),
        )

    def _rejoins(self, step: int, turn: tuple[Move, ...]) -> bool:
        """Whether the game made the moves of this turn, only in another order."""
        ahead = self._views[step].copy()
        for move, reached in zip(turn, self._views[step + 1 :], strict=False):
            ahead.play(move)
            if ahead == reached:
                return True
        return False

    def _luck_between(self, first: int, end: int) -> float:
        luck = 0.0
        for by_chance, run in itertools.groupby(
            range(first, end), lambda step: self._views[step].player is None
        ):
            steps = list(run)
            # A card that the seat did not see had one outcome for it, `?`, and told it nothing.
            if by_chance and any(len(self._views[step]._next_moves()) > 1 for step in steps):
                before, after = self._views[steps[0]], self._views[steps[-1] + 1]
                luck += self._outlook(after) - self._outlook(before)
        return luck
