"""Self-play on disk: a safetensors file for each batch of games."""

import itertools
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nomads._base.checks import checked_seed, printable, whole_number
from nomads._base.files import PathLike, typed_path
from nomads._base.saving import write_atomically
from nomads._formats.stamps import stamped_game
from nomads._formats.tensors import TensorFormat, checked
from nomads._learn.selfplay.data import (
    COLUMNS,
    Columns,
    SelfplayData,
    from_mover,
    joined,
    offsets_of,
)
from nomads._model.game import Game
from nomads._model.starts import starts_in
from nomads._model.state import leads_of

SELFPLAY = TensorFormat("selfplay", 2 << 30, version=2)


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
        notes["starts"] = [start.table() for start in self.data._starts]
        data = SELFPLAY.pack(self.data._columns, game, **notes, settings=dict(self.settings))
        write_atomically(folder / self.name, data)


def shard_paths(folder: Path) -> list[Path]:
    return sorted(folder.glob("games-*.safetensors"))


def read_shard(path: Path, game: Game | None) -> Shard:
    """With a game, the file must be of that one."""
    with SELFPLAY.read(path) as (columns, header, _):
        game = game or stamped_game(header)
        game._check_whole_stamp(header)
        if header["version"] == 1:
            positions = len(checked(columns, "player", (None,)))
            columns["lead"] = np.full(positions, np.nan, np.float32)
            columns["lead_now"] = np.zeros((positions, game.players), np.int32)
        _check(columns, game)
        data = SelfplayData(game, columns, starts_in(game, header.get("starts", [])))
        if len(data._starts) not in (0, len(data.scores)):
            raise ValueError(f"it has {len(data.scores)} games, but {len(data._starts)} starts")
        if header["version"] == 1:
            _fill_in_leads(data)
        first = whole_number("first", header["first"], 0, 2**63)
        checked_seed(header["settings"]["seed"])
        return Shard(first, dict(header["settings"]), data)


def _fill_in_leads(data: SelfplayData) -> None:
    """Version 1 lacks them, so its games are played again."""
    scores = np.zeros_like(data.lead_now)
    offsets = offsets_of(data._columns["game_lengths"]).tolist()
    for record, (first, end) in zip(data.records, itertools.pairwise(offsets), strict=True):
        state, played = data.game.new_state(), 0
        for row, step in enumerate(data.step[first:end].tolist(), first):
            for move in record.moves[played:step]:
                state.play(move)
            scores[row], played = state.scores, step
    data.lead_now[:] = from_mover(leads_of(scores), data.player)


def _check(columns: Columns, game: Game) -> None:
    def column(name: str, shape: tuple[int | None, ...], highest: float = np.inf) -> int:
        """Checks it, and returns its sum."""
        values = checked(columns, name, shape, COLUMNS[name])
        if not ((values >= 0) & (values <= highest)).all():
            raise ValueError(f"the tensor {name} has a value that is out of range")
        return int(values.sum())

    games = len(checked(columns, "scores", (None, game.players), game._score_type))
    positions = column("game_lengths", (games,))
    checked(columns, "packed", (positions, game.num_features // 8), COLUMNS["packed"])
    column("player", (positions,), game.players - 1)
    column("move", (positions,), game.num_moves - 1)
    column("value", (positions,), 1.001)
    checked(columns, "lead", (positions,), COLUMNS["lead"])
    checked(columns, "lead_now", (positions, game.players), COLUMNS["lead_now"])
    column("step", (positions,))
    entries = column("policy_lengths", (positions,), game.num_moves)
    column("policy_moves", (entries,), game.num_moves - 1)
    column("policy_shares", (entries,), 1.001)
    column("record_moves", (column("record_lengths", (games,)),), game._facts.num_ids - 1)


def data_paths(path: PathLike) -> list[Path]:
    """The files of a folder that `selfplay` wrote, in order, or the one file that is named."""
    path = typed_path(path)
    paths = shard_paths(path) if os.path.isdir(path) else [path]  # noqa: PTH112  (never raises)
    if not paths:
        raise ValueError(f"{printable(path)}: this folder has no files named games-*.safetensors")
    return paths


def load_selfplay(path: PathLike) -> SelfplayData:
    """The games in a folder that `selfplay` wrote, in order, or in one of its files."""
    paths = data_paths(path)
    first = read_shard(paths[0], None).data
    return joined([first, *(read_shard(other, first.game).data for other in paths[1:])])
