"""The routes that answer while the caller waits, made from what each analysis declares."""

import asyncio
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from antilogy.analyses import registry
from antilogy.analyses.analysis import Analysis, Route
from antilogy.analyses.structure import text_of
from antilogy.api.context import Components, components_of, router
from antilogy.api.metrics import Metrics
from antilogy.core import limits
from antilogy.core.errors import DeadlineError, Remedy
from antilogy.worker.messages import Call, Outcome


async def _outcome(http: Request, service: Components, call: Call) -> Outcome:
    deadline, answer = service.settings.deadline_seconds, service.dispatcher.submit(call)
    # The body has been read, so the only message still to come is that the caller has gone.
    waits: list[asyncio.Future[Any]] = [answer, asyncio.ensure_future(http.receive())]
    try:
        await asyncio.wait(waits, timeout=deadline, return_when=asyncio.FIRST_COMPLETED)
        if answer.done():
            return answer.result()
    finally:
        for wait in waits:
            wait.cancel()
    raise DeadlineError(
        f"No answer came within {deadline:g} seconds, and the work was dropped.",
        Remedy("retry", "Send it to /jobs, add workers, or raise ANTILOGY_DEADLINE_SECONDS."),
    )


def _timing(metrics: Metrics, path: str, outcome: Outcome, seconds: float) -> dict[str, str]:
    """Records where the time went, and gives the header that says the same."""
    queued = max(0, seconds - outcome.seconds)
    metrics.seconds.labels(path, "queue").observe(queued)
    if not outcome.error:
        metrics.seconds.labels(path, "inference").observe(outcome.seconds)
        metrics.batch.observe(outcome.batch)
    durations = f"queue;dur={1000 * queued:.1f}, inference;dur={1000 * outcome.seconds:.1f}"
    return {"Server-Timing": f"{durations}, batch;desc={outcome.batch}"}


def within_limits(request: type[BaseModel], remedy: str = "to /jobs") -> Any:
    """A dependency. It runs ahead of validation, so an oversized body is refused without that."""

    async def check(http: Request) -> None:
        service = await components_of(http)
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
            format.media_type.partition(";")[0]: {}
            for format in analysis.presenter.graph_formats.values()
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


def _endpoint(analysis: Analysis[Any], route: Route) -> Any:
    formats = analysis.presenter.graph_formats

    async def formatted(request: Any, http: Request, format: str = "json") -> Response:
        started, service = time.monotonic(), await components_of(http)
        call = Call(analysis, route, request, http.state.request_id, http.state.caller.owner)
        outcome = await _outcome(http, service, call)
        timing = _timing(service.metrics, f"/{route.path}", outcome, time.monotonic() - started)
        if format == "json":
            return Response(outcome.reply(), 200, timing, "application/json")
        text = text_of(request.model_dump())
        reply: Any = route.reply.model_validate_json(outcome.reply())
        content = await run_in_threadpool(formats[format].write, text, reply)
        return Response(content, 200, timing, formats[format].media_type)

    async def plain(request: Any, http: Request) -> Response:
        return await formatted(request, http)

    # FastAPI reads the types from the annotations, and these are known only now.
    endpoint = formatted if formats else plain
    endpoint.__annotations__["request"] = Annotated[route.request, body_with(route.examples)]
    if formats:
        endpoint.__annotations__["format"] = Literal[tuple(formats)]
    return endpoint
