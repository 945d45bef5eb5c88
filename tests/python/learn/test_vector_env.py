import copy
import pickle
import signal

import numpy as np
import pytest

import nomads


def random_ids(batch, rng):
    if hasattr(batch, "legal"):
        return batch.legal[np.arange(len(batch)), rng.integers(batch.legal_count)]
    return np.array([rng.choice(np.flatnonzero(row)) for row in batch.mask])


def snapshot(batch):
    return {name: array.tobytes() for name, array in vars(batch).items()}


def run(env, steps, seed=0):
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        env.step(random_ids(env.batch, rng))
    return snapshot(env.batch)


def begun(game="assyria", size=4, **settings):
    env = nomads.vector_env(game, size, **{"seed": 1} | settings)
    env.reset()
    return env


@pytest.mark.parametrize("name", ["assyria", "origin"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_rows_are_the_movers_view_in_every_form(name, players):
    env, lean = begun(name, players=players), begun(name, players=players, packed=True, sparse=True)
    rng = np.random.default_rng(0)
    for _ in range(150):
        ids = random_ids(lean.batch, rng)
        batch, small = env.step(ids), lean.step(ids)
        state = env.state(3)
        view = state.view(state.player)
        assert batch.player[3] == small.player[3] == state.player
        assert (batch.features[3] == view.features()).all()
        assert (batch.mask[3] == view.mask()).all()
        assert (np.unpackbits(small.packed, axis=1, bitorder="little") == batch.features).all()
        assert np.array_equal(small.legal[3][small.legal[3] >= 0], np.flatnonzero(view.mask()))


def test_a_finished_game_pays_its_winner_and_restarts():
    env = begun("connect_four", 2)
    for ids in [[0, 0], [1, 1]] * 3:
        assert not env.step(ids).rewards.any()
    batch = env.step([0, 3])
    assert batch.done.tolist() == [True, False]
    assert batch.rewards.tolist() == [[1, 0], [0, 0]]
    assert env.state(0) == env.game.new_state()
    assert not env.reset().done.any()


def test_score_rewards_add_up_to_the_scores():
    env, rng = begun(size=1, reward="score"), np.random.default_rng(0)
    total = np.array(env.state(0).scores, float)
    for _ in range(60):
        total += env.step(random_ids(env.batch, rng)).rewards[0]
    assert total.any()
    assert total.tolist() == env.state(0).scores


def test_arrays_are_reused():
    env = begun()
    features = env.batch.features
    before = features.copy()
    run(env, 1)
    assert env.batch.features is features
    assert (features != before).any()


def test_a_seed_fixes_the_games_whatever_the_threads():
    one, two, other = (
        begun(size=600, sparse=True, **settings) for settings in [{}, {"threads": 2}, {"seed": 2}]
    )
    played = run(one, 10)
    assert played == run(two, 10) != run(other, 10)
    other.reset(seed=1)
    assert played == run(other, 10)


def test_opponents_play_the_other_seats():
    assert begun(size=6, players=3, opponents="random").batch.player.tolist() == [0, 1, 2] * 2
    env = begun("connect_four", 16, opponents="mcts:simulations=100", seat=1)
    rng, wins = np.random.default_rng(0), np.zeros(2)
    for _ in range(20):
        batch = env.step(random_ids(env.batch, rng))
        wins += batch.rewards.sum(axis=0)
        assert (batch.player == 1).all()
    assert wins[0] > 5 * wins[1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda ids: [*ids[:2], 439, ids[3]], r"ids\[2\]: move 439 \(pass\) is not legal"),
        (lambda ids: [*ids[:3], -1], r"ids\[3\]: there is no move -1"),
        (lambda ids: ids + 65536, r"ids\[0\]: there is no move"),
        (lambda ids: ids.astype(float), "whole numbers, not float64"),
        (lambda ids: ids > 0, "whole numbers, not bool"),
        (lambda ids: ids[:, None], r"shape \(4,\).* not \(4, 1\)"),
        (lambda ids: ids[1:], r"not \(3,\)"),
    ],
)
def test_bad_ids_are_named_and_step_no_game(change, message):
    env = begun()
    before = snapshot(env.batch)
    with pytest.raises(ValueError, match=message):
        env.step(change(env.batch.mask.argmax(axis=1)))
    assert snapshot(env.batch) == before
    assert run(env, 5) == run(begun(), 5)


def test_moves_serve_as_ids():
    env, twin = begun(), begun()
    env.step([env.state(index).legal_moves()[0] for index in range(4)])
    assert snapshot(env.batch) == snapshot(twin.step(twin.batch.mask.argmax(axis=1)))


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
@pytest.mark.parametrize("settings", [{}, {"packed": True, "sparse": True, "opponents": "greedy"}])
def test_a_copy_goes_on_from_the_same_positions(clone, settings):
    env = begun("origin", reward="score", **settings)
    now = run(env, 40)
    twin = clone(env)
    assert snapshot(twin.batch) == now
    assert run(twin, 150) == run(env, 150)


def test_an_interrupted_step_changes_nothing():
    env = begun("connect_four", 64, opponents="mcts:seconds=0.02", seat=0)
    before = snapshot(env.batch)
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        with pytest.raises(KeyboardInterrupt):
            env.step([3] * 64)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)
    assert snapshot(env.batch) == before
    assert env.state(0) == env.game.new_state()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"size": 0}, "size must be"),
        ({"reward": "lead"}, 'reward must be "win" or "score"'),
        ({"seat": 0}, "needs opponents"),
        ({"seat": 2, "opponents": "random"}, "seat must be"),
        ({"opponents": "py:mine:Agent"}, "must be a native agent"),
        ({"opponents": "mcts:hidden=oracle"}, "only inside a match"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        begun(**settings)


def test_what_is_not_there_yet_says_how_to_get_it():
    with pytest.raises(ValueError, match=r"call reset\(\)"):
        nomads.vector_env("assyria", 1).step([0])
    with pytest.raises(AttributeError, match="sparse=False"):
        _ = begun(sparse=True).batch.mask


@pytest.mark.parametrize("game", ["assyria", "origin"])
def test_a_mask_that_was_written_in_is_whole_again_after_a_step(game):
    env, twin, rng = begun(game), begun(game), np.random.default_rng(1)
    for _ in range(20):
        ids = random_ids(twin.batch, rng)
        env.batch.mask[:, rng.integers(env.game.num_moves)] = True
        assert snapshot(env.step(ids)) == snapshot(twin.step(ids))
