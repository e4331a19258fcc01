"""The routes that answer while the caller waits, made from what each analysis declares."""

import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from antilogy.analyses import registry
from antilogy.analyses.analysis import Analysis, Route
from antilogy.api.answering import Answerer, body_with, within_limits
from antilogy.api.context import Service, router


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
