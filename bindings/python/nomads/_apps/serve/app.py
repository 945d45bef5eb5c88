"""The routes of the page."""

import contextlib
import json
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from nomads._advice.advice import Advice
from nomads._advice.adviser import Adviser
from nomads._advice.judge import Reviewer
from nomads._advice.report import Review
from nomads._agents.agent import Entrant
from nomads._agents.spec import Spec
from nomads._apps.host import Host, idea_in
from nomads._apps.serve import descriptions, requests
from nomads._apps.serve.descriptions import Json
from nomads._apps.serve.editing import Editing
from nomads._apps.serve.guard import Guard, RefusalError
from nomads._base.checks import printable, quoted, seed_of
from nomads._formats.session import Session
from nomads._formats.shipped import default_agent
from nomads._games.kit import kit_of
from nomads._games.pictures import Picture
from nomads._games.seats import COLOURS, LONGEST_NAME
from nomads._model.game import Game, game
from nomads._model.registry import all_games
from nomads._model.state import View, movers_view

_OPPONENTS = {
    "strongest": "{}:seconds=0.5",
    "mcts": "mcts:simulations=1000",
    "greedy": "greedy",
    "random": "random",
}
_SECONDS_BETWEEN_UPDATES = 0.25
_TURNS_ADVISED = 4
_POSTED = "check start move step undo redo go correct edit leave advice review"


