"""The routes that answer while the caller waits."""

from typing import Annotated

from fastapi import Response
from fastapi.concurrency import run_in_threadpool

from antilogy.api.answering import Answer
from antilogy.api.context import router
from antilogy.api.routes import samples
from antilogy.core import replies, requests
from antilogy.core.text import joined
from antilogy.formats.graphs import FORMATS
from antilogy.inference import tasks

routes = router("Inference")

_GRAPH_TYPES: dict[str, object] = {
    each.media_type.partition(";")[0]: {} for each in FORMATS.values()
}


@routes.post("/dichotomy", response_model=replies.DichotomyReply)
async def dichotomy(
    request: Annotated[requests.DichotomyRequest, samples.DICHOTOMY], answer: Answer
) -> Response:
    """How opposed are two statements, given a context?"""
    return await answer(tasks.DICHOTOMY, request)


@routes.post("/dichotomy/batch", response_model=replies.BatchReply)
async def dichotomy_batch(
    request: Annotated[requests.BatchRequest, samples.BATCH], answer: Answer
) -> Response:
    """Many pairs at once. The results keep their order."""
    return await answer(tasks.BATCH, request)


@routes.post("/embeddings", response_model=replies.EmbeddingsReply)
async def embeddings(
    request: Annotated[requests.EmbeddingsRequest, samples.EMBEDDINGS], answer: Answer
) -> Response:
    """Each statement's vector and stance under one context."""
    return await answer(tasks.EMBEDDINGS, request)


@routes.post("/polarization", response_model=replies.PolarizationReply)
async def polarization(
    request: Annotated[requests.PolarizationRequest, samples.POLARIZATION], answer: Answer
) -> Response:
    """Who is for, who is against, and what does each camp say?"""
    return await answer(tasks.POLARIZATION, request)


@routes.post("/counterarguments", response_model=replies.CounterargumentsReply)
async def counterarguments(
    request: Annotated[requests.CounterargumentsRequest, samples.COUNTERARGUMENTS], answer: Answer
) -> Response:
    """Which candidates most oppose a statement?"""
    return await answer(tasks.COUNTERARGUMENTS, request)


@routes.post(
    "/argument-structure",
    response_model=replies.StructureReply | dict[str, object],  # AIF is JSON too.
    responses={200: {"content": _GRAPH_TYPES}},
)
async def argument_structure(
    request: Annotated[requests.StructureRequest, samples.STRUCTURE],
    answer: Answer,
    format: requests.GraphFormatName = "json",
) -> Response:
    """Which propositions of a document support or attack which?"""
    response = await answer(tasks.STRUCTURE, request)
    if format == "json":
        return response
    text = request.text or joined(request.propositions or [])[0]
    reply = replies.StructureReply.model_validate_json(bytes(response.body))
    graph = await run_in_threadpool(FORMATS[format].write, text, reply)
    timing = {"Server-Timing": response.headers["Server-Timing"]}
    return Response(graph, 200, timing, FORMATS[format].media_type)
