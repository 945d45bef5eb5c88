"""Snapshots of a search."""

import dataclasses
import math
import pickle
import sys
from xml.etree import ElementTree

import pytest

import nomads
from nomads._agents.tree.export import _label

SEARCHES = [
    ("connect_four", "uct"),
    ("connect_four", "mcts:selection=rave"),
    ("assyria", "mcts:threads=2"),
    ("assyria", "net:threads=2,parallel=tree"),
    ("origin", "mcts:hidden=mo"),
    ("origin", "mcts:hidden=pimc"),
    ("origin", "net"),
]


def figures(entries):
    return [(entry.move, entry.visits, entry.value, entry.proven) for entry in entries]


def nodes_of(tree):
    found, waiting = set(), [tree]
    while waiting:
        if (node := waiting.pop()) not in found:
            found.add(node)
            waiting += [child for edge in node.edges for child in edge.children]
    return found


@pytest.mark.parametrize(("name", "agent"), SEARCHES)
def test_the_root_agrees_with_the_result_and_each_node_with_its_edges(name, agent, midgame):
    state = nomads.game(name).new_state() if name == "connect_four" else midgame(name)
    result = nomads.search(state, agent=agent, simulations=2000, seed=1, tree=True)
    assert result.tree.player == state.player
    assert figures(result.tree.edges) == figures(result.moves)
    assert sum(edge.prior for edge in result.tree.edges) == pytest.approx(1, abs=1e-3)
    nodes = nodes_of(result.tree)
    assert len(nodes) > 5
    for node in nodes:
        assert node.visits == sum(edge.visits for edge in node.edges)
        assert all(-1e-4 <= edge.value <= 1.0001 for edge in node.edges)


@pytest.mark.parametrize("agent", ["uct", "mcts", "net"])
def test_asking_for_the_tree_changes_no_figure(agent, midgame):
    plain, traced = (
        nomads.search(midgame("origin"), agent=agent, simulations=500, seed=1, tree=tree)
        for tree in (False, True)
    )
    assert (plain.moves, plain.tree) == (traced.moves, None)


def test_a_childs_values_are_its_own_movers_share_of_the_win():
    state = nomads.game("connect_four").new_state()
    best = nomads.search(state, simulations=20_000, seed=1, tree=True).tree.edges[0]
    (reply,) = best.children
    mean = sum(edge.visits * edge.value for edge in reply.edges) / reply.visits
    assert reply.player == 1
    assert mean == pytest.approx(1 - best.value, abs=0.01)


def test_a_snapshot_outlasts_the_search_which_says_what_it_reused():
    state, agent = nomads.game("connect_four").new_state(), nomads.agent("mcts", seed=1)
    first = agent.search(state, tree=True)
    before = first.tree.to_dot()
    assert first.stats.reused == 0
    assert nomads.search(state, agent=first.spec, seed=first.seed).moves == first.moves

    node = first.tree
    for _ in range(2):
        state.play(node.edges[0].move)
        (node,) = node.edges[0].children
    second = agent.search(state, tree=True)
    assert second.stats.reused == node.visits > 0
    assert second.tree.visits == second.stats.reused + second.simulations

    agent.reset()
    assert agent.search(state).stats.reused == 0
    del agent
    assert first.tree.to_dot() == pickle.loads(pickle.dumps(first)).tree.to_dot() == before


def test_a_kept_edge_has_its_share_of_the_win_or_no_value():
    def values(spec, first_tree):
        state, agent = nomads.game("connect_four").new_state(), nomads.agent(spec, seed=1)
        agent.search(state, tree=first_tree)
        tree = agent.search(state, tree=True).tree
        assert "nan" not in tree.to_dot() + tree.to_svg()
        return [edge.value for node in nodes_of(tree) for edge in node.edges]

    assert any(map(math.isnan, values("mcts", False)))
    assert not any(map(math.isnan, values("mcts", True) + values("mcts:reward=win", False)))


def test_an_agents_search_finds_what_it_would_choose(midgame):
    state = midgame("origin")
    searching, choosing = (nomads.agent("mcts:simulations=50", seed=1) for _ in range(2))
    for _ in range(3):
        assert searching.search(state).best == choosing.choose(state)
    assert len(searching.search(state, moves=state.legal_moves()[:1]).moves) == 1
    assert len(searching.search(state).moves) == len(state.legal_moves())
    with pytest.raises(ValueError, match="does not search"):
        nomads.agent("greedy").search(state)


def test_a_snapshot_is_read_only():
    tree = nomads.search(nomads.game("connect_four").new_state(), tree=True).tree
    with pytest.raises(AttributeError):
        tree.visits = 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        tree.edges[0].visits = 0


def test_exports_are_cut_by_depth_and_by_visits(midgame):
    networkx = pytest.importorskip("networkx")
    tree = nomads.search(midgame("origin"), simulations=3000, seed=1, tree=True).tree
    whole = tree.to_networkx()
    assert sum("player" in data for _, data in whole.nodes(data=True)) == len(nodes_of(tree))
    assert len(networkx.descendants(whole, 0)) == len(whole) - 1
    assert tree.to_dot().count(" -> ") == whole.number_of_edges()

    top = [move for *_, move in tree.to_networkx(depth=1).edges(data="move")]
    assert sorted(top) == sorted(edge.move.text for edge in tree.edges)
    busy = tree.to_networkx(min_visits=20)
    assert min(visits for *_, visits in busy.edges(data="visits", default=20)) >= 20
    assert 1 < len(busy) < len(whole)
    with pytest.raises(ValueError, match="depth must be a whole number"):
        tree.to_dot(depth=-1)


def test_the_picture_shows_the_best_move_first(midgame):
    result = nomads.search(midgame("assyria"), seed=1, tree=True)
    texts = [each.text for each in ElementTree.fromstring(result.tree._repr_svg_())]
    moves = {entry.move.text for entry in result.moves}
    assert next(text for text in texts if text in moves) == result.best.text


def test_a_label_of_dot_stays_text():
    assert _label('a"]\\N&lt;', "b\n") == 'label="a\\"]\\\\N&amp;lt;\\nb\ufffd"'


def test_what_cannot_be_had_is_explained(monkeypatch):
    state = nomads.game("connect_four").new_state()
    with pytest.raises(ValueError, match="whole turns"):
        nomads.search(state, turns=2, tree=True)
    monkeypatch.setitem(sys.modules, "networkx", None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install '\.\[networkx\]'"):
        nomads.search(state, tree=True).tree.to_networkx()
