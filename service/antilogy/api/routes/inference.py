"""The routes that answer while the caller waits, made from what each analysis declares."""

import asyncio
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from antilogy.analyses import registry
from antilogy.analyses.analysis import Analysis, Route
from antilogy.api.context import Parts, Service, router
from antilogy.core import limits, requests
from antilogy.core.errors import DeadlineError
from antilogy.worker.messages import Outcome


@dataclass(frozen=True)
class Answerer:
    http: Request
    service: Parts

    async def __call__(
        self, analysis: Analysis, route: Route, request: requests.Request
    ) -> Response:
        started = time.monotonic()
        outcome = await self._outcome(analysis, route, request)
        queued = max(0, time.monotonic() - started - outcome.seconds)
        metrics = self.service.metrics
        metrics.seconds.labels(f"/{route.path}", "queue").observe(queued)
        if not outcome.error:
            metrics.seconds.labels(f"/{route.path}", "inference").observe(outcome.seconds)
            metrics.batch.observe(outcome.batch)
        timing = (
            f"queue;dur={1000 * queued:.1f}, inference;dur={1000 * outcome.seconds:.1f}, "
            f"batch;desc={outcome.batch}"
        )
        return Response(outcome.reply(), 200, {"Server-Timing": timing}, "application/json")

    async def _outcome(
        self, analysis: Analysis, route: Route, request: requests.Request
    ) -> Outcome:
        submit, deadline = self.service.dispatcher.submit, self.service.settings.deadline_seconds
        future = await run_in_threadpool(
            submit, analysis, route, request, self.http.state.request_id
        )
        answer = asyncio.wrap_future(future)
        # The body has been read, so the only message still to come is that the caller has gone.
        gone = asyncio.ensure_future(self.http.receive())
        waits: list[asyncio.Future[Any]] = [answer, gone]
        try:
            await asyncio.wait(waits, timeout=deadline, return_when=asyncio.FIRST_COMPLETED)
            if answer.done():
                return answer.result()
        finally:
            for wait in waits:
                wait.cancel()
        raise DeadlineError(
            f"No answer came within {deadline:g} seconds, and the work was dropped. "
            "Send it to /jobs, add workers, or raise ANTILOGY_DEADLINE_SECONDS."
        )


def within_limits(request: type[BaseModel], remedy: str = "to /jobs") -> Any:
    """A dependency. It runs ahead of validation, so an oversized body is refused without that."""

    async def check(http: Request, service: Service) -> None:
        with suppress(ValueError, RecursionError):  # Validation has the better message for these.
            limits.check(request, await http.json(), service.settings, remedy=remedy)

    return Depends(check)


def body_with(examples: Mapping[str, Mapping[str, Any]]) -> Any:
    """The requests that the OpenAPI docs offer to try."""
    return Body(
        openapi_examples={
            name: {"summary": name.replace("_", " "), "value": value}
            for name, value in examples.items()
        }
    )


def create_routes() -> APIRouter:
    routes = router("Inference")
    for analysis, route in registry.routes().values():
        media_types: dict[str, Any] = {
            each.media_type.partition(";")[0]: {} for each in analysis.formats.values()
        }
        routes.add_api_route(
            f"/{route.path}",
            _endpoint(analysis, route),
            methods=["POST"],
            name=re.sub(r"\W", "_", route.path),
            description=route.purpose,
            dependencies=[within_limits(route.request)],
            # Some of the other formats are JSON too.
            response_model=route.reply | dict[str, object] if media_types else route.reply,
            responses={200: {"content": media_types}} if media_types else None,
        )
    return routes


def _endpoint(analysis: Analysis, route: Route) -> Any:
    async def plain(request: Any, http: Request, service: Service) -> Response:
        return await Answerer(http, service)(analysis, route, request)

    async def formatted(
        request: Any, http: Request, service: Service, format: str = "json"
    ) -> Response:
        response = await plain(request, http, service)
        if format == "json":
            return response
        text = analysis.text_of(request.model_dump())
        reply: Any = route.reply.model_validate_json(bytes(response.body))
        content = await run_in_threadpool(analysis.formats[format].write, text, reply)
        timing = {"Server-Timing": response.headers["Server-Timing"]}
        return Response(content, 200, timing, analysis.formats[format].media_type)

    # FastAPI reads the types from the annotations, and these are known only now.
    endpoint = formatted if analysis.formats else plain
    endpoint.__annotations__["request"] = Annotated[route.request, body_with(route.examples)]
    if analysis.formats:
        endpoint.__annotations__["format"] = Literal[tuple(analysis.formats)]
    return endpoint
