"""Gives each request an id, a line in the log and a count. An unforeseen error ends here."""

import logging
import math
import re
import time
from collections.abc import Callable
from functools import partial
from uuid import uuid4

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from antilogy.api.problems import problem
from antilogy.core.errors import AntilogyError, UnavailableError
from antilogy.core.logs import without_message

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)
log = logging.getLogger(__name__)

_USABLE_ID = re.compile(r"[A-Za-z0-9_-]{8,64}")
_POLLED = frozenset({"/healthz", "/readyz", "/metrics"})
_CALLER_LEFT = 499


class Metrics:
    def __init__(self, depths: dict[str, Callable[[], int]]) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.requests = Counter(
            "antilogy_requests", "Requests answered", ["route", "status"], registry=self.registry
        )
        self.seconds = Histogram(
            "antilogy_stage_seconds",
            "A request's time in the queue, in inference and in total",
            ["route", "stage"],
            buckets=_SECONDS,
            registry=self.registry,
        )
        self.batch = Histogram(
            "antilogy_batch_requests",
            "How many requests shared a request's largest batch",
            buckets=(1, 2, 4, 8, 16, 32, 64),
            registry=self.registry,
        )
        depth = Gauge(
            "antilogy_queue_depth",
            "Direct requests that wait, and jobs' unfinished chunks",
            ["queue"],
            registry=self.registry,
        )
        for name, measure in depths.items():
            depth.labels(name).set_function(partial(_or_unknown, measure))


def _or_unknown(measure: Callable[[], int]) -> float:
    try:
        return measure()
    except UnavailableError:
        return math.nan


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
                # Or after an upgrade, a browser could mix the page's old scripts with its new.
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        try:
            await self._app(scope, receive, tagged)
        except ClientDisconnect:
            pass
        except Exception as error:
            fields = {"request_id": request_id}
            log.error("A request failed", exc_info=without_message(error), extra={"fields": fields})
            if status == _CALLER_LEFT:  # Otherwise the reply has begun, and breaks off.
                failure = AntilogyError("The server failed on this request. See its log.")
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
