"""Atheris on the readers in Python: of games, components, requests, typed moves, specs and files.

Give it a folder to keep its inputs in, or one input to replay, and then libFuzzer's options.
A parser may refuse its input with a ValueError. Any other exception is a fault, and so is an
accepted game that cannot be written and read back, or that two parsers read differently.
"""

import contextlib
import functools
import json
import random
import re
import runpy
import sys
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["nomads"]):
    from stored import ODD_VALUES, SAMPLES, STORED, read_stored

    import nomads
    from nomads._agents.registry import _arguments_in, respelled
    from nomads._agents.spec import Spec
    from nomads._apps.engine import Engine
    from nomads._apps.host import Host
    from nomads._base.document import json_file
    from nomads._base.files import decode
    from nomads._base.grammar import HEADER_KEYS
    from nomads._formats.load import parse, read_session
    from nomads._formats.session import Session
    from nomads._games.kit import examples

# The first byte of an input names its reader.
GAME, COMPONENTS, REQUEST, LINE, SPEC, FILE = b"g", b"c", b"r", b"l", b"s", b"f"
DAMAGE_BYTES = 24
TOKEN = re.compile(rb'"[^"\n]*"|[\w.?-]+|.', re.DOTALL)
ODD_TOKENS = [json.dumps(value).encode() for value in ODD_VALUES] + [
    text.encode()
    for text in ['"""', "'", "\r", "\u2028", "\u0663", "\u00b2", "1979-05-27", "[[a]]", "a.b = 1"]
]
ODD_TOKENS += [text.encode() for text in ["'''", "\u201c", "\\", "//", "#", ",,", ";", "\t", "1. "]]
KEYS = [*HEADER_KEYS, "components", "options", "table", "tribes", "self", "name", "title"]
ODD_LINES = [
    layout % (key.encode(), value)
    for layout in [b"%s: %s\n", b"%s = %s\n", b'"%s": %s,\n']
    for key in KEYS
    for value in ODD_TOKENS
]


def read_game(data):
    try:
        text = decode(data, "fuzz")
        session = parse(text, "fuzz", Path())
    except ValueError as error:
        assert error.file == "fuzz"
        return
    assert parse(session.text(), "again", Path()).position == session.position
    with contextlib.suppress(ValueError):  # no strict parser takes a row of empty cells
        assert parse(text + "\n,,", "loose", Path()).position == session.position


def read_components(data):
    try:
        game = nomads.game("origin", components=json_file(decode(data, "fuzz"), "fuzz").entries)
    except ValueError:
        return
    assert parse(Session(game.new_state()).text()).game == game


def read_request(data):
    """No worker is started, so a sound search only joins the queue."""
    answers = []
    engine = Engine(answers.append)
    engine._answer(data)
    assert len(answers) + len(engine._jobs) == 1


