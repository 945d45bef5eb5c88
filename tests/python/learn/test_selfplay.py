import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import nomads
from nomads._formats.tensors import pack, read_header

SAMPLE = Path(__file__).parents[2] / "samples" / "selfplay-1" / "games-000000000.safetensors"


def play(games=6, game="connect_four", **changes):
    settings = {"simulations": 8, "seed": 1, "tables": 2, "threads": 1}
    return nomads.selfplay(game, games, **settings | changes)


def same(one, other):
    return all(np.array_equal(column, other._columns[key]) for key, column in one._columns.items())


def uniform(batch):
    return np.zeros(batch.mask.shape), np.full((len(batch), 2), 0.5)


@pytest.mark.parametrize(("name", "players"), [("assyria", 3), ("origin", 2), ("origin", 4)])
def test_each_position_agrees_with_its_record(name, players):
    data = play(2, name, players=players)
    for index in range(0, len(data), 17):
        record, item = data.records[data.game_index[index]], data[index]
        state, end = record.replay(data.step[index]), record.replay()
        view = state.view(state.player)
        assert state.player == data.player[index]
        assert record.moves[data.step[index]].id == data.move[index]
        assert (item["features"] == view.features()).all()
        assert (item["mask"] == view.mask()).all()
        assert item["mask"].sum() > 1
        assert item["policy"][item["mask"]].sum() == pytest.approx(1, abs=1e-4)
        assert item["outcome"] == pytest.approx(np.roll(end.returns, -state.player))
        assert (item["scores"] == np.roll(end.scores, -state.player)).all()
    assert (data.features[-1] == data[-1]["features"]).all()


def test_a_seed_fixes_the_games_whatever_the_threads_and_tables():
    data = play()
    assert same(data, play(threads=2, tables=5))
    assert not same(data, play(seed=2))
    assert len({record.moves for record in data.records}) == 6


def test_jobs_may_travel_and_finish_in_any_order(monkeypatch):
    def as_on_a_cluster(jobs, *_):
        for job in reversed(list(jobs)):
            yield pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(job))()))

    here = play()
    monkeypatch.setattr("nomads._learn.selfplay.run.run_jobs", as_on_a_cluster)
    assert same(play(), here)


def test_only_the_first_choices_are_drawn_from_the_policy():
    data = play(sampled=3, simulations=30)
    best = data.policy_moves[data.policy_offsets[:-1]]
    assert set(data.step[data.move != best]) == {0, 1, 2}


def test_an_evaluator_gets_a_batch_from_all_the_tables():
    sizes = []

    def evaluate(batch):
        sizes.append(len(batch))
        return uniform(batch)

    data = play(tables=6, evaluator=evaluate, selection="gumbel", noise=1)
    assert sizes[0] == 6
    assert all(record.replay().is_over for record in data.records)


def test_an_evaluators_error_reaches_the_caller():
    with pytest.raises(ValueError, match=r"the evaluator .* NaN"):
        play(evaluator=lambda batch: (np.full(batch.mask.shape, np.nan), uniform(batch)[1]))


def test_files_and_pickles_hold_the_same_data(tmp_path):
    data = play(3, nomads.game("assyria", influence="simple"), out=tmp_path)
    loaded = nomads.load_selfplay(tmp_path)
    assert loaded.game == data.game
    assert same(loaded, data)
    assert same(pickle.loads(pickle.dumps(data)), data)
    assert len(nomads.load_selfplay(tmp_path / "games-000000002.safetensors").records) == 1


def test_a_stopped_run_goes_on_with_its_own_seed(tmp_path):
    def stop(games):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(out=tmp_path, callback=stop)
    (first,) = tmp_path.iterdir()
    written = first.stat().st_mtime_ns
    assert same(play(out=tmp_path, seed=None), play())
    assert first.stat().st_mtime_ns == written


def test_a_run_can_be_made_longer(tmp_path):
    play(3, out=tmp_path)
    play(6, out=tmp_path)
    assert same(nomads.load_selfplay(tmp_path), play(6))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seed": 2}, "seed=1, not 2"),
        ({"simulations": 9}, "simulations=8"),
        ({"tables": 3}, "tables=2, not 3"),
        ({"games": 2}, "more than games=2"),
        ({"game": "assyria"}, "made for connect_four"),
    ],
)
def test_another_runs_folder_is_refused_and_left_alone(tmp_path, changes, message):
    data = play(out=tmp_path)
    with pytest.raises(ValueError, match=message):
        play(out=tmp_path, **changes)
    assert same(nomads.load_selfplay(tmp_path), data)


@pytest.mark.parametrize("agent", ["random", "greedy", "py:mine:Agent"])
def test_an_agent_with_no_policy_is_refused(agent):
    with pytest.raises(ValueError, match="use uct, mcts or net"):
        nomads.selfplay("connect_four", 1, agent=agent)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda _, header: header.update(version=3), "knows only up to"),
        (lambda _, header: header.pop("players"), "header is damaged"),
        (lambda columns, _: columns.pop("value"), "value is missing"),
        (lambda columns, _: columns.update(move=columns["move"][1:]), "move has shape"),
        (lambda columns, _: columns.update(move=columns["move"] + 7), "out of range"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, damage, message):
    columns, header = safetensors.numpy.load_file(SAMPLE), read_header(SAMPLE)
    damage(columns, header)
    (tmp_path / "bad").write_bytes(pack(columns, header))
    with pytest.raises(ValueError, match=f"bad: .*{message}"):
        nomads.load_selfplay(tmp_path / "bad")


def test_a_folder_with_no_games_or_a_stray_copy_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no files named"):
        nomads.load_selfplay(tmp_path)
    play(out=tmp_path)
    shutil.copy(tmp_path / "games-000000000.safetensors", tmp_path / "games-copy.safetensors")
    with pytest.raises(ValueError, match=r"games-copy.* should be named"):
        play(out=tmp_path)


def test_a_data_loader_reads_it():
    torch = pytest.importorskip("torch")
    data = play()
    batches = list(torch.utils.data.DataLoader(data, batch_size=16, shuffle=True))
    assert sum(len(batch["value"]) for batch in batches) == len(data)
    assert batches[0]["features"].shape == (16, data.game.num_features)
    assert batches[0]["policy"].dtype == torch.float32


def test_the_command_writes_what_the_function_returns(run_nomads, tmp_path):
    flags = ["--games=6", "--agent=mcts:simulations=8", "--seed=1", "--tables=2", "--json"]
    done = run_nomads("selfplay", "connect_four", "--out", tmp_path, *flags)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["positions"] == len(play())
    assert same(nomads.load_selfplay(tmp_path), play())
