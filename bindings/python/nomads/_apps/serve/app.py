"""The routes of the page."""

import contextlib
import json
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from nomads import _core
from nomads._agents.agent import Entrant
from nomads._agents.search import analyse
from nomads._agents.spec import Spec
from nomads._apps.host import Host
from nomads._apps.serve.guard import Guard, RefusalError
from nomads._apps.serve.requests import AtRevision, Entry, Start, Upload
from nomads._base.checks import printable, quoted, seed_of
from nomads._formats.session import Session
from nomads._formats.weights import default_agent
from nomads._games.kit import kit_of
from nomads._games.pictures import status, svg
from nomads._model.game import Game, game
from nomads._model.state import State, View

_OPPONENTS = {
    "strongest": "{}:seconds=0.5",
    "mcts": "mcts:simulations=1000",
    "greedy": "greedy",
    "random": "random",
}
_SECONDS_BETWEEN_UPDATES = 0.25
_MOVES_ADVISED = 5


class Routes:
    """The one game that the server holds. A route is answered by the method of its name."""

    def __init__(
        self, session: Session | None, agents: Sequence[str], seconds: float, seed: int | None
    ) -> None:
        self._agents, self._seconds, self._seed = list(agents), seconds, seed
        self._host = None if session is None else Host(session, None, seed_of(seed))
        # From a random start, so that a page left open cannot match a restarted server.
        self._revision = seed_of(None)
        self._lock = threading.RLock()

    def choices(self) -> dict[str, Any]:
        games = []
        for about in _core.games():
            made = game(about["name"])
            extras = {"options": made.options, "hidden": made._facts.hidden}
            games.append(about | extras | {"components": kit_of(made.name)._has_own_components})
        return {"games": games, "agents": list(dict.fromkeys([*self._agents, *_OPPONENTS]))}

    def state(self) -> dict[str, Any] | None:
        with self._lock:
            if self._host is None:
                return None
            return _description(self._host) | {"revision": self._revision}

    def file(self) -> PlainTextResponse:
        with self._lock:
            session = self._host_at(self._revision).session
            saved_as = f'attachment; filename="{session.game.name}.txt"'
            return PlainTextResponse(session.text(), headers={"Content-Disposition": saved_as})

    def check(self, upload: Upload) -> dict[str, Any]:
        session = upload.session()
        return {"game": session.game.name, "players": session.game.players, "seat": session.seat}

    def start(self, request: Start) -> dict[str, Any] | None:
        session = request.session()
        agents = None if request.seats is None else self._seated(request.seats, session)
        with self._lock:
            self._host = Host(session, agents, seed_of(self._seed))
            if agents is not None:
                self._host.play_forced()
            self._revision += 1
            return self.state()

    def move(self, request: Entry) -> dict[str, Any] | None:
        with self._changing(request) as host:
            if (player := host.session.position.player) in host.agents:
                raise ValueError(f"seat {player} is played by an agent")
            host.play(request.move)
            host.play_forced()
        return self.state()

    def step(self, request: AtRevision) -> dict[str, Any] | None:
        with self._changing(request) as host:
            host.let_agent_move()
            host.play_forced()
        return self.state()

    def undo(self, request: AtRevision) -> dict[str, Any] | None:
        with self._changing(request) as host:
            host.undo()
        return self.state()

    def advice(self, request: AtRevision) -> StreamingResponse:
        with self._lock:
            host = self._host_at(request.revision)
            if not _can_advise(host):
                raise ValueError("advice is for a person's move, with that seat's cards known")
            updates = self._updates(host.seen, request.revision)
        return StreamingResponse(updates, media_type="application/x-ndjson")

    def end_advice(self) -> None:
        self._revision += 1

    def _updates(self, position: State | View, revision: int) -> Iterator[str]:
        spec = Spec(default_agent(position.game)[0], {"seconds": self._seconds})
        for result, _ in analyse(position, spec, self._seed, _SECONDS_BETWEEN_UPDATES):
            if revision != self._revision:
                return
            found = result.to_dict()
            picture = svg(position, result._advised())
            shown = {"moves": found["moves"][:_MOVES_ADVISED], "picture": picture}
            yield json.dumps(found | shown) + "\n"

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

    def _host_at(self, revision: int) -> Host:
        if self._host is None:
            raise RefusalError(409, "no game has been started")
        if revision != self._revision:
            raise RefusalError(409, "the game has moved on since this page showed it")
        return self._host

    @contextlib.contextmanager
    def _changing(self, request: AtRevision) -> Iterator[Host]:
        with self._lock:
            yield self._host_at(request.revision)
            self._revision += 1


def _can_advise(host: Host) -> bool:
    return host.session.position.player not in host.agents and bool(host.seen.legal_moves())


def _description(host: Host) -> dict[str, Any]:
    """All that the page needs to show. Once the game is over, it shows every card."""
    session, kit = host.session, kit_of(host.session.game.name)
    seat = None if session.position.is_over else host.viewer
    seen = session if seat is None else session.seen_by(seat)
    shown = seen.position
    agent = None if shown.player is None else host.agents.get(shown.player)
    moves = [
        {"text": text, "spots": kit.spots(shown, text), "clicks": kit._clicks.get(text.split()[0])}
        for text in map(str, [] if agent else shown._next_moves())
    ]
    return {
        "picture": svg(shown),
        "status": status(shown),
        "following": not host.deals,
        "agent": agent and agent.text,
        "moves": moves,
        "log": [[before.player, move.text] for before, move in seen.steps()],
        "can_undo": any(host.asks(before) for before, _ in session.steps()),
        "can_advise": _can_advise(host),
        "is_over": shown.is_over,
        "warnings": session.game._facts.warnings,
    }


def _error(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RefusalError):
        return error.response
    message = str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        message = f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}"
    return JSONResponse({"error": printable(message)}, 400)


def application(routes: Routes) -> Guard:
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from the network
    for read in (routes.choices, routes.state, routes.file):
        app.get(f"/api/{read.__name__}", response_model=None)(read)
    for act in (routes.check, routes.start, routes.move, routes.step, routes.undo, routes.advice):
        app.post(f"/api/{act.__name__}", response_model=None)(act)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    for kind in (RefusalError, RequestValidationError, ValueError):
        app.add_exception_handler(kind, _error)
    return Guard(app)
