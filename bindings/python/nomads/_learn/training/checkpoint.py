"""A run's one file of record. The curve and its picture are made from it."""

import inspect
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, get_type_hints

from nomads._base.checks import checked_seed, native_text, printable, real_number, whole_number
from nomads._base.files import typed_path
from nomads._base.saving import write_atomically
from nomads._formats.stamps import reading
from nomads._formats.tensors import TensorFormat, Tensors
from nomads._learn.training.curve import CurvePoint
from nomads._learn.training.method import Method
from nomads._model.game import Game

CHECKPOINT = TensorFormat("checkpoint", 8 << 30, version=2)
TEXT_SETTINGS = ("start", "data", "against")  # each has a flag of its own
_OPPONENTS_OF_VERSION_1 = {
    "td": "mcts:simulations=1000,playouts=random",
    "alphazero": "mcts:simulations=100,playouts=random",
}


@dataclass
class History:
    """How far a run has come."""

    method: str
    seed: int
    opponent: str
    seconds: float = 0
    games: int = 0
    positions: int = 0
    curve: list[CurvePoint] = field(default_factory=list)

    @property
    def identity(self) -> dict[str, Any]:
        return {"method": self.method, "seed": self.seed, "opponent": self.opponent}


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    history: History
    settings: dict[str, Any]
    state: dict[str, Any]
    tensors: Tensors
    unknown: tuple[str, ...]
    """The settings that it does not tell, so that any will do."""

    def restore(self, asked: History, method: Method) -> None:
        """Puts the method back where it was, unless this is another run's checkpoint."""
        # A setting that was added after the checkpoint was written has its default there.
        saved = {key: p.default for key, p in inspect.signature(type(method)).parameters.items()}
        saved |= self.history.identity | self.settings
        for key, value in (asked.identity | method.settings()).items():
            if not _agree(key, saved.get(key), value) and key not in self.unknown:
                raise ValueError(
                    f"{printable(self.path)}: this run has {key}={printable(saved.get(key))}, "
                    f"not {printable(value)}. Give the same settings, or another folder"
                )
        with reading(self.path):
            method.restore(self.tensors, self.state)


def _agree(setting: str, saved: Any, given: Any) -> bool:
    """A folder of data may be named in another way, or have moved."""
    if setting == "data" and saved and given:
        was, now = (os.path.realpath(typed_path(path)) for path in (saved, given))
        return was == now or not os.access(was, os.F_OK)
    return bool(saved == given)


def write_checkpoint(path: Path, game: Game, history: History, method: Method) -> None:
    tensors, state = method.save()
    header = {"history": asdict(history), "settings": method.settings(), "state": state}
    write_atomically(path, CHECKPOINT.pack(tensors, game, **header))


def read_checkpoint(path: Path, game: Game) -> Checkpoint:
    with CHECKPOINT.read(path) as (tensors, header, _):
        game._check_stamp(header)
        saved, settings = dict(header["history"]), dict(header["settings"])
        if header["version"] == 1:
            saved["opponent"] = _OPPONENTS_OF_VERSION_1[saved["method"]]
        native_text("the opponent", saved["opponent"])
        for key in TEXT_SETTINGS:
            if settings.get(key) is not None:
                native_text(key, settings[key])
        history = History(
            saved["method"],
            checked_seed(saved["seed"]),
            saved["opponent"],
            real_number("seconds", saved["seconds"], 0, 1e12),
            whole_number("games", saved["games"], 0, 2**63),
            whole_number("positions", saved["positions"], 0, 2**63),
            list(map(_point_of, saved["curve"])),
        )
        # Earlier releases gave that one name to every compiled model.
        unknown = ("model",) if settings.get("model") == "OptimizedModule" else ()
        return Checkpoint(path, history, settings, dict(header["state"]), tensors, unknown)


def _point_of(saved: dict[str, Any]) -> CurvePoint:
    point = CurvePoint(**saved)
    for name, kind in get_type_hints(CurvePoint).items():
        value = getattr(point, name)
        if not isinstance(value, float | bool) and not (value is None and isinstance(None, kind)):
            real_number(f"the curve's {name}", value, -(2**63), 2**63)
    return point
