"""The native trainer, and the run that measures and saves it."""

import csv
import json
import shlex
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import nomads
from nomads._apps.cli.train import _settings_from
from nomads._formats import shipped, weights as _weights
from nomads._formats.tensors import pack, read_header
from nomads._learn.selfplay.files import read_shard
from nomads._learn.training.checkpoint import read_checkpoint
from nomads._learn.training.td import TemporalDifference

CONNECT_FOUR = nomads.game("connect_four")
COMMAND = ["train", "connect_four", "--threads=1", "--set=width=64"]


def train(out, game=CONNECT_FOUR, **changes):
    settings = {"seed": 1, "threads": 1, "width": 64} | (
        {} if "games" in changes else {"minutes": 0.001}
    )
    return nomads.train(game, out, **settings | changes)


def begun(game=CONNECT_FOUR, threads=1, **settings):
    method = TemporalDifference(game, 1, threads, **settings)
    method.begin()
    return method


def share_of(run, opponent, games=400):
    agents = [f"net:simulations=0,weights={run.folder / 'latest.safetensors'}", opponent]
    return nomads.match(run.game, agents, games, seed=1)


def checkpoint_in(folder):
    return read_checkpoint(folder / "checkpoint.safetensors", CONNECT_FOUR)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_it_learns_connect_four(tmp_path):
    opponent = "uct:simulations=30"
    untrained = train(tmp_path / "untrained", games=1, opponent=opponent)
    run = train(tmp_path, games=20_000, opponent=opponent)
    assert share_of(untrained, opponent).interval[1] < 0.5 < share_of(run, opponent).interval[0]


@pytest.mark.parametrize(("name", "players"), [("assyria", 3), ("origin", 4)])
def test_it_trains_with_chance_hidden_cards_and_more_players(name, players, midgame, tmp_path):
    state = midgame(name, players)
    method = begun(state.game, threads=2, width=64)
    losses = method.advance(0, 20)
    games, positions = method.learned_from()
    assert positions > games == 20
    assert np.isfinite(list(losses.values())).all()
    assert ("policy_loss" in losses) == (name == "origin")
    (tmp_path / "net").write_bytes(method.weights({}))
    assert nomads.agent(method.agent(tmp_path / "net", 0)).choose(state) in state.legal_moves()


@pytest.mark.parametrize("place", ["advance", "agent"], ids=["as a round returns", "in a match"])
def test_a_budget_in_games_repeats_even_if_the_run_is_stopped(place, monkeypatch, tmp_path):
    usual = getattr(TemporalDifference, place)

    def then_stop(method, *arguments):
        result = usual(method, *arguments)
        if method.learned_from()[0] > 1000:
            raise KeyboardInterrupt
        return result

    unbroken = train(tmp_path / "unbroken", games=3001, threads=3)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(TemporalDifference, place, then_stop)
        train(tmp_path / "stopped", games=3001, threads=3)
    stopped = train(tmp_path / "stopped", games=3001, threads=3)
    assert unbroken.games == stopped.games == 3001
    for name in ("best.safetensors", "latest.safetensors"):
        assert contents(unbroken.folder)[name] == contents(stopped.folder)[name]
    assert [p.margin for p in unbroken.curve] == [p.margin for p in stopped.curve]


def test_it_learns_from_the_files_of_self_play(tmp_path):
    opening = CONNECT_FOUR.new_state()
    starts = [opening, nomads.Record(CONNECT_FOUR, (CONNECT_FOUR.move("1"),)).replay()]
    nomads.selfplay(CONNECT_FOUR, 600, simulations=8, seed=1, out=tmp_path / "data", starts=starts)
    run = train(tmp_path / "run", games=3000, data=tmp_path / "data")
    assert share_of(run, "greedy").interval[0] > 0.7
    assert "--data " in read_header(run.weights)["command"]
    with pytest.raises(ValueError, match=r"games-0+\.safetensors: .*made for connect_four"):
        train(tmp_path / "other", "assyria", data=tmp_path / "data")


