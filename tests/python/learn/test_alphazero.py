import copy
import pickle
import re
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import nomads

torch = pytest.importorskip("torch")

from nomads._agents.pytorch.files import ModelFile  # noqa: E402
from nomads._agents.pytorch.models import DefaultModel, ModelEvaluator, torch_seed  # noqa: E402
from nomads._learn.training.alphazero import AlphaZero  # noqa: E402
from nomads._learn.training.checkpoint import CHECKPOINT, History, read_checkpoint  # noqa: E402
from nomads._learn.training.method import DivergedError  # noqa: E402
from nomads._learn.training.replay import soft_outcomes, value_targets  # noqa: E402

CONNECT_FOUR = nomads.game("connect_four")
SAMPLE = Path(__file__).parents[2] / "samples" / "model-1.safetensors"
SMALL = {"tables": 4, "simulations": 4, "batch": 16}


class Own(torch.nn.Module):
    def __init__(self, game, width=16):
        super().__init__()
        self.sizes = [game.num_moves, game.players]
        self.layers = torch.nn.Sequential(
            torch.nn.Linear(game.num_features, width),
            torch.nn.BatchNorm1d(width),
            torch.nn.Dropout(0.1),
            torch.nn.Linear(width, sum(self.sizes)),
        )
        self.unused = torch.nn.Parameter(torch.zeros(3))

    def forward(self, features):
        return self.layers(features).split(self.sizes, dim=1)


def written(method, folder):
    path = folder / "a, b.safetensors"
    path.write_bytes(method.weights({}))
    return path


def trained(method):
    while not (losses := method.advance(0, 10**6)):
        pass
    return losses


def test_it_learns_connect_four(tmp_path):
    def strength():
        agents = [
            nomads.model_agent(written(method, tmp_path), simulations=0),
            "uct:simulations=10",
        ]
        return nomads.match(CONNECT_FOUR, agents, games=300, seed=1).interval

    method = AlphaZero(CONNECT_FOUR, 1, 1, width=64, simulations=8, tables=256, rate=0.01)
    untrained = strength()
    for step in range(24):
        method.advance(step / 24, 10**6)
    assert strength()[0] > untrained[1]


@pytest.mark.parametrize(("name", "players"), [("assyria", 3), ("origin", 2), ("origin", 4)])
def test_it_trains_with_chance_hidden_cards_and_more_players(midgame, tmp_path, name, players):
    state = midgame(name, players)
    method = AlphaZero(state.game, 1, 1, width=8, tables=1, simulations=2, batch=64, reuse=1)
    assert np.isfinite(trained(method)["loss"])
    agent = nomads.model_agent(written(method, tmp_path), simulations=4)
    assert agent.choose(state) in state.legal_moves()


def test_value_targets_run_from_the_search_to_the_outcome():
    data = nomads.selfplay("assyria", 2, players=3, simulations=4, seed=1, threads=1)
    assert value_targets(data, 0, 1) == pytest.approx(data.outcomes, abs=1e-4)
    assert value_targets(data, 0, 0)[:, 0] == pytest.approx(data.value, abs=1e-4)
    assert value_targets(data, 10, 0.8).sum(axis=1) == pytest.approx(1, abs=1e-4)
    narrow, wide = soft_outcomes(np.array([[51, 50], [80, 50]]), 10)[:, 0]
    assert 0.5 < narrow < wide < 1


