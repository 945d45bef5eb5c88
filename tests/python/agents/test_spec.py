"""The one parsed form of an agent's spec."""

import pickle
import random
import shutil
from pathlib import Path

import pytest

import nomads
from nomads._agents.agent import Entrant
from nomads._agents.spec import Spec

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("net:weights=a\n", "a"),
        ("\ufeffnet:weights=a", "a"),
        (" NET : Weights = a b , C=1,,", "a b"),
        ("net:weights=wide,slow/best,simulations=2", "wide,slow/best"),
        ("net:weights=rate=0.1,seed=2/best", "rate=0.1,seed=2/best"),
        ("net:c=1,weights=a, b ,threads=2", "a, b"),
        ("net:weights=a ,b\xa0\n", "a ,b"),
        ("net:weights=rate=0.1,c=2/best,c=1", "rate=0.1,c=2/best"),
        ("net:weights=a,, ,b, ,", "a,, ,b"),
        ("net:weights=old,weights", "old,weights"),
    ],
)
def test_a_path_ends_at_the_next_setting(text, path):
    spec = Spec(text)
    assert spec.given["weights"] == spec.settings["weights"] == str(spec.weights) == path
    assert spec.given.keys() <= spec.settings.keys()


def test_any_spec_names_one_path_and_keeps_it_when_spelled_out():
    rng, accepted = random.Random(1), 0
    pieces = ["weights", "Weights", "c=1", "c", "=", "/", "a", ",", ",", ",", " ", "\n", "\xa0"]
    for _ in range(20_000):
        try:
            spec = Spec("net:weights=" + "".join(rng.choices(pieces, k=rng.randint(1, 7))))
            settings = spec.settings
        except ValueError:
            continue
        assert spec.given["weights"] == settings["weights"], spec.text
        assert Spec(str(spec)).settings == settings, spec.text
        accepted += 1
    assert accepted > 5000


@pytest.mark.parametrize(
    ("text", "kind", "searches"),
    [
        ("random", "native", False),
        ("mcts:c=1", "native", True),
        (f"net:weights={SAMPLES / 'network-1.safetensors'}", "native", True),
        (f"net:leaves=2,weights={SAMPLES / 'model-1.safetensors'}", "model", False),
        (" PY:mine:Agent", "class", False),
        ("\u2003py:mine:Agent", "class", False),
    ],
)
def test_a_spec_knows_its_kind(text, kind, searches):
    assert (Spec(text).kind, Spec(text).searches) == (kind, searches)


def test_an_override_replaces_a_setting_unless_it_is_none():
    spec = Spec("mcts:c=1,threads=2", {"c": 2, "threads": None}).changed(simulations=5)
    assert spec.given == {"c": 2, "threads": "2", "simulations": 5}
    assert str(pickle.loads(pickle.dumps(spec))) == str(Spec("mcts:simulations=5,threads=2,c=2"))


@pytest.mark.parametrize("sample", ["network-1.safetensors", "model-1.safetensors"])
def test_a_setting_that_is_given_twice_is_refused(sample):
    with pytest.raises(ValueError, match='"c" is given twice'):
        nomads.agent(f"net:c=1,C=2,weights={SAMPLES / sample}")


def test_a_word_that_is_no_setting_is_refused_by_the_native_parser():
    with pytest.raises(ValueError, match='name=value, not "fast"'):
        nomads.agent("mcts:fast,fast")


def test_an_unknown_agent_is_named_before_its_settings_are_read():
    with pytest.raises(ValueError, match="there is no agent"):
        nomads.agent("mine:Agent")


def test_the_name_of_a_model_need_not_be_utf_8(tmp_path):
    path = shutil.copy(SAMPLES / "model-1.safetensors", tmp_path / "caf\udce9")
    spec = Spec(f"net:weights={path}")
    assert (spec.kind, spec.weights) == ("model", path)


def test_weights_whose_name_is_not_utf_8_are_refused_for_that_reason(tmp_path):
    path = shutil.copy(SAMPLES / "network-1.safetensors", tmp_path / "caf\udce9")
    for spec, settings in [(f"net:weights={path}", {}), ("net", {"weights": path})]:
        with pytest.raises(ValueError, match="not UTF-8"):
            nomads.agent(spec, **settings)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("w,seconds=2", "comma before a NAME="), ("w,", "ends with"), ("w ", "ends")],
)
def test_a_keyword_never_names_another_file(tmp_path, name, cause):
    shutil.copy(SAMPLES / "network-1.safetensors", tmp_path / "w")
    path = shutil.copy(tmp_path / "w", tmp_path / name)
    with pytest.raises(ValueError, match=cause):
        nomads.agent("net", weights=path)


@pytest.mark.parametrize("settings", ["", "leaves=2,"])
def test_a_native_search_says_that_the_file_is_a_model(settings):
    state = nomads.game("connect_four").new_state()
    with pytest.raises(ValueError, match="holds a PyTorch model"):
        nomads.search(state, agent=f"net:{settings}weights={SAMPLES / 'model-1.safetensors'}")


def test_a_misspelt_leaves_gets_its_hint():
    with pytest.raises(ValueError, match=r"no setting leavs \(did you mean leaves"):
        nomads.agent("mcts", evaluator=lambda leaves: (None, None), leavs=2)


def test_a_pickled_entrant_needs_no_file(tmp_path):
    path = shutil.copy(SAMPLES / "network-1.safetensors", tmp_path)
    game = nomads.game("connect_four")
    entrant = Entrant(Spec(f"net:simulations=20,weights={path}"), game)
    Path(path).unlink()
    copy, views = pickle.loads(pickle.dumps(entrant)), [game.new_state().view(0)._native]
    (found,), (again,) = (each.search_each(game, views, [1]) for each in (entrant, copy))
    assert (found.moves(), entrant.digest) == (again.moves(), copy.digest)
