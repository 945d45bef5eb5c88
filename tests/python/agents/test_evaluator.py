import numpy as np
import pytest

import nomads

CONNECT_FOUR = nomads.game("connect_four")


def uniform(game):
    def evaluate(batch):
        values = np.full((len(batch), game.players), 1 / game.players)
        return np.zeros((len(batch), game.num_moves)), values

    return evaluate


def after(moves):
    state = CONNECT_FOUR.new_state()
    for move in moves:
        state.play(move)
    return state


@pytest.mark.parametrize("selection", ["puct", "gumbel"])
def test_search_improves_on_an_evaluator_that_knows_nothing(selection):
    result = nomads.search(
        after("121212"), evaluator=uniform(CONNECT_FOUR), selection=selection, simulations=64
    )
    assert str(result.best) == "1"
    assert result.policy.argmax() == 0
    assert result.policy.sum() == pytest.approx(1)


@pytest.mark.parametrize(("name", "players"), [("assyria", 3), ("origin", 4)])
def test_a_batch_takes_leaves_from_every_search(midgame, name, players):
    states = [midgame(name, players, seed) for seed in range(3)]
    game, batches = states[0].game, []

    def evaluate(batch):
        batches.append(batch)
        return uniform(game)(batch)

    results = nomads.search_many(states, evaluator=evaluate, simulations=8, seed=1)
    views = [state.view(state.player) for state in states]
    assert [len(batch) for batch in batches] == [3] * 9
    assert (batches[0].features == [view.features() for view in views]).all()
    assert (batches[0].mask == [view.mask() for view in views]).all()
    assert all(
        not result.policy[~view.mask()].any() for result, view in zip(results, views, strict=True)
    )


def test_values_are_read_from_the_mover_on():
    def first_seat_wins(batch):
        return np.zeros((len(batch), 7)), np.eye(2)[batch.player]

    for moves, value in [("", 1), ("4", 0)]:
        result = nomads.search(after(moves), evaluator=first_seat_wins, simulations=4)
        assert result.moves[0].value == value


def test_the_logits_guide_the_search():
    def likes_the_sixth_column(batch):
        logits, values = uniform(CONNECT_FOUR)(batch)
        return logits + 5 * np.eye(7)[5], values

    result = nomads.search(after(""), evaluator=likes_the_sixth_column, simulations=30)
    assert str(result.best) == "6"


def test_leaves_fills_a_batch_from_one_search():
    sizes = []

    def evaluate(batch):
        sizes.append(len(batch))
        return uniform(CONNECT_FOUR)(batch)

    nomads.search(after(""), evaluator=evaluate, simulations=32, leaves=8)
    assert sizes == [1, 8, 8, 8, 8]


def test_illegal_logits_are_ignored_and_no_opinion_is_uniform():
    def evaluate(batch):
        return np.where(batch.mask, -np.inf, np.nan), np.full((len(batch), 2), 0.5)

    result = nomads.search(after("111111"), evaluator=evaluate, simulations=0)
    assert result.policy == pytest.approx([0] + [1 / 6] * 6)


@pytest.mark.parametrize("threads", [1, 2])
def test_an_evaluators_exception_reaches_the_caller_with_its_traceback(threads):
    def broken(batch):
        raise KeyError("no such layer")

    with pytest.raises(KeyError, match="no such layer") as caught:
        nomads.search_many([after(""), after("4")], evaluator=broken, threads=threads)
    assert caught.traceback[-1].name == "broken"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((np.full((1, 7), np.nan), [[0.5, 0.5]]), "NaN as the logit"),
        ((np.zeros((1, 7)), [[np.nan, 0.5]]), "the value NaN"),
        ((np.zeros((1, 7)), [[-1, 1]]), "from 0 to 1"),
        ((np.zeros((1, 6)), [[0.5, 0.5]]), r"logits of shape \(1, 6\), not \(1, 7\)"),
        ((np.zeros((1, 7)), [0.5]), r"values of shape \(1,\), not \(1, 2\)"),
        (("high", [[0.5, 0.5]]), "not an array of numbers"),
        (None, r"must return \(logits, values\)"),
    ],
)
def test_a_bad_answer_is_an_error_that_names_the_evaluator(answer, message):
    def faulty(batch):
        return answer

    with pytest.raises(ValueError, match=f"the evaluator .*faulty .*{message}"):
        nomads.search(after(""), evaluator=faulty)


def test_an_evaluator_must_be_callable():
    with pytest.raises(TypeError, match="must be callable"):
        nomads.search(after(""), evaluator="model.pt")
