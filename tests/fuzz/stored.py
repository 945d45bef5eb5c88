"""The fuzzer's readers of stored files: weights, checkpoints, self-play and folders of games.

Random bytes would get no further than a checksum or a header's length. So an input names a sample
and some damage to do to it. What is accepted is then used, and may still be refused.
"""

import contextlib
import importlib.util
import json
import shutil
import tempfile
from dataclasses import astuple
from pathlib import Path
from unittest import mock

import atheris
import numpy as np
import safetensors.numpy

import nomads
from nomads._apps.bench.report import SavedRun
from nomads._formats.match_folder import read_game
from nomads._formats.tensors import pack, read_header
from nomads._learn.training import run
from nomads._learn.training.measure import Measurement
from nomads._learn.training.replay import value_targets
from nomads._learn.training.td import TemporalDifference

SAMPLES = Path(__file__).parents[1] / "samples"
CONNECT_FOUR = nomads.game("connect_four")

ODD_VALUES = [None, True, -1, 0, 0.5, 2**64, 10**400, float("nan"), float("inf")]
ODD_VALUES += ["", "?", "~nobody-at-all", "\0", "\ud800", "9" * 5000, "\u00b2", "a\nb"]
ODD_VALUES += [[], {}, [[]], [None], {"": {}}]
ODD_NUMBERS = [0, 1, -1, 3, 100, 65_535, 2**31 - 1, 1e30, np.nan, np.inf]
TYPES = [np.bool_, np.uint8, np.int8, np.uint16, np.int32, np.uint64, np.float16, np.float64]


class Damage:
    def __init__(self, data):
        self._bytes = atheris.FuzzedDataProvider(data)

    def pick(self, items):
        return items[self._bytes.ConsumeIntInRange(0, len(items) - 1)]

    def do(self, path):
        if self.pick(range(16)) == 15:
            data = path.read_bytes()
            at = self.pick(range(len(data) + 1))
            path.write_bytes(data[:at] + self.pick([b"", b"\xff" + data[at + 1 :], data]))
        elif path.suffix == ".safetensors":
            tensors, header = safetensors.numpy.load_file(path), read_header(path)
            for _ in range(self.pick([1, 2, 3])):
                if self.pick([False, True]) and tensors:
                    self._to_tensor(tensors, self.pick(sorted(tensors)))
                else:
                    self._to_part(header)
            path.write_bytes(pack(tensors, header))
        else:
            text, by_line = path.read_text(), path.suffix == ".jsonl"
            entries = list(map(json.loads, text.splitlines() if by_line else [text]))
            for _ in range(self.pick([1, 2, 3])):
                self._to_part(entries)
            path.write_text("".join(json.dumps(entry) + "\n" for entry in entries))

    def _to_part(self, whole):
        if not (places := list(places_in(whole))):
            return
        holder, key = self.pick(places)
        value = holder[key]
        match self.pick(["odd", "odd", "near", "lost", "twice"]):
            case "near" if type(value) is int:
                holder[key] += self.pick([1, -1])
            case "lost":
                del holder[key]
            case "twice" if isinstance(holder, list):
                holder.append(value)
            case _:
                holder[key] = json.loads(json.dumps(self.pick(ODD_VALUES)))

    def _to_tensor(self, tensors, name):
        tensor = tensors.pop(name)
        match self.pick(["entry", "entry", "all", "type", "shape", "lost"]):
            case "entry" | "all" as kind if tensor.size:
                place = self.pick(range(tensor.size)) if kind == "entry" else slice(None)
                tensors[name] = tensor = tensor.copy()
                tensor.reshape(-1)[place] = np.array(self.pick(ODD_NUMBERS)).astype(tensor.dtype)
            case "type":
                tensors[name] = tensor.astype(self.pick(TYPES))
            case "shape":
                rows = np.atleast_1d(tensor)
                tensors[name] = self.pick([rows[:0], rows[1:], rows[None], np.array(0)]).copy()


def places_in(whole):
    """Each part of some JSON, as its holder and its key. A long list gives only its ends."""
    keys = list(whole) if isinstance(whole, dict) else range(len(whole))
    for key in keys if isinstance(whole, dict) or len(keys) < 3 else [0, -1]:
        yield whole, key
        if isinstance(whole[key], dict | list):
            yield from places_in(whole[key])


def use_network(path):
    game = nomads.game("origin") if "policy" in path.name else CONNECT_FOUR
    with contextlib.suppress(ValueError):
        TemporalDifference(game, 1, 1, start=path).begin()
    state = game.new_state()
    state.deal(1)
    nomads.network(game, path).evaluate([state.view(0)])
    found = nomads.search(state, agent="net:simulations=8", weights=path, seed=1)
    assert found.best in state.legal_moves()


def use_model(path):
    state = CONNECT_FOUR.new_state()
    assert nomads.agent("net:simulations=2", weights=path).choose(state) in state.legal_moves()


class Stepped(Exception):
    """Ends a run after its first step."""


def use_checkpoint(path):
    def stop(result):
        for point in result.curve:
            np.array(astuple(point), np.float64)  # as its picture does
        raise Stepped

    method = "alphazero" if "alphazero" in path.name else "td"
    with (
        mock.patch.object(run, "measure", lambda *_: Measurement(2, 0.5, (0, 1), 0, (-1, 1))),
        mock.patch.object(run._Run, "_draw"),  # both would take most of the time
        contextlib.suppress(Stepped),
    ):
        nomads.train(CONNECT_FOUR, path, minutes=1000, threads=1, method=method, callback=stop)


def use_selfplay(path):
    data = nomads.load_selfplay(path)
    for item in (data[0], data[-1]) if len(data) else ():
        assert item["mask"].shape == item["policy"].shape
    assert len(value_targets(data, 10, 0.8)) == len(data)
    TemporalDifference(data.game, 1, 1, width=64, data=path).begin()
    assert len([record.replay() for record in data.records]) == len(data.scores)


def use_games(path):
    with contextlib.suppress(ValueError):
        read_game(path, 1)
    with contextlib.suppress(ValueError):
        if path.name == "match-1":  # it goes on
            agents = json.loads((SAMPLES / "match-1/settings.json").read_text())["agents"]
            nomads.match(CONNECT_FOUR, [each["spec"] for each in agents], 4, threads=1, out=path)
    report = nomads.load_report(path)
    json.dumps([str(report), report.to_dict(), list(report.rows())])
    report.records[0].replay()


USES = {"network": use_network, "model": use_model, "checkpoint": use_checkpoint}
USES |= {"selfplay": use_selfplay, "bench": SavedRun.read}
USES |= dict.fromkeys(["match", "sprt", "tournament", "gauntlet"], use_games)
STORED = [path for path in sorted(SAMPLES.iterdir()) if path.name.partition("-")[0] in USES]
if not importlib.util.find_spec("torch"):
    STORED = [path for path in STORED if "model" not in path.name and "alphazero" not in path.name]


def read_stored(data):
    damage = Damage(data[1:])
    sample = STORED[data[0] % len(STORED) if data else 0]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, sample.name)
        (shutil.copytree if sample.is_dir() else shutil.copy)(sample, path)
        files = sorted(set(path.iterdir()) - {path / "curve.csv"}) if sample.is_dir() else [path]
        damage.do(damage.pick(files))
        try:
            USES[sample.name.partition("-")[0]](path)
        except ValueError as error:
            assert str(error)
