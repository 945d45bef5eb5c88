"""Making games, and naming their moves."""

import copy
import operator
import pickle
from pathlib import Path

import numpy as np
import pytest

import nomads

GAMES = ["assyria", "connect_four", "origin"]


@pytest.mark.parametrize("name", GAMES)
def test_every_move_id_round_trips_through_its_text(name):
    game = nomads.game(name)
    moves = [game.move(number) for number in range(game.num_moves)]
    assert [int(move) for move in moves] == list(range(game.num_moves))
    assert [game.move(f" {move} ".upper()) for move in moves] == moves


def test_connect_four_has_the_moves_1_to_7():
    game = nomads.game("connect_four")
    assert [str(game.move(number)) for number in np.arange(game.num_moves)] == list("1234567")
    assert operator.index(game.move("7")) == 6


def test_a_move_of_another_game_is_read_by_its_text():
    move = nomads.game("assyria").move(0)
    with pytest.raises(ValueError, match=str(move)):
        nomads.game("connect_four").move(move)
    assert nomads.game("connect_four").move(nomads.Move(-1, "3")).id == 2


@pytest.mark.parametrize("move", [-1, 2**16, 2**80, 1.0, None, "", "hut c99", "\ud800", "a\0b"])
def test_what_is_no_move_is_refused(move):
    with pytest.raises(ValueError, match=r"move|hex|there is no"):
        nomads.game("assyria").move(move)


@pytest.mark.parametrize(
    ("name", "keywords", "cause"),
    [
        ("asyria", {}, "did you mean assyria"),
        ("chess", {}, "choose from assyria, connect_four, origin"),
        ("assyria", {"players": 1}, "for 2 to 4 players, not 1"),
        ("origin", {"players": 5}, "for 2 to 4 players, not 5"),
        ("connect_four", {"players": 3}, "for 2 players, not 3"),
        ("assyria", {"players": "3"}, "players must be a whole number of seats, not '3'"),
        ("assyria", {"players": 2.5}, "players must be a whole number"),
        ("assyria", {"players": 2**70}, "players must be a whole number"),
        ("assyria", {"influense": "simple"}, "did you mean influence"),
        ("assyria", {"influence": "fancy"}, "influence: .*fancy"),
        ("assyria", {"influence": object()}, "expected numbers, text, lists and dicts"),
        ("origin", {"components": "absent.json"}, "absent.json: there is no such file"),
        ("origin", {"components": ""}, "components: expected the path of a file"),
    ],
)
def test_a_game_that_cannot_be_made_names_the_cause(name, keywords, cause):
    with pytest.raises(ValueError, match=cause):
        nomads.game(name, **keywords)


def test_a_components_path_may_start_from_home(monkeypatch):
    monkeypatch.setenv("HOME", str(Path(__file__).parents[3] / "games"))
    assert nomads.game("origin", components="~/origin/components.json") == nomads.game("origin")


def test_games_are_equal_when_their_players_and_options_are():
    game = nomads.game("assyria", players=3, influence="simple")
    same = nomads.game("Assyria", 3, **game.options)
    assert (game, hash(game)) == (same, hash(same))
    assert game != nomads.game("assyria", players=3)
    assert game != nomads.game("assyria", players=4, influence="simple")


@pytest.mark.parametrize("name", GAMES)
def test_a_game_comes_back_from_its_pickle_copy_and_repr(name):
    game = nomads.game(name, players=2 if name == "connect_four" else 3)
    assert pickle.loads(pickle.dumps(game)) == copy.deepcopy(game) == eval(repr(game)) == game
    assert pickle.loads(pickle.dumps(game.move(3))) == game.move(3)


def test_components_that_were_given_as_a_dict_come_back_from_the_repr():
    game = nomads.game("origin", components=nomads.game("origin").components | {"start": "sahel"})
    assert eval(repr(game)) == game != nomads.game("origin")


@pytest.mark.parametrize("name", ["box" + "\x01" * 20, "x" + "\u00e9" * 30, "x" * 39 + " y"])
def test_a_long_name_of_components_is_cut_once(name):
    game = nomads.game("origin", components=nomads.game("origin").components | {"name": name})
    assert nomads.game("origin", **game.options) == game
