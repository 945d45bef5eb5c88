"""Self-play on disk: a safetensors file for each batch of games."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nomads._base.checks import printable, whole_number
from nomads._base.files import PathLike, typed_path
from nomads._base.saving import write_atomically
from nomads._formats.stamps import stamped_game
from nomads._formats.tensors import TensorFormat
from nomads._learn.selfplay.data import COLUMNS, Columns, SelfplayData, joined
from nomads._model.game import Game

SELFPLAY = TensorFormat("selfplay", 2 << 30)


@dataclass(frozen=True)
class Shard:
    first: int
    """The number of its first game."""
    settings: Mapping[str, Any]
    """All that decides its games, beside their numbers."""
    data: SelfplayData

    @property
    def name(self) -> str:
        return f"games-{self.first:09}.safetensors"

    def write(self, folder: Path) -> None:
        game = self.data.game
        notes = {"components": game.options.get("components"), "first": self.first}
        data = SELFPLAY.pack(self.data._columns, game, **notes, settings=dict(self.settings))
        write_atomically(folder / self.name, data)


def shard_paths(folder: Path) -> list[Path]:
    return sorted(folder.glob("games-*.safetensors"))


def read_shard(path: Path, game: Game | None) -> Shard:
    """With a game, the file must be of that one."""
    with SELFPLAY.read(path) as (columns, header, _):
        game = game or stamped_game(header)
        game._check_whole_stamp(header)
        _check_shapes(columns, game)
        _check_values(columns, game)
        first = whole_number("first", header["first"], 0, 2**63)
        whole_number("seed", header["settings"]["seed"], 0, 2**64 - 1)
        return Shard(first, dict(header["settings"]), SelfplayData(game, columns))


def _check_shapes(columns: Columns, game: Game) -> None:
    for name, kind in COLUMNS.items():
        if name not in columns or columns[name].dtype != kind or columns[name].ndim == 0:
            raise ValueError(f"the tensor {name} is missing, or is no array of {np.dtype(kind)}")
    games, positions = len(columns["scores"]), int(columns["game_lengths"].sum())
    entries = int(columns["policy_lengths"].sum())
    shapes = dict.fromkeys(COLUMNS, (positions,)) | {
        "packed": (positions, game.num_features // 8),
        "policy_moves": (entries,),
        "policy_shares": (entries,),
        "scores": (games, game.players),
        "game_lengths": (games,),
        "record_lengths": (games,),
        "record_moves": (int(columns["record_lengths"].sum()),),
    }
    for name, shape in shapes.items():
        if columns[name].shape != shape:
            raise ValueError(f"the tensor {name} has shape {columns[name].shape}, not {shape}")


def _check_values(columns: Columns, game: Game) -> None:
    highest = {
        "player": game.players - 1,
        "move": game.num_moves - 1,
        "value": 1.001,
        "step": np.inf,
        "policy_lengths": game.num_moves,
        "policy_moves": game.num_moves - 1,
        "policy_shares": 1.001,
        "game_lengths": np.inf,
        "record_lengths": np.inf,
        "record_moves": game._facts.num_ids - 1,
    }
    for name, most in highest.items():
        if not ((columns[name] >= 0) & (columns[name] <= most)).all():
            raise ValueError(f"the tensor {name} has a value that is out of range")


def load_selfplay(path: PathLike) -> SelfplayData:
    """The games in a folder that `selfplay` wrote, in order, or in one of its files."""
    path = typed_path(path)
    paths = shard_paths(path) if path.is_dir() else [path]
    if not paths:
        raise ValueError(f"{printable(path)}: this folder has no files named games-*.safetensors")
    first = read_shard(paths[0], None).data
    return joined([first, *(read_shard(other, first.game).data for other in paths[1:])])
