import re
import sys
from types import SimpleNamespace

import pytest

import nomads
from nomads._agents.spec import Spec
from nomads._apps.host import Host
from nomads._formats.load import read_session
from nomads._formats.session import Session
from nomads._games.kit import example_path
from nomads._games.pictures import short_board

SOWING = "grape2, uva1, wild, salt1, palm3, date1\n"


@pytest.fixture
def play(run_nomads, tmp_path):
    def run(*arguments, typed, env=None):
        flags = ["--seed", 1, "--simulations", 300]
        return run_nomads("play", *arguments, *flags, stdin=typed, cwd=tmp_path, env=env)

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


def test_a_turn_is_told_explained_taken_back_and_played_again_in_a_small_terminal(play):
    turn = "e5, b2, e3, salt3, grape1, e4, barley1"
    typed = f"help wild\nhelp wold\nhint a1\n{turn}\nundo\nredo\nredo\n"
    screen = {"LINES": "24", "COLUMNS": "80"}
    done = play("--example=assyria", "--follow", "--names=Anna,Bo", typed=typed, env=screen)
    answers = re.split(r"(?m)^> (?=[a-z])", done.stdout)[1:]
    assert "wild: feeds one hut on any food" in answers[0]
    assert "did you mean wild?" in answers[1]
    assert re.search(r"Yours: .* to win.*\n   hut a1, ", answers[2])
    assert "Anna: feed e4, use barley1 (forced)\n   -> starves 4 of 9 huts" in answers[3]
    last_screen = "\n".join(answers[5].splitlines()[-23:])
    assert "a1 palm" in last_screen and "Bo to place 3 huts" in last_screen
    assert "no move to play again" in answers[6]


@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_the_short_board_leaves_room_for_the_moves_and_the_prompt(name, random_states):
    for state in list(random_states(nomads.game(name, 4)))[::10]:
        lines = short_board(state.view(0))
        assert len(lines) <= 22 and max(map(len, lines)) <= 80


def test_the_end_gives_the_parts_of_each_score(play, tmp_path):
    (record,) = nomads.match("assyria", ["greedy"], games=2, seed=1).records[:1]
    (tmp_path / "over.txt").write_text(str(record))
    told = play("over.txt", "--follow", typed="").stdout.partition("Seat 1 has ")[2]
    total, *parts = map(int, re.findall(r"\d+", told))
    assert total == sum(parts) == record.replay().scores[1] and len(parts) > 2


@pytest.mark.parametrize("last", ["", ", use barley1"])
def test_a_line_may_list_its_forced_moves_or_not(last):
    host = Host(read_session(example_path("assyria")), None, 0)
    host.enter_line(f"hut e5; B2, e3, salt3, uva1, e4{last}")
    assert (host.session.moves[-1].text, host.session.position.player) == ("use barley1", 1)


def test_the_end_of_an_illegal_move_is_refused_as_that_move():
    host = Host(read_session(example_path("assyria")), None, 0)
    with pytest.raises(ValueError, match='"hut e5" is not legal'):
        host.enter_line("e5, e5")
