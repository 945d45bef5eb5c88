"""The facts that an error carries."""

import json
import pickle
from pathlib import Path

import pytest

import nomads
from nomads._formats.load import parse

SAMPLES = Path(__file__).parents[2] / "samples"


def facts_of(call, *args, **keywords):
    with pytest.raises(ValueError) as raised:
        call(*args, **keywords)
    error = pickle.loads(pickle.dumps(raised.value))
    assert str(error) == str(raised.value)
    return error.file, error.line, error.field, error.hint


@pytest.mark.parametrize(
    ("text", "line", "field", "hint"),
    [
        ("game: asyria", 1, "game", "assyria"),
        ("plyers: 3\ngame: assyria", 1, "plyers", "players"),
        ("game: assyria\n\nplayers: 5", 3, "players", None),
        ("game: assyria\ninfluence: simpel", 2, "influence", "simple"),
        ("game: assyria\ndraw wild\ndraw grpae2", 3, "moves", "grape2"),
        ('{\n"game": "assyria",\n"socres": [1, 2]\n}', 3, "socres", "scores"),
        ("game = assyria\nround = [3", 2, None, None),
    ],
)
def test_a_fault_in_a_file_has_its_line_field_and_hint(text, line, field, hint):
    assert facts_of(parse, text, "f") == ("f", line, field, hint)


def test_a_fault_deep_in_a_table_has_the_whole_path_of_its_field():
    text = (SAMPLES / "position-1-assyria.toml").read_text().replace('["c2", "d2"', '["c2", "d22"')
    assert facts_of(parse, text, "f") == ("f", 47, "tribes[1].huts[1]", "d2")


def test_a_fault_in_a_components_file_has_its_own_line(tmp_path):
    box = tmp_path / "box.json"
    box.write_text((SAMPLES / "components-1.json").read_text().replace('"green"', '"gren"'))
    expected = (str(box), 8, "components.regions[2].colour", "green")
    assert facts_of(nomads.game, "origin", components=box) == expected

    record = f"game: origin\ncomponents: {json.dumps(str(box))}"
    assert facts_of(parse, record, "f", tmp_path) == ("f", 2, *expected[2:])


def test_errors_that_come_from_no_file_have_facts_too():
    assert facts_of(nomads.game, "assyria", influense="simple")[2:] == ("influense", "influence")
    assert facts_of(nomads.agent, "mcts:selection=gumble") == (None, None, "selection", "gumbel")


def test_a_missing_file_is_a_fact(tmp_path):
    assert facts_of(nomads.load, tmp_path / "gone") == (str(tmp_path / "gone"), None, None, None)
