"""Files of weights: those that ship, and those that must be refused."""

import json
import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import nomads
from nomads import _core
from nomads._formats import shipped, weights as _weights
from nomads._formats.tensors import pack

CONNECT_FOUR = nomads.game("connect_four")
COMPONENTS = Path(__file__).parents[2] / "samples" / "components-1.json"
SHIPPED = [(name, players) for name in ("assyria", "origin") for players in (2, 3, 4)]


def untrained(game=CONNECT_FOUR):
    return _weights.weights_file(_core.Network.fresh(game._native, 64, 1), game)


def unpacked(path):
    with _weights.NETWORK.read(path) as (tensors, header, _):
        return tensors, header


def refusal(data, folder, game=CONNECT_FOUR):
    """What follows the file's name in the error."""
    (path := folder / "mine.safetensors").write_bytes(data)
    with pytest.raises(ValueError, match=r"mine\.safetensors: ") as caught:
        nomads.match(game, [f"net:weights={path}"], games=1)
    return str(caught.value).partition("mine.safetensors: ")[2]


@pytest.mark.parametrize(("name", "players"), SHIPPED)
def test_shipped_weights_are_small_and_carry_their_command(name, players):
    path = shipped.path_of("shipped", name, players)
    assert path.stat().st_size <= 2_000_000
    words = shlex.split(unpacked(path)[1]["command"])
    assert words[:3] == ["nomads", "train", name]
    assert words[words.index("--players") + 1] == str(players)
    assert ("policy.factors" in unpacked(path)[0]) == (name == "origin")


@pytest.mark.parametrize(("name", "players"), SHIPPED)
def test_shipped_weights_beat_greedy_with_no_search(name, players):
    report = nomads.match(name, ["net:simulations=0", "greedy"], 60, players=players, seed=1)
    assert report.interval[0] > 1 / players


@pytest.mark.parametrize("length", [0, 7, 100, -1])
def test_a_file_that_is_cut_short_is_refused(length, tmp_path):
    assert refusal(untrained()[:length], tmp_path).startswith("it is cut short")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda tensors, _: tensors["first.weight"].put(5, np.inf), "first.weight is not finite"),
        (lambda tensors, _: tensors["dense.bias"].put(0, np.nan), "dense.bias is not finite"),
        (lambda tensors, _: tensors.pop("head.weight"), "head.weight is missing"),
        (lambda tensors, _: tensors.update(baseline=np.zeros(1)), "baseline has shape"),
        (lambda _, header: header.update(version=99), "it has version 99"),
        (lambda _, header: header.update(features=99), "version 99 of the feature layout"),
        (lambda _, header: header.update(format="nomads-checkpoint"), "its format is"),
        (lambda _, header: header.pop("players"), "its stamp lacks players"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(damage, message, tmp_path):
    (path := tmp_path / "sound.safetensors").write_bytes(untrained())
    tensors, header = unpacked(path)
    tensors = {name: tensor.copy() for name, tensor in tensors.items()}
    damage(tensors, header)
    assert message in refusal(pack(tensors, header), tmp_path)


def test_weights_for_another_game_are_refused(tmp_path):
    data = untrained(nomads.game("origin"))
    for game, message in [
        (CONNECT_FOUR, "origin, not connect_four"),
        (nomads.game("origin", 3), "2 players, not 3 players"),
        (nomads.game("origin", max_turns=20), "the options"),
        (nomads.game("origin", components=COMPONENTS), "other components"),
    ]:
        assert refusal(data, tmp_path, game).startswith(f"it was made for {message}")


def test_weights_may_come_down_a_pipe():
    pipe, end = os.pipe()
    with ThreadPoolExecutor(1) as pool, os.fdopen(pipe, "rb"), os.fdopen(end, "wb") as stream:
        pool.submit(lambda: (stream.write(untrained()), stream.close()))
        found = nomads.search(CONNECT_FOUR.new_state(), agent=f"net:weights=/dev/fd/{pipe}")
    assert len(found.moves) == 7


def test_a_file_that_is_replaced_is_read_again(tmp_path):
    path, leads = tmp_path / "net.safetensors", set()
    for seed in (1, 2):
        network = _core.Network.fresh(CONNECT_FOUR._native, 64, seed)
        (tmp_path / "new").write_bytes(_weights.weights_file(network, CONNECT_FOUR))
        (tmp_path / "new").replace(path)
        found = nomads.search(CONNECT_FOUR.new_state(), agent="net", weights=path, seed=1)
        leads.add(found.moves[0].lead)
    assert len(leads) == 2


@pytest.mark.parametrize(
    ("options", "agent", "note"),
    [
        ({}, "net", None),
        ({"recolour": False}, "net", "were trained with the default recolour"),
        ({"components": COMPONENTS}, "mcts", "for other components (weights=shipped takes"),
        ({"max_turns": 3}, "mcts", "for other options (weights=shipped takes"),
    ],
)
def test_best_uses_the_shipped_weights_or_says_why_not(options, agent, note, run_nomads):
    game = nomads.game("origin", **options)
    record = nomads.Record(game, tuple(game.new_state().deal(seed=1)))
    done = run_nomads("best", "--simulations=20", "--json", stdin=str(record))
    assert json.loads(done.stdout)["agent"].startswith(f"{agent}:")
    assert note in done.stderr if note else not done.stderr


@pytest.mark.parametrize("edition", ["shipped", "v1"])
def test_an_edition_that_is_named_plays_on_another_map(edition):
    box = nomads.game("origin").components
    box["regions"].append(box["regions"][0] | {"name": "atlantis"})
    box["borders"].append(["atlantis", "senegal"])
    game, spec = nomads.game("origin", components=box), f"net:simulations=0,weights={edition}"
    assert nomads.match(game, [nomads.agent(spec), "greedy"], 20, seed=1).interval[0] > 0.5
    with pytest.raises(ValueError, match="no weights ship for connect_four"):
        nomads.network(CONNECT_FOUR, edition)


def test_v1_is_the_file_that_a_stored_match_was_played_with():
    stored = json.loads((COMPONENTS.parent / "match-1-net" / "report.json").read_text())
    report = nomads.match("assyria", ["net:simulations=0,weights=v1"], 2)
    assert report.agents[0].weights == stored["agents"][0]["weights"]


def test_a_file_that_is_named_like_an_edition_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("v1").write_bytes(untrained(nomads.game("assyria")))
    assert "width 64" in repr(nomads.network("assyria", "v1"))


@pytest.mark.parametrize("command", ["match", "tournament"])
def test_plain_net_comes_with_a_note_on_other_options(command, run_nomads):
    def notes(agent):
        agents = [f"{agent}simulations=0", "random"]
        done = run_nomads(command, "assyria", *agents, "--games=2", "--option=influence=simple")
        return done.stderr.count("note: the shipped weights were trained with the default")

    assert (notes("net:"), notes("net:weights=v1,")) == (1, 0)
