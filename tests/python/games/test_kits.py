"""All that Python knows of a game lies in its folder, and an outside game can bring the same."""

import io
import re
import shutil
import tokenize
from pathlib import Path

import pytest

import nomads
from nomads._formats.position_file import position_text
from nomads._games import kit
from nomads._games.pictures import text_board
from nomads._model.game import game_names

PACKAGE = Path(nomads.__file__).parent
SAMPLES = Path(__file__).parents[2] / "samples"
GAMES = re.compile(
    "|".join(rf"{name.replace('_', '.?')}(?!al)" for name in game_names()), re.IGNORECASE
)


def outside_the_games_folders(*suffixes):
    paths = (path for path in PACKAGE.rglob("*") if path.suffix in suffixes)
    return [path for path in paths if not {*path.relative_to(PACKAGE).parts} & {*game_names()}]


def mentions_in(source):
    """A help text or a message may give a game as an example, but no code or comment names one."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return [
        token.string
        for token in tokens
        if GAMES.search(token.string)
        and (token.type == tokenize.COMMENT or len(token.string.split()) < 3)
    ]


def test_no_python_outside_a_games_folder_names_the_game():
    paths = outside_the_games_folders(".py", ".pyi")
    paths.remove(PACKAGE / "_apps" / "serve" / "guard.py")  # it reads the HTTP header Origin
    paths.remove(PACKAGE / "_model" / "openspiel.py")  # it names OpenSpiel's own Connect Four
    assert [(path, name) for path in paths for name in mentions_in(path.read_text())] == []


def test_the_search_for_names_tells_code_from_examples():
    source = 'if name == "assyria": import origin  # Connect Four\nfail("as in: play assyria")\n'
    assert mentions_in(source) == ['"assyria"', "origin", "# Connect Four"]


def test_the_page_knows_no_game():
    files = outside_the_games_folders(".js", ".html", ".css")
    assert files
    for path in files:
        assert not re.search(f"(?i){GAMES.pattern}|pawn|migrate|ziggurat", path.read_text()), path


def test_a_kit_from_outside_gives_words_pictures_examples_and_weights(tmp_path, monkeypatch):
    class Mine(nomads.GameKit):
        folder = tmp_path
        notes = {"board": "the rack"}  # noqa: RUF012

        def progress(self, position):
            return ["early on"]

        def step(self, position):
            return "drop a disc"

        def text(self, position):
            return ["my board"]

        def draw(self, canvas, position):
            canvas.text(20, 100, "my picture")
            return 800, 200

    (tmp_path / "weights").mkdir()
    shutil.copy(SAMPLES / "network-1.safetensors", tmp_path / "weights/connect_four-2.safetensors")
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples/opening.txt").write_text("game: connect_four\n4\n")
    monkeypatch.setitem(kit._KITS, "connect_four", kit.kit_of("connect_four"))  # to put it back
    nomads.register_kit("connect_four", Mine())

    state = nomads.load(kit.example_path("opening"))
    assert text_board(state) == "Connect Four, early on\n\nmy board\n\nSeat 1 to drop a disc."
    assert "my picture" in state._repr_svg_()
    assert "# the rack" in position_text(state)
    assert nomads.agent("net:simulations=0").choose(state) in state.legal_moves()


def test_what_is_no_kit_is_refused():
    with pytest.raises(TypeError, match=r"a nomads\.GameKit, not"):
        nomads.register_kit("nim", nomads.GameKit)
