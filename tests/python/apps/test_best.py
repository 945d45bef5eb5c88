import json
from xml.etree import ElementTree

import pytest

import nomads
from nomads._apps.cli.best import _usual_seconds
from nomads._formats.load import parse
from nomads._games.kit import example_path

WIN_IN_ONE = "game: connect_four\n1\n2\n1\n2\n1\n3\n"


@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_best_advises_on_each_example(run_nomads, tmp_path, name):
    picture = tmp_path / "advice.svg"
    done = run_nomads("best", "--example", name, "--simulations", 200, "--svg", picture)
    position = nomads.load(example_path(name))
    turn = done.stdout.partition("Best turn: ")[2].splitlines()[0].removesuffix(", then draw")
    assert f"Best move: {turn.split(', ')[0]}\n" in done.stdout
    assert "200 simulations" in done.stdout
    assert position == nomads.load(example_path(f"{name}.toml"))
    for move in turn.split(", "):
        position.play(move)
    assert ElementTree.parse(picture).getroot().tag.endswith("svg")


def test_best_reads_standard_input_and_prints_json(run_nomads):
    done = run_nomads("best", "-", "--json", "--simulations", 500, stdin=WIN_IN_ONE)
    found = json.loads(done.stdout)
    assert (found["best"], found["moves"][0]["proven"], len(found["moves"])) == ("1", True, 7)
    assert "note: using mcts" in done.stderr


def test_best_marks_what_is_proven(run_nomads):
    rows = run_nomads("best", "-", "--simulations=500", stdin=WIN_IN_ONE).stdout.splitlines()
    assert rows[3:5] == ["1. 100.0% to win, lead +1.0: the best (proven)", "   1"]


def test_a_players_own_move_is_weighed_against_the_best(run_nomads):
    threat = "game: connect_four\n1 7 1 7 1 7"
    rows = run_nomads("best", "--move=3", "--simulations=2000", stdin=threat).stdout.splitlines()
    assert "2. Yours: 0.0% to win, lead -1.0: costs 100.0% and 2.0 points (proven)" in rows
    assert "Best move: 1" in rows


def test_best_searches_only_the_moves_that_are_named(run_nomads):
    done = run_nomads("best", "--move=2", "--move=3", "--json", "--seconds=0.01", stdin=WIN_IN_ONE)
    assert sorted(entry["move"] for entry in json.loads(done.stdout)["moves"]) == ["2", "3"]
    assert "Legal here: 1, 2" in run_nomads("best", "--move=9", stdin=WIN_IN_ONE).stderr
    done = run_nomads("best", "--move=2", "--agent=greedy", stdin=WIN_IN_ONE)
    assert "gives no figures" in done.stderr


def test_a_users_agent_gives_its_turn_or_its_fault(run_nomads, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Last:\n  def choose(self, view): return view.legal_moves()[-1]\n"
        "class Broken:\n  def choose(self, view): return 1 / 0\n"
        "class Quitter:\n  def choose(self, view): raise SystemExit\n"
    )
    done = run_nomads("best", "--agent", "py:mine:Last", "--json", stdin=WIN_IN_ONE, cwd=tmp_path)
    assert json.loads(done.stdout)["best"] == "7"
    done = run_nomads("best", "--agent", "py:mine:Broken", stdin=WIN_IN_ONE, cwd=tmp_path)
    assert done.returncode == 2
    assert 'agent "py:mine:Broken": ZeroDivisionError' in done.stderr
    done = run_nomads("best", "--agent", "py:mine:Quitter", stdin=WIN_IN_ONE, cwd=tmp_path)
    assert done.returncode == 2
    assert "SystemExit" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        (["best", "-"], WIN_IN_ONE + "9\n", '<stdin>:8: "9": there is no column 9'),
        (["best", "-"], WIN_IN_ONE + "1\n", "the game is over"),
        (["show", "origin", "--option", "max_turns=3", "--option", "max_turns=4"], "", "twice"),
        (["best", "-"], "game: assyria", "a chance step comes next"),
        (["best", "origin.txt"], "", "use --example origin"),
        (["show", "--example", "asyria"], "", "did you mean assyria"),
        (["show", "--example", "origin", "--empty"], "", "goes with a game's name"),
        (["show", "orign", "--players", 3], "", "did you mean origin"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(run_nomads, tmp_path, arguments, text, message):
    done = run_nomads(*arguments, stdin=text, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_slow_start_up_shortens_the_usual_search():
    assert [_usual_seconds(spent) for spent in (0.4, 1.1, 9)] == [1, 0.5, 0.25]


@pytest.mark.parametrize(("name", "players"), [("assyria", 3), ("origin", 4), ("connect_four", 2)])
def test_show_prints_a_commented_position_to_start_from(run_nomads, name, players):
    text = run_nomads("show", name, "--players", players).stdout
    position = parse(text).position
    assert text.startswith("# A position in")
    assert position.game == nomads.game(name, players)
    assert len(position.legal_moves()) > 1


def test_show_turns_a_record_into_a_position_or_a_board(run_nomads):
    for flag in ("--toml", "--json"):
        text = run_nomads("show", "--example", "origin", flag).stdout
        assert parse(text).position == nomads.load(example_path("origin"))
    assert "x o o . . . ." in run_nomads("show", "-", stdin=WIN_IN_ONE).stdout


def test_show_prints_components_that_read_back_alike(run_nomads, tmp_path):
    (path := tmp_path / "box.json").write_text(run_nomads("show", "origin", "--components").stdout)
    built_in, read_back = nomads.game("origin"), nomads.game("origin", components=path)
    assert json.loads(path.read_text()) == read_back.components == built_in.components
    assert read_back._stamp() == built_in._stamp()
    assert "has no components" in run_nomads("show", "connect_four", "--components").stderr


def test_a_name_that_the_terminal_cannot_show_is_still_kept_in_a_file(run_nomads):
    text, ascii_only = 'game: connect_four\nnames: ["Zo\\u00eb", Bo]', {"PYTHONIOENCODING": "ascii"}
    assert "Zo? to move." in run_nomads("show", "-", stdin=text, env=ascii_only).stdout
    assert '"Zoë"' in run_nomads("show", "-", "--toml", stdin=text, env=ascii_only).stdout
