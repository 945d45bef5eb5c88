"""A file in each stored format, which every later release must still open. Never remake one."""

import csv
import json
import shutil
from pathlib import Path

import pytest
import scipy
from packaging.version import Version

import nomads
from nomads._formats.weights import load_weights
from nomads._learn.training.checkpoint import read_checkpoint

SAMPLES = Path(__file__).parents[2] / "samples"
CONNECT_FOUR = nomads.game("connect_four")


def expected(agent):
    """A stored agent's figures. Before 1.17, SciPy finds Student's quantile to ten digits only."""
    if Version(scipy.__version__) >= Version("1.17"):
        return agent
    intervals = [key for key in ("interval", "lead_interval") if None not in agent[key]]
    return agent | {key: pytest.approx(agent[key], rel=1e-9) for key in intervals}


@pytest.mark.parametrize(("name", "scores"), [("assyria", [52, 30]), ("origin", [16, 30])])
def test_records_and_positions(name, scores):
    position = nomads.load(SAMPLES / f"record-1-{name}.txt")
    assert position.scores == scores
    assert nomads.load(SAMPLES / f"position-1-{name}.toml") == position


def test_components_with_a_record_that_is_stamped_for_them():
    end = nomads.load(SAMPLES / "record-1-components.txt")
    assert end.game == nomads.game("origin", components=SAMPLES / "components-1.json")
    assert end.is_over


@pytest.mark.parametrize("name", ["network", "model"])
def test_weights(name):
    path = SAMPLES / f"{name}-1.safetensors"
    if name == "model":
        assert nomads.model_agent(path, simulations=0).search(CONNECT_FOUR.new_state()).policy.std()
    else:
        agents = [f"net:simulations=0,weights={path}", "greedy"]
        assert nomads.match(CONNECT_FOUR, agents, games=200, seed=1).interval[0] > 0.5


def test_weights_with_a_policy():
    spec = f"net:simulations=20,weights={SAMPLES / 'network-1-policy.safetensors'}"
    weights = load_weights(SAMPLES / "network-1-policy.safetensors", nomads.game("origin"))
    assert weights.network.factors()
    assert nomads.match("origin", [spec, "greedy"], games=20, seed=1).interval[0] > 0.5


@pytest.mark.parametrize(("version", "method"), [(1, "td"), (1, "alphazero"), (2, "td")])
def test_checkpoints_and_their_curves(version, method, tmp_path):
    def rows():
        with (folder / "curve.csv").open(newline="") as file:
            return list(csv.DictReader(file))

    folder = shutil.copytree(SAMPLES / f"checkpoint-{version}-{method}", tmp_path / "run")
    stored, before = read_checkpoint(folder / "checkpoint.safetensors", CONNECT_FOUR), rows()
    minutes = (stored.history.seconds + 0.001) / 60
    run = nomads.train(
        CONNECT_FOUR, folder, minutes=minutes, threads=1, method=method, **stored.settings
    )
    assert run.games > stored.history.games > 0
    assert all(new.items() >= old.items() for new, old in zip(rows(), before, strict=False))
    assert len(rows()) > len(before)


def test_a_checkpoint_keeps_the_defaults_and_the_opponent_of_its_release(tmp_path):
    folder = shutil.copytree(SAMPLES / "checkpoint-1-td", tmp_path / "run")
    stored = read_checkpoint(folder / "checkpoint.safetensors", CONNECT_FOUR)
    run = nomads.train(CONNECT_FOUR, folder, games=stored.history.games + 1, threads=1)
    assert run.opponent == "mcts:simulations=1000,playouts=random"
    settings = read_checkpoint(folder / "checkpoint.safetensors", CONNECT_FOUR).settings
    assert (settings["decay"], settings["exploration"]) == (0.85, 0.025)


def test_selfplay_data(tmp_path):
    data = nomads.load_selfplay(SAMPLES / "selfplay-1")
    assert [record.replay().scores for record in data.records] == data.scores.tolist()
    assert (data[0]["features"] == data.game.new_state().view(0).features()).all()

    folder = shutil.copytree(SAMPLES / "selfplay-1", tmp_path / "games")
    longer = nomads.selfplay(CONNECT_FOUR, 4, agent="uct:simulations=8", tables=2, out=folder)
    assert longer.records[:2] == data.records