class Routes:
    """The one game that the server holds. A route is answered by the method of its name."""

    def __init__(
        self, session: Session | None, agents: Sequence[str], seconds: float, seed: int | None
    ) -> None:
        self._agents, self._seconds, self._seed = list(agents), seconds, seed
        self._host = None if session is None else Host(session, None, seed_of(seed))
        self._editing: Editing | None = None
        self._is_a_new_game = False  # that the editor is setting up
        self._is_browsing = False
        self._reviews = 0
        # From a random start, so that a page left open cannot match a restarted server.
        self._revision = seed_of(None)
        self._lock = threading.RLock()

    def choices(self) -> Json:
        games = []
        for about in all_games():
            made, kit = game(about["name"]), kit_of(about["name"])
            extras = {"options": made.options, "hidden": made._facts.hidden}
            can = {"components": kit._has_own_components, "editor": kit._editor is not None}
            games.append(about | extras | can)
        agents = list(dict.fromkeys([*self._agents, *_OPPONENTS]))
        return {
            "games": games,
            "agents": agents,
            "colours": list(COLOURS),
            "longest_name": LONGEST_NAME,
        }

    def state(self) -> Json | None:
        with self._lock:
            if self._editing is not None:
                return {"editor": self._editing.description(), "revision": self._revision}
            if self._host is None:
                return None
            found = descriptions.of_game(self._host)
            # An agent would begin a side line at each position that a person only looks at.
            is_paused = self._is_browsing and found["step"] < found["steps"]
            return found | {"revision": self._revision, "is_paused": is_paused}

    def file(self) -> PlainTextResponse:
        with self._lock:
            session = self._host_at(self._revision).session
            saved_as = f'attachment; filename="{session.game.name}.txt"'
            return PlainTextResponse(session.text(), headers={"Content-Disposition": saved_as})

    def check(self, upload: requests.Upload) -> Json:
        session = upload.session()
        found = {"game": session.game.name, "players": session.game.players, "seat": session.seat}
        return found | session.seats.entries()

    def start(self, request: requests.Start) -> Json | None:
        session = request.session()
        agents = None if request.seats is None else self._seated(request.seats, session)
        with self._lock:
            if request.edit:  # the game so far stays, until the table is done
                table = kit_of(session.game.name)._blank(session.game) | {"seat": session.seat}
                self._editing = Editing(session.game, table, session.seats)
            else:
                self._host, self._editing = Host(session, agents, seed_of(self._seed)), None
                if agents is not None:
                    self._host.play_forced()
            self._is_a_new_game, self._is_browsing = request.edit, False
            self._revision += 1
            return self.state()

    def move(self, request: requests.Entry) -> Json | None:
        with self._changing(request) as host:
            host.enter_line(request.move)
        return self.state()

    def step(self, request: requests.AtRevision) -> Json | None:
        with self._changing(request) as host:
            host.let_agent_move()
            host.play_forced()
        return self.state()

    def undo(self, request: requests.AtRevision) -> Json | None:
        with self._changing(request, browses=True) as host:
            host.undo()
        return self.state()

    def redo(self, request: requests.AtRevision) -> Json | None:
        with self._changing(request, browses=True) as host:
            host.redo()
        return self.state()

    def go(self, request: requests.Destination) -> Json | None:
        with self._changing(request, browses=True) as host:
            if request.line is not None:
                host.lines.switch(request.line)
            host.go(request.step)
        return self.state()

    def correct(self, request: requests.AtRevision) -> Json | None:
        """Opens the editor on the position that is shown."""
        with self._changing(request, browses=True) as host:
            session = host.session
            table = (host.seen if session.game._facts.hidden else session.position).table()
            table = kit_of(session.game.name)._in_full(table) | dict.fromkeys(session.guessed)
            self._editing, self._is_a_new_game = Editing(session.game, table, session.seats), False
        return self.state()

    def edit(self, request: requests.Edit) -> Json | None:
        with self._lock:
            self._editing_at(request.revision).obey(request)
            self._revision += 1
            return self.state()

    def leave(self, request: requests.Leave) -> Json | None:
        """Shuts the editor."""
        with self._lock:
            editing = self._editing_at(request.revision)
            if request.keep:
                self._go_on_from(editing.session())
            self._editing = None
            self._revision += 1
            return self.state()

    def advice(self, request: requests.Question) -> StreamingResponse:
        with self._lock:
            host = self._host_at(request.revision)
            if not descriptions.can_advise(host):
                raise ValueError("advice is for a person's move, with that seat's cards known")
            view, seats, guessed = movers_view(host.seen), host.session.seats, host.session.guessed
        ideas = [] if request.move is None else [idea_in(request.move, view)]
        adviser = Adviser(
            view.game, seconds=self._seconds, threads=1, seed=self._seed, guessed=guessed
        )
        picture = Picture(view, seats)

        def updates() -> Iterator[Json]:
            every = _SECONDS_BETWEEN_UPDATES
            for advice, _ in adviser.advise(view, every, turns=_TURNS_ADVISED, ideas=ideas):
                if request.revision != self._revision:
                    return
                assert isinstance(advice, Advice)
                yield descriptions.of_advice(advice, picture, seats, asked=bool(ideas))

        return _streamed(updates())

    def review(self, request: requests.Reviewed) -> StreamingResponse:
        with self._lock:
            host = self._host_at(request.revision)
            if request.seat not in descriptions.reviewable(host):
                raise ValueError(f"the cards of seat {request.seat} are not known here")
            line, number = host.lines.current, self._reviews + 1
            reviewer, self._reviews = Reviewer(line, request.seat, None, self._seed), number

        def updates() -> Iterator[Json]:
            for found in reviewer.run():
                if number != self._reviews:
                    return
                yield (
                    descriptions.of_review(found, line)
                    if isinstance(found, Review)
                    else {"done": found}
                )

        return _streamed(updates())

    def end_searches(self) -> None:
        self._revision += 1
        self._reviews += 1

    def _go_on_from(self, session: Session) -> None:
        if self._host is None or self._is_a_new_game:
            self._host = Host(session, None, seed_of(self._seed))
        elif self._host.deals and isinstance(session.position, View):
            dealt = session.position.sample(self._seed)
            note = {"hands": "the cards that you cannot see were dealt anew"}
            self._host.go_on_from(Session(dealt, (), session.seats, note))
        else:
            self._host.go_on_from(session)
        if self._host.deals:
            self._host.play_forced()
        self._is_browsing = False

    def _seated(self, names: list[str | None], session: Session) -> dict[int, Spec]:
        played = session.game
        if session.seat is not None:
            raise ValueError("the file leaves cards unknown, so it can be followed but not played")
        if len(names) != played.players:
            raise ValueError(f"seats: the game has {played.players}, not {len(names)}")
        return {
            seat: self._spec(name, played) for seat, name in enumerate(names) if name is not None
        }

    def _spec(self, name: str, played: Game) -> Spec:
        if name in self._agents:
            if (spec := Spec(name)).kind == "native":
                Entrant(spec, played)  # its weights may be another game's
            return spec
        if name not in _OPPONENTS:
            raise ValueError(f"the agent {quoted(name)} is not offered: add it with --agent")
        return Spec(_OPPONENTS[name].format(default_agent(played)[0]))

    def _require_current(self, revision: int) -> None:
        if revision != self._revision:
            raise RefusalError(409, "the game has moved on since this page showed it")

    def _host_at(self, revision: int) -> Host:
        if self._host is None:
            raise RefusalError(409, "no game has been started")
        self._require_current(revision)
        return self._host

    def _editing_at(self, revision: int) -> Editing:
        if self._editing is None:
            raise RefusalError(409, "the editor is not open")
        self._require_current(revision)
        return self._editing

    @contextlib.contextmanager
    def _changing(self, request: requests.AtRevision, browses: bool = False) -> Iterator[Host]:
        """On a copy, so that a line of moves is played whole or not at all."""
        with self._lock:
            if self._editing is not None:
                raise RefusalError(409, "the editor is open")
            yield (host := self._host_at(request.revision).copy())
            self._host, self._is_browsing = host, browses
            self._revision += 1


def _streamed(updates: Iterator[Json]) -> StreamingResponse:
    lines = (json.dumps(update) + "\n" for update in updates)
    return StreamingResponse(lines, media_type="application/x-ndjson")


def _error(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RefusalError):
        return error.response
    message = str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        message = f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}"
    return JSONResponse({"error": "\n".join(map(printable, message.split("\n")))}, 400)


def application(routes: Routes, token: str | None = None) -> Guard:
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from the network
    for read in (routes.choices, routes.state, routes.file):
        app.get(f"/api/{read.__name__}", response_model=None)(read)
    for act in _POSTED.split():
        app.post(f"/api/{act}", response_model=None)(getattr(routes, act))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    for kind in (RefusalError, RequestValidationError, ValueError):
        app.add_exception_handler(kind, _error)
    return Guard(app, token)
