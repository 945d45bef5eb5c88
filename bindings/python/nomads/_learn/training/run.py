"""A training run: it advances a method, and now and then measures and saves it."""

import contextlib
import inspect
import math
import shlex
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nomads import _core
from nomads._agents.spec import Spec, why_unnameable
from nomads._base.checks import (
    hint,
    native_text,
    optional_import,
    printable,
    quoted,
    seed_of,
    threads_of,
)
from nomads._base.files import PathLike, typed_path
from nomads._base.saving import locked_folder, write_atomically
from nomads._compare.contestants import enter
from nomads._formats.position_file import components_text
from nomads._learn.training.budget import USUAL_MINUTES, Budget
from nomads._learn.training.checkpoint import (
    TEXT_SETTINGS,
    History,
    read_checkpoint,
    write_checkpoint,
)
from nomads._learn.training.curve import (
    BEST,
    CurvePoint,
    TrainingResult,
    curve_csv,
    log_to_tensorboard,
)
from nomads._learn.training.measure import Measurement, affordable_deals, measure
from nomads._learn.training.method import DivergedError, Method
from nomads._learn.training.td import TemporalDifference
from nomads._model.game import Game, game_of

_METHODS = ["td", "alphazero"]
CHECKPOINT_FILE = "checkpoint.safetensors"
_CALLERS_OWN = {"model", "device", "backend", "address"}  # settings that no file may choose
_SAVE_EVERY = 15
_REPORT_EVERY = 0.25
_LONGER = 4  # times, for the last matches, which decide what the user gets


def train(
    game: Game | str,
    out: PathLike,
    *,
    players: int | None = None,
    minutes: float = USUAL_MINUTES,
    games: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    method: str = "td",
    opponent: str | None = None,
    tensorboard: bool = False,
    callback: Callable[[TrainingResult], object] | None = None,
    **settings: Any,
) -> TrainingResult:
    """Trains by self-play until the run in the folder `out` has had `minutes`, or `games`, in all.

    The same call goes on after Ctrl-C or a kill. The curve is measured against `opponent`, a spec.
    `callback` gets the run so far, a few times a second. The method "td" is native, and takes
    `width`, `rate`, `decay`, `exploration`, `start` (weights, "shipped" or "v1"), `data` (a folder
    of self-play) and `against` (a spec to learn a best response to). With `games`, a seed and a
    thread count fix its weights. "alphazero" needs PyTorch, and takes a `model`.
    """
    game, threads, budget = game_of(game, players), threads_of(threads), Budget.of(minutes, games)
    game._require_features()
    opponent = None if opponent is None else native_text("the opponent", opponent)
    make = _maker(method, settings)
    if tensorboard:
        optional_import("tensorboard", "tensorboard")
    out = typed_path(out)
    _require_nameable(out)
    path = out / CHECKPOINT_FILE
    run_seed = seed_of(seed)
    with locked_folder(out) as folder:
        checkpoint = read_checkpoint(path, game) if path.exists() else None
        if checkpoint is None and (folder / BEST).exists():
            raise ValueError(
                f"{printable(folder)}: it has weights but no checkpoint; use another folder"
            )
        if checkpoint and checkpoint.history.method == method:
            # What is not given stays as it was, whatever the defaults have become.
            stored = checkpoint.settings.keys() & set(_settings_of(make)) - _CALLERS_OWN
            settings = {key: checkpoint.settings[key] for key in stored} | settings
            run_seed = checkpoint.history.seed if seed is None else run_seed
            if Spec(checkpoint.history.opponent).kind != "class":  # no file chooses an import
                opponent = opponent or checkpoint.history.opponent
        with contextlib.closing(make(game, run_seed, threads, **settings)) as learner:
            history = History(method, run_seed, opponent or learner.opponent)
            enter([(None, history.opponent)], game)  # a fault is named before any work
            if checkpoint:
                checkpoint.restore(history, learner)
                history = checkpoint.history
            else:
                learner.begin()
            run = _Run(game, folder, learner, history, budget, threads, tensorboard)
            return run.finish(callback)


def _require_nameable(folder: Path) -> None:
    """Weights are played by a spec, in which the middle of a=1,b=2,c=3 reads as a setting."""
    if cause := why_unnameable(str(folder / BEST)):
        problem = "net:weights= could not name a file in this folder"
        raise ValueError(f"{printable(folder)}: {problem}, since {cause}. Use a plainer name")


def _maker(method: str, settings: Mapping[str, Any]) -> Callable[..., Method]:
    if method not in _METHODS:
        raise ValueError(f"there is no method {quoted(method)}{hint(method, _METHODS)}")
    make: Callable[..., Method] = TemporalDifference
    if method == "alphazero":
        optional_import("torch", "train")
        from nomads._learn.training.alphazero import AlphaZero

        make = AlphaZero
    known = _settings_of(make)
    for name in settings.keys() - known:
        raise ValueError(f"{method} has no setting {quoted(name)}{hint(name, known)}")
    return make


def _settings_of(make: Callable[..., Method]) -> list[str]:
    return list(inspect.signature(make).parameters)[3:]


