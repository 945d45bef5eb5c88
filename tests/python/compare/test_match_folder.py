"""Saving a match as it goes, going on after a kill, and the command."""

import json
import signal

import pytest

import nomads
from nomads._base.saving import locked_folder

AGENT = """
import os, pathlib, signal
class Agent:
    games = 0
    def reset(self):
        self.games += 1
        print("a new game")
        if self.games == 5 and pathlib.Path("kill").exists():
            os.kill(os.getpid(), signal.SIGKILL)
    def choose(self, view):
        return view.legal_moves()[0]
class Cheat:
    def choose(self, view):
        return "pass"
"""


def play(out, **changes):
    settings = {"game": "assyria", "agents": ["greedy", "random"], "games": 10, "seed": 1}
    return nomads.match(**settings | changes, out=out)


def saved(folder):
    return [json.loads(line) for line in (folder / "games.jsonl").read_text().splitlines()]


def test_each_line_holds_a_game_with_its_moves(tmp_path):
    report = play(tmp_path)
    lines = sorted(saved(tmp_path), key=lambda line: line["game"])
    assert [line["moves"] for line in lines] == [list(map(str, r.moves)) for r in report.records]
    assert json.loads((tmp_path / "report.json").read_text()) == report.to_dict()


def test_the_same_command_goes_on_after_a_kill(tmp_path, run_nomads):
    (tmp_path / "mine.py").write_text(AGENT)
    (tmp_path / "kill").touch()
    command = ["match", "assyria", "py:mine:Agent", "greedy", "--games", "9", "--json"]
    assert run_nomads(*command, "--out", "cut", cwd=tmp_path).returncode == -signal.SIGKILL
    assert len(saved(tmp_path / "cut")) == 4

    (tmp_path / "kill").unlink()
    resumed = run_nomads(*command, "--out", "cut", cwd=tmp_path)
    assert resumed.stderr.count("a new game") == 5
    assert "/9 games: win share" in resumed.stderr
    result = json.loads(resumed.stdout)
    whole = run_nomads(*command, "--out", "whole", "--seed", result["seed"], cwd=tmp_path)
    for key in ["games", "win_share", "interval", "lead", "distinct_games"]:
        assert json.loads(whole.stdout)[key] == result[key]
    moves = [[line["moves"] for line in saved(tmp_path / name)] for name in ("cut", "whole")]
    assert moves[0] == moves[1]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-1],
        lambda data: data[:-700],
        lambda data: data[:-700] + bytes(700),
        lambda data: data[:-700] + b"\n\n",
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n")[:-700],
        lambda data: data.replace(b"\n", b"\r")[:-700],
        lambda data: data + data,
    ],
)
def test_a_last_line_cut_short_loses_no_other_game(damage, tmp_path):
    whole, path = play(tmp_path), tmp_path / "games.jsonl"
    path.write_bytes(damaged := damage(path.read_bytes()))
    assert play(tmp_path).records == whole.records
    assert path.read_bytes().startswith(damaged[: damaged.rindex(b"]}")])
    mended = path.read_bytes()
    assert play(tmp_path).records == whole.records
    assert path.read_bytes() == mended


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{", "", "not JSON"),
        ('"game":', '"game":99', "game must be a whole number"),
        ('"scores":[', '"scores":[1,', "scores needs 2 values"),
        ('"digest"', '"other"', "'digest' is missing"),
        ('"moves":[', '"moves":["fly",', '"fly"'),
    ],
)
def test_a_damaged_line_is_named_and_the_file_is_left_alone(old, new, message, tmp_path):
    play(tmp_path)
    path = tmp_path / "games.jsonl"
    lines = path.read_text().splitlines(keepends=True)
    lines[2] = lines[2].replace(old, new, 1)
    path.write_text("".join(lines))
    with pytest.raises(ValueError, match=f"games.jsonl:3: .*{message}"):
        play(tmp_path)
    assert path.read_text() == "".join(lines)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seed": 2}, "seed was 1, and is now 2"),
        ({"games": 8}, "games was 10, and is now 8, but it can only be raised"),
        ({"agents": ["random", "random"]}, r'agents\[0\].spec was "greedy"'),
        ({"game": "origin"}, "made for assyria, not origin"),
        ({"game": nomads.game("assyria", 3)}, "made for 2 players"),
        ({"game": nomads.game("assyria", influence="simple")}, "made for the options"),
    ],
)
def test_other_settings_are_refused(changes, message, tmp_path):
    play(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ValueError, match=message):
        play(tmp_path, **changes)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("run", [nomads.match, nomads.sprt, nomads.tournament])
