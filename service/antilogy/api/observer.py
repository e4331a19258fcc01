"""Gives each request an id, a line in the log and a count. An unforeseen error ends here."""

import logging
import re
import time
from uuid import uuid4

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from antilogy.api.metrics import Metrics
from antilogy.api.problems import problem
from antilogy.core.disk import is_full, temporary_folder
from antilogy.core.errors import AntilogyError
from antilogy.core.logs import without_message

log = logging.getLogger(__name__)

_USABLE_ID = re.compile(r"[A-Za-z0-9_-]{8,64}")
_POLLED = frozenset({"/healthz", "/readyz", "/metrics"})
_CALLER_LEFT = 499


class Observer:
    def __init__(self, app: ASGIApp, *, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        request_id = given if _USABLE_ID.fullmatch(given) else uuid4().hex[:16]
        scope.setdefault("state", {})["request_id"] = request_id
        started, status = time.monotonic(), _CALLER_LEFT

        async def tagged(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers.update({"X-Request-ID": request_id, "X-Content-Type-Options": "nosniff"})
                # A browser must not keep users' text, nor mix the page's old scripts with its new.
                is_private = "caller" in scope["state"]
                headers.setdefault("Cache-Control", "no-store" if is_private else "no-cache")
            await send(message)

        try:
            await self._app(scope, receive, tagged)
        except ClientDisconnect:
            pass
        except Exception as error:
            failure = _logged(error, request_id)
            if status == _CALLER_LEFT:  # Otherwise the reply has begun, and breaks off.
                await problem(failure)(scope, receive, tagged)
        return self._record(scope, request_id, status, time.monotonic() - started)

    def _record(self, scope: Scope, request_id: str, status: int, seconds: float) -> None:
        route = getattr(scope.get("route"), "path", "other")  # A path may hold a user's text.
        self._metrics.requests.labels(route, status).inc()
        self._metrics.seconds.labels(route, "total").observe(seconds)
        fields = {"method": scope["method"], "route": route, "status": status}
        fields |= {"ms": round(1000 * seconds), "request_id": request_id}
        level = logging.DEBUG if route in _POLLED else logging.INFO
        log.log(level, "request", extra={"fields": fields})


def _logged(error: Exception, request_id: str) -> AntilogyError:
    extra = {"fields": {"request_id": request_id}}
    if is_full(error):  # The store reports its own disks, so this is the temporary one.
        failure = temporary_folder().full
        log.error("%s", failure.detail, extra=extra)
        return failure
    log.error("A request failed", exc_info=without_message(error), extra=extra)
    return AntilogyError("The server failed on this request. See its log.")
