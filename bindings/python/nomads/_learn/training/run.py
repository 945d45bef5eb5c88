"""A training run: it advances a method, and now and then measures and saves it."""

import contextlib
import inspect
import math
import shlex
import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nomads import _core
from nomads._agents.spec import Spec
from nomads._base.checks import (
    hint,
    native_text,
    optional_import,
    printable,
    quoted,
    real_number,
    seed_of,
    threads_of,
)
from nomads._base.files import PathLike, typed_path
from nomads._base.saving import locked_folder, write_atomically
from nomads._compare.matches import MatchReport, match
from nomads._formats.position_file import components_text
from nomads._learn.training.checkpoint import History, read_checkpoint, write_checkpoint
from nomads._learn.training.curve import CurvePoint, TrainingResult, curve_csv
from nomads._learn.training.method import DivergedError, Method
from nomads._learn.training.td import TemporalDifference
from nomads._model.game import Game, game_of

_METHODS = ["td", "alphazero"]
_CHECKPOINT = "checkpoint.safetensors"
_STAGES = 10  # measured checkpoints in a run, unless that would leave them too far apart
_LONGEST_STAGE = 300
_SAVE_EVERY = 15
_REPORT_EVERY = 0.25


def train(
    game: Game | str,
    out: PathLike,
    *,
    players: int | None = None,
    minutes: float = 5,
    seed: int | None = None,
    threads: int | None = None,
    method: str = "td",
    callback: Callable[[TrainingResult], object] | None = None,
    **settings: Any,
) -> TrainingResult:
    """Trains by self-play until the run in the folder `out` has had `minutes` in all.

    The same call goes on after Ctrl-C or a kill. `callback` gets the run so far, a few times a
    second. The method "td" is native, and takes `width`, `rate`, `decay`, `exploration`, and
    `start`, which is a weights file or "shipped". "alphazero" needs PyTorch, and takes a `model`.
    """
    game, threads = game_of(game, players), threads_of(threads)
    seconds = 60 * real_number("minutes", minutes, 1e-4, 1e6)
    make = _maker(method, settings)
    out = typed_path(out)
    _require_nameable(out)
    path = out / _CHECKPOINT
    fresh_seed = seed_of(seed)
    with locked_folder(out) as folder:
        checkpoint = read_checkpoint(path, game) if path.exists() else None
        if checkpoint is None and (folder / "best.safetensors").exists():
            raise ValueError(
                f"{printable(folder)}: it has weights but no checkpoint; use another folder"
            )
        history = checkpoint.history if checkpoint else History(method, fresh_seed)
        run_seed = seed_of(history.seed) if seed is None else fresh_seed
        learner = make(game, run_seed, threads, **settings)
        if checkpoint:
            checkpoint.restore(method, run_seed, learner)
        return _Run(game, folder, learner, history, seconds, threads).finish(callback)


def _require_nameable(folder: Path) -> None:
    """Weights are played by a spec, in which a folder like rate=0.1,seed=2 reads as settings."""
    weights = str(folder / "best.safetensors")
    with contextlib.suppress(ValueError):
        if Spec(f"net:weights={weights}").settings["weights"] == weights:
            return
    fault = "it has a comma before a NAME="
    if weights != native_text("the folder", weights):
        fault = "it is not UTF-8"
    elif weights[0].isspace():
        fault = "it begins with a space"
    problem = "net:weights= could not name a file in this folder"
    raise ValueError(f"{printable(folder)}: {problem}, since {fault}. Use a plainer name")


def _maker(method: str, settings: Mapping[str, Any]) -> Callable[..., Method]:
    if method not in _METHODS:
        raise ValueError(f"there is no method {quoted(method)}{hint(method, _METHODS)}")
    make: Callable[..., Method] = TemporalDifference
    if method == "alphazero":
        optional_import("torch", "train")
        from nomads._learn.training.alphazero import AlphaZero

        make = AlphaZero
    known = list(inspect.signature(make).parameters)[3:]
    for name in settings.keys() - known:
        raise ValueError(f"{method} has no setting {quoted(name)}{hint(name, known)}")
    return make