@pytest.mark.parametrize(("players", "first"), [(2, 4), (3, 5)])
def test_asking_for_more_games_plays_only_the_missing_ones(run, players, first, tmp_path):
    agents = ["random", "random", "greedy"][: 3 if run is nomads.tournament else 2]
    run("assyria", agents, first, players=players, seed=1, out=tmp_path)
    before = saved(tmp_path)
    longer = run("assyria", agents, 12, players=players, out=tmp_path)
    assert longer.records == run("assyria", agents, 12, players=players, seed=1).records
    assert saved(tmp_path)[: len(before)] == before
    assert len(saved(tmp_path)) == longer.games > len(before)
    assert json.loads((tmp_path / "settings.json").read_text())["games"] == 12
    assert json.loads((tmp_path / "report.json").read_text()) == longer.to_dict()


def test_a_decided_test_plays_no_more_games_for_a_higher_limit(tmp_path):
    def run(games):
        agents = ["uct:simulations=30", "random"]
        return nomads.sprt("connect_four", agents, games, elo1=100, seed=1, out=tmp_path)

    first, before = run(200), saved(tmp_path)
    assert first.verdict == "better"
    assert (run(400).records, saved(tmp_path)) == (first.records, before)


def test_a_longer_run_that_is_cut_short_leaves_no_report_of_the_shorter(tmp_path):
    class Agent:
        def choose(self, view):
            return "9" if failing else view.legal_moves()[0]

    failing = False
    play(tmp_path, game="connect_four", agents=[Agent(), "random"], games=2)
    failing = True
    with pytest.raises(nomads.AgentError):
        play(tmp_path, game="connect_four", agents=[Agent(), "random"], games=4)
    assert not (tmp_path / "report.json").exists()


def test_a_folder_that_is_busy_newer_or_of_another_kind_is_refused(tmp_path):
    play(tmp_path)
    with locked_folder(tmp_path), pytest.raises(ValueError, match="another run"):
        play(tmp_path)
    with pytest.raises(ValueError, match='format was "nomads-match"'):
        nomads.tournament("assyria", ["greedy", "random"], 10, out=tmp_path)
    path = tmp_path / "settings.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 3}))
    with pytest.raises(ValueError, match="version 3, but this nomads knows only up to 2"):
        play(tmp_path)
    path.unlink()
    with pytest.raises(ValueError, match=r"no settings\.json"):
        play(tmp_path)


def test_the_command_runs_the_sequential_test_and_writes_rows(tmp_path, run_nomads):
    agents = ["uct:simulations=30", "random"]
    options = ["--sprt", "--elo1", "100", "--alpha", "0.01", "--seed", "1", "--csv", "games.csv"]
    result = run_nomads("match", "connect_four", *agents, *options, cwd=tmp_path)
    report = nomads.sprt("connect_four", agents, elo1=100, alpha=0.01, seed=1)
    assert result.stdout.startswith(f"connect_four, 2 players, seed 1: {report.games} games")
    assert "Verdict: better" in result.stdout
    assert len((tmp_path / "games.csv").read_text().splitlines()) == 1 + report.games


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["py:mine:Cheat"], 'agent "py:mine:Cheat", in seat 0 of game 0: it chose an illegal'),
        (["random", "--elo1", "5"], "add --sprt"),
        (["random", "--csv", "nowhere/games.csv"], "its folder does not exist"),
    ],
)
def test_the_command_ends_on_a_message(arguments, message, tmp_path, run_nomads):
    (tmp_path / "mine.py").write_text(AGENT)
    result = run_nomads("match", "assyria", *arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
