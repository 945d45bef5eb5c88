"""Searching every decision of a seat, and summing up by turn."""

import itertools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from nomads import _core
from nomads._advice.adviser import Adviser
from nomads._advice.outlook import Outlook
from nomads._advice.report import Review, Turn
from nomads._agents.result import MoveResult
from nomads._agents.search import analyse
from nomads._base.checks import quoted, seed_of, threads_of
from nomads._base.files import PathLike
from nomads._formats.load import read_session
from nomads._formats.session import Session
from nomads._model.game import Move
from nomads._model.record import Record
from nomads._model.state import View

DEFAULT_SIMULATIONS = 5000
_SECONDS_TO_STOP = 0.1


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
class _Decision:
    best: MoveResult
    cost: float = 0.0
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
        self._decisions: dict[int, _Decision] = {}
        self._stopped = False

    def run(self, on_progress: Callable[[float], None] = lambda share: None) -> Review:
        last = len(self._moves)
        self._examine_all(lambda share: on_progress(0.7 * share))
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

    def _examine_all(self, on_progress: Callable[[float], None]) -> None:
        """Each decision gets a thread to itself, so the thread count does not change a figure."""
        steps = [step for step, view in enumerate(self._views) if view.player == self._seat]
        with ThreadPoolExecutor(threads_of(self.adviser.settings["threads"])) as pool:
            try:
                for step, decision in zip(steps, pool.map(self._examine, steps), strict=True):
                    self._decisions[step] = decision
                    on_progress(len(self._decisions) / len(steps))
            finally:
                self._stopped = True

    def _examine(self, step: int) -> _Decision:
        best = self._best_among(step, [])
        if step == len(self._moves) or self._rejoins(step, best.turn):
            return _Decision(best)
        # A search gives a move that it dislikes few visits or none, so this one gets its own.
        played = self._best_among(step, [self._moves[step].id])
        return _Decision(
            best, max(0.0, best.value - played.value), max(0.0, best.lead - played.lead)
        )

    def _best_among(self, step: int, moves: list[int]) -> MoveResult:
        spec = self.adviser.spec.changed(threads=1).focused(moves)
        seed = _core.mix(self.adviser.seed, step)
        results = analyse(self._views[step], spec, seed, _SECONDS_TO_STOP)
        return next(result for result, final in results if final or self._stopped).moves[0]

    def _value_at(self, step: int) -> float:
        if step in self._decisions:
            return self._decisions[step].best.value
        return self._outlook(self._views[step])

    def _judge(self, steps: list[int], end: int, value: float, next_value: float) -> Turn:
        moves = tuple(self._moves[step] for step in steps)
        made = [self._decisions[step] for step in steps]
        cost, points = sum(each.cost for each in made), sum(each.points for each in made)
        best: tuple[Move, ...] = moves
        if cost > 0 or points > 0:
            worst = max(range(len(steps)), key=lambda i: (made[i].cost, made[i].points))
            best = moves[:worst] + made[worst].best.turn
        luck = self._luck_between(steps[0], end)
        others = next_value - value + cost - luck
        return Turn(steps[0], moves, best, value, cost, points, luck, others)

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
