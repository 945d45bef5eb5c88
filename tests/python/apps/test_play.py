import sys
from types import SimpleNamespace

import pytest

import nomads
from nomads._agents.spec import Spec
from nomads._apps.host import Host
from nomads._formats.load import read_session
from nomads._formats.session import Session

SOWING = "grape2, uva1, wild, salt1, palm3, date1\n"


@pytest.fixture
def play(run_nomads, tmp_path):
    def run(*arguments, typed):
        flags = ["--seed", 1, "--simulations", 300]
        return run_nomads("play", *arguments, *flags, stdin=typed, cwd=tmp_path)

    return run


def saved_moves(path):
    return list(map(str, read_session(path).moves))


@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_the_person_is_asked_only_for_real_choices_and_sees_no_secret(name):
    game = nomads.game(name, 3)
    opponents = dict.fromkeys((0, 2), Spec("random"))
    host, person = Host(Session(game.new_state()), opponents, 1), nomads.agent("random", 1)
    told = list(host.advance())
    while not host.seen.is_over:
        assert len(host.seen.legal_moves()) > 1
        told += [host.play(person.choose(host.seen)), *host.advance()]
    assert [step.move for step in told] == host.session.seen_by(1).moves


def test_an_opponent_is_told_the_game_again_after_an_undo(monkeypatch):
    class Listener:
        def reset(self):
            Listener.heard = []

        def observe(self, move):
            self.heard.append(str(move))

        def choose(self, view):
            return "7"

    game = nomads.game("connect_four")
    monkeypatch.setitem(sys.modules, "listeners", SimpleNamespace(Listener=Listener))
    host = Host(Session(game.new_state()), {1: Spec("py:listeners:Listener")}, 1)
    for move in "12":
        host.play(move)
        list(host.advance())
    assert str(host.undo()) == "2"
    assert list(host.advance()) == []
    assert Listener.heard == ["1", "7"]


def test_hint_undo_and_save_against_an_agent(play, tmp_path):
    done = play("connect_four", "--agent", "mcts", typed="4\nhint\n9\n5\nundo\nsave game.txt\n")
    assert done.returncode == 0
    for expected in ("Best move:", "there is no column 9", "Took back 5."):
        assert expected in done.stdout
    assert saved_moves(tmp_path / "game.txt")[::2] == ["4"]

    play("game.txt", "--save", "game.txt", typed="1\n")
    assert saved_moves(tmp_path / "game.txt")[::2] == ["4", "1"]


def test_following_takes_short_entries_and_plays_forced_moves(play, tmp_path):
    typed = SOWING + "b1\ne2\nwild\nwild\ndraft wild\nsave game.txt\n"
    done = play("assyria", "--follow", typed=typed)
    moves = saved_moves(tmp_path / "game.txt")
    assert moves[:2] == ["draw grape2", "draw grape1"]
    assert moves[-6:] == ["start b1", "start e2", *["draw wild"] * 2, *["draft wild"] * 2]
    assert "has been played for you" in done.stdout


def test_a_seats_record_is_followed_as_it_is_or_dealt_out_for_agents(play, tmp_path):
    play("--example", "origin", "--follow", "--save", "followed.txt", typed="")
    done = play("--example", "origin", "--save", "dealt.txt", typed="")
    view = nomads.load(tmp_path / "followed.txt")
    assert nomads.load(tmp_path / "dealt.txt").view(view.seat) == view
    assert "dealt at random" in done.stderr


def test_saving_never_replaces_another_file(play, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "already exists" in play("connect_four", typed="save notes.txt\n").stdout
    assert play("connect_four", "--save", "notes.txt", typed="").returncode == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"
