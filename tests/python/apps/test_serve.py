"""The server behind the page, called in process. test_page.py drives it from a browser."""

import base64
import json
import random
import socket
import sys

import pytest
import uvicorn
from fastapi.testclient import TestClient

import nomads
from nomads._apps.serve import server
from nomads._apps.serve.app import Routes, application
from nomads._apps.serve.guard import MAX_REQUEST_BYTES
from nomads._apps.serve.requests import Edit, Leave, Start
from nomads._formats.load import parse
from nomads._formats.position_file import position_text
from nomads._games.kit import example_path

ADDRESS = "http://127.0.0.1:8642"
JSON = {"Content-Type": "application/json"}


class Client(TestClient):
    def __init__(self, *agents, seconds=0.02, token=None):
        super().__init__(
            application(Routes(None, agents, seconds, seed=1), token), base_url=ADDRESS
        )

    def state(self):
        return self.get("/api/state").json()

    def ask(self, route, **fields):
        if route not in ("start", "check"):
            fields.setdefault("revision", self.state()["revision"])
        return self.post(f"/api/{route}", content=json.dumps(fields), headers=JSON)

    def act(self, route, **fields):
        response = self.ask(route, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def refusal(self, route, **fields):
        before, response = self.state(), self.ask(route, **fields)
        assert response.status_code in (400, 409)
        assert self.state() == before
        return response.json()["error"]

    def advance(self, state):
        if state["agent"]:
            return self.act("step")
        return self.act("move", move=state["moves"][-1]["text"])

    def saved(self):
        return parse(self.get("/api/file").text)


@pytest.fixture
def client():
    with Client() as client:
        yield client


def new(name, players=2, **more):
    return {"name": name, "players": players, **more}


def upload(text, encoding="utf-8"):
    return {"name": "game.txt", "data": base64.b64encode(text.encode(encoding)).decode()}


def test_a_game_against_an_agent_runs_to_its_end(client):
    game = new("origin", options={"max_turns": 2})
    state = client.act("start", game=game, seats=[None, "greedy"])
    while not state["is_over"]:
        state = client.advance(state)
    assert client.saved().position.is_over
    assert "win" in state["status"] and not state["moves"] and not state["can_advise"]


def test_the_game_says_what_to_click(client):
    state = client.act(
        "start", game=new("origin", options={"starting_objective": False}), seats=[None, None]
    )
    assert {move["clicks"] for move in state["moves"]} == {
        "click a region and a pawn of the reserve"
    }


def test_an_agents_cards_never_reach_the_page(client):
    state = client.act("start", game=new("origin"), seats=["random", None])
    assert state["moves"] == [] and not state["can_advise"]
    assert "played by an agent" in client.refusal("move", move="pass")
    assert "person's move" in client.refusal("advice")
    state = client.act("step")
    (secret,) = client.saved().position.table()["tribes"][0]["hand"]
    assert f"keep {secret}" not in json.dumps(state) and f"{secret}: " not in state["picture"]
    assert [0, "keep ?"] in state["log"]


def test_people_who_share_the_screen_each_see_their_own_cards(client):
    state = client.act("start", game=new("origin"), seats=[None, None])
    assert "as seat 0 sees it" in state["picture"]
    assert "as seat 1 sees it" in client.advance(state)["picture"]


def test_undo_returns_to_the_persons_last_choice_and_deals_alike(client):
    first = client.act("start", game=new("assyria"), seats=[None, "random"])
    assert not first["can_undo"] and "no move to take back" in client.refusal("undo")
    second = client.advance(client.advance(first))
    assert client.act("undo")["log"] == first["log"]
    assert client.advance(client.advance(first))["log"] == second["log"]


def test_following_asks_for_the_cards_seen_and_fills_in_the_unseen(client):
    state = client.act("start", game=new("origin"), seat=1)
    while state["status"] != "Deal a card from the purple deck to seat 1":
        state = client.advance(state)
    assert [move for _, move in state["log"][-4:]] == ["deal ?"] * 3 + ["keep ?"]
    assert client.saved().seat == 1
    assert client.act("undo")["status"] == "Draw a tile for the brown area"


def test_advice_grows_as_the_search_goes_on():
    with Client(seconds=0.6) as client:
        state = client.act("start", game=new("assyria"), seats=[None, None])
        updates = [json.loads(line) for line in client.ask("advice").iter_lines()]
    assert updates[0]["simulations"] < updates[-1]["simulations"]
    assert updates[-1]["best"] in [move["text"] for move in state["moves"]]
    assert "Best turn" in updates[-1]["picture"]


def test_a_stale_or_illegal_move_changes_nothing(client):
    stale = client.act("start", game=new("connect_four"))["revision"]
    client.act("move", move="4")
    assert "moved on" in client.refusal("move", move="4", revision=stale)
    assert "Legal here: 1, 2" in client.refusal("move", move="9")


def follow(client, name):
    return client.act("start", file=upload(example_path(name).read_text()))


def test_a_typed_line_is_read_as_in_the_terminal_and_played_whole_or_not_at_all(client):
    follow(client, "assyria")
    assert "no hex z9" in client.refusal("move", move="hut e5, hut z9")
    state = client.act("move", move="hut e5, hut b2, e3")
    assert [move for _, move in state["log"][-3:]] == ["hut e5", "hut b2", "hut e3"]
    client.act("start", game=new("assyria"))
    assert client.act("move", move="palm1")["log"] == [[None, "draw palm1"]]
    client.act("start", game=new("connect_four"), seats=[None, "random"])
    assert "played by an agent" in client.refusal("move", move="4, 4")


def test_another_move_begins_a_side_line_and_the_game_is_kept(client):
    client.act("start", game=new("connect_four"))
    game = client.act("move", move="1, 2, 3")
    assert "no move to play again" in client.refusal("redo")
    assert len(client.act("go", step=1)["history"]) == 3
    (side,) = client.act("move", move="7")["side_lines"]
    assert (side["fork"], side["moves"]) == (1, ["2", "3"])
    client.act("go", step=side["to"], line=side["line"])
    assert client.act("redo")["log"] == game["log"]
    assert "no line" in client.refusal("go", step=0, line=-1)


def test_the_page_is_told_the_same_whatever_the_agents_hold(client, midgame):
    view = (state := midgame("origin", 3)).view(state.player)
    seats = [None if seat == view.seat else "random" for seat in range(3)]
    worlds, told = [view.sample(seed) for seed in (1, 2)], []
    for world in worlds:
        shown = client.act("start", file=upload(position_text(world)), seats=seats)
        told.append([shown | {"revision": 0, "line": 0}, client.act("correct")["editor"]])
    assert worlds[0].table()["tribes"] != worlds[1].table()["tribes"]
    assert told[0] == told[1]


def test_going_back_shows_no_secret_and_wakes_no_agent(client):
    client.act("start", game=new("origin"), seats=["random", None])
    client.act("step")
    (secret,) = client.saved().position.table()["tribes"][0]["hand"]
    state = client.act("go", step=0)
    assert state["is_paused"] and state["agent"] and not state["moves"]
    assert f"keep {secret}" not in json.dumps(state)
    assert "not known here" in client.refusal("review", seat=0)


def test_the_end_gives_the_parts_of_each_score(client):
    record = nomads.match("origin", ["greedy"], games=2, seed=1).records[0]
    scores = client.act("start", file=upload(str(record)))["scores"]
    assert [sum(dict(parts).values()) for parts in scores] == record.replay().scores


@pytest.mark.parametrize(("name", "most"), [("assyria", 150), ("origin", 250)])
def test_recorded_middle_games_take_few_taps(middle_games, name, most):
    in_the_dialog = 10
    counts = [sum(1 + len(tap.get("number", "")) for tap in taps) for _, taps in middle_games(name)]
    assert len(counts) > 10 and in_the_dialog + max(counts) <= most


@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_the_editor_gives_back_each_kind_of_position_as_it_was(client, name, random_states):
    states = random_states(nomads.game(name, 3))
    for state in {state.table().get("phase"): state for state in states}.values():
        table = {key: value for key, value in state.table().items() if key != "memory"}
        client.act("start", file=upload(json.dumps({"game": name, "players": 3} | table)))
        assert client.act("correct")["editor"]["faults"] == []
        client.act("leave", keep=True)
        assert client.saved().position == state.game.from_table(table)


def test_a_followed_game_is_corrected_with_the_broken_rules_shown(client):
    before = follow(client, "assyria")
    client.act("correct")
    assert "open a row first" in client.refusal("edit", spot="place e1")
    assert "editor is open" in client.refusal("move", move="hut e5")
    client.act("edit", row="Seat 1/Huts")
    (fault,) = client.act("edit", spot="place e1")["editor"]["faults"]
    assert fault == "Seat 1, huts: e1 is taken, and a hex holds one piece"
    assert "e1 is taken" in client.refusal("leave", keep=True)
    assert "whole number" in client.refusal("edit", row="Seat 1/Points", number="-3")
    client.act("edit", row="Seat 1/Huts", button="-e1")
    client.act("edit", row="Seat 1/Points", number="31")
    (earlier,) = client.act("leave", keep=True)["side_lines"]
    assert client.saved().position.scores == [52, 31]
    assert client.act("go", step=earlier["to"], line=earlier["line"])["log"] == before["log"]


@pytest.mark.parametrize("name", ["assyria", "origin"])
def test_no_run_of_taps_breaks_the_editor(name):
    rng, routes = random.Random(1), Routes(None, [], 1, 1)
    state = routes.start(Start(game=new(name, 3), edit=True))
    for _ in range(100):
        rows, spots = state["editor"]["rows"], state["editor"]["spots"]
        row = rng.choice(rows[: rng.choice([7, len(rows)])])
        taps = [{"row": row["key"], "button": button["key"]} for button in row["buttons"]]
        taps = rng.choice([taps, taps, [{"spot": spot} for spot in spots]]) or [{"row": row["key"]}]
        state = routes.edit(Edit(revision=state["revision"], **rng.choice(taps)))
    assert state["editor"]["faults"]
    assert routes.leave(Leave(revision=state["revision"], keep=False)) is None


def test_a_saved_game_loads_in_any_encoding(client):
    state = client.advance(client.act("start", game=new("origin", 3), seats=[None] * 3))
    file = upload(client.get("/api/file").text, "utf-16")
    assert client.act("check", **file) == {"game": "origin", "players": 3, "seat": None}
    assert client.act("start", file=file, seats=[None] * 3)["picture"] == state["picture"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "either a game or a file"),
        ({"game": new("assiria")}, "assyria"),
        ({"game": new("assyria", 10**30)}, "players"),
        ({"game": new("assyria", "many")}, "game.players"),
        ({"game": new("assyria"), "seats": [None]}, "the game has 2, not 1"),
        ({"game": new("origin"), "seat": 2}, "seat must be"),
        ({"game": new("origin"), "seat": 0, "seats": [None, None]}, "followed but not played"),
        ({"game": new("origin", options={"max_turns": 10**30})}, "max_turns"),
        ({"game": new("origin", options={"evolve_from": "\ud800"})}, "evolve_from"),
        ({"file": {"name": "a", "data": "A"}}, "file.data"),
        ({"file": upload("game: assyria\nhut c9")}, "game.txt:2"),
        ({"file": upload("#" * (1 << 20 | 1))}, "limit of 1 MB"),
    ],
)
def test_a_bad_start_is_refused_with_its_cause(client, fields, message):
    assert message in client.refusal("start", **fields)


