"""Lines of moves, in every spelling that the manual lists."""

import json
import random

import pytest

import nomads
from nomads._formats.load import parse

LABELS = ["", "{}. ", "{}.", "{}) ", "({}) ", "{}: ", "{}:", "- ", "* ", "\u2022 "]
BARE_LABELS = ["{} ", "{}\t", "{},", "{}; ", "{} - "]
ITALIAN = {"grape": "uva", "palm": "palma", "salt": "sale", "barley": "orzo", "date": "datteri"}


def moves_of(text):
    return [move.text for move in parse(text, "f").moves]


@pytest.mark.parametrize(
    "lines",
    [
        "4, 4\n5, 3",
        "4,4\n5,3",
        "4 4\n5 3",
        "4\t4\n5\t3",
        "4;4\n5;3",
        "4-4\n5-3",
        "4453",
        "44\n53",
        "44 53",
        "4 4 5 3",
        "4, 4, 5, 3",
        "4-4-5-3",
        "4\n4, 5\n3",
        "1. 4 4\n2. 5, 3",
        "1\t4\n2\t4\n3\t5\n4\t3",
        "moves: 4453",
        "moves: 4, 4, 5, 3",
        "moves = 4 4 5 3",
        "moves = [4, 4]\n5 3",
    ],
)
def test_columns_may_share_a_line(lines):
    assert moves_of(f"game: connect_four\n{lines}") == ["4", "4", "5", "3"]


@pytest.mark.parametrize("lines", ["1, 4", "1 4", "1, 4\n1, 5", "1, 4\n2, 5\n2, 6", "1, 4\n3"])
def test_a_first_column_of_1_is_a_move(lines):
    assert moves_of(f"game: connect_four\n{lines}") == [*filter(str.isdigit, lines)]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("1, 4\n2, 4\n3, 5", r'f:2: "1, 4": the lines count up, so 1 may be a move or its number'),
        ("1 4 4\n2 5 3", r'f:2: "1 4 4": the lines count up.* like "1. 4 4"'),
        ("4\n12, 4\n13, 5", r'f:3: "12": there is no column 12'),
        ("4\n4483", r'f:3: "8": there is no column 8'),
        ("4, 4\n, 3", r'f:3: "": a move cannot be empty'),
        ("4,,5", r'f:2: "": a move cannot be empty'),
        ("moves: 0", r'f:2: "0": there is no column 0'),
        ("4\n4\nmoves: 5, 3", r"f:4: moves: a list of moves comes before the lines"),
        ("4\nboard: " + "......., " * 5 + "...x...", r'f:3: there is no header line .* "board"'),
        ("4 // 5", r'f:2: "4 // 5": there is no column'),
        ("4444444", r'f:2: "4" is not legal'),
    ],
)
def test_moves_that_are_in_doubt_are_refused(lines, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        parse(f"game: connect_four\n{lines}", "f")


def test_moves_above_the_header_are_not_taken_for_a_title():
    with pytest.raises(ValueError, match=r'^f:1: "4453": the moves come after the header'):
        parse("4453\ngame: connect_four", "f")


def random_moves(game, rng):
    state, moves = game.new_state(), []
    while not state.is_over and len(moves) < 150:
        moves.append(rng.choice(list(state.chances() or state.legal_moves())))
        state.play(moves[-1])
    return [move.text for move in moves]


def respelt(move, rng):
    *verb, name = move.split(" ")
    if name[:-1] in ITALIAN:
        name = rng.choice([name[:-1], ITALIAN[name[:-1]]]) + rng.choice(["", " "]) + name[-1]
    if verb == ["play"]:
        name = name.replace("-", rng.choice("- "))
    case = rng.choice([str.lower, str.upper, str.title])
    return case(rng.choice([" ", "  ", "\t", "\xa0"]).join([*verb, name]))


def typed_lines(moves, rng):
    """Numbered by the line or by the move, with one move a line or several."""
    commas = [", ", ",", "; ", *([" ", "\t", "-", ""] if moves[0].isdigit() else [])]
    label, comma, most = rng.choice(LABELS), rng.choice(commas), rng.choice([1, 2, 5, len(moves)])
    if most == 1 and len(moves) > 7:  # among seven columns, only an 8 shows that they are numbers
        label = rng.choice([label, *BARE_LABELS])
    by_move = rng.random() < 0.5
    for row, first in enumerate(range(0, len(moves), most), 1):
        line = comma.join(respelt(move, rng) for move in moves[first : first + most])
        yield label.format(first + 1 if by_move else row) + line


@pytest.mark.parametrize(
    ("name", "games"), [("connect_four", 300), ("assyria", 40), ("origin", 40)]
)
def test_a_random_game_comes_back_from_any_spelling(name, games):
    game = nomads.game(name)
    for seed in range(games):
        rng = random.Random(seed)
        moves = random_moves(game, rng)
        lines = list(typed_lines(moves, rng))
        ending = rng.choice(["\n", "\r\n", "\n\n", "  # a = b: c\n", ",,\n"])
        below = "".join(line + ending for line in lines)
        files = [
            f"game: {name}\n{below}",
            f'game = "{name}"\n{below}',
            f'{{"game": "{name}"}}\n{below}',
            f'game = "{name}"\nmoves = {json.dumps(lines)}',
            json.dumps({"game": name, "moves": lines}),
        ]
        text = rng.choice(files)
        assert moves_of(text) == moves, text