def test_a_run_goes_on_when_its_data_moves_but_not_with_other_data(tmp_path):
    for name in ("data", "other"):
        nomads.selfplay(CONNECT_FOUR, 1, simulations=2, out=tmp_path / name)
    train(tmp_path / "run", games=2, data=tmp_path / "data")
    with pytest.raises(ValueError, match="this run has data="):
        train(tmp_path / "run", games=4, data=tmp_path / "other")
    assert train(tmp_path / "run", games=4, data=f"{tmp_path}/data/").games == 4
    moved = (tmp_path / "data").rename(tmp_path / "moved")
    assert train(tmp_path / "run", games=6, data=moved).games == 6


def test_the_agent_of_a_best_response_stays_frozen(untrained, run_nomads, tmp_path):
    (frozen := tmp_path / "frozen").write_bytes(untrained(CONNECT_FOUR))
    train(tmp_path / "run", games=2, against=f"net:simulations=0,weights={frozen}")
    again = [*COMMAND, "--games=4", "--out", tmp_path / "run"]
    assert run_nomads(*again).stdout.endswith("best.safetensors,simulations=0\n")
    frozen.write_bytes(untrained(CONNECT_FOUR, seed=2))
    with pytest.raises(ValueError, match="the weights that against= names have changed"):
        train(tmp_path / "run", games=6)


def test_a_stored_game_that_breaks_the_rules_is_refused_by_its_file(tmp_path):
    nomads.selfplay(CONNECT_FOUR, 1, simulations=2, seed=1, out=tmp_path / "data")
    shard = read_shard(next((tmp_path / "data").iterdir()), None)
    shard.data._columns["record_moves"] = np.zeros_like(shard.data._columns["record_moves"])
    shard.write(tmp_path / "data")
    with pytest.raises(
        ValueError, match=r"games-0+\.safetensors: a game has a move that is not legal"
    ):
        train(tmp_path / "run", data=tmp_path / "data")


def test_a_best_response_to_random_play_expects_to_win_from_either_seat(tmp_path):
    run = train(tmp_path, games=20_000, against="random")
    assert run.opponent == "random"
    network = nomads.network(CONNECT_FOUR, tmp_path / "latest.safetensors")
    state = CONNECT_FOUR.new_state()
    for seat in (0, 1):
        state.play("4")
        assert network.evaluate([state.view(seat)]).lead[0, seat] > 0.7


def test_a_run_starts_from_narrower_weights_for_fewer_seats_and_other_options(tmp_path):
    two = shipped.path_of("v1", "origin", 2)
    three = nomads.game("origin", 3, max_turns=30)
    method = begun(three, start=two)
    (tmp_path / "net").write_bytes(method.weights({}))
    report = nomads.match(three, [method.agent(tmp_path / "net", 0), "greedy"], games=30, seed=1)
    assert report.interval[0] > 0.5
    assert read_header(tmp_path / "net")["earlier_commands"][-1] == read_header(two)["command"]


def test_a_wider_network_begins_with_the_opinions_of_its_start(midgame, tmp_path):
    state = midgame("assyria")
    (tmp_path / "net").write_bytes(begun(state.game, start="v1", width=256).weights({}))
    wide, narrow = (nomads.network(state.game, name) for name in (tmp_path / "net", "v1"))
    assert "width 256" in repr(wide)
    pytest.importorskip("torch")  # for floats: the added units change how the integers are rounded
    views = [state.view(0), state.view(1)]
    modules = (wide.to_torch(), narrow.to_torch())
    after, before = (module(*module.inputs(views))[1].detach().numpy() for module in modules)
    assert after == pytest.approx(before, abs=1e-4)


def test_the_units_that_a_greater_width_adds_learn_as_fast_as_the_others():
    method = begun(nomads.game("origin"), start="v1", width=256)
    before = method.save()[0]["first.weight"].copy()
    method.advance(0, 50)
    old, new = np.split(method.save()[0]["first.weight"] - before, 2, axis=1)
    assert np.linalg.norm(new) > np.linalg.norm(old) / 2


