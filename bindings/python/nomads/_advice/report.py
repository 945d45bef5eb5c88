"""The findings of a review."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from nomads._formats.stamps import stamp
from nomads._model.game import Game, Move

if TYPE_CHECKING:
    from matplotlib.figure import Figure

VERSION = 1

_LEAST_NOISE = 0.01  # trials that happen to agree prove no finer figure
_MISTAKE = 0.03


@dataclass(frozen=True, slots=True)
class Turn:
    """Decisions that the seat made in a row. Figures are shares of the win, from 0 to 1.

    The next turn's `value` is this one's, less `cost`, plus `luck` and `others`.
    """

    step: int
    """How many steps of the game came before it."""
    moves: tuple[Move, ...]
    best: tuple[Move, ...]
    """The same turn with its costliest part put right, or `moves` if it cost nothing."""
    value: float
    """The chance to win before the turn."""
    cost: float
    cost_in_points: float
    """The expected final lead that the turn gave away."""
    luck: float
    """What the draws that the seat saw were worth, until its next turn."""
    others: float
    """The rest of the change: the other seats' moves, and the error of the estimates."""
    lead: float = 0.0
    """The expected final lead before the turn, in points."""
    noise: float = 0.0
    """Half the width of the cost's 95% interval. A smaller cost may be none at all."""
    stage: str = ""
    """Like "round 3", if the game has rounds."""

    @property
    def within_noise(self) -> bool:
        """Whether the cost is within the noise, or within 1%."""
        return self.cost <= max(self.noise, _LEAST_NOISE)

    @property
    def _is_mistake(self) -> bool:
        return self.cost >= _MISTAKE and not self.within_noise


@dataclass(frozen=True, slots=True)
class Review:
    """Each turn of one seat, with what it cost and what luck brought."""

    game: Game
    seat: int
    turns: tuple[Turn, ...]
    final_value: float
    """The seat's share of the win if the game is over, and else its chance where the game stops."""
    is_over: bool
    spec: str
    """The agent that judged, with every setting spelled out."""
    seed: int
    final_lead: float = 0.0

    @property
    def cost(self) -> float:
        return sum(turn.cost for turn in self.turns)

    @property
    def luck(self) -> float:
        return sum(turn.luck for turn in self.turns)

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with moves as text."""
        turns = [
            asdict(turn)
            | {
                "moves": list(map(str, turn.moves)),
                "best": list(map(str, turn.best)),
                "within_noise": turn.within_noise,
            }
            for turn in self.turns
        ]
        return {
            **stamp("review", VERSION, self.game),
            "seat": self.seat,
            "turns": turns,
            "cost": self.cost,
            "luck": self.luck,
            "final_value": self.final_value,
            "final_lead": self.final_lead,
            "is_over": self.is_over,
            "agent": self.spec,
            "seed": self.seed,
        }

    def plot(self) -> Figure:
        """The chance to win and the lead over the game, above each turn's cost and luck."""
        from matplotlib.ticker import MaxNLocator, PercentFormatter

        from nomads._base.figures import Plot

        figure = Plot(figsize=(8, 7), layout="constrained")
        chance, lead, changes = figure.subplots(3, sharex=True, height_ratios=[3, 2, 2])
        numbers = range(1, len(self.turns) + 1)
        values = [turn.value for turn in self.turns]
        end = len(numbers) + 1

        chance.axhline(1 / self.game.players, color="0.6", linestyle=":", label="an even game")
        chance.plot([*numbers, end], [*values, self.final_value], "o-", color="0.15", markersize=4)
        chance.annotate(
            "result" if self.is_over else "now",
            (end, self.final_value),
            xytext=(6, -3),
            textcoords="offset points",
        )
        chance.set(ylim=(-0.04, 1.04), xlim=(0.3, end * 1.08 + 0.3), ylabel="Chance to win")
        chance.set_title(f"{self.game._title}, from seat {self.seat}")
        mistakes = {n: turn.value for n, turn in enumerate(self.turns, 1) if turn._is_mistake}
        chance.plot([*mistakes], [*mistakes.values()], "X", color="#b2182b", ms=10, label="mistake")

        lead.axhline(0, color="0.6", linestyle=":")
        leads = [*(turn.lead for turn in self.turns), self.final_lead]
        lead.plot([*numbers, end], leads, "o-", color="0.15", markersize=4)
        lead.set(ylabel="Lead, in points")

        costs, lucks = [-turn.cost for turn in self.turns], [turn.luck for turn in self.turns]
        changes.axhline(0, color="0.6", linewidth=0.8)
        changes.bar(
            [n - 0.2 for n in numbers],
            costs,
            0.4,
            color="#b2182b",
            label="cost",
            yerr=[turn.noise for turn in self.turns],
        )
        hatched: dict[str, Any] = {"color": "white", "edgecolor": "#2166ac", "hatch": "////"}
        changes.bar([n + 0.2 for n in numbers], lucks, 0.4, label="luck", **hatched)
        changes.set(xlabel="Turn", ylabel="Change")
        changes.xaxis.set_major_locator(MaxNLocator(integer=True))
        if stages := self._stages():
            labels = [stage.removeprefix("round ") for stage in stages]
            changes.set_xticks([number + 1 for number in stages.values()], labels)
            changes.set(xlabel="Round")
        for axes in (chance, changes):
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        for axes in (chance, lead, changes):
            axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside lower center", ncols=4, frameon=False)
        return figure

    def _stages(self) -> dict[str, int]:
        """Each round, with the index of its first turn."""
        firsts: dict[str, int] = {}
        for number, turn in enumerate(self.turns):
            if turn.stage.startswith("round"):
                firsts.setdefault(turn.stage, number)
        return firsts

    def __repr__(self) -> str:
        return (
            f"<Review of seat {self.seat} in {self.game.name}: {len(self.turns)} turns, "
            f"cost {self.cost:.0%}, luck {self.luck:+.0%}>"
        )
