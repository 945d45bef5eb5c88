"""What a run has achieved: its learning curve, as data and as a picture."""

import csv
import io
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING

from nomads._model.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, slots=True)
class CurvePoint:
    """One checkpoint, and how it did. Intervals are 95% ones."""

    seconds: float
    games: int
    positions: int
    loss: float | None
    """The mean since the last checkpoint. For the native method: the squared error in the lead."""
    win_share: float
    """Against the fixed opponent, in all other seats."""
    win_share_low: float
    win_share_high: float
    share_against_best: float | None
    """Against the best of the earlier checkpoints."""
    is_best: bool
    """Whether it won that match, and became best.safetensors."""


def curve_csv(curve: Sequence[CurvePoint]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(field.name for field in fields(CurvePoint))
    writer.writerows(map(astuple, curve))
    return text.getvalue().encode()


@dataclass(frozen=True, slots=True)
class TrainingResult:
    """A run, at its end or so far."""

    game: Game
    folder: Path
    seconds: float
    games: int
    positions: int
    loss: float | None
    opponent: str
    """The fixed opponent of the curve."""
    curve: tuple[CurvePoint, ...]

    @property
    def weights(self) -> Path:
        """The checkpoint that won its matches."""
        return self.folder / "best.safetensors"

    def plot(self) -> "Figure":
        from matplotlib.ticker import PercentFormatter

        from nomads._base.figures import Plot

        curve, players = self.curve, self.game.players
        title = f"{self.game.name}, {players} players"
        figure = Plot(figsize=(7, 5), layout="constrained")
        strength, loss = figure.subplots(2, sharex=True, height_ratios=[2, 1])
        minutes = [point.seconds / 60 for point in curve]
        shares = [point.win_share for point in curve]
        strength.plot(minutes, shares, "o-", label=f"against {self.opponent}")
        lows = [point.win_share_low for point in curve]
        highs = [point.win_share_high for point in curve]
        strength.fill_between(minutes, lows, highs, alpha=0.2, label="95% interval")
        rivals = [point.share_against_best for point in curve]
        strength.plot(minutes, rivals, "s--", label="against its best earlier checkpoint")
        strength.axhline(1 / players, color="grey", linewidth=1, label="a fair share")
        strength.set(title=title, ylabel="share of the win", ylim=(0, 1.03))
        strength.yaxis.set_major_formatter(PercentFormatter(1))
        strength.legend(loc="best")
        loss.plot(minutes, [point.loss for point in curve], "o-", color="black")
        loss.set(xlabel="minutes", ylabel="loss")
        return figure

    def __repr__(self) -> str:
        return f"<TrainingResult: {self.games:,} games in {self.seconds:.0f} s, in {self.folder}>"