def test_a_run_on_another_map_starts_from_the_shipped_weights():
    box = nomads.game("origin").components
    box["regions"].append(box["regions"][0] | {"name": "atlantis"})
    box["borders"].append(["atlantis", "senegal"])
    method = begun(nomads.game("origin", components=box), start="shipped")
    method.advance(0, 5)
    assert method.learned_from()[0] == 5
    assert len(method.save()[0]["policy.factors"]) > nomads.game("origin")._facts.factors


def test_the_curve_can_be_read_by_tensorboard(tmp_path):
    reader = pytest.importorskip("tensorboard.backend.event_processing.plugin_event_accumulator")
    run = train(tmp_path, games=1, tensorboard=True)
    events = reader.EventAccumulator(str(tmp_path / "tensorboard"))
    events.Reload()
    assert [event.step for event in events.Tensors("win_share")] == [0, 1]
    assert len(events.Tensors("win_loss")) == sum(p.win_loss is not None for p in run.curve) == 1


def test_the_command_starts_from_a_file_and_says_so_in_the_weights(run_nomads, tmp_path):
    first = train(tmp_path / "first run")
    run_nomads(*COMMAND, "--out", tmp_path / "second", "--minutes=0.001", "--start", first.weights)
    header = read_header(tmp_path / "second" / "best.safetensors")
    assert f"--start {shlex.quote(str(first.weights))}" in header["command"]
    assert header["earlier_commands"] == [read_header(first.weights)["command"]]
    with pytest.raises(ValueError, match=r"this run has start=.*first run"):
        train(tmp_path / "second", seed=None, start=None)

    first.weights.unlink()
    longer = train(tmp_path / "second", seed=None, minutes=0.02)
    latest = read_header(longer.folder / "latest.safetensors")
    assert latest["earlier_commands"] == header["earlier_commands"]


def test_a_run_reports_its_strength_and_keeps_the_checkpoint_that_won(tmp_path):
    reports = []
    run = train(tmp_path, games=10_000, callback=reports.append)
    assert 0 < reports[0].games <= reports[-1].games == run.games
    assert (run.curve[0].games, run.curve[-1].games) == (0, run.games)
    for point in run.curve[1:]:
        assert point.win_share_low <= point.win_share <= point.win_share_high
        assert point.games_against_best >= 32
    # A checkpoint that is a little ahead is not enough.
    ahead = [point.is_best for point in run.curve[1:] if point.margin_against_best > 0]
    assert set(ahead) == {True, False}
    assert sum(ahead) == sum(point.is_best for point in run.curve[1:])
    winners = [point.games for point in run.curve if point.is_best]
    assert read_header(run.weights)["training_games"] == winners[-1]
    with (tmp_path / "curve.csv").open(newline="") as file:
        assert [int(row["games"]) for row in csv.DictReader(file)] == [p.games for p in run.curve]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert train(tmp_path, games=10_000).curve == run.curve  # it is finished


def test_weights_that_have_not_changed_are_never_promoted(tmp_path):
    run = train(tmp_path, games=10_000, rate=0)
    assert len(run.curve) > 3
    assert not any(point.is_best for point in run.curve[1:])
    # The last match was too close to call, so it was played again at greater length.
    assert run.curve[-1].games_against_best > 10 * run.curve[-2].games_against_best


def test_ctrl_c_saves_the_run_where_it_stands(tmp_path):
    reports = []

    def stop(run):
        reports.append(run)
        raise KeyboardInterrupt

    for seed in (1, None):
        with pytest.raises(KeyboardInterrupt):
            train(tmp_path, minutes=1, seed=seed, callback=stop)
        assert checkpoint_in(tmp_path).history.games == reports[-1].games
    assert reports[1].games > reports[0].games > 0
    assert checkpoint_in(tmp_path).state["rounds"] == 2
    assert checkpoint_in(tmp_path).history.seed == 1
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_command_goes_on_from_where_it_was_stopped(
    stop, status, start_nomads, run_nomads, tmp_path
):
    def has_trained():
        return (tmp_path / "curve.csv").exists() and checkpoint_in(tmp_path).history.games > 0

    process = start_nomads(*COMMAND, "--out", tmp_path, "--minutes=0.15", ready=has_trained)
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == status

    stopped = checkpoint_in(tmp_path).history
    minutes = (stopped.seconds + 0.1) / 60
    done = run_nomads(*COMMAND, "--out", tmp_path, "--minutes", minutes, "--json")
    assert "against mcts" in done.stderr
    games = [point["games"] for point in json.loads(done.stdout)["curve"]]
    assert games[: len(stopped.curve)] == [point.games for point in stopped.curve]
    assert games[len(stopped.curve)] > stopped.games