@dataclass
class _Run:
    game: Game
    folder: Path
    method: Method
    history: History
    budget: Budget
    threads: int
    tensorboard: bool

    def __post_init__(self) -> None:
        self._began = time.monotonic() - self.history.seconds
        self._earlier_games, self._earlier_positions = self.history.games, self.history.positions
        self._drawn = self.history.seconds
        self._losses: defaultdict[str, list[float]] = defaultdict(list)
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
            self._count()
            self._save()
            if self.history.curve:
                self._draw()
            raise
        self._draw()
        return self._so_far()

    def _advance_to_end(self, callback: Callable[[TrainingResult], object] | None) -> None:
        history, budget = self.history, self.budget
        saved, reported = history.seconds, -math.inf
        while (measured := self._spent(history.curve[-1])) < budget.total:
            due = min(measured + budget.stage, budget.total)
            if self._spent(history) < due:  # or Ctrl-C came during the matches
                self._advance()
            if self._spent(history) >= due:
                self._measure()
                saved, reported = history.seconds, -math.inf
            elif history.seconds >= saved + _SAVE_EVERY:
                self._save()
                saved = history.seconds
            if callback and history.seconds >= reported + _REPORT_EVERY:
                callback(self._so_far())
                reported = history.seconds

    def _spent(self, by: History | CurvePoint) -> float:
        return self.budget.spent(by.seconds, by.games)

    def _advance(self) -> None:
        history, budget = self.history, self.budget
        progress = self._spent(history) / budget.total
        losses = self.method.advance(progress, budget.games_left(history.games))
        self._count()
        history.seconds = time.monotonic() - self._began
        for name, loss in losses.items():
            self._losses[name].append(loss)

    def _count(self) -> None:
        """It may be repeated, so that a round counts once wherever Ctrl-C comes."""
        games, positions = self.method.learned_from()
        self.history.games = self._earlier_games + games
        self.history.positions = self._earlier_positions + positions

    def _measure(self) -> None:
        history, method = self.history, self.method
        latest, best = self.folder / "latest.safetensors", self._so_far().weights
        weights = method.weights({"command": self._command(), "training_games": history.games})
        write_atomically(latest, weights)
        is_last = self._spent(history) >= self.budget.total
        length = _LONGER if is_last else 1
        fixed = self._match(method.agent(latest, method.simulations), history.opponent, length)
        rival = self._match(method.agent(latest, 0), None, length) if best.exists() else None
        if is_last and rival and rival.margin_interval[0] <= 0 <= rival.margin_interval[1]:
            rival = self._match(method.agent(latest, 0), None, _LONGER * length)
        is_best = rival is None or rival.margin_interval[0] > 0
        if is_best:
            write_atomically(best, weights)
        losses = {name: statistics.fmean(each) for name, each in self._losses.items()}
        low, high = (end if math.isfinite(end) else None for end in fixed.margin_interval)
        point = CurvePoint(
            history.seconds,
            history.games,
            history.positions,
            losses.get("loss"),
            fixed.win_share,
            *fixed.interval,
            share_against_best=rival.win_share if rival else None,
            is_best=is_best,
            opponent_games=fixed.games,
            margin=fixed.margin,
            margin_low=low,
            margin_high=high,
            games_against_best=rival.games if rival else None,
            margin_against_best=rival.margin if rival else None,
            win_loss=losses.get("win_loss"),
            policy_loss=losses.get("policy_loss"),
        )
        history.curve.append(point)
        self._losses.clear()
        self._save()
        if self.tensorboard:
            log_to_tensorboard(self.folder / "tensorboard", point)
        if history.seconds >= self._drawn + 4 * _SAVE_EVERY:  # it would be much of a short run
            self._draw()

    def _match(self, agent: Any, opponent: str | None, length: int) -> Measurement:
        """With no opponent, against the best checkpoint."""
        history, method = self.history, self.method
        in_a_stage = history.games // max(len(history.curve), 1)
        deals = affordable_deals(self.game, length * in_a_stage, method.simulations, opponent)
        agents = [agent, opponent or method.agent(self._so_far().weights, 0)]
        seed = _core.mix(_core.mix(history.seed, len(history.curve)), length)
        return measure(self.game, agents, deals, seed, self.threads)

    def _save(self) -> None:
        write_checkpoint(self.folder / CHECKPOINT_FILE, self.game, self.history, self.method)
        write_atomically(self.folder / "curve.csv", curve_csv(self.history.curve))

    def _draw(self) -> None:
        from nomads._base.figures import save_figure

        save_figure(self._so_far().plot(), self.folder / "curve.png")
        self._drawn = self.history.seconds

    def _command(self) -> str:
        """What makes such weights again."""
        options = self.game._changed_options()
        if self._components is not None:
            options["components"] = self._components
        settings = {key: v for key, v in self.method.settings().items() if v is not None}
        flags = {
            "players": self.game.players,
            "seed": self.history.seed,
            "threads": self.threads,
            "method": self.history.method,
            **{flag: settings.pop(flag) for flag in TEXT_SETTINGS if flag in settings},
        }
        if self.history.opponent != self.method.opponent:
            flags["opponent"] = self.history.opponent
        words = [f"--{flag} {shlex.quote(str(value))}" for flag, value in flags.items()]
        words += [f"--option {shlex.quote(f'{key}={value}')}" for key, value in options.items()]
        words += [f"--set {key}={value}" for key, value in settings.items()]
        name = shlex.quote(self.game.name)
        return f"nomads train {name} --out run {self.budget.flag} {' '.join(words)}"

    def _so_far(self) -> TrainingResult:
        history = self.history
        last = history.curve[-1].loss if history.curve else None
        recent = self._losses.get("loss", [])[-20:]
        return TrainingResult(
            self.game,
            self.folder,
            history.seconds,
            history.games,
            history.positions,
            statistics.fmean(recent) if recent else last,
            history.opponent,
            tuple(history.curve),
        )
