"""Taking one game out of the folder of a match, as `nomads review --game` does."""

import json
from pathlib import Path

import pytest

import nomads
from nomads._formats.match_folder import read_game

SAMPLES = Path(__file__).parents[2] / "samples"
QUICK = ["--simulations=20", "--seed=1", "--threads=1", "--json"]


@pytest.mark.parametrize("run", [nomads.match, nomads.sprt, nomads.tournament])
def test_each_game_comes_back_with_the_seat_of_its_first_agent(run, tmp_path):
    game = nomads.game("assyria", 3, influence="simple")
    report = run(game, ["greedy", "random"], 6, seed=1, out=tmp_path)
    for row, record in zip(report.rows(), report.records, strict=True):
        session, seat = read_game(tmp_path, row["game"])
        assert (session.game, tuple(session.moves), seat) == (game, record.moves, row["seat_0"])


@pytest.mark.parametrize("name", ["match-1", "sprt-1", "tournament-1"])
def test_the_folders_of_the_first_release_give_their_games(name):
    assert read_game(SAMPLES / name, 1)[0].position.is_over


@pytest.mark.parametrize("name", ["", "games.jsonl"])
def test_review_judges_the_game_that_is_named(name, run_nomads, tmp_path):
    report = nomads.match("connect_four", ["greedy", "random"], 4, seed=1, out=tmp_path)
    for seat, flags in [(1, []), (0, ["--seat=0"])]:
        done = run_nomads("review", tmp_path / name, "--game=3", *flags, *QUICK)
        expected = nomads.review(report.records[3], seat, simulations=20, seed=1, threads=1)
        assert json.loads(done.stdout) == expected.to_dict()


def test_a_folder_keeps_its_components_or_gains_them_when_run_again(tmp_path):
    game = nomads.game("origin", components=SAMPLES / "components-1.json", max_turns=2)
    nomads.match(game, ["random"], 2, out=tmp_path)
    assert read_game(tmp_path, 0)[0].game == game

    settings = json.loads((tmp_path / "settings.json").read_text())
    del settings["components"]  # as the first release wrote it
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    with pytest.raises(ValueError, match="lacks its components"):
        read_game(tmp_path, 0)
    nomads.match(game, ["random"], 2, out=tmp_path)
    assert read_game(tmp_path, 0)[0].game == game


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["review", "match-1"], "it holds the games of a match. nomads review --game N"),
        (["best", "match-1/games.jsonl"], "it holds the games of a match"),
        (["review", "match-1", "--game=9"], "there is no game 9: it holds 4 games, from 0 to 3"),
        (["review", "record-1-origin.txt", "--game=0"], "this is no folder of a match"),
        (["review", "nowhere", "--game=0"], "there is no such file"),
        (["review", "--example=origin", "--game=0"], "--game goes with the folder of a match"),
    ],
)
def test_what_names_no_single_game_is_refused_with_the_cause(arguments, message, run_nomads):
    done = run_nomads(*arguments, cwd=SAMPLES)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_damaged_game_is_named_by_its_line(tmp_path):
    nomads.match("connect_four", ["random"], 2, threads=1, out=tmp_path)
    path = tmp_path / "games.jsonl"
    path.write_text(path.read_text().replace('"moves":[', '"moves":["8",'))
    with pytest.raises(ValueError, match=r'games\.jsonl:2: "8"'):
        read_game(tmp_path, 1)
