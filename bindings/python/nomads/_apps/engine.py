"""A JSON-lines service for other programs. docs/engine.md describes the protocol."""

import contextlib
import json
import queue
import re
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from nomads import _core
from nomads._advice.adviser import TURNS, Adviser
from nomads._agents.focus import MAX_TURNS
from nomads._agents.spec import MAX_SECONDS, MAX_SIMULATIONS, MIN_SECONDS, Spec
from nomads._base.checks import (
    hint,
    native_text,
    quoted,
    real_number,
    seed_of,
    threads_of,
    whole_number,
)
from nomads._base.document import parse_json
from nomads._base.errors import InputError, reworded
from nomads._base.files import MAX_TEXT_BYTES, decode
from nomads._base.version import NOMADS_VERSION
from nomads._formats.load import parse
from nomads._formats.session import Session
from nomads._model.game import game
from nomads._model.registry import all_games
from nomads._model.state import View, movers_view

VERSION = 1
MAX_WAITING = 10_000

_SECONDS_TO_CANCEL = 0.1
_POSITION = ["position", "game", "players", "options", "seat", "moves"]
_NUMBERS: dict[str, Callable[[Any], Any]] = {
    "simulations": lambda value: whole_number("simulations", value, 0, MAX_SIMULATIONS),
    "seconds": lambda value: real_number("seconds", value, MIN_SECONDS, MAX_SECONDS),
    "threads": threads_of,
    "seed": seed_of,
    "turns": lambda value: whole_number("turns", value, 1, MAX_TURNS),
    "report_every": lambda value: real_number("report_every", value, 0.01, 1e6),
}
_SEARCH = ["agent", "root_moves", *_NUMBERS]
_FIELDS = {"search": _POSITION + _SEARCH, "describe": _POSITION, "cancel": ["target"], "info": []}
_TEXT = r'"(?:[^"\\]|\\.)*+"?'  # one that is never closed runs to the end, so scans are linear
_ID_OR_BRACKET = re.compile(rf'"id"\s*+:\s*+(?P<id>{_TEXT}|-?\d++)(?=\s*+[,}}])|{_TEXT}|[][{{}}]')

Message = dict[str, Any]


@contextlib.contextmanager
def _blame(field: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, OSError, ImportError) as error:
        raise reworded(error, str(error), field=field) from None


@dataclass
class _Job:
    id: str | int
    view: View
    adviser: Adviser
    report_every: float | None
    root_moves: list[int] | None
    turns: int
    assumed: list[str]
    started: bool = False
    cancelled: bool = False


