import json
import tomllib

import pytest

import nomads
from nomads._formats.load import parse
from nomads._formats.position_file import position_text

CLEAN = """\
game = "assyria"
round = 3
order = [1, 0]
expansion = [3]
market = [["grape1", "palm2", "wild"], ["salt1", "barley3", "date3"]]
scores = [12, 9]

[[tribes]]
huts = ["a1", "c1"]
ziggurats = { b1 = 2 }
hand = ["plow"]

[[tribes]]
huts = ["d6"]
ziggurats = { e6 = 1 }
"""

TYPED = """\
Friday night: Anna and Bo

Round = 3
Game: Assyria   # citt\xe0
order = 1, 0
Expansion\xa0=\t3
market = [[Uva1, palma 2, wild],
          [sale1, orzo3, \u201cdatteri3\u201d]]
scores = [12, 9]
[[Tribes]]
huts = [A1, c1]
ziggurats = {B1 = 2}
hand = ['plow']
[[tribes]]
huts: [d6]
Ziggurats = [e6]
players = 2
"""


def toml_of(value):
    if isinstance(value, dict):
        return "{" + ", ".join(toml_lines(value)) + "}"
    return f"[{', '.join(map(toml_of, value))}]" if isinstance(value, list) else json.dumps(value)


def toml_lines(table):
    return [f"{key} = {toml_of(value)}" for key, value in table.items() if value is not None]


@pytest.mark.filterwarnings("ignore:with evolve_from=own")
@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_every_recorded_table_loads_with_its_moves_and_scores(recorded_games, name):
    steps = [
        (record, step)
        for record in recorded_games(name)
        for step in record["steps"]
        if "table" in step
    ]
    assert steps
    for record, step in steps:
        beside = {key: step.get(key) for key in ("player", "scores", "camels")}
        entries = {"game": name, **record.get("options", {}), **beside, **step["table"]}
        state = parse("\n".join(toml_lines(entries))).position
        assert sorted(map(str, state.legal_moves())) == step["legal"]
        assert state.scores == step["scores"]


@pytest.mark.parametrize(("name", "players"), [("assyria", 3), ("origin", 3), ("connect_four", 2)])
def test_states_and_views_come_back_from_toml_and_from_json(random_states, name, players):
    states = list(random_states(nomads.game(name, players)))
    for state in [*states[::7], states[-1]]:
        for position in (state, state.view(1)):
            text = position_text(position)
            assert tomllib.loads(text)["game"] == name
            assert parse(text).position == position
            assert parse(json.dumps(position.table())).position == position


def test_what_a_table_leaves_as_none_is_not_written(origin, monkeypatch):
    table = origin.table() | {"notes": [[{"by": None, "my text": 'a\x7f"b'}]]}
    monkeypatch.setattr(type(origin), "table", lambda _: dict(table))
    assert tomllib.loads(position_text(origin))["notes"] == [[{"my text": 'a\x7f"b'}]]


def test_a_position_reads_as_people_type_it():
    assert parse(TYPED).position == parse(CLEAN).position


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ('["plow"]', "plow"),
        ('["a1", "c1"]', "A1  c1"),
        ("[12, 9]", "12 9"),
        ("{ b1 = 2 }", "{ b1: 2 }"),
        ("{ e6 = 1 }", "e6"),
        ("{ e6 = 1 }", "{ e6 = 1 }\nhand =\ninfluence = published"),
        ("round = 3", "round = 3\nwells = none"),
        (" = ", ": "),
        ("game =", 'title = "Friday"\ngame ='),
        ("game =", "[Friday]\nAnna = red, Bo = blue\ngame ="),
        ("game =", "[Game night]\ngame ="),
        ('"wild"], ', '"wild"],\n,,,\n'),
    ],
)
def test_a_position_forgives_what_is_not_quite_toml(clean, typed):
    assert clean in CLEAN
    assert parse(CLEAN.replace(clean, typed)).position == parse(CLEAN).position


@pytest.mark.parametrize("moves", [[], ["column 2"]])
@pytest.mark.parametrize(
    ("clean", "valid"),
    [
        ("round", "title = 'a # b'\nround"),
        ("round", "title = 'say \"hi'\nround"),
        ("round", 'title = "a \\" # [ \uff02 \u201c"\nround'),
        ("round", "title = '''\nround = 4\n[[tribes]]\nit's'''\nround"),
        ("round", 'title = """a \\\n  "b" # c"""\nround'),
        ("round", "date = 2024-05-27T20:00:00\nround"),
        ("game", "title = '''\nFriday\n'''\ngame"),
        ("round = 3", "'round' = +3"),
        ("[12, 9]", "[\n  1_2,  # Anna's ]\n  +9,\n]"),
        ('"plow"', '"pl\\U0000006Fw"'),
        ("ziggurats = { b1 = 2 }", "ziggurats . 'b1' = 2"),
        ("ziggurats = { e6 = 1 }", "[tribes.ziggurats]\ne6 = 1"),
    ],
)
def test_any_valid_toml_is_read(clean, valid, moves):
    text = CLEAN.replace(clean, valid)
    assert text != CLEAN and tomllib.loads(text)
    session = parse(text + "".join(moves))
    assert session.start == parse(CLEAN).position
    assert list(map(str, session.moves)) == moves


