"""What a run has achieved: its learning curve, as data and as a picture."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from nomads._base.checks import optional_import, printable
from nomads._model.game import Game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BEST = "best.safetensors"
LOSSES = ("loss", "win_loss", "policy_loss")


@dataclass(frozen=True, slots=True)
class CurvePoint:
    """One checkpoint, and how it did: a row of curve.csv. Intervals are 95% ones."""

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
    """Whether that match showed it to be better, so that it became best.safetensors."""
    opponent_games: int | None = None
    margin: float | None = None
    """Its points above the mean of the other seats, against the fixed opponent."""
    margin_low: float | None = None
    margin_high: float | None = None
    games_against_best: int | None = None
    margin_against_best: float | None = None
    win_loss: float | None = None
    """The cross-entropy of the shares of the win."""
    policy_loss: float | None = None
    """The cross-entropy of the policy."""


def curve_csv(curve: Sequence[CurvePoint]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(field.name for field in fields(CurvePoint))
    writer.writerows(map(astuple, curve))
    return text.getvalue().encode()


def log_to_tensorboard(folder: Path, point: CurvePoint) -> None:
    writer = optional_import("tensorboard.summary", "tensorboard").Writer(str(folder))
    for name, value in asdict(point).items():
        if value is not None:
            writer.add_scalar(name, value, point.games)
    writer.close()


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
        """The last checkpoint that was shown to be better than those before it."""
        return self.folder / BEST

    def plot(self) -> "Figure":
        from matplotlib.ticker import PercentFormatter

        from nomads._base.figures import Plot

        def column(name: str) -> NDArray[np.float64]:
            return np.array([getattr(point, name) for point in self.curve], np.float64)

        minutes, players = column("seconds") / 60, self.game.players
        losses = [name for name in LOSSES if np.isfinite(column(name)).any()] or ["loss"]
        figure = Plot(figsize=(7.5, 7), layout="constrained")
        rows = [["win_share"] * len(losses), ["margin"] * len(losses), losses]
        panels = figure.subplot_mosaic(rows, height_ratios=[3, 3, 2])  # type: ignore[arg-type]
        for name, rival, label, level in [
            ("win_share", "share_against_best", "share of the win", 1 / players),
            ("margin", "margin_against_best", "points above the other seats", 0),
        ]:
            panel, bounds = panels[name], (column(f"{name}_low"), column(f"{name}_high"))
            panel.plot(minutes, column(name), "o-", label="against the opponent")
            panel.plot(minutes, column(rival), "s--", label="against its best earlier checkpoint")
            panel.axhline(level, color="grey", linewidth=1)
            panel.set(ylabel=label, ylim=panel.get_ylim())  # a short match's interval is vast
            panel.fill_between(minutes, *bounds, color="C0", alpha=0.2, label="95% interval")
        title = f"{self.game.name}, {players} players, against {self.opponent}"
        panels["win_share"].set_title(printable(title), parse_math=False, wrap=True)
        panels["win_share"].set_ylim(0, 1.03)
        panels["win_share"].yaxis.set_major_formatter(PercentFormatter(1))
        panels["win_share"].legend(loc="best")
        for name in losses:
            panels[name].plot(minutes, column(name), "o-", color="black", markersize=3)
            panels[name].set(xlabel="minutes", ylabel=name.replace("_", " "))
        return figure

    def __repr__(self) -> str:
        return f"<TrainingResult: {self.games:,} games in {self.seconds:.0f} s, in {self.folder}>"
