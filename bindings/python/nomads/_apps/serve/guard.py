"""Lets through only what the page itself sends.

Any site that the user visits can make the browser call a port on this machine, or point its own
name at it. The Host header shows the second trick, and Origin and Sec-Fetch-Site the first.
Other machines are kept out by a token, which the link brings and a cookie then keeps.
"""

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_REQUEST_BYTES = 2 << 20
MAX_NESTING = 8

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)


class RefusalError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.response = JSONResponse({"error": message}, status)


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        async def receive_again() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request, headers = Request(scope, receive), _HEADERS
        try:
            if self._token is not None:
                headers = headers | {"Set-Cookie": _cookie_for(request, self._token)}
            _check_sender(request.headers, scope["server"], scope["path"])
            unread = [await _body_of(request)]
        except RefusalError as refusal:
            await refusal.response(scope, receive, send_with_headers)
        except ClientDisconnect:
            return
        else:
            await self._app(scope, receive_again, send_with_headers)


def authority(address: str, port: int) -> str:
    return f"[{address}]:{port}" if ":" in address else f"{address}:{port}"


def _cookie_for(request: Request, token: str) -> str:
    name = f"nomads-{request.scope['server'][1]}"  # a browser shares cookies among ports
    given = request.query_params.get("token", request.cookies.get(name, ""))
    if not secrets.compare_digest(given.encode(errors="replace"), token.encode()):
        raise RefusalError(403, "open the link that nomads serve printed, with its token")
    return f"{name}={token}; Path=/; HttpOnly; SameSite=Lax"


def _check_sender(headers: Headers, server: tuple[str, int], path: str) -> None:
    host, names = headers.get("host", "").lower(), [authority(*server), f"localhost:{server[1]}"]
    if host not in names and f"{host}:80" not in names:
        raise RefusalError(403, f"this page is served only as http://{names[0]}")
    own = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    linked = path == "/" and headers.get("sec-fetch-dest") == "document"
    if headers.get("origin", f"http://{host}") != f"http://{host}" or not (own or linked):
        raise RefusalError(403, "requests from other sites are refused")


async def _body_of(request: Request) -> bytes:
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if request.method == "POST" and kind != "application/json":
        raise RefusalError(415, "a request must be application/json")
    too_large = RefusalError(413, f"a request is limited to {MAX_REQUEST_BYTES >> 20} MB")
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST_BYTES:
            raise too_large
    if b"\0" in body:  # Python would read it as UTF-16, where the count below goes wrong
        raise RefusalError(400, "a request must be UTF-8")
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(body):
        depth += (token[0] in (b"[", b"{")) - (token[0] in (b"]", b"}"))
        if depth > MAX_NESTING:
            raise RefusalError(400, f"a request is limited to {MAX_NESTING} levels of nesting")
    return bytes(body)
