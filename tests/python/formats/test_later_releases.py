"""What is stored today must go on in a release that has more settings and options.

Each test takes one out of a stored file, which then looks as if an earlier release wrote it.
"""

import json
from pathlib import Path

import numpy as np
import pytest
import safetensors
import safetensors.numpy

import nomads
from nomads._agents.registry import respelled
from nomads._formats import weights as _weights
from nomads._formats.tensors import pack

SAMPLES = Path(__file__).parents[2] / "samples"


def edit_header(path, old, new=""):
    with safetensors.safe_open(path, "numpy") as file:
        header = file.metadata()["nomads"]
    assert old in header
    path.write_bytes(pack(safetensors.numpy.load_file(path), json.loads(header.replace(old, new))))


def edit_text(path, old, new=""):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def uniform(batch):
    return np.zeros(batch.mask.shape), np.full((len(batch), 2), 0.5)


@pytest.mark.parametrize("play", [nomads.match, nomads.sprt, nomads.tournament])
def test_a_folder_of_games_from_before_a_setting_goes_on(play, tmp_path):
    def run(spec):
        return play("connect_four", [spec, "random"], 4, threads=1, out=tmp_path)

    first = run("mcts:simulations=4")
    edit_text(tmp_path / "settings.json", ",worlds=16")
    assert run("mcts:simulations=4").records == first.records
    with pytest.raises(ValueError, match=r"agents\[0\].spec was .*worlds=3"):
        run("mcts:simulations=4,worlds=3")


@pytest.mark.parametrize("evaluator", [None, uniform])
def test_selfplay_from_before_a_setting_goes_on(evaluator, tmp_path):
    def run(games, **changes):
        settings = {"simulations": 4, "tables": 1, "threads": 1, "evaluator": evaluator}
        return nomads.selfplay("connect_four", games, out=tmp_path, **settings | changes)

    first = run(1)
    edit_header(tmp_path / "games-000000000.safetensors", ",worlds=16")
    with pytest.raises(ValueError, match="worlds=3"):
        run(2, worlds=3)
    assert run(2).records[:1] == first.records


def test_the_spec_of_a_model_gains_the_settings_that_it_lacks():
    torch = pytest.importorskip("torch")
    for source in (SAMPLES / "model-1.safetensors", torch.nn.Linear(1, 1)):
        spec = nomads.model_agent(source, leaves=2).spec
        assert ",worlds=16" in spec
        assert respelled(spec.replace(",worlds=16", "")) == spec


@pytest.mark.parametrize("spec", ["py:mine:Agent", "my own bot", "mcts:newer=1", None])
def test_what_is_not_the_spec_of_a_search_is_compared_as_it_is(spec):
    assert respelled(spec) == spec


def test_weights_from_before_an_option_fit_its_default_alone(untrained, tmp_path):
    game, path = nomads.game("assyria"), tmp_path / "old.safetensors"
    path.write_bytes(untrained(game))
    edit_header(path, json.dumps(game.options), "{}")
    assert _weights.load_weights(path, game).network.width() == 64
    with pytest.raises(ValueError, match="made for the options"):
        _weights.load_weights(path, nomads.game("assyria", influence="simple"))


def test_a_match_from_before_an_option_goes_on_with_its_default_alone(tmp_path):
    first = nomads.match("assyria", ["random"], 2, out=tmp_path)
    edit_text(
        tmp_path / "settings.json", '"published",\n    "final_bonus": "levels"', '"published"'
    )
    edit_text(tmp_path / "settings.json", '"influence": "published"')
    assert nomads.match("assyria", ["random"], 2, out=tmp_path).records == first.records
    with pytest.raises(ValueError, match="made for the options"):
        nomads.match(nomads.game("assyria", influence="simple"), ["random"], 2, out=tmp_path)


def test_a_checkpoint_from_before_a_setting_goes_on_with_its_default_alone(tmp_path):
    def run(**changes):
        return nomads.train("connect_four", tmp_path, minutes=1e-4, threads=1, width=64, **changes)

    first = run()
    edit_header(tmp_path / "checkpoint.safetensors", '"decay": 0.75, ')
    with pytest.raises(ValueError, match=r"decay=0\.75, not 0\.5"):
        run(decay=0.5)
    assert run().curve == first.curve
