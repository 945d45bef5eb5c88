"""Agents, each named by one string."""

import pickle

import pytest

import nomads
from nomads._advice.adviser import Adviser

SPECS = ["random", "greedy", "uct:simulations=20", "mcts:simulations=20"]


def self_play(agent, name="connect_four"):
    state, moves = nomads.game(name).new_state(), []
    state.deal(seed=1)
    while not state.is_over:
        moves.append(agent.choose(state.view(state.player)))
        state.play(moves[-1])
        state.deal(seed=1)
    return moves


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize("name", ["assyria", "connect_four", "origin"])
def test_a_seed_and_the_spelled_out_spec_repeat_a_whole_game(spec, name):
    agent = nomads.agent(spec, seed=4)
    moves = self_play(agent, name)
    assert self_play(nomads.agent(agent.spec, seed=4), name) == moves
    assert self_play(nomads.agent(spec, seed=5), name) != moves


def test_the_spec_spells_out_every_setting():
    spec = nomads.agent("mcts:threads=2", simulations=50).spec
    settings = dict(pair.split("=") for pair in spec.removeprefix("mcts:").split(","))
    assert (settings["simulations"], settings["threads"]) == ("50", "2")
    experiments = "hidden worlds selection c reward playouts parallel reuse merge memory"
    assert settings.keys() >= set(experiments.split())


def test_greedy_takes_the_best_score_after_one_move(random_states):
    agent, real_choices = nomads.agent("greedy", seed=1), 0
    for state in random_states(nomads.game("assyria", players=3)):
        scores = {}
        for move in state.legal_moves():
            (after := state.copy()).play(move)
            scores[move] = after.scores[state.player]
        if len(set(scores.values())) > 1:
            real_choices += 1
            assert scores[agent.choose(state)] == max(scores.values())
    assert real_choices > 3


def test_reset_with_a_seed_makes_an_agent_as_new():
    agent = nomads.agent("mcts:simulations=200", seed=1)
    moves = self_play(agent)
    agent.reset(seed=1)
    assert self_play(agent) == moves


def test_a_pickled_agent_goes_on_with_the_same_choices():
    agent = nomads.agent("mcts:simulations=20,reuse=false", seed=1)
    first_game = self_play(agent)
    assert self_play(pickle.loads(pickle.dumps(agent))) == self_play(agent) != first_game


def test_one_agent_plays_several_games(midgame):
    agent = nomads.agent("mcts:simulations=20", seed=1)
    for state in (midgame("assyria"), midgame("origin"), midgame("assyria", players=3)):
        assert agent.choose(state) in state.legal_moves()


@pytest.mark.parametrize("spec", SPECS)
def test_an_agent_refuses_a_view_that_is_not_to_move(spec):
    with pytest.raises(ValueError, match="seat 0 moves next"):
        nomads.agent(spec).choose(nomads.game("connect_four").new_state().view(1))


def test_a_python_agent_is_named_by_its_module_and_class(tmp_path, monkeypatch):
    source = "class Leftmost:\n    def choose(self, view):\n        return view.legal_moves()[0]\n"
    (tmp_path / "leftmost_agent.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    moves = self_play(nomads.agent("py:leftmost_agent:Leftmost"))
    assert "".join(map(str, moves)) == "1111112222223333334"


def test_a_module_that_exits_on_import_is_named(tmp_path, monkeypatch):
    (tmp_path / "script_agent.py").write_text("raise SystemExit(0)\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match='"py:script_agent:Agent": SystemExit'):
        nomads.agent("py:script_agent:Agent")


def test_a_python_agent_cannot_be_asked_for_a_search():
    with pytest.raises(ValueError, match='"py:mine:Agent" does not search'):
        nomads.search(nomads.game("connect_four").new_state(), agent="py:mine:Agent")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("mtcs", "did you mean mcts"),
        ("mcts:sconds=1", "did you mean seconds"),
        ("mcts:\ud800=1", "there is no setting"),
        ("uct:c=2", "frozen baseline"),
        ("py:json", "py:module:Class"),
        ("py:no_such_module:Agent", "No module named 'no_such_module'"),
        ("py:json:JSONDecoder", "no method choose"),
    ],
)
def test_a_bad_spec_names_the_cause(spec, cause):
    with pytest.raises(ValueError, match=cause):
        nomads.agent(spec)


def test_missing_weights_are_named_at_once_but_do_not_stop_unpickling(tmp_path):
    (path := tmp_path / "mine.safetensors").touch()
    agent = nomads.agent(f"net:weights={path}")
    path.unlink()
    with pytest.raises(FileNotFoundError, match=r"mine\.safetensors: there is no such file"):
        nomads.agent(agent.spec)
    assert pickle.loads(pickle.dumps(agent)).spec == agent.spec


def test_a_python_agent_is_reset_with_its_seed_also_for_advice(tmp_path, monkeypatch):
    (tmp_path / "seeded_agent.py").write_text(
        "class Agent:\n"
        "    def reset(self, seed): self.column = 6 // seed\n"
        "    def choose(self, view): return self.column\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    spec, state = "py:seeded_agent:Agent", nomads.game("connect_four").new_state()
    assert nomads.agent(spec, seed=2).choose(state) == 3
    assert next(Adviser(state.game, spec, seed=3).advise(state))[0].best.id == 2
    with pytest.raises(ValueError, match='"py:seeded_agent:Agent": ZeroDivisionError'):
        nomads.agent(spec, seed=0)
