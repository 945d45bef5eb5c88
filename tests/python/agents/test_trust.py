"""Proofs, chosen moves and whole turns, in the real games."""

import functools
import json
import pickle
import re

import numpy as np
import pytest

import nomads
from nomads._games.kit import example_path


def after(state, moves):
    state = state.copy()
    for move in moves:
        state.play(move)
    return state


@functools.cache
def exact_lead(state, seat):
    if state.is_over:
        return state.scores[seat] - state.scores[1 - seat]
    leads = (exact_lead(after(state, [move]), seat) for move in state.legal_moves())
    return max(leads) if state.player == seat else min(leads)


def uniform(batch):
    return np.zeros(batch.mask.shape), np.full((len(batch), 2), 0.5)


@pytest.fixture(scope="module")
def example():
    return nomads.load(example_path("assyria"))


@pytest.mark.parametrize("settings", [{"agent": "net"}, {"agent": "mcts"}, {"evaluator": uniform}])
def test_the_last_turns_of_assyria_are_proven(settings, random_states):
    for seed in range(3):
        states = random_states(nomads.game("assyria"), seed)
        state = [state for state in states if len(state.legal_moves()) > 1][-3]
        result = nomads.search(state, simulations=100_000, seed=1, **settings)
        assert result.simulations < 10_000
        for entry in result.moves:
            assert entry.proven
            assert entry.lead == exact_lead(after(state, [entry.move]), state.player)
            assert entry.lead == exact_lead(after(state, entry.turn), state.player)
        assert result.moves[0].lead == exact_lead(state, state.player)
        assert result.policy[result.best.id] == 1
        assert "proven" in repr(result)
        assert "proven" in result._repr_svg_()


def test_hidden_cards_prove_nothing(random_states):
    state = [state for state in random_states(nomads.game("origin")) if state.player is not None][
        -1
    ]
    assert not any(entry.proven for entry in nomads.search(state, seed=1).moves)


@pytest.mark.parametrize("agent", ["net", "mcts"])
def test_orders_of_one_turn_have_one_value(agent, example):
    values = {}
    result = nomads.search(example, agent=agent, simulations=20_000, seed=1)
    for entry in result.moves:
        assert values.setdefault(after(example, entry.turn), entry.value) == entry.value
    assert len(values) < len(result.moves)


@pytest.mark.parametrize("settings", [{"agent": "net"}, {"agent": "uct"}, {"evaluator": uniform}])
def test_only_the_chosen_moves_are_searched(settings, example):
    first, second, *_ = example.legal_moves()
    result = nomads.search(example, moves=[str(first).upper(), second.id], seed=1, **settings)
    assert {entry.move for entry in result.moves} == {first, second}
    assert sum(entry.visits for entry in result.moves) == 1000
    assert result.policy.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("asked", "error", "cause"),
    [
        ({"moves": []}, ValueError, "is empty"),
        ({"moves": "hut e5"}, TypeError, r"like \['hut e5'\]"),
        ({"moves": ["pass"]}, ValueError, '"pass" is not legal. Legal here: hut'),
        ({"moves": ["hut z9"]}, ValueError, "Legal here: hut"),
        ({"turns": 0}, ValueError, "turns must be a whole number from 1 to 100"),
        ({"turns": 101}, ValueError, "turns must be a whole number from 1 to 100"),
    ],
)
def test_a_bad_question_is_refused(asked, error, cause, example):
    with pytest.raises(error, match=cause):
        nomads.search(example, **asked)


@pytest.mark.parametrize("name", ["assyria", "origin"])
@pytest.mark.parametrize("settings", [{"agent": "net"}, {"agent": "mcts"}, {"evaluator": uniform}])
def test_whole_turns_end_in_different_positions(name, settings):
    state = nomads.load(example_path(name))
    result = nomads.search(state, turns=5, simulations=2000, seed=1, **settings)
    ends = {after(result.view, turn.moves) for turn in result.turns}
    assert len(ends) == len(result.turns) == 5
    assert all(end.player != state.player for end in ends)
    assert all(turn.searched and turn.visits >= 100 for turn in result.turns)
    assert result.turns[0].moves == result.moves[0].turn
    assert result.simulations == 2000
    assert pickle.loads(pickle.dumps(result)) == result
    listed = json.loads(json.dumps(result.to_dict()))["turns"]
    assert listed[0]["moves"] == list(map(str, result.turns[0].moves))


@pytest.mark.parametrize("simulations", [0, 1, 1000, 4000])
@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_the_moves_agree_with_the_turns(name, simulations):
    state = nomads.load(example_path(name))
    result = nomads.search(state, agent="net", turns=5, simulations=simulations, seed=1)
    assert result.moves[0].turn == result.turns[0].moves
    assert [entry.searched for entry in result.moves] == [e.visits > 0 for e in result.moves]
    ends = [after(result.view, turn.moves) for turn in result.turns]
    ranks = []
    for entry in result.moves:
        end = after(result.view, entry.turn)
        ranks.append(ends.index(end) if end in ends else len(ends))
        if end in ends and result.turns[ranks[-1]].searched:
            assert entry.value == result.turns[ranks[-1]].value
    assert ranks == sorted(ranks)


def test_a_turn_says_what_it_does(example):
    (turn,) = nomads.search(example, agent="net", turns=1, seed=1).turns
    gain = after(example, turn.moves).scores[0] - example.scores[0]
    assert sum(map(int, re.findall(r"seat 0 gains (\d+) point", "; ".join(turn.events)))) == gain


@pytest.mark.parametrize("agent", ["net", "mcts", "uct"])
def test_a_move_that_was_not_searched_says_so(agent, example):
    result = nomads.search(example, agent=agent, simulations=3, seed=1)
    assert [entry.searched for entry in result.moves] == [e.visits > 0 for e in result.moves]
    assert result.to_dict()["moves"][-1]["searched"] is False


def test_a_picture_says_that_nothing_was_searched(example):
    assert "not searched" in nomads.search(example, agent="net", simulations=0)._repr_svg_()