def test_a_request_cannot_name_a_file_on_the_server(client, tmp_path):
    path, box = tmp_path / "box.json", json.dumps(nomads.game("origin")._facts.components)
    path.write_text(box)
    by_option = new("origin", options={"components": str(path)})
    assert "cannot be set" in client.refusal("start", game=by_option)
    by_upload = new("origin", components=upload(json.dumps(str(path))))
    assert "JSON object" in client.refusal("start", game=by_upload)
    by_record = upload(f"game: origin\ncomponents: {path}")
    assert "no file can be read" in client.refusal("start", file=by_record)
    seats = [None, f"net:weights={path}"]
    assert "not offered" in client.refusal("start", game=new("origin"), seats=seats)
    assert client.get("/%2e%2e/app.py").status_code == 404
    client.act("start", game=new("origin", components=upload(box)))


def test_a_python_agent_plays_only_if_the_command_line_offered_it(client, tmp_path, monkeypatch):
    (tmp_path / "page_agent.py").write_text(
        "class Mimic:\n"
        "    def reset(self): self.seen = []\n"
        "    def observe(self, move): self.seen.append(move)\n"
        "    def choose(self, view): return self.seen[-1] if len(self.seen) == 1 else 1 / 0\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    start = {"game": new("connect_four"), "seats": [None, "py:page_agent:Mimic"]}
    assert "not offered" in client.refusal("start", **start)
    assert "page_agent" not in sys.modules
    with Client("py:page_agent:Mimic") as client:
        client.act("start", **start)
        for column in "35":
            client.act("move", move=column)
            assert client.act("step")["log"] == [[0, column], [1, column]]
            client.act("undo")
        client.advance(client.advance(client.advance(client.state())))
        assert "ZeroDivisionError" in client.refusal("step")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid:8642"},
        {"Host": "127.0.0.1.other.invalid:8642"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1:8643"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
    ],
)
def test_other_sites_are_refused(client, headers):
    response = client.post("/api/start", json={"game": new("assyria")}, headers=headers)
    assert response.status_code == 403 and client.state() is None
    assert client.get("/api/state", headers=headers).status_code == 403
    assert "access-control-allow-origin" not in response.headers


