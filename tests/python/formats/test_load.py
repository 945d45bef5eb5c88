import codecs
import json
import shutil
from pathlib import Path

import pytest

import nomads
from nomads._formats.load import parse
from nomads._formats.session import Session

COMPONENTS = Path(__file__).parents[3] / "games" / "origin" / "components.json"

MOVES = ["draw grape2", "draw wild", "draw salt1", "draw palm3", "draw date1", "draw barley2"]
RECORD = "game: assyria\nplayers: 2\ninfluence: simple\n" + "\n".join([*MOVES, "start b1\n"])


def numbered(layout):
    lines = RECORD.splitlines()
    return "\n".join(lines[:3] + [layout.format(*pair) for pair in enumerate(lines[3:], 1)])


def reached():
    return Session(nomads.game("assyria", influence="simple").new_state(), [*MOVES, "start b1"])


@pytest.mark.parametrize(
    "text",
    [
        RECORD,
        RECORD.upper(),
        RECORD.replace(" ", "\t  "),
        RECORD.replace(" ", "\xa0"),
        RECORD.replace("\n", "  # a comment: with = and [\n\n"),
        RECORD.replace("\n", ",,\n"),
        RECORD.replace(": ", " = "),
        numbered("{}. {}"),
        numbered("{}) {}"),
        numbered("{}:{}"),
        numbered("{} {}"),
        numbered("- {1}"),
        RECORD.replace(": ", ":,"),
        RECORD.replace("players", "title: Anna's game, [2]\nplayers"),
        "Friday night: Anna and Bo\n=====\nGame 3: rematch\nDate: today\n" + RECORD,
        "influence: simple\nplayers: 2\n" + RECORD.replace("players: 2\ninfluence: simple\n", ""),
        "Assyria: friday\nLuogo: Roma\nGame: Friday night\n" + RECORD,
        "[Friday]\nAnna = red, Bo = blue\n" + RECORD,
        RECORD.replace("\ndraw wild\n", ", draw wild, "),
        "# a comment\n\n" * 2000 + "A title\n" * 1000 + RECORD,
        f"```\n{RECORD}```\n",
        RECORD.replace("grape", "uva").replace("salt", "sale").replace("barley", "Orzo"),
        RECORD.replace("palm", "palma").replace("date", "datteri"),
    ],
    ids=lambda text: text[:30],
)
def test_a_record_reads_as_people_type_it(text):
    assert parse(text).position == reached().position


@pytest.mark.parametrize(
    "data",
    [
        RECORD.replace("\n", "\r\n").encode(),
        RECORD.replace("\n", "\r").encode(),
        codecs.BOM_UTF8 + RECORD.encode(),
        RECORD.encode("utf-16"),
        RECORD.encode("utf-16-be"),
        f"# citt\xe0\n{RECORD}".encode("latin-1"),
        codecs.BOM_UTF8 + f"{RECORD}# citt\xe0".encode("latin-1"),
    ],
)
def test_a_record_reads_as_people_save_it(tmp_path, data):
    (tmp_path / "game.txt").write_bytes(data)
    assert nomads.load(tmp_path / "game.txt") == reached().position


