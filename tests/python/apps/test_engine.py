import io
import json
import subprocess
import sys

import pytest

from nomads._apps.engine import Engine

WIN_IN_ONE = {"game": "connect_four", "moves": ["1", "2", "1", "2", "1", "3"]}
INFO = {"id": "last", "action": "info"}


def answers(*requests):
    lines = [one if isinstance(one, bytes) else json.dumps(one).encode() for one in requests]
    written = []
    Engine(written.append).serve(io.BytesIO(b"\n".join(lines)))
    return [json.loads(line) for line in written]


def test_a_position_may_be_moves_text_or_a_table():
    (described,) = answers({"id": 0, "action": "describe", **WIN_IN_ONE})
    assert (described["player"], described["legal"]) == (0, list("1234567"))
    forms = [WIN_IN_ONE, {"position": described["text"]}, {"position": described["table"]}]
    found = answers(*({"id": n, "simulations": 300, **form} for n, form in enumerate(forms)))
    assert [(one["id"], one["best"], one["final"]) for one in found] == [
        (n, "1", True) for n in range(3)
    ]


def test_root_moves_are_the_only_ones_searched():
    (found,) = answers({"id": 0, "simulations": 300, "root_moves": ["2", "5"], **WIN_IN_ONE})
    assert sorted(entry["move"] for entry in found["moves"]) == ["2", "5"]


def test_a_search_that_is_proven_early_has_one_answer():
    (found,) = answers({"id": 0, "seconds": 1000, "report_every": 999, **WIN_IN_ONE})
    assert (found["final"], found["cancelled"], found["moves"][0]["proven"]) == (True, False, True)


@pytest.mark.parametrize(
    ("fields", "count"), [({}, 5), ({"turns": 2}, 2), ({"agent": "random"}, 1)]
)
def test_an_answer_lists_whole_turns(fields, count):
    (found,) = answers({"id": 0, "game": "connect_four", "simulations": 300, **fields})
    assert len({tuple(turn["moves"]) for turn in found["turns"]}) == count
    assert found["turns"][0] == found["best_turn"]


def test_an_id_comes_back_unchanged():
    name = "a\u2013b\xa0#"
    request = json.dumps({"id": name, "action": "info"}, ensure_ascii=False).encode()
    assert answers(request)[0]["id"] == name


@pytest.mark.parametrize(
    ("change", "field", "message"),
    [
        ({"action": "serch"}, "action", "did you mean search"),
        ({"action": ["search"]}, "action", "there is no action"),
        ({"simulation": 5}, "simulation", "did you mean simulations"),
        ({"simulations": "many"}, "simulations", "whole number"),
        ({"simulations": 0}, "simulations", "whole number from 1"),
        ({"seconds": -1}, "seconds", "number from"),
        ({"seconds": True}, "seconds", "number from"),
        ({"game": "assyria", "moves": None}, "moves", "a chance step"),
        ({"game": 7}, "game", "must be text"),
        ({"players": 3}, "players", "2"),
        ({"options": {"size": 3}}, "options", "size"),
        ({"seat": 1}, "moves", "seat 0 moves next"),
        ({"moves": ["1", "9"]}, "moves[1]", "Legal here: 1, 2"),
        ({"moves": [*WIN_IN_ONE["moves"], "1"]}, "moves", "the game is over"),
        ({"turns": 101}, "turns", "from 1 to 100"),
        ({"root_moves": ["9"]}, "root_moves", "Legal here: 1, 2"),
        ({"root_moves": "1"}, "root_moves", "a list of moves"),
        ({"root_moves": [1]}, "root_moves", "as text"),
        ({"root_moves": []}, "root_moves", "is empty"),
        ({"agent": "mtcs"}, "agent", "did you mean mcts"),
        ({"agent": "py:os:getcwd"}, "agent", "may not import"),
        ({"agent": "mcts:hidden=oracle"}, "agent", "only inside a match"),
        ({"game": None, "position": "game: chess"}, "position", "position:1: there is no game"),
        ({"game": None}, "position", "give a position"),
    ],
)
def test_a_bad_request_names_its_id_and_field(change, field, message):
    found = {one["id"]: one for one in answers({"id": 7, **WIN_IN_ONE, **change}, INFO)}
    assert (found[7]["field"], found["last"]["protocol"]) == (field, 1)
    assert message in found[7]["error"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"nonsense", "not valid JSON"),
        (b"\xff\xfe\x00", "not valid JSON"),
        (b"[1]", "a JSON object"),
        (b'{"action": "info"}', "id must be"),
        (b"[" * 1_000_000, "16 levels"),
        (b"x" * (3 << 20), "1 MB"),
    ],
    ids=lambda value: value[:12],
)
def test_the_engine_goes_on_after_an_unreadable_line(line, message):
    refusal, info = answers(line, INFO)
    assert (refusal["id"], info["id"]) == (None, "last")
    assert message in refusal["error"]


@pytest.mark.parametrize(
    "line",
    [
        b'{"seed": 1, "seed": 2, "id": "a"}',
        b'{"options": {"id": 3}, "id": "a", "moves": ' + b"[" * 99,
        b'{"id": "a", "position": "' + b"x" * (2 << 20),
    ],
    ids=["repeated", "deep", "long"],
)
def test_a_request_that_cannot_be_parsed_is_still_refused_by_its_id(line):
    refusal, info = answers(line, INFO)
    assert (refusal["id"], "error" in refusal, info["id"]) == ("a", True, "last")


@pytest.mark.parametrize(
    ("fields", "blamed"),
    [
        ({**WIN_IN_ONE, "seconds": 10**400}, "seconds"),
        ({**WIN_IN_ONE, "agent": "net:weights=~no-such-user/file"}, "agent"),
        ({"position": "game: origin\ncomponents: ~no-such-user/file"}, "position"),
    ],
)
def test_the_engine_goes_on_after_a_huge_number_or_an_unknown_home(fields, blamed):
    refusal, info = answers({"id": 1, **fields}, INFO)
    assert (refusal["field"], info["id"]) == (blamed, "last")


def test_a_long_search_reports_and_can_be_cancelled():
    command = [sys.executable, "-m", "nomads", "engine"]
    endless = {"game": "connect_four", "seconds": 60, "threads": 1, "report_every": 0.02}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:

        def send(request):
            print(json.dumps(request), file=run.stdin, flush=True)

        def wait_for(name, final=True):
            lines = map(json.loads, run.stdout)
            return next(one for one in lines if (one["id"], one["final"]) == (name, final))

        send({"id": "running", **endless})
        interim = wait_for("running", final=False)
        send({"id": "running", **endless})
        assert wait_for("running")["field"] == "id"
        send({"id": "waiting", **endless})
        send({"id": 1, "action": "cancel", "target": "waiting"})
        assert wait_for("waiting") == {"id": "waiting", "final": True, "cancelled": True}
        send({"id": 2, "action": "cancel"})
        last = wait_for("running")
        run.stdin.close()
        assert run.wait() == 0
    assert last["cancelled"]
    assert last["simulations"] >= interim["simulations"] > 0
