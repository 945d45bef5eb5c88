"""What a search of one's own is made of: playouts, keys, beliefs and evaluators."""

import pickle

import numpy as np
import pytest

import nomads


@pytest.mark.parametrize("name", ["connect_four", "assyria", "origin"])
def test_playouts_repeat_for_a_seed_and_leave_the_state_alone(name, midgame):
    state = midgame(name)
    before, scores = state.copy(), state.playouts(200, seed=1)
    assert (scores.shape, state) == ((200, 2), before)
    assert (scores == state.playouts(200, seed=1)).all()
    assert (scores != state.playouts(200, seed=2)).any()


def test_playouts_end_as_games_of_random_agents_do_and_guided_ones_score_more():
    start = nomads.game("origin").new_state()
    played = nomads.match(start.game, ["random"], 4000, seed=1).columns()["score_0"]
    scores = start.playouts(4000, seed=1)
    assert scores.mean() == pytest.approx(played.mean(), abs=4 * played.std() / 2000**0.5)
    assert start.playouts(200, seed=1, policy="guided").mean() > scores.mean() + 5


def test_playouts_of_a_game_that_is_over_and_bad_arguments(random_states):
    *_, end = random_states(nomads.game("assyria", 3))
    assert end.playouts(2).tolist() == end.playouts(2, policy="guided").tolist() == [end.scores] * 2
    with pytest.raises(ValueError, match='"random" or "guided", not "best"'):
        end.playouts(1, policy="best")
    with pytest.raises(ValueError, match="count must be a whole number from 0 to"):
        end.playouts(10**12)


def test_keys_tell_positions_apart_and_a_views_key_holds_no_secret(random_states, midgame):
    states = list(random_states(nomads.game("origin")))
    assert len({state.key() for state in states}) == len(set(states))
    assert all(pickle.loads(pickle.dumps(state)).key() == state.key() for state in states)
    view = midgame("origin").view(0)
    worlds = [view.sample(seed) for seed in range(10)]
    assert len({world.key() for world in worlds}) > 1
    assert {world.view(0).key() for world in worlds} == {view.key()}


@pytest.fixture
def view(midgame):
    state = midgame("origin")
    return state.view(state.player)


def hand(position, seat):
    return tuple(position.table()["tribes"][seat]["hand"])


@pytest.mark.parametrize("hidden", ["so", "mo", "pimc"])
def test_worlds_are_drawn_from_the_belief_by_weight(hidden, view):
    rival, seen = 1 - view.seat, []
    worlds = {hand(world, rival): world for world in map(view.sample, range(20))}
    likely, unlikely, ruled_out, *_ = worlds

    def evaluate(batch):
        seen.extend(hand(leaf, rival) for leaf in batch.views if leaf.seat == rival)
        return None, np.full((len(batch), 2), 0.5)

    belief = [(worlds[likely], 4), (worlds[unlikely], 1), (worlds[ruled_out], 0)]
    settings = {"hidden": hidden, "worlds": 50, "simulations": 1500, "c": 100, "seed": 1}
    nomads.search(
        view, evaluator=evaluate, belief=belief, moves=view.legal_moves()[-1:], **settings
    )
    assert seen.count(likely) > 1.5 * seen.count(unlikely) > 0
    assert ruled_out not in seen


@pytest.mark.parametrize("name", ["uct", "mcts", "net"])
def test_a_belief_changes_one_search_and_is_then_forgotten(name, view):
    belief = [(view.sample(1), 1)]
    plain = nomads.search(view, agent=name, seed=1)
    assert nomads.search(view, agent=name, seed=1, belief=belief).moves != plain.moves
    agent = nomads.agent(name, seed=1)
    agent.search(view, belief=belief)
    after = agent.search(view)
    assert after.moves == nomads.search(view, agent=name, seed=after.seed).moves