@pytest.mark.parametrize(("name", "share"), [("connect_four", 0.06), ("assyria", 0.025)])
def test_a_game_with_chance_needs_fewer_random_moves(tmp_path, name, share):
    run = nomads.train(name, tmp_path, games=2, threads=1, opponent="random")
    assert f"--set exploration={share}" in read_header(run.weights)["command"]


def test_weights_carry_a_command_that_fits_their_run(run_nomads, tmp_path):
    run = train(tmp_path / "run", rate=0.01)
    program, *arguments = shlex.split(read_header(run.weights)["command"])
    done = run_nomads(*arguments, "--json", cwd=tmp_path)
    assert (program, json.loads(done.stdout)["games"]) == ("nomads", run.games)


def test_the_command_of_a_run_names_components_that_were_given_as_a_dict(run_nomads, tmp_path):
    box = nomads.game("origin").components | {"start": "sahel"}
    run = train(tmp_path / "run", nomads.game("origin", components=box, max_turns=2))
    arguments = shlex.split(read_header(run.weights)["command"])[1:]
    done = run_nomads(*arguments, "--json", cwd=tmp_path)  # another game's folder is refused
    assert json.loads(done.stdout)["games"] == run.games


@pytest.mark.parametrize("rate", [30, 1e3, 1e6])
def test_a_diverging_run_stops_and_keeps_its_last_good_checkpoint(rate, tmp_path):
    with pytest.raises(ValueError, match=r"diverged.* last good checkpoint is kept"):
        train(tmp_path, minutes=1, rate=rate)
    _weights.network_of(checkpoint_in(tmp_path).tensors, CONNECT_FOUR)
    for name in ("best", "latest"):
        agent = nomads.agent("net:simulations=0", weights=tmp_path / f"{name}.safetensors")
        assert agent.choose(CONNECT_FOUR.new_state()).id in range(7)


def test_another_runs_folder_is_refused_and_left_alone(tmp_path):
    train(tmp_path)
    before = contents(tmp_path)
    for changes, message in [
        ({"seed": 2}, "seed=1, not 2"),
        ({"width": 128}, "width=64, not 128"),
        ({"opponent": "greedy"}, "opponent=mcts:simulations=100, not greedy"),
        ({"game": "assyria"}, "made for connect_four, not assyria"),
    ]:
        with pytest.raises(ValueError, match=f"checkpoint.safetensors: .*{message}"):
            train(tmp_path, **changes)
    assert contents(tmp_path) == before

    (tmp_path / "checkpoint.safetensors").write_bytes(before["checkpoint.safetensors"][:-1])
    with pytest.raises(ValueError, match=r"checkpoint\.safetensors: it is cut short"):
        train(tmp_path)
    (tmp_path / "checkpoint.safetensors").unlink()
    with pytest.raises(ValueError, match="weights but no checkpoint"):
        train(tmp_path)
    assert contents(tmp_path)["best.safetensors"] == before["best.safetensors"]


def test_an_opponent_in_python_is_imported_only_when_the_caller_names_it(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "first_mover.py").write_text(
        "class First:\n    def choose(self, view):\n        return view.legal_moves()[0]\n"
    )
    train(tmp_path / "run", games=1, opponent="py:first_mover:First")
    del sys.modules["first_mover"]
    with pytest.raises(ValueError, match="this run has opponent=py:first_mover:First"):
        train(tmp_path / "run", games=2)
    assert "first_mover" not in sys.modules


