"""Turns away a request without a key, from another site or with too large a body."""

import asyncio
import hashlib
import hmac
import ipaddress
from contextlib import closing
from typing import NamedTuple

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from antilogy.api.bodies import Body
from antilogy.api.problems import problem
from antilogy.core.errors import AntilogyError, ForbiddenError, UnauthorizedError
from antilogy.core.settings import Settings

_OPEN = frozenset({"/", "/healthz", "/readyz", "/docs", "/openapi.json"})
_TAKE_FILES = frozenset({"/jobs", "/tables/preview", "/graphs"})
_PAGE_FILES = "/static/"


class Caller(NamedTuple):
    owner: str
    is_admin: bool


class Gate:
    def __init__(self, app: ASGIApp, *, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._callers = [_parsed(entry, is_admin=True) for entry in settings.admin_keys]
        self._callers += [_parsed(entry, is_admin=False) for entry in settings.api_keys]
        self._uploads = asyncio.Semaphore(settings.max_uploads)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, path = Headers(scope=scope), scope["path"]
        body = Body(receive, self._settings, self._uploads if path in _TAKE_FILES else None)
        try:
            if path not in _OPEN and not path.startswith(_PAGE_FILES):
                scope["state"]["caller"] = self._caller(headers)
            body.check_size(int(headers.get("content-length", 0)), "bytes")
        except AntilogyError as error:
            return await problem(error)(scope, receive, send)
        with closing(body):
            return await self._app(scope, body.receive, send)

    def _caller(self, headers: Headers) -> Caller:
        if not self._callers:
            self._check_site(headers)
            return Caller("", is_admin=True)
        scheme, _, key = headers.get("authorization", "").partition(" ")
        given = hashlib.sha256(key.strip().encode("latin-1")).digest()
        matches = [caller for known, caller in self._callers if hmac.compare_digest(given, known)]
        if scheme.lower() != "bearer" or not matches:
            raise UnauthorizedError("Send a valid key in the header Authorization: Bearer KEY.")
        return matches[0]

    def _check_site(self, headers: Headers) -> None:
        """With no key to lack, any page in the user's browser could otherwise drive the server."""
        host = headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if not (_is_local_name(name) or name in self._settings.allowed_hosts):
            raise ForbiddenError(
                "A server without keys does not answer to this host name. Add the name to "
                "ANTILOGY_ALLOWED_HOSTS, or set ANTILOGY_API_KEYS."
            )
        origin = headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            raise ForbiddenError("A server without keys answers no page from another origin.")


def _parsed(entry: str, *, is_admin: bool) -> tuple[bytes, Caller]:
    """Keys are compared as hashes, so that not even their length shows in the time taken."""
    owner, key = entry.split(":", 1) if ":" in entry else ("", entry)
    digest = hashlib.sha256(key.encode()).digest()
    return digest, Caller(owner or f"key-{hashlib.sha256(digest).hexdigest()[:16]}", is_admin)


def _is_local_name(name: str) -> bool:
    """A name that no public site can point at this machine."""
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return "." not in name or name.endswith(".localhost")
    return True