def test_a_belief_that_cannot_be_is_refused_with_its_cause(view, midgame):
    world, later = view.sample(1), view.sample(1)
    later.play(later.legal_moves()[0])
    for belief, cause in [
        ([(world, 1), (later, 1)], r"belief\[1\] contradicts the view of seat \d: \S+ is "),
        ([(midgame("assyria"), 1)], r"belief\[0\] is from another game.*assyria"),
        ([(view, 1)], "is a view, not a state"),
        ([(world, -1)], r"the weight of belief\[0\]"),
        ([(world, np.nan)], r"the weight of belief\[0\]"),
        ([(world, 0)], "no state with a weight above 0"),
        ([world], "must be a pair"),
    ]:
        with pytest.raises((ValueError, TypeError), match=cause):
            nomads.search(view, belief=belief)


def test_a_move_that_is_not_legal_is_refused_by_any_search(view):
    for search in (
        nomads.search,
        nomads.agent("net").search,
        nomads.agent("mcts", evaluator=id).search,
    ):
        with pytest.raises(ValueError, match='"keep raid" is not legal'):
            search(view, moves=["keep raid"])


def test_an_evaluators_views_are_its_rows_and_hold_no_true_secret(view):
    def leaves_from(state):
        batches = []

        def evaluate(batch):
            for leaf, *row in zip(
                batch.views, batch.features, batch.mask, batch.player, strict=True
            ):
                assert all(map(np.array_equal, row, [leaf.features(), leaf.mask(), leaf.seat]))
            batches.append(batch)
            return None, None

        nomads.search(state, evaluator=evaluate, simulations=100, leaves=4, seed=1)
        return [leaf for batch in batches for leaf in batch.views]

    assert view.sample(1) != view.sample(2)
    assert leaves_from(view.sample(1)) == leaves_from(view.sample(2))


def test_views_that_are_asked_for_too_late_are_refused(view):
    kept = []
    nomads.search(view, evaluator=lambda batch: kept.append(batch) or (None, None), simulations=2)
    with pytest.raises(ValueError, match="inside the evaluator"):
        _ = kept[0].views


def centre(batch):
    return np.tile(-np.abs(np.arange(7) - 3.0), (len(batch), 1)), None


def test_priors_alone_keep_the_playouts_and_play_in_matches():
    game, agent = nomads.game("connect_four"), nomads.agent("mcts:simulations=40", evaluator=centre)
    priors = {e.move.text: e.prior for e in agent.search(game.new_state(), tree=True).tree.edges}
    assert priors["4"] / priors["5"] == pytest.approx(np.e)
    first, second = (nomads.match(game, [agent, "random"], 20, seed=1) for _ in range(2))
    assert first.interval[0] > 0.5
    assert first.records == second.records
    assert first.agents[0].name == "mcts:simulations=40 with centre"
    with pytest.raises(ValueError, match="only mcts takes an evaluator"):
        nomads.agent("net", evaluator=centre)


def test_a_python_agents_spec_carries_arguments(tmp_path, monkeypatch):
    (tmp_path / "with_arguments.py").write_text(
        "class Bot:\n"
        "    def __init__(self, k=0, **others): self.given = dict(k=k, **others)\n"
        "    def choose(self, view): return view.legal_moves()[0]\n"
        "class Plain:\n"
        "    pass\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    spec = "py:with_arguments:Bot:k=3, name=x,c=0.5,on=true,sizes=[1,2],inner='mcts:c=1,fpu=0'"
    given = {"k": 3, "name": "x", "c": 0.5, "on": True, "sizes": [1, 2], "inner": "mcts:c=1,fpu=0"}
    assert nomads.agent(spec).given == given
    assert nomads.match("connect_four", [spec, "random"], 2).agents[0].spec == spec
    nested = "py:with_arguments:Bot:a=[[1,2],[3]],b={'x': 1, 'y': 'p, q=r'},c=it's,d=o'k,e=007,"
    given = {"a": [[1, 2], [3]], "b": {"x": 1, "y": "p, q=r"}, "c": "it's", "d": "o'k", "e": "007"}
    assert nomads.agent(nested).given == given | {"k": 0}
    for ending, cause in [
        ("Bot:k", "name=value"),
        ("Bot:k=1,k=2", "twice"),
        ("Plain:k=1", "takes no"),
    ]:
        with pytest.raises(ValueError, match=cause):
            nomads.agent(f"py:with_arguments:{ending}")