@pytest.mark.parametrize("kind", ["match", "sprt", "tournament"])
def test_folders_of_games_and_their_agents_specs(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(SAMPLES)  # where a spec's weights are
    folder = shutil.copytree(SAMPLES / f"{kind}-1", tmp_path / kind)
    stored = json.loads((folder / "report.json").read_text())
    lines = (folder / "games.jsonl").read_text()
    specs = [agent["spec"] for agent in stored["agents"]]
    report = getattr(nomads, kind)(CONNECT_FOUR, specs, games=4, out=folder)
    assert (folder / "games.jsonl").read_text() == lines
    assert report.to_dict().keys() >= stored.keys()
    assert [a.win_share for a in report.agents] == [a["win_share"] for a in stored["agents"]]
    assert all(record.replay().is_over for record in report.records)


@pytest.mark.parametrize("name", ["match-1", "sprt-1", "tournament-1", "gauntlet-1", "match-2"])
def test_folders_of_games_give_their_reports(name):
    stored = json.loads((SAMPLES / name / "report.json").read_text())
    report = nomads.load_report(SAMPLES / name)
    loaded = report.to_dict()
    assert all(record.replay().is_over for record in report.records)
    assert all(loaded[key] == stored[key] for key in ("format", "seed", "games", "deals"))
    for old, new in zip(stored["agents"], loaded["agents"], strict=True):
        assert new == new | expected(old) | {"seconds_per_move": new["seconds_per_move"]}


def test_a_review_has_every_field_of_version_1():
    stored = json.loads((SAMPLES / "review-1.json").read_text())
    record = nomads.Record(CONNECT_FOUR, tuple(map(CONNECT_FOUR.move, "443")))
    review = nomads.review(record, 0, agent=stored["agent"], seed=1).to_dict()
    assert review.keys() >= stored.keys()
    assert review["turns"][0].keys() >= stored["turns"][0].keys()


def test_a_match_of_the_network_is_reported_or_goes_on_by_the_same_command(tmp_path, run_nomads):
    folder = shutil.copytree(SAMPLES / "match-1-net", tmp_path / "match")
    stored = json.loads((folder / "report.json").read_text())
    settings, games = (folder / "settings.json").read_text(), folder / "games.jsonl"
    lines = games.read_text().splitlines(keepends=True)
    agents = ["net:simulations=20", "mcts:simulations=20"]
    command = ["match", "assyria", *agents, "--games", 4, "--seed", 1, "--out", folder, "--json"]

    report = json.loads(run_nomads(*command).stdout)
    for old, new in zip(stored["agents"], report["agents"], strict=True):
        timed = {"seconds_per_move": pytest.approx(old["seconds_per_move"])}  # stored to 0.1 us
        assert new == new | expected(old) | timed

    games.write_text("".join(lines[:2]))
    assert run_nomads(*command).returncode == 0
    assert games.read_text().splitlines(keepends=True)[:2] == lines[:2]
    assert len(games.read_text().splitlines()) == len(lines)
    assert (folder / "settings.json").read_text() == settings


def test_a_match_of_net_goes_on_with_the_weights_that_it_began_with(tmp_path):
    folder = shutil.copytree(SAMPLES / "match-1-net-three", tmp_path / "match")

    def last_game(spec, out=None):
        return nomads.match("assyria", [spec, "greedy"], 4, players=3, seed=1, out=out).records[3]

    extended = last_game("net:simulations=0", folder)
    assert extended.moves == last_game("net:simulations=0,weights=v1").moves
    assert extended.moves != last_game("net:simulations=0").moves


def test_self_play_of_net_goes_on_with_the_weights_that_it_began_with(tmp_path):
    folder = shutil.copytree(SAMPLES / "selfplay-1-net", tmp_path / "games")
    settings = {"games": 2, "players": 3, "tables": 1, "seed": 1, "simulations": 2}
    extended = nomads.selfplay("assyria", agent="net", out=folder, **settings)
    first = nomads.selfplay("assyria", agent="net:weights=v1", **settings)
    assert extended.records[1] == first.records[1]
    assert extended.records[1] != nomads.selfplay("assyria", agent="net", **settings).records[1]


@pytest.mark.parametrize(
    ("case", "stored"), json.loads((SAMPLES / "uct-1.json").read_text()).items()
)
def test_the_baseline_gives_the_same_results_for_a_seed(case, stored):
    name, spec = case.split()
    path = SAMPLES / f"position-1-{name}.toml"
    position = nomads.load(path) if path.exists() else nomads.game(name).new_state()
    result = nomads.search(position, agent=spec, seed=1)
    moves = [[str(m.move), m.visits, m.value, m.lead, list(map(str, m.line))] for m in result.moves]
    assert {"nodes": result.stats.nodes, "steps": result.stats.steps, "moves": moves[:4]} == stored
