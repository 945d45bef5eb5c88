"""Weighing each turn of a seat against the best one, several times over."""

import itertools
import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from statistics import fmean, variance
from typing import Any, NamedTuple

from nomads import _core
from nomads._advice.advice import Line, after
from nomads._advice.adviser import Adviser, Updates, analyse_line, budgeted
from nomads._advice.outlook import Outlook
from nomads._advice.report import Review, Turn
from nomads._agents.result import MoveResult, SearchResult
from nomads._agents.search import analyse
from nomads._base.checks import quoted, seed_of, threads_of
from nomads._base.files import PathLike
from nomads._formats.load import read_session
from nomads._formats.session import Session
from nomads._games.kit import kit_of
from nomads._model.record import Record
from nomads._model.state import View

DEFAULT_SIMULATIONS = 5000

# A network's search hardly changes with its seed, so the trials differ in their budgets too.
_BUDGETS = (0.5, 0.7, 1, 1.4, 2)
_STUDENTS_T = 2.78  # for 95%, with so many trials
_TURNS_COMPARED = 3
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
    for each search, and is 5,000 simulations unless given. The agent is `net`, or `mcts` where no
    weights fit.

    A turn is the decisions that the seat makes in a row, within one round of Assyria or one turn of
    Origin. Each part of it between draws gets five trials, at half to twice the budget. A trial
    finds the best turn, then searches that and the one played alike. The noise is their spread,
    which omits the agent's blind spots. Luck compares the seat's chance before and after the draws,
    each from 128 quick continuations to its next decision.
    """
    if isinstance(source, Record):
        session = Session(source.replay(0), source.moves)
    else:
        session = read_session(source)
    budget = {"simulations": simulations, "seconds": seconds, "threads": threads}
    *_, found = Reviewer(session, seat, agent, seed, **budget).run()
    assert isinstance(found, Review)
    return found


class _Trial(NamedTuple):
    """The best turn that one search found, and the one played, each searched alike."""

    best: MoveResult
    played: MoveResult

    @property
    def cost(self) -> float:
        return self.best.value - self.played.value

    @property
    def points(self) -> float:
        return self.best.lead - self.played.lead


class _Verdict(NamedTuple):
    """On a stretch: the steps of a turn between one draw and the next."""

    best: Line
    value: float
    lead: float
    cost: float
    points: float
    variance: float
    """Of the cost."""

    @classmethod
    def of(cls, trials: Sequence[_Trial]) -> "_Verdict":
        costs = [trial.cost for trial in trials]
        cost, points = max(0.0, fmean(costs)), max(0.0, fmean(trial.points for trial in trials))
        return cls(
            max(trials, key=lambda trial: (trial.cost, trial.points)).best.turn,
            fmean(trial.played.value for trial in trials) + cost,
            fmean(trial.played.lead for trial in trials) + points,
            cost,
            points,
            variance(costs) / len(costs),
        )


class Reviewer:
    def __init__(
        self, session: Session, seat: int | None, agent: str | None, seed: int | None, **budget: Any
    ) -> None:
        seat = session.seat if seat is None else seat
        if seat is None:
            raise ValueError(f"say which seat to review, from 0 to {session.game.players - 1}")
        seen = session.seen_by(seat)
        usual = {"simulations": DEFAULT_SIMULATIONS}
        self.adviser = Adviser(
            seen.game, agent, seed=seed_of(seed), usual_budget=usual, guessed=seen.guessed, **budget
        )
        positions = [*(position for position, _ in seen.steps()), seen.position]
        self._seat, self._moves = seat, seen.moves
        self._views = [self.adviser.likeliest(each) for each in positions if isinstance(each, View)]
        self._turns = self._stretches_by_turn()
        if not self._turns:
            raise ValueError(f"seat {seat} makes no move in this game, so there is none to review")
        if self.adviser.chooser is not None:
            raise ValueError(f"agent {quoted(agent)} gives no figures: use mcts, net or uct")
        self._outlook = Outlook(self.adviser)
        self._stopped = False

    def run(self) -> Generator[float | Review, None, None]:
        """Yields the share of the work that is done, and at last the review."""
        last, stretches = len(self._moves), list(itertools.chain(*self._turns))
        verdicts: dict[range, _Verdict] = {}
        # Each stretch gets a thread to itself, so the thread count does not change a figure.
        with ThreadPoolExecutor(threads_of(self.adviser.settings["threads"])) as pool:
            try:
                for steps, verdict in zip(stretches, pool.map(self._weigh, stretches), strict=True):
                    verdicts[steps] = verdict
                    yield 0.7 * len(verdicts) / len(stretches)
            finally:
                self._stopped = True
                pool.shutdown(cancel_futures=True)
        ends = [*(turn[0].start for turn in self._turns[1:]), last]
        final = self._views[last]
        final_value, final_lead = self._outlook(final)
        values = [*(verdicts[turn[0]].value for turn in self._turns[1:]), final_value]
        turns = []
        for turn, end, value in zip(self._turns, ends, values, strict=True):
            turns.append(self._judge({steps: verdicts[steps] for steps in turn}, end, value))
            yield 0.7 + 0.3 * len(turns) / len(ends)
        spec, seed = str(self.adviser.spec), self.adviser.seed
        yield Review(
            final.game, self._seat, tuple(turns), final_value, final.is_over, spec, seed, final_lead
        )

    def _stretches_by_turn(self) -> list[list[range]]:
        """A turn ends when another seat decides, or the table's own count moves on."""

        def whose_turn(step: int) -> tuple[object, ...]:
            table = self._views[step].table()
            return self._views[step].player, table.get("round"), table.get("turn")

        decisions = [step for step, view in enumerate(self._views[:-1]) if view.player is not None]
        groups = itertools.groupby(decisions, whose_turn)
        return [list(_runs(steps)) for (player, *_), steps in groups if player == self._seat]

    def _weigh(self, steps: range) -> _Verdict:
        return _Verdict.of([self._trial(steps, number) for number in range(len(_BUDGETS))])

    def _trial(self, steps: range, number: int) -> _Trial:
        view, line = self._views[steps.start], tuple(self._moves[step] for step in steps)
        spec = budgeted(self.adviser.spec.changed(threads=1), _BUDGETS[number])
        seed = _core.mix(self.adviser.seed, len(_BUDGETS) * steps.start + number)

        def searched(line: Line) -> MoveResult:
            # With a seed of its own, or the luck that made a turn seem best would count again.
            searches = analyse_line(view, line, spec, _core.mix(seed, 0), _SECONDS_TO_STOP)
            return self._outcome(searches).moves[0]

        played, free = searched(line), spec.focused(turns=_TURNS_COMPARED)
        best = self._outcome(analyse(view, free, seed, _SECONDS_TO_STOP)).turns[0].moves
        is_same = after(view, best) == after(view, played.turn)
        return _Trial(played if is_same else searched(best), played)

    def _outcome(self, results: Updates) -> SearchResult:
        for result, final in results:
            if final:
                return result
            if self._stopped:
                break
        raise CancelledError

    def _judge(self, verdicts: dict[range, _Verdict], end: int, next_value: float) -> Turn:
        steps, made = list(itertools.chain(*verdicts)), list(verdicts.values())
        best = moves = tuple(self._moves[step] for step in steps)
        cost, points = sum(each.cost for each in made), sum(each.points for each in made)
        if cost > 0 or points > 0:
            worst = max(verdicts, key=lambda key: (verdicts[key].cost, verdicts[key].points))
            best = moves[: steps.index(worst.start)] + verdicts[worst].best
        value, luck = made[0].value, self._luck_between(steps[0], end)
        others = next_value - value + cost - luck
        noise = _STUDENTS_T * math.sqrt(sum(each.variance for each in made))
        view = self._views[steps[0]]
        stage = kit_of(view.game.name)._stage(view)
        return Turn(
            steps[0], moves, best, value, cost, points, luck, others, made[0].lead, noise, stage
        )

    def _luck_between(self, first: int, end: int) -> float:
        luck = 0.0
        for by_chance, run in itertools.groupby(
            range(first, end), lambda step: self._views[step].player is None
        ):
            steps = list(run)
            # A card that the seat did not see had one outcome for it, `?`, and told it nothing.
            if by_chance and any(len(self._views[step]._next_moves()) > 1 for step in steps):
                before, then = self._views[steps[0]], self._views[steps[-1] + 1]
                luck += self._outlook(then)[0] - self._outlook(before)[0]
        return luck


def _runs(steps: Iterable[int]) -> Iterator[range]:
    for _, pairs in itertools.groupby(enumerate(steps), lambda pair: pair[1] - pair[0]):
        run = [step for _, step in pairs]
        yield range(run[0], run[-1] + 1)