def test_a_folder_may_begin_with_a_tilde_and_hold_a_comma(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert train("~/wide,slow").weights == tmp_path / "wide,slow" / "best.safetensors"
    assert not (tmp_path / "~").exists()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("rate=0.1,weights=old", "it has a comma"),
        ("rate=0.1,width=64,seed=2", "it has a comma"),
        ("caf\udce9", "it is not UTF-8"),
        (" run", "it begins with a space"),
    ],
)
def test_a_folder_that_a_spec_cannot_name_is_refused_with_the_cause(
    name, cause, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=f"could not name a file in this folder, since {cause}"):
        train(name)
    assert not contents(tmp_path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"minutes": 0}, "minutes must be"),
        ({"method": "alphazro"}, "did you mean alphazero"),
        ({"method": "\udcff"}, "there is no method"),
        ({"widht": 64}, "did you mean width"),
        ({"width": 100}, "^the width must be a multiple of 64"),
        ({"width": 200, "start": "v1", "game": "origin"}, "^the width must be a multiple of 64"),
        ({"rate": float("nan")}, "rate must be"),
        ({"start": "shipped"}, "no weights ship for connect_four"),
        ({"start": "nowhere.safetensors"}, "nowhere.safetensors"),
        ({"start": shipped.path_of("v1", "origin", 2)}, "made for origin, not connect_four"),
        ({"start": "v1", "game": "origin"}, "have width 128, and cannot shrink to 64"),
        ({"games": 0}, "games must be"),
        ({"games": 10, "minutes": 1}, "in minutes or in games, not both"),
        ({"opponent": "mtcs"}, "did you mean mcts"),
        ({"against": "py:my:Agent"}, "against= takes random, greedy, uct, mcts or net"),
        ({"against": "greedy", "data": "games"}, "give one"),
        ({"data": "nowhere"}, "nowhere"),
    ],
)
def test_bad_settings_are_named(changes, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        train(tmp_path, **changes)
    assert not contents(tmp_path)


def test_the_command_takes_numbers_and_a_device_but_no_model():
    assert _settings_from(["rate = 0.5", "device=cuda:1"]) == {"rate": 0.5, "device": "cuda:1"}
    for pair, message in [("rate=fast", "NAME=NUMBER"), ("model=1", "is given in Python")]:
        with pytest.raises(ValueError, match=message):
            _settings_from([pair])


def changed_checkpoint(sample, folder, change):
    shutil.copytree(Path(__file__).parents[2] / "samples" / sample, folder)
    path = folder / "checkpoint.safetensors"
    tensors, header = safetensors.numpy.load_file(path), read_header(path)
    change(header, tensors)
    path.write_bytes(pack(tensors, header))
    return folder


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, _: header["settings"].update(start=0.5), "start must be text"),
        (lambda header, _: header["history"].update(opponent={}), "opponent must be text"),
        (lambda header, _: header["history"]["curve"][0].update(loss=[]), "curve's loss"),
        (lambda header, _: header["history"]["curve"][-1].update(games=None), "curve's games"),
        (lambda header, _: header["settings"].update(data="x" * 300), "name too long"),
    ],
)
def test_a_checkpoint_with_a_damaged_header_is_named(tmp_path, change, message):
    folder = changed_checkpoint("checkpoint-2-td", tmp_path / "run", change)
    with pytest.raises(ValueError, match=f"checkpoint.safetensors: .*{message}"):
        nomads.train(CONNECT_FOUR, folder)


@pytest.mark.parametrize("setting", ["start", "data", "against", "opponent"])
def test_a_path_that_the_system_refuses_is_named_with_the_cause(tmp_path, setting):
    prefix = "net:weights=" if setting in ("against", "opponent") else ""
    with pytest.raises(ValueError, match=r"xxx.*name too long"):
        train(tmp_path, **{setting: prefix + "x" * 300})


def test_a_checkpoint_chooses_no_backend_and_has_no_negative_steps(tmp_path):
    def change(header, tensors):
        header["settings"]["backend"] = "abacus"
        tensors["optimizer.0.step"] = np.array(-1, np.float32)

    pytest.importorskip("torch")
    folder = changed_checkpoint("checkpoint-1-alphazero", tmp_path / "run", change)
    with pytest.raises(ValueError, match="count of steps is negative"):
        nomads.train(CONNECT_FOUR, folder, method="alphazero")