@dataclass
class _Run:
    game: Game
    folder: Path
    method: Method
    history: History
    budget: float
    threads: int

    def __post_init__(self) -> None:
        self._stage = min(self.budget / _STAGES, _LONGEST_STAGE)
        self._began = time.monotonic() - self.history.seconds
        self._losses: list[float] = []
        self._components = self.game._components_path
        if "components" in self.game.options and not self._components:  # a command needs a file
            self._components = str((self.folder / "components.json").resolve())
            write_atomically(Path(self._components), components_text(self.game).encode())

    def finish(self, callback: Callable[[TrainingResult], object] | None) -> TrainingResult:
        try:
            self._save()
            if not self.history.curve:
                self._measure()
            self._advance_to_end(callback)
        except DivergedError as error:
            kept = f"The last good checkpoint is kept in {printable(self.folder)}"
            raise DivergedError(f"{error}. {kept}; try a lower rate in a new folder") from None
        except KeyboardInterrupt:
            self._save()
            if self.history.curve:
                self._draw()
            raise
        self._draw()
        return self._so_far()

    def _advance_to_end(self, callback: Callable[[TrainingResult], object] | None) -> None:
        history = self.history
        saved, reported = history.seconds, -math.inf
        while history.curve[-1].seconds < self.budget:
            step = self.method.advance(min(history.seconds / self.budget, 1))
            history.games += step.games
            history.positions += step.positions
            history.seconds = time.monotonic() - self._began
            if step.loss is not None:
                self._losses.append(step.loss)
            if history.seconds >= min(history.curve[-1].seconds + self._stage, self.budget):
                self._measure()
                saved, reported = history.seconds, -math.inf
            elif history.seconds >= saved + _SAVE_EVERY:
                self._save()
                saved = history.seconds
            if callback and history.seconds >= reported + _REPORT_EVERY:
                callback(self._so_far())
                reported = history.seconds

    def _measure(self) -> None:
        history, method, yardstick = self.history, self.method, self.method.yardstick
        latest, best = self.folder / "latest.safetensors", self._so_far().weights
        weights = method.weights({"command": self._command(), "training_games": history.games})
        write_atomically(latest, weights)
        fixed = self._match(latest, yardstick.opponent, yardstick.opponent_games)
        share = None
        if best.exists():
            share = self._match(latest, method.agent(best), yardstick.rival_games).win_share
        is_best = share is None or share >= 1 / self.game.players
        if is_best:
            write_atomically(best, weights)
        totals = history.seconds, history.games, history.positions
        loss = statistics.fmean(self._losses) if self._losses else None
        history.curve.append(
            CurvePoint(*totals, loss, fixed.win_share, *fixed.interval, share, is_best)
        )
        self._losses.clear()
        self._save()
        if self._stage >= _SAVE_EVERY:  # drawing would be much of a short run
            self._draw()

    def _match(self, weights: Path, opponent: Any, rate: float) -> MatchReport:
        players = self.game.players
        deals = max(2, round(rate * self._stage * self.threads / players / (players - 1)))
        seed = _core.mix(self.history.seed, len(self.history.curve))
        agents = [self.method.agent(weights), opponent]
        return match(self.game, agents, games=deals * players, seed=seed, threads=self.threads)

    def _save(self) -> None:
        write_checkpoint(self.folder / _CHECKPOINT, self.game, self.history, self.method)
        write_atomically(self.folder / "curve.csv", curve_csv(self.history.curve))

    def _draw(self) -> None:
        from nomads._base.figures import save_figure

        save_figure(self._so_far().plot(), self.folder / "curve.png")

    def _command(self) -> str:
        """What makes such weights again."""
        defaults = Game(self.game.name, self.game.players, {}).options
        options = self.game.options | {"components": self._components}
        flags = {
            "players": self.game.players,
            "minutes": f"{self.budget / 60:g}",
            "seed": self.history.seed,
            "threads": self.threads,
            "method": self.history.method,
        }
        words = [f"--{flag} {value}" for flag, value in flags.items()]
        words += [
            f"--option {shlex.quote(f'{key}={value}')}"
            for key, value in options.items()
            if value != defaults.get(key)
        ]
        settings = self.method.settings()
        if start := settings.pop("start", None):
            words.append(f"--start {shlex.quote(start)}")
        words += [f"--set {key}={value}" for key, value in settings.items() if value is not None]
        return f"nomads train {self.game.name} --out run {' '.join(words)}"

    def _so_far(self) -> TrainingResult:
        history = self.history
        last = history.curve[-1].loss if history.curve else None
        return TrainingResult(
            self.game,
            self.folder,
            history.seconds,
            history.games,
            history.positions,
            statistics.fmean(self._losses[-20:]) if self._losses else last,
            self.method.yardstick.opponent,
            tuple(history.curve),
        )