def test_numbered_moves_of_connect_four_are_not_taken_for_columns():
    session = parse("Game: Connect Four\n1. 4\n2. 7\n3\n4\t5")
    assert list(map(str, session.moves)) == ["4", "7", "3", "5"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RECORD + "start c9", r'f:11: "start c9": there is no hex c9.*Legal here: start b5, '),
        (RECORD + "hut c3", r'f:11: "hut c3" is not legal. Legal here: start b5, '),
        (RECORD.replace("grape2", "grpae2"), r"f:4: .*did you mean grape2"),
        (RECORD.replace("assyria", "asyria"), r"f:1: .*did you mean assyria"),
        (RECORD.replace("influence", "influnce"), r"f:3: .*did you mean influence"),
        (RECORD.replace("simple", "simpel"), r"f:3: influence: .*did you mean simple"),
        ("Influnce: Simple\ngame: assyria", r"f:1: .*did you mean influence"),
        ("Variant = simple\ngame: assyria", r"f:1: there is no key variant"),
        ("componets: box.json\ngame: origin", r"f:1: .*did you mean components"),
        ("game: assyria\nplayer: 3", r"f:2: .*did you mean players"),
        ("game: conect four", r"f:1: .*did you mean connect_four"),
        ("plyers: 3\ngame: assyria", r"f:1: .*did you mean players"),
        (RECORD.replace("players: 2", "players: 5"), r"f:2: players must be .* 2 to 4, not 5"),
        (RECORD + RECORD, r'f:11: "game" is given twice'),
        ("draw wild\n" + RECORD, r"f:1: .*the moves come after the header"),
        (RECORD + "seat: 2", r"f:11: seat must be a whole number from 0 to 1"),
        (RECORD + "version: 3", r"f:11: it has version 3 of the format"),
        (RECORD + "rules: 99", r"f:11: it has version 99 of the rules"),
        ("game: origin\nfingerprint: 1234", r"f:2: it was made for other components"),
        ("game: origin\ndeal ?", r"f:2: .*needs a line like seat: 0"),
        ("game: connect_four\n1\n2\n1\n2\n1\n2\n1\n2", r"f:9: .*The game is over"),
        ("draw wild", r"f: it names no game"),
        ("Anna: Bo\n" * 100_000 + RECORD, r"f: no header follows the first 1,000 lines"),
        ("# nothing\n\n", r"f: it is empty"),
        ("game: \x1b[31mred", "f:1: there is no game \ufffd"),
        ("x" * (2**20 + 1), r"f: .*limit of 1 MB"),
        ("a = " + "[" * 17, r"f: .*limit of 16 levels"),
        ('{"a":' * 17, r"f: .*limit of 16 levels"),
        ("a." * 20 + "b = 1", r"f:1: .*limit of 16 levels"),
    ],
    ids=lambda value: value[-30:],
)
def test_an_error_says_where_and_what(text, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        parse(text, "f")


def test_a_missing_or_binary_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="gone: there is no such file"):
        nomads.load(tmp_path / "gone")
    (tmp_path / "picture").write_bytes(bytes(range(256)) * 4)
    with pytest.raises(ValueError, match="picture: this is not a text file"):
        nomads.load(tmp_path / "picture")


@pytest.fixture
def components():
    box = json.loads(COMPONENTS.read_text())
    box["hunting_tokens"][0] += 10
    return box


def test_a_components_path_starts_from_the_folder_of_the_record(tmp_path, components):
    folder = tmp_path / "game #1"
    folder.mkdir()
    (folder / "Box.json").write_text(json.dumps(components))
    (folder / "game.txt").write_text("game: origin\ncomponents: Box.json\n")
    state = nomads.load(folder / "game.txt")
    assert state.game == nomads.game("origin", components=components) != nomads.game("origin")

    text = Session(state).text()
    assert parse(text, folder=tmp_path).position == state
    with pytest.raises(ValueError, match="no file can be read from here"):
        parse(text)
    shutil.copy(COMPONENTS, folder / "Box.json")
    with pytest.raises(ValueError, match="made for other components"):
        parse(text, folder=tmp_path)


def test_components_with_no_file_are_written_in_full(components):
    state = nomads.game("origin", components=components).new_state()
    assert parse(Session(state).text()).position == state
    state.deal(seed=1)
    assert parse(Session(state).text()).position == state


def test_a_components_file_reads_as_people_edit_it(tmp_path, components):
    body = json.dumps(components, indent=1).upper().replace('"\n', '",\n').replace(" ", "\xa0")
    body = body.replace('"VERSION"', "\u201cversion\u201d").replace("\n", "  // note\r\n", 1)
    (tmp_path / "box.json").write_text(f"My box\n# citt\xe0\n\n{body}", encoding="utf-16")
    typed = nomads.game("origin", components=tmp_path / "box.json")
    assert typed._stamp() == nomads.game("origin", components=components)._stamp()


@pytest.mark.parametrize("escaped", [False, True])
def test_an_accent_is_the_same_as_part_of_its_letter_or_after_it(escaped, tmp_path):
    def game_with(text):
        (tmp_path / "box.json").write_text(text, "utf-8")
        return nomads.game("origin", components=tmp_path / "box.json")

    def spelt(name):
        return json.dumps(name, ensure_ascii=escaped)

    text = COMPONENTS.read_text().replace('"africa"', spelt("caf\xe9"))
    game = game_with(text)
    assert game_with(text.replace(spelt("caf\xe9"), spelt("cafe\u0301"), 1)) == game

    session = Session(game.new_state())
    while game.move("deal caf\xe9") not in session.position.chances():
        session.play(next(iter(session.position.chances())))
    typed = parse(session.text() + "deal cafe\u0301", folder=tmp_path)
    assert typed.moves[-1].text == "deal caf\xe9"


def test_an_empty_components_file_is_called_so(tmp_path):
    (tmp_path / "box.json").write_text("\n")
    with pytest.raises(ValueError, match=r"box\.json: it is empty"):
        nomads.game("origin", components=tmp_path / "box.json")