@functools.cache
def sessions():
    """Games that have some moves to come."""
    whole = [read_session(path) for path in sorted(SAMPLES.glob("record-*"))]
    return [
        (session.cut(half := len(session.moves) // 2), session.moves[half:]) for session in whole
    ]


def read_line(data):
    """As a person types it at the prompt or on the page."""
    session, _ = sessions()[sum(data[:1]) % len(sessions())]
    host = Host(session.copy(), None, 1)
    with contextlib.suppress(ValueError):
        host.enter_line(data[1:].decode(errors="replace"))
    assert session.leads_to(host.session)


def read_spec(data):
    """A spec of a class would import whatever it names, so only its arguments are read."""
    text = data.decode(errors="surrogateescape")
    respelled(text)
    with contextlib.suppress(ValueError):
        _arguments_in(text.partition(":")[2])
    try:
        spec = Spec(text)
        settings = spec.settings
    except ValueError:
        return
    assert spec.given.get("weights") == settings.get("weights")
    assert Spec(str(spec)).settings == settings


READERS = {COMPONENTS: read_components, REQUEST: read_request, LINE: read_line}
READERS |= {SPEC: read_spec, FILE: read_stored}


def read(data):
    READERS.get(data[:1], read_game)(data[1:])


def mutated(data, most, seed):
    """Edits whole tokens and lines as often as bytes, to get past the syntax."""
    rng = random.Random(seed)
    tokens = TOKEN.findall(data[1:])
    if data[:1] == FILE and rng.random() < 0.5:
        return data[:2] + rng.randbytes(DAMAGE_BYTES)
    if not tokens or data[:1] == FILE or rng.random() < 0.3:
        return atheris.Mutate(data, most)
    parts, odd = rng.choice([(tokens, ODD_TOKENS), (data[1:].splitlines(True), ODD_LINES)])
    at = rng.randrange(len(parts))
    other = rng.choice(rng.choice([parts, odd]))
    parts[at : at + 1] = rng.choice([[], [other], [other], [other, parts[at]]])
    return (data[:1] + b"".join(parts))[:most]


def sound_inputs():
    for number in range(len(STORED)):
        yield FILE + bytes([number]) + random.Random(number).randbytes(DAMAGE_BYTES)
    for number, (_, moves) in enumerate(sessions()):
        yield LINE + bytes([number]) + ", ".join(map(str, moves[:6])).encode()
    for spec in ["mcts:c=1,memory=1gb", "net:weights=a,b/c=1,leaves=2", "py:k=[1,2],name='x'"]:
        yield SPEC + spec.encode()
    for path in SAMPLES.glob("*-2-*.t[xo]*"):  # with names, colours and piles that are guessed
        yield GAME + path.read_bytes()
    for lines in ["chance J\nchance Q\nbet", 'seat = 0\nhistory = ["chance K", "chance J"]\npass']:
        yield GAME + f"game = 'kuhn'\n{lines}".encode()
    for path in examples().values():
        yield GAME + path.read_bytes()
        yield GAME + b"Friday: Anna and Bo\n" + path.read_bytes().replace(b'"', b"")
        yield GAME + path.read_text().replace(" = ", ": ").encode("utf-16")
    for lines in ["4, 4\n5, 3", "4453", "1. 4 4\n2) 5", "1\t4\n2\t5", "moves = [4, 4]\n- 5"]:
        yield GAME + f"game: connect_four\n{lines}".encode()
    yield COMPONENTS + json.dumps(nomads.game("origin")._facts.components, indent=0).encode()
    requests = [{"action": "info"}, {"action": "cancel", "target": 1}]
    for name in ["assyria", "origin", "connect_four"]:
        game = nomads.game(name)
        session = Session(game.new_state())
        while session.position.player is None or len(session.moves) < 3:
            session.play(session.position._next_moves()[0])
        seen = session.seen_by(session.position.player)
        table = {"game": name, **seen.position.table()}
        yield GAME + seen.text().encode()
        yield GAME + Session(seen.position).text().encode()
        yield GAME + json.dumps(table, indent=0).encode()
        start = {"game": name, "players": 2, "options": game.options, "seat": seen.seat}
        budget = {"simulations": 9, "seconds": 1, "threads": 1, "seed": 1, "report_every": 1}
        requests += [
            {**start, **budget, "moves": list(map(str, seen.moves)), "agent": "mcts:c=1"},
            {"action": "describe", "position": table},
            {"position": seen.text(), "agent": "net:weights=none"},
        ]
    for request in requests:
        yield REQUEST + json.dumps({"id": 1, **request}, indent=0).encode()


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # games warn of odd options
    runpy.run_path(SAMPLES.parents[1] / "examples/python/kuhn.py")  # rules in Python
    if not (corpus := Path(sys.argv[1])).is_file():
        corpus.mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(sound_inputs()):
            (corpus / f"sound-{number}").write_bytes(data)
    atheris.Setup(sys.argv, read, custom_mutator=mutated)
    atheris.Fuzz()
