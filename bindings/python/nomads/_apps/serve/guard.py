"""Lets through only what the page itself sends.

Any site that the user visits can make the browser call a port on this machine, or point its own
name at it. The Host header shows the second trick, and Origin and Sec-Fetch-Site the first.
"""

import re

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
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        async def receive_again() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        try:
            _check_sender(Headers(scope=scope), scope["server"][1], scope["path"])
            unread = [await _body_of(Request(scope, receive))]
        except RefusalError as refusal:
            await refusal.response(scope, receive, send_with_headers)
        except ClientDisconnect:
            return
        else:
            await self._app(scope, receive_again, send_with_headers)


def _check_sender(headers: Headers, port: int, path: str) -> None:
    host = headers.get("host", "").lower()
    if (host if ":" in host else f"{host}:80") not in (f"127.0.0.1:{port}", f"localhost:{port}"):
        raise RefusalError(403, f"this page is served only as http://127.0.0.1:{port}")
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