class Engine:
    """Searches run in order on one worker thread. All else is answered as soon as it is read."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._lock = threading.Lock()  # for the output, and for `_jobs`
        self._jobs: dict[str | int, _Job] = {}
        self._waiting: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()

    def serve(self, requests: BinaryIO) -> None:
        """Answers every line, and returns when the input has ended and the searches are done."""
        worker = threading.Thread(target=self._work)
        worker.start()
        try:
            while line := requests.readline(MAX_TEXT_BYTES + 1):
                if len(line) > MAX_TEXT_BYTES:
                    too_long = f"a request has at most {MAX_TEXT_BYTES >> 20} MB"
                    self._refuse(_id_in(line), too_long)
                    while line and not line.endswith(b"\n"):
                        line = requests.readline(MAX_TEXT_BYTES)
                elif line.strip():
                    self._answer(line)
            self._waiting.put(None)
            worker.join()
        finally:
            self._cancel(None)
            self._waiting.put(None)
            worker.join()

    def _send(self, message: Message) -> None:
        with self._lock:
            self._write(json.dumps(message, allow_nan=False) + "\n")

    def _refuse(self, request_id: str | int | None, error: object) -> None:
        field = error.field if isinstance(error, InputError) else None
        self._send({"id": request_id, "final": True, "error": str(error), "field": field})

    def _answer(self, line: bytes) -> None:
        request_id = None
        try:
            request = parse_json(decode(line, "request"), "request")
            if not isinstance(request, dict):
                raise ValueError('a request is a JSON object, like {"id": 1, "action": "info"}')
            request_id = _id_of(request, "id")
            self._obey(request_id, {key: v for key, v in request.items() if v is not None})
        except ValueError as error:
            self._refuse(_id_in(line) if request_id is None else request_id, error)

    def _obey(self, request_id: str | int, request: Message) -> None:
        action = request.get("action", "search")
        _check_name("action", "action", action, list(_FIELDS))
        for name in request:
            _check_name(name, "field", name, ["id", "action", *_FIELDS[action]])
        if action == "search":
            self._enqueue(_job_of(request_id, request))
            return
        if action == "cancel":
            target = _id_of(request, "target") if "target" in request else None
            answer = {"targets": self._cancel(target)}
        else:
            answer = _description(_session_of(request)) if action == "describe" else _info()
        self._send({"id": request_id, "final": True, **answer})

    def _enqueue(self, job: _Job) -> None:
        with self._lock:
            if job.id in self._jobs:
                raise InputError("a search with this id has not finished", field="id")
            if len(self._jobs) >= MAX_WAITING:
                raise ValueError(f"at most {MAX_WAITING:,} searches may wait")
            self._jobs[job.id] = job
        self._waiting.put(job)

    def _cancel(self, target: str | int | None) -> list[str | int]:
        with self._lock:
            jobs = [job for job in self._jobs.values() if target in (None, job.id)]
            for job in jobs:
                job.cancelled = True
            unstarted = [self._jobs.pop(job.id) for job in jobs if not job.started]
        with contextlib.suppress(OSError):  # nobody may be listening any more
            for job in unstarted:
                self._send({"id": job.id, "final": True, "cancelled": True})
        return [job.id for job in jobs]

    def _work(self) -> None:
        while (job := self._waiting.get()) is not None:
            with self._lock:
                job.started = not job.cancelled
            if not job.started:
                continue
            try:
                answer = self._search(job)
            except Exception as error:  # the engine goes on, even when memory runs out
                answer = {"error": str(error) or type(error).__name__, "field": "agent"}
            with self._lock:
                del self._jobs[job.id]
            try:
                self._send({"id": job.id, "final": True, **answer})
            except OSError:  # nobody is listening
                self._cancel(None)

    def _search(self, job: _Job) -> Message:
        reported, finished = time.monotonic(), False
        every = min(job.report_every or _SECONDS_TO_CANCEL, _SECONDS_TO_CANCEL)
        for advice, finished in job.adviser.advise(job.view, every, job.root_moves, job.turns):
            if finished or job.cancelled:
                break
            if job.report_every and time.monotonic() - reported >= job.report_every:
                self._send({"id": job.id, "final": False, **advice.to_dict()})
                reported = time.monotonic()
        return {
            "cancelled": not finished and job.cancelled,
            **advice.to_dict(),
            "assumed": job.assumed,
        }


def _id_of(request: Message, name: str) -> str | int:
    value = request.get(name)
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{name} must be a string or a whole number", field=name)
    return value


def _id_in(line: bytes) -> str | int | None:
    """The id of a request that cannot be parsed, so that its sender does not wait for ever."""
    depth = 0
    for token in _ID_OR_BRACKET.finditer(line.decode(errors="replace")):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth == 1 and token["id"]:
            with contextlib.suppress(ValueError):
                return _id_of({"id": json.loads(token["id"])}, "id")
    return None


def _check_name(field_name: str, kind: str, name: object, known: list[str]) -> None:
    if name not in known:
        raise InputError(
            f"there is no {kind} {quoted(name)} here{hint(name, known)}", field=field_name
        )


def _session_of(request: Message) -> Session:
    if "position" in request:
        for name in request.keys() & {"game", "players", "options"}:
            raise InputError(f"a position names its own game, so leave out {name}", field=name)
        with _blame("position"):
            text = request["position"]
            if not isinstance(text, str | dict):
                raise ValueError("expected the text of a record or a position file, or an object")
            session = parse(text if isinstance(text, str) else json.dumps(text), "position", Path())
    elif "game" in request:
        with _blame("game"):
            game(request["game"])
        with _blame("players"):
            game(request["game"], request.get("players"))
        with _blame("options"):
            options = request.get("options", {})
            if not isinstance(options, dict) or options.keys() & {"name", "players"}:
                raise ValueError("expected an object of the game's options")
            session = Session(game(request["game"], request.get("players"), **options).new_state())
    else:
        raise InputError("give a position, or a game and its moves", field="position")
    if "seat" in request:
        seat = whole_number("seat", request["seat"], 0, session.game.players - 1)
        with _blame("seat"):
            session = session.seen_by(seat)
    if not isinstance(moves := request.get("moves", []), list):
        raise InputError("expected a list of moves", field="moves")
    for index, move in enumerate(moves):
        with _blame(f"moves[{index}]"):
            session.play(native_text("a move", move))
    return session


def _job_of(request_id: str | int, request: Message) -> _Job:
    session = _session_of(request)
    with _blame("moves" if "moves" in request or "game" in request else "position"):
        view = movers_view(session.position)
    given = {name: check(request[name]) for name, check in _NUMBERS.items() if name in request}
    report_every, turns = given.pop("report_every", None), given.pop("turns", TURNS)
    with _blame("agent" if "agent" in request else "simulations"):
        if Spec(request.get("agent", "")).kind == "class":
            raise ValueError("a request may not import Python code, so name a native agent")
        adviser = Adviser(view.game, request.get("agent"), guessed=session.guessed, **given)
    with _blame("root_moves"):
        texts = request.get("root_moves")
        if texts is not None and not (isinstance(texts, list) and set(map(type, texts)) <= {str}):
            raise ValueError("expected a list of moves, as text")
        root_moves = adviser.root_moves(view, texts) or None
    return _Job(request_id, view, adviser, report_every, root_moves, turns, session.notes)


def _description(session: Session) -> Message:
    position = session.position
    odds = {} if isinstance(position, View) else position.chances()
    return {
        "player": position.player,
        "is_over": position.is_over,
        "scores": position.scores,
        "legal": [move.text for move in session.next_moves()],
        "chances": {move.text: chance for move, chance in odds.items()},
        "table": position.table(),
        "text": session.text(),
        "assumed": session.notes,
    }


def _info() -> Message:
    return {
        "protocol": VERSION,
        "version": NOMADS_VERSION,
        "games": [about["name"] for about in all_games()],
        "threads": _core.available_threads(),
    }
