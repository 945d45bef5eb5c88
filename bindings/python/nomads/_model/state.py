"""Positions: the whole state of a game, and what one seat knows of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from nomads import _core
from nomads._base.checks import quoted, seed_of, whole_number
from nomads._base.errors import RulesError, reworded

if TYPE_CHECKING:
    from nomads._model.game import Game, Move

MAX_PLAYOUTS = 100_000_000

_MOST_LISTED = 40

Table = dict[str, Any]


class _Position(_core.PositionBase):
    # The calls of every step, such as `play` and `key`, are in bindings/module/stepping.cpp.
    __slots__ = ()

    _repr_svg_: ClassVar[Callable[..., str]]
    """For notebooks. `_games.pictures` supplies it, since the model knows no pictures."""

    @property
    def game(self) -> Game:
        return self._game

    @property
    def scores(self) -> list[int]:
        """The points of each seat. Rules in Python give them only at the end, fractions too."""
        return self._native.scores()

    @property
    def returns(self) -> list[float]:
        """At the end, each seat's share of the win. Zeros before."""
        scores = self.scores
        winners = [self.is_over and score == max(scores) for score in scores]
        return [wins / max(sum(winners), 1) for wins in winners]

    def table(self) -> dict[str, Any]:
        """The position as plain dicts and lists, which `game.from_table` reads back."""
        return self._native.table()

    def _id_of(self, move: Move | str | SupportsIndex) -> int:
        try:
            return self._game.move(move).id
        except ValueError as error:
            raise reworded(error, f"{error}. {self._what_is_legal()}") from None

    def _require_legal(self, move: Move | str | SupportsIndex) -> None:
        if (number := self._id_of(move)) not in self._native.next_moves():
            self._refuse(number)

    def _follow(self, move: Move | str) -> bool:
        """Plays it, unless what comes of it depends on unseen cards, as a showdown may."""
        self._require_legal(move)
        try:
            self.play(move)
        except RulesError:
            raise
        except ValueError:
            return False
        return True

    def _refuse(self, move: int) -> NoReturn:
        raise ValueError(f'"{self._game._move(move)}" is not legal. {self._what_is_legal()}')

    def _what_is_legal(self) -> str:
        names = [move.text for move in self._next_moves()]
        if len(names) > _MOST_LISTED:
            names[_MOST_LISTED:] = [f"and {len(names) - _MOST_LISTED} more"]
        return f"Legal here: {', '.join(names)}" if names else "The game is over"

    def _summary(self) -> str:
        status = "over" if self.is_over else "a chance step"
        if self.player is not None:
            status = f"seat {self.player} to move"
        return f"{self._game.name}, {status}, scores {self.scores}"

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, type(self))
            and self._game == other._game
            and self._native.identity() == other._native.identity()
        )

    def __hash__(self) -> int:
        return hash(self._native.identity())

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        # By its table, since the bytes of a position may change from one release to the next.
        return self._game.from_table, (self.table(),)


class State(_core.StateBase, _Position):
    """The whole position, secrets included. It holds no deck order: each draw is a chance step."""

    __slots__ = ()

    def chances(self) -> dict[Move, float]:
        """The probability of each outcome. Empty unless at a chance step."""
        weights = self._native.chances()
        total = sum(weights.values())
        return {self._game._move(move): weight / total for move, weight in weights.items()}

    def deal(self, seed: int | None = None) -> list[Move]:
        """Plays chance steps until a seat is to move or the game is over, and returns them.

        The seed is mixed with the position, so one seed may serve for a whole game.
        """
        return list(map(self._game._move, self._native.deal(seed_of(seed))))

    def playouts(
        self, count: int, *, seed: int | None = None, policy: str = "random"
    ) -> NDArray[np.int32]:
        """The final scores of so many games from here, `[count, players]`. The state is unchanged.

        `policy` is "random", or "guided" for the rules of thumb that `mcts` plays by.
        """
        if policy not in ("random", "guided"):
            raise ValueError(f'policy must be "random" or "guided", not {quoted(policy)}')
        shape = whole_number("count", count, 0, MAX_PLAYOUTS), self._game.players
        scores = np.empty(shape, self._game._score_type)
        self._native.play_out(scores, policy == "guided", seed_of(seed))
        return scores

    def view(self, seat: int) -> View:
        """What this seat knows."""
        return View(self._game, self._native.view(self._seat(seat)))

    def observed(self, move: Move | str | SupportsIndex, seat: int) -> Move:
        """How a seat would see this next move: as it is, or like `deal ?` if it is a secret."""
        return self._game._move(self._native.observed(self._game.move(move).id, self._seat(seat)))

    def _seat(self, seat: int) -> int:
        return whole_number("seat", seat, 0, self._game.players - 1)

    def __repr__(self) -> str:
        return f"<State of {self._summary()}>"


class View(_core.ViewBase, _Position):
    """What one seat knows. Views are equal when the seat knows the same.

    `play` follows a real game from that seat, with `?` for a card that it did not see.
    """

    __slots__ = ()

    @property
    def seat(self) -> int:
        return self._native.seat()

    def features(self) -> NDArray[np.uint8]:
        """`game.num_features` zeros and ones, with seats listed from this one on."""
        return self._native.features()

    def mask(self) -> NDArray[np.bool_]:
        """For each of `game.num_moves` ids, whether this seat may play it now."""
        mask = np.zeros(self._game.num_moves, dtype=np.bool_)
        if self.player == self.seat:
            mask[self._native.next_moves()] = True
        return mask

    def sample(self, seed: int | None = None) -> State:
        """A state that agrees with this view, drawn uniformly from the deals that do."""
        return State(self._game, self._native.sample(seed_of(seed)))

    def __repr__(self) -> str:
        return f"<View from seat {self.seat} of {self._summary()}>"


def leads_of(scores: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each row of scores, the points ahead of the best other seat."""
    ordered = np.sort(scores)
    best, second = ordered[:, -1:], ordered[:, -2:-1]
    return scores - np.where(scores == best, second, best)


def shares_of(scores: NDArray[np.int32]) -> NDArray[np.float64]:
    """For each row of scores, the shares of the win."""
    scores = np.asfortranarray(scores)  # NumPy is slow along a short last axis
    winners = scores == scores.max(axis=1, keepdims=True)
    return np.asarray(winners / winners.sum(axis=1, keepdims=True))


def movers_view(position: State | View) -> View:
    """A copy of the mover's view, or an error that says what comes next."""
    if not isinstance(position, State | View):
        raise TypeError(f"expected a State or a View, not {type(position).__name__}")
    position = position.copy()  # another thread may be playing on the original
    if position.is_over:
        raise ValueError(
            f"the game is over, with scores {position.scores}: there is no move to find"
        )
    if position.player is None:
        raise ValueError(
            f"a chance step comes next, so play that first. {position._what_is_legal()}"
        )
    view = position.view(position.player) if isinstance(position, State) else position
    if view.seat != view.player:
        raise ValueError(f"this is the view of seat {view.seat}, but seat {view.player} moves next")
    return view