def test_the_page_may_be_linked_to_but_loads_nothing_from_elsewhere(client):
    link = {"Host": "localhost:8642", "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    response = client.get("/", headers=link)
    assert response.status_code == 200
    assert response.headers["content-security-policy"].startswith("default-src 'none'")
    assert client.get("/docs").status_code == 404


@pytest.mark.parametrize(
    ("body", "headers", "code", "message"),
    [
        (b"{}", {"Content-Type": "text/plain"}, 415, "application/json"),
        (b" " * (MAX_REQUEST_BYTES + 1), JSON, 413, "2 MB"),
        ([b" " * MAX_REQUEST_BYTES, b" "], JSON, 413, "2 MB"),
        (b"[" * 100_000, JSON, 400, "nesting"),
        ("[]".encode("utf-16"), JSON, 400, "UTF-8"),
        (b'{"[[[[[[[[[[\\"[[": 1}', JSON, 400, "Extra inputs"),
        (b'"' + b'\\"' * 500_000, JSON, 400, "JSON"),
    ],
    ids=["type", "size", "chunks", "nesting", "encoding", "brackets in text", "open string"],
)
def test_a_malformed_request_is_refused(client, body, headers, code, message):
    response = client.post("/api/start", content=body, headers=headers)
    assert response.status_code == code and message in response.json()["error"]


def test_it_listens_on_loopback_only(monkeypatch):
    bound, announced = [], []
    monkeypatch.setattr(uvicorn.Server, "run", lambda _, on: bound.append(on[0].getsockname()))
    server.run(None, [], 1, None, 0, announced.append)
    assert bound[0][0] == "127.0.0.1" and announced == [f"http://127.0.0.1:{bound[0][1]}/"]


def test_with_a_host_the_link_has_a_fresh_token(monkeypatch):
    links = []
    monkeypatch.setattr(uvicorn.Server, "run", lambda *_: None)
    for _ in range(2):
        server.run(None, [], 1, 1, 0, links.append, "127.0.0.1")
    one, other = (link.partition("/?token=")[2] for link in links)
    assert len(one) >= 22 and one != other


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "phone", ""])
def test_a_host_is_one_address(host, monkeypatch):
    monkeypatch.delattr(socket, "create_server")
    with pytest.raises(ValueError, match="no address that a phone can open"):
        server.run(None, [], 1, None, 0, print, host)


@pytest.mark.parametrize(
    "query", ["", "?token=", "?token=secre", "?token=secret1", "?token=%C3%A9"]
)
def test_a_request_with_no_token_or_a_wrong_one_gets_nothing(query):
    with Client(token="secret") as client:
        for headers in ({}, {"Cookie": "nomads-8642=wrong"}):
            answers = [
                client.get(f"{path}{query}", headers=headers)
                for path in ("/", "/page.js", "/api/state", "/api/file", "/api/choices", "/none")
            ]
            answers.append(
                client.post(f"/api/start{query}", json={"game": new("assyria")}, headers=headers)
            )
            for answer in answers:
                assert (answer.status_code, list(answer.json())) == (403, ["error"])
                assert "secret" not in f"{answer.headers}{answer.text}"
        assert "HttpOnly" in client.get("/?token=secret").headers["set-cookie"]
        assert client.state() is None


def test_a_busy_port_is_named(run_nomads):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_nomads("serve", "--port", taken.getsockname()[1])
    assert done.returncode == 2 and "Give another with --port" in done.stderr


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install '\.\[serve\]'"):
        server.run(None, [], 1, None, 0, print)
