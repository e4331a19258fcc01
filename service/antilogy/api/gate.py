"""Turns away a request without a key, or with too large a body, before anything parses it."""

import hmac

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from antilogy.api.problems import problem
from antilogy.core.errors import AntilogyError, TooLargeError, UnauthorizedError
from antilogy.core.settings import Settings

_OPEN = frozenset({"/", "/healthz", "/readyz", "/docs", "/openapi.json"})


class Gate:
    def __init__(self, app: ASGIApp, *, settings: Settings) -> None:
        self._app = app
        self._keys = [key.encode() for key in settings.keys]
        self._limit = settings.max_body_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            if self._keys and scope["path"] not in _OPEN:
                self._check_key(request.headers)
            unread: list[Message] = [{"type": "http.request", "body": await self._body(request)}]
        except AntilogyError as error:
            return await problem(error)(scope, receive, send)
        except ClientDisconnect:
            return None

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)

    def _check_key(self, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        matches = [hmac.compare_digest(given.strip().encode("latin-1"), key) for key in self._keys]
        if scheme.lower() != "bearer" or not any(matches):
            raise UnauthorizedError("Send a valid key in the header Authorization: Bearer KEY.")

    async def _body(self, request: Request) -> bytes:
        self._check_size(int(request.headers.get("content-length", 0)))
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            self._check_size(len(body))
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if size > self._limit:
            raise TooLargeError(
                f"The body is over the limit of {self._limit:,} bytes. "
                "Send it in parts, or raise ANTILOGY_MAX_BODY_BYTES."
            )