@pytest.mark.parametrize("moves", [[], ["column 2"]])
@pytest.mark.parametrize("layout", [{}, {"indent": 0}, {"separators": ("\n,", "\n:\n")}])
def test_any_valid_json_is_read(layout, moves):
    entries = {"title": 'a # b // "c" \\ \U0001f600 x = [', **tomllib.loads(CLEAN)}
    text = json.dumps(entries, **layout).replace("12", "1.2E1")
    session = parse("\n".join([text, *moves]))
    assert session.start == parse(CLEAN).position
    assert list(map(str, session.moves)) == moves


def test_cards_may_be_listed_as_the_text_board_prints_them():
    state = parse(CLEAN.replace('["plow"]', "plow uva 2 date1")).position
    assert state.table()["tribes"][0]["hand"] == ["date1", "grape2", "plow"]


def test_a_position_with_no_sections_may_have_colons_throughout():
    state = parse("game: connect_four\n4453").position
    assert parse(position_text(state).replace(" = ", ": ")).position == state


def test_a_strait_may_have_spaces_around_its_hyphen(origin):
    assert parse(position_text(origin).replace("nile-levant", "nile - levant")).position == origin


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + "column 2\ncolumn 1\n",
        CLEAN + "\nMoves:\n1. Column 2\n2. column 1",
        CLEAN + "[moves]\ncolumn 2\ncolumn 1",
        CLEAN + 'moves = ["column 2"]\ncolumn 1',
        'moves = """\ncolumn 2\ncolumn 1\n"""\n' + CLEAN,
        json.dumps(tomllib.loads(CLEAN) | {"moves": ["column 2", "column 1"]}),
        json.dumps({"table": tomllib.loads(CLEAN)}, indent=2) + "\ncolumn 2\ncolumn 1",
    ],
)
def test_moves_may_follow_a_position(text):
    session = parse(text)
    assert session.start == parse(CLEAN).position
    assert list(map(str, session.moves)) == ["column 2", "column 1"]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('"c1"', '"c9"', r"f:9: tribes\[0\].huts\[1\]: there is no hex c9"),
        ('"d6"', '"a1"', r"f:14: tribes\[1\].huts: .*a hex holds one piece"),
        ('"plow"', '"plough"', r"f:11: .*did you mean plow"),
        ("[[tribes]]", "[[tribe]]", r"f:8: .*did you mean tribes"),
        ("game =", "Socres = [1, 2]\ngame =", r"f:1: .*did you mean scores"),
        ('[[tribes]]\nhuts = ["d6"]', "[tribes]", r'f:13: "\[tribes]" is not valid TOML'),
        ("scores", "socres", r"f:6: .*did you mean scores"),
        ("round = 3", "influnce = 3", r"f:2: .*did you mean influence"),
        ("round = 3", "version = 3", r"f:2: it has version 3 of the format"),
        ("round = 3", "round 3", r'f:2: "round 3" is not valid TOML'),
        ("e6 = 1 }", "e6 = 1 }\n\nhut c3", r'f:17: "hut c3" is not legal. Legal here: column 1'),
    ],
)
def test_a_fault_is_named_with_its_line(right, wrong, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        parse(CLEAN.replace(right, wrong), "f")


@pytest.fixture
def origin(random_states):
    """Seat 1 of three is to move, and every seat holds a card."""
    return next(
        state
        for state in random_states(nomads.game("origin", 3))
        if state.player == 1 and "phase" not in state.table()
    )


def with_known_hands(state, seats):
    table = state.table()
    del table["memory"]
    for seat in set(range(3)) - set(seats):
        table["tribes"][seat] = state.view(seats[0]).table()["tribes"][seat]
    return json.dumps(table)


@pytest.mark.parametrize(("known", "seat"), [([2], 2), ([0, 1], 1)])
def test_unknown_cards_make_a_view_of_the_only_known_seat_or_the_mover(origin, known, seat):
    view = parse(with_known_hands(origin, known)).position
    assert view.seat == seat
    assert view.table()["tribes"] == origin.view(seat).table()["tribes"]


def test_the_seat_is_asked_for_when_it_cannot_be_told(origin):
    with pytest.raises(ValueError, match="view of seat 0 or 2: add a line like seat = 0"):
        parse(with_known_hands(origin, [0, 2]))
