"""Self-play and environments that begin from positions, and the leads that self-play keeps."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import nomads

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture
def starts(midgame):
    return [midgame("assyria", 3, seed) for seed in range(3)]


def leads(scores, seat):
    turned = np.roll(scores, -seat)
    return [score - np.delete(turned, index).max() for index, score in enumerate(turned)]


def assert_leads_are_those_of_the_records(data):
    assert data.lead_now.any()
    for row, seat in enumerate(data.player):
        record = data.records[data.game_index[row]]
        assert data[row]["lead_now"].tolist() == leads(record.replay(data.step[row]).scores, seat)
        assert data[row]["final_lead"].tolist() == leads(record.replay().scores, seat)


def test_selfplay_takes_the_starts_in_turn_and_its_files_keep_them(starts, tmp_path):
    def run(starts):
        settings = {"simulations": 4, "tables": 2, "seed": 1, "out": tmp_path, "starts": starts}
        return nomads.selfplay("assyria", 5, players=3, **settings)

    data = run(starts)
    assert [record.replay(0) for record in data.records] == (starts * 2)[:5]
    loaded = pickle.loads(pickle.dumps(nomads.load_selfplay(tmp_path)))
    assert loaded.records == data.records
    assert_leads_are_those_of_the_records(loaded)
    assert np.corrcoef(loaded.lead, loaded.final_leads[:, 0])[0, 1] > 0.5
    with pytest.raises(ValueError, match="it was made with starts="):
        run(None)


@pytest.mark.parametrize(("sample", "has_lead"), [("1-assyria", False), ("2", True)])
def test_stored_selfplay_has_the_leads(sample, has_lead):
    data = nomads.load_selfplay(SAMPLES / f"selfplay-{sample}")
    assert_leads_are_those_of_the_records(data)
    assert (np.isfinite(data.lead) == has_lead).all()


def test_each_place_of_a_vector_environment_takes_the_starts_in_turn(starts):
    env = nomads.vector_env(starts[0].game, 4, seed=1, starts=starts)
    batch = env.reset()
    assert [env.state(index) for index in range(4)] == (starts * 2)[:4]
    env = pickle.loads(pickle.dumps(env))
    while not batch.done[0]:
        batch = env.step(batch.mask.argmax(axis=1))
    assert env.state(0) == starts[1]


def test_the_adapters_draw_a_start_for_each_game(starts):
    pytest.importorskip("pettingzoo")
    zoo, drawn = nomads.pettingzoo_env(starts[0].game, starts=starts), set()
    for seed in range(20):
        zoo.reset(seed=seed)
        drawn.add(zoo.position)
    assert drawn == set(starts)
    gym = nomads.gymnasium_env(starts[0].game, seat=starts[0].player, starts=starts[:1])
    gym.reset(seed=1)
    assert gym.view == starts[0].view(starts[0].player)


def test_starts_that_leave_the_seat_no_move_are_an_error_and_no_hang():
    pytest.importorskip("gymnasium")
    state = nomads.game("connect_four").new_state()
    for move in "121212":
        state.play(move)
    for make in nomads.gymnasium_env, lambda game, **given: nomads.vector_env(game, 1, **given):
        with pytest.raises(ValueError, match="ended before your seat had a move"):
            make(state.game, opponents="greedy", seat=1, starts=[state]).reset()
        with pytest.raises(ValueError, match="from another game"):
            make("origin", starts=[state])