def test_the_default_model_says_the_same_in_play_as_in_training(midgame):
    state = midgame("origin")
    view, model = state.view(state.player), DefaultModel(state.game, 8, seed=1)
    torch.nn.init.normal_(model.heads.weight)
    features = np.stack([view.features(), model.usual.numpy(), view.features()])
    legal = np.nonzero(np.stack([view.mask()] * 3))
    dense = ModelEvaluator(model.train(), state.game).predict(features, *legal)
    sparse = ModelEvaluator(model.eval(), state.game).predict(features, *legal)
    torch.testing.assert_close(dense, sparse, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("own", [False, True])
def test_a_checkpoint_holds_the_optimizer_and_the_replay_buffer(own):
    first, second = (
        AlphaZero(CONNECT_FOUR, 1, 1, model=Own(CONNECT_FOUR) if own else None, **SMALL)
        for _ in range(2)
    )
    trained(first)
    second.restore(*first.save())
    assert trained(first) == trained(second)
    (tensors, counts), (others, other_counts) = first.save(), second.save()
    assert counts == other_counts
    assert all(np.array_equal(tensor, others[name]) for name, tensor in tensors.items())


@pytest.mark.parametrize("lost", ["replay.moves", "optimizer.0.exp_avg", "model.rows"])
def test_a_checkpoint_with_a_part_missing_is_refused(lost):
    method = AlphaZero(CONNECT_FOUR, 1, 1, **SMALL)
    trained(method)
    tensors, counts = method.save()
    del tensors[lost]
    with pytest.raises(ValueError, match=f"{lost} is missing"):
        method.restore(tensors, counts)


def test_a_checkpoint_with_whole_numbers_for_weights_is_refused():
    method = AlphaZero(CONNECT_FOUR, 1, 1, **SMALL)
    tensors, counts = method.save()
    with pytest.raises(ValueError, match="rows holds uint16"):
        method.restore(tensors | {"model.rows": tensors["model.rows"].astype(np.uint16)}, counts)


def test_the_replay_buffer_keeps_the_latest_positions():
    method = AlphaZero(CONNECT_FOUR, 1, 1, buffer=50, **SMALL)
    trained(method)
    trained(method)
    tensors, _ = method.save()
    assert len(tensors["replay.packed"]) == 50
    shares = np.split(tensors["replay.policy"], tensors["replay.lengths"].cumsum()[:-1])
    assert [part.sum() for part in shares] == pytest.approx([1] * 50, abs=1e-4)


def test_divergence_is_reported():
    model = Own(CONNECT_FOUR)
    model.layers[0].weight.register_hook(lambda gradient: gradient * np.nan)
    with pytest.raises(DivergedError):
        trained(AlphaZero(CONNECT_FOUR, 1, 1, model=model, **SMALL))


def test_train_takes_an_own_model_and_resumes(tmp_path):
    def run(minutes):
        settings = {"model": Own(CONNECT_FOUR), "method": "alphazero", "threads": 1} | SMALL
        return nomads.train(CONNECT_FOUR, tmp_path, minutes=minutes, **settings)

    short = run(0.001)
    longer = run(short.seconds / 60 + 0.001)
    assert longer.games > short.games > 0
    assert longer.curve[: len(short.curve)] == short.curve
    agent = nomads.model_agent(longer.weights, model=Own(CONNECT_FOUR), simulations=4)
    assert len(nomads.match(CONNECT_FOUR, [agent, "random"], games=2).records) == 2
    with pytest.raises(ValueError, match=r"model_agent\(FILE, model=Own"):
        nomads.agent(f"net:weights={longer.weights}")
    with pytest.raises(ValueError, match=r"the tensor layers.* has shape"):
        wider = nomads.model_agent(longer.weights, model=Own(CONNECT_FOUR, 32))
        wider.choose(CONNECT_FOUR.new_state())


def compiled(whole):
    model = Own(CONNECT_FOUR)
    if whole:
        return torch.compile(model, backend="eager")
    model.layers = torch.compile(model.layers, backend="eager")
    return model


@pytest.mark.parametrize("whole", [False, True])
def test_a_compiled_model_and_the_plain_one_read_each_others_files(tmp_path, whole):
    models = [compiled(whole), Own(CONNECT_FOUR), compiled(whole)]
    first, plain, last = (AlphaZero(CONNECT_FOUR, 1, 1, model=model) for model in models)
    plain.restore(*first.save())
    last.restore(*plain.save())
    assert first.settings() == plain.settings()
    assert first.weights({}) == plain.weights({}) == last.weights({})
    loaded = ModelFile(written(plain, tmp_path), compiled(whole)).model_for(CONNECT_FOUR)
    torch.testing.assert_close(loaded.state_dict(), models[0].state_dict())


def test_a_checkpoint_with_the_names_of_a_compiled_model_goes_on(tmp_path):
    first, second = (AlphaZero(CONNECT_FOUR, 1, 1, model=Own(CONNECT_FOUR)) for _ in range(2))
    tensors, state = first.save()
    tensors = {name.replace("model.", "model._orig_mod."): each for name, each in tensors.items()}
    history, settings = History("alphazero", 1, "random"), first.settings()
    settings["model"] = "OptimizedModule"
    header = {"history": asdict(history), "settings": settings, "state": state}
    (tmp_path / "checkpoint").write_bytes(CHECKPOINT.pack(tensors, CONNECT_FOUR, **header))
    read_checkpoint(tmp_path / "checkpoint", CONNECT_FOUR).restore(history, second)
    assert first.weights({}) == second.weights({})


def test_the_seed_reaches_the_generator_of_the_models_gpu(monkeypatch):
    other, own = generators = torch.Generator().manual_seed(1), torch.Generator().manual_seed(2)
    monkeypatch.setattr(torch.cuda, "default_generators", generators)
    with torch_seed(7, torch.device("cuda:1")):
        assert (torch.initial_seed(), other.initial_seed(), own.initial_seed()) == (7, 1, 7)
    assert own.initial_seed() == 2


def test_a_budget_in_games_repeats_and_gives_the_losses_apart(tmp_path):
    def run(name):
        settings = {"method": "alphazero", "games": 6, "seed": 1, "threads": 1, "width": 8} | SMALL
        return nomads.train(CONNECT_FOUR, tmp_path / name, **settings)

    first, second = run("first"), run("second")
    assert first.games == 6
    latest = [(each.folder / "latest.safetensors").read_bytes() for each in (first, second)]
    assert latest[0] == latest[1]
    point = first.curve[-1]
    assert point.loss == pytest.approx(point.policy_loss + 4 * point.win_loss)


def test_the_command_says_when_no_game_had_time_to_end(run_nomads, tmp_path):
    flags = ["--method=alphazero", "--minutes=0.0001", "--threads=1", "--opponent=random"]
    one_move = ["--set=simulations=2", "--set=tables=5000"]
    done = run_nomads("train", "connect_four", "--out", tmp_path, *flags, *one_move)
    assert "Trained on 0 games" in done.stdout
    assert "No game ended in that time" in done.stdout


def test_a_run_starts_from_a_model_and_takes_its_width():
    method = AlphaZero(CONNECT_FOUR, 1, 1, start=SAMPLE)
    method.begin()
    stored = safetensors.numpy.load_file(SAMPLE)
    np.testing.assert_equal(safetensors.numpy.load(method.weights({})), stored)
    with pytest.raises(ValueError, match="made for connect_four"):
        AlphaZero(nomads.game("assyria"), 1, 1, start=SAMPLE)
    with pytest.raises(ValueError, match=r"have width \d+, not 33"):
        AlphaZero(CONNECT_FOUR, 1, 1, start=SAMPLE, width=33).begin()


def test_it_learns_from_stored_games(tmp_path):
    data = nomads.selfplay(CONNECT_FOUR, 8, simulations=10, seed=1, out=tmp_path)
    method = AlphaZero(CONNECT_FOUR, 1, 1, data=tmp_path, width=16, batch=32, rate=0.01)
    steps = [method.advance(0, 1) for _ in range(8)]
    assert method.learned_from() == (8 * 8, 8 * len(data))
    assert steps[-1]["loss"] < 0.9 * steps[0]["loss"]


def test_a_spec_names_a_file_of_the_default_model(tmp_path):
    path = written(AlphaZero(CONNECT_FOUR, 1, 1), tmp_path)
    spec = f"net:weights={path},simulations=6,leaves=2"
    agent = nomads.agent(spec, seed=1)
    assert agent.search(CONNECT_FOUR.new_state()).simulations == 6
    assert nomads.agent(agent.spec).spec == agent.spec
    assert nomads.agent("net", weights=path, simulations=6, leaves=2).spec == agent.spec
    assert len(nomads.match(CONNECT_FOUR, [spec, "random"], games=2).records) == 2
    assert len(nomads.selfplay(CONNECT_FOUR, 2, agent=spec).records) == 2
    with pytest.raises(ValueError, match="a PyTorch model: there is no setting reward"):
        nomads.agent(f"{spec},reward=lead")


def test_a_match_folder_refuses_a_file_that_has_changed(tmp_path):
    def play(seed):
        path = written(AlphaZero(CONNECT_FOUR, seed, 1, width=8), tmp_path)
        agents = [f"net:simulations=0,weights={path}", "random"]
        return nomads.match(CONNECT_FOUR, agents, games=2, out=tmp_path / "match")

    assert play(1).records == play(1).records
    with pytest.raises(ValueError, match=r"agents\[0\].weights was"):
        play(2)


def test_a_file_plays_its_own_game_alone(midgame):
    agent = nomads.model_agent(SAMPLE, simulations=0)
    with pytest.raises(ValueError, match=r"model-1.* made for connect_four"):
        agent.choose(midgame("assyria"))


def test_an_agent_leaves_its_model_as_it_was_and_copies_choose_alike(midgame):
    state = midgame("assyria")
    model = Own(state.game)
    before = copy.deepcopy(model.state_dict())
    agent = nomads.model_agent(model, simulations=8, noise=1, seed=1)
    twin = copy.deepcopy(agent)
    assert [agent.choose(state) for _ in range(5)] == [twin.choose(state) for _ in range(5)]
    assert model.training
    torch.testing.assert_close(model.state_dict(), before)
    agent, state = nomads.model_agent(SAMPLE, seed=1), CONNECT_FOUR.new_state()
    assert pickle.loads(pickle.dumps(agent)).choose(state) == agent.choose(state)


def test_a_model_with_the_wrong_outputs_is_named():
    agent = nomads.model_agent(torch.nn.Linear(CONNECT_FOUR.num_features, 7))
    message = "Linear must return (logits, values), tensors of shapes (1, 7) and (1, 2), not (1, 7)"
    with pytest.raises(ValueError, match=re.escape(message)):
        agent.choose(CONNECT_FOUR.new_state())


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"simulations": 1}, "simulations must be"), ({"device": "abacus"}, "device=abacus")],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        AlphaZero(CONNECT_FOUR, 1, 1, **settings)
