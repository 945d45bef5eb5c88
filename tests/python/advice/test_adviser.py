"""Whole turns, with their costs, from any agent."""

import pytest

import nomads
from nomads import _core
from nomads._advice.advice import after
from nomads._advice.adviser import Adviser
from nomads._apps.host import idea_in
from nomads._games.kit import example_path

CORES = _core.available_threads()


@pytest.mark.parametrize("agent", ["net", "uct"])
def test_advice_lists_turns_that_end_differently_with_their_costs(agent):
    state = nomads.load(example_path("assyria"))
    advice, _ = next(Adviser(state.game, agent, simulations=2000, seed=1).advise(state))
    found = advice.to_dict()
    best, *others = found["turns"]
    assert len({after(state, turn["moves"]) for turn in found["turns"]}) == 5
    assert best == found["best_turn"] and best["moves"] == found["moves"][0]["turn"]
    for turn in others:
        assert turn["cost"] == max(0, best["value"] - turn["value"])
        assert turn["cost_in_points"] == max(0, best["lead"] - turn["lead"])
        assert any("huts" in event for event in turn["events"])


@pytest.mark.parametrize(("agent", "simulations"), [("uct", 300), ("net", 100)])
def test_the_advice_of_the_baseline_or_a_small_budget_is_the_plain_search(agent, simulations):
    state = nomads.load(example_path("assyria"))
    budget = {"simulations": simulations, "threads": 1, "seed": 1}
    advice, _ = next(Adviser(state.game, agent, **budget).advise(state))
    assert advice.result.moves == nomads.search(state, agent=agent, **budget).moves


def test_an_idea_is_the_start_of_a_turn_and_the_best_turn_costs_nothing():
    view = nomads.load(example_path("assyria")).view(0)
    adviser = Adviser(view.game, simulations=2000, threads=1, seed=1)
    best = next(Adviser(view.game, simulations=1000, threads=1, seed=1).advise(view))[0].best
    huts = ", ".join(move.text for move in best.moves)
    advice, _ = next(adviser.advise(view, ideas=[idea_in("a1, hut a2", view), idea_in(huts, view)]))
    assert [advice.cost(turn) for turn in advice.turns if turn.moves == best.moves] == [(0, 0)]
    assert any(list(map(str, turn.moves[:2])) == ["hut a1", "hut a2"] for turn in advice.turns)
    assert advice.result.simulations == 2000
    with pytest.raises(ValueError, match="past a draw or the end of the turn"):
        idea_in("4, 4", nomads.game("connect_four").new_state().view(0))


@pytest.mark.parametrize(
    ("spec", "flags", "expected"),
    [
        ("mcts", {}, (None, 1, CORES)),
        ("mcts:simulations=50,threads=3", {}, (50, None, 3)),
        ("mcts:seconds=5", {"simulations": 7}, (7, None, CORES)),
        ("mcts:simulations=50,threads=3", {"seconds": 2, "threads": 1}, (None, 2, 1)),
        ("mcts:selection=gumbel", {}, (1000, None, CORES)),
        ("uct", {"simulations": 7, "seed": 1}, (7, None, 1)),
    ],
)
def test_flags_replace_the_budget_of_a_spec_only_when_given(spec, flags, expected):
    settings = Adviser(nomads.game("assyria"), spec, **flags).settings
    assert (settings.get("simulations"), settings.get("seconds"), settings["threads"]) == expected


def test_a_seed_fixes_the_advice_on_several_threads(midgame):
    state = midgame("origin")
    adviser = Adviser(state.game, "mcts", simulations=2000, threads=2, seed=1)
    assert next(adviser.advise(state))[0].turns == next(adviser.advise(state))[0].turns


def test_greedy_plays_a_whole_turn():
    state = nomads.load(example_path("assyria"))
    mover = state.player
    for move in next(Adviser(state.game, "greedy", seed=1).advise(state))[0].turn:
        assert state.player == mover
        state.play(move)
    assert state.player != mover


def test_plain_net_comes_with_a_note_on_other_options():
    game = nomads.game("assyria", influence="simple")
    assert Adviser(game, "net").note == Adviser(game).note
    assert "trained with the default influence" in Adviser(game).note
    assert Adviser(game, "net:weights=v1").note is None
