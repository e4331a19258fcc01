"""The routes."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.security import HTTPBearer

from antilogy.api import examples
from antilogy.api.answering import Answer
from antilogy.api.problems import MEDIA_TYPE, Problem
from antilogy.core.replies import BatchReply, DichotomyReply, EmbeddingsReply, StructureReply
from antilogy.core.requests import (
    BatchRequest,
    DichotomyRequest,
    EmbeddingsRequest,
    StructureRequest,
)
from antilogy.inference import tasks


def _problems(*meanings: tuple[str, str]) -> dict[int | str, dict[str, Any]]:
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {status: {"description": meaning, "content": content} for status, meaning in meanings}


inference = APIRouter(
    tags=["Inference"],
    responses=_problems(("4XX", "The request was refused."), ("5XX", "No answer could be had.")),
    # The gate checks keys. This only gives the docs a place to enter one.
    dependencies=[Depends(HTTPBearer(auto_error=False))],
)
health = APIRouter(tags=["Health"])


@inference.post("/dichotomy", response_model=DichotomyReply)
async def dichotomy(
    request: Annotated[DichotomyRequest, examples.DICHOTOMY], answer: Answer
) -> Response:
    """How opposed are two statements, given a context?"""
    return await answer(tasks.DICHOTOMY, request)


@inference.post("/dichotomy/batch", response_model=BatchReply)
async def dichotomy_batch(
    request: Annotated[BatchRequest, examples.BATCH], answer: Answer
) -> Response:
    """Many pairs at once. The results keep their order."""
    return await answer(tasks.BATCH, request)


@inference.post("/embeddings", response_model=EmbeddingsReply)
async def embeddings(
    request: Annotated[EmbeddingsRequest, examples.EMBEDDINGS], answer: Answer
) -> Response:
    """Each statement's vector and stance under one context."""
    return await answer(tasks.EMBEDDINGS, request)


@inference.post("/argument-structure", response_model=StructureReply)
async def argument_structure(
    request: Annotated[StructureRequest, examples.STRUCTURE],
    answer: Answer,
    format: Literal["json"] = "json",
) -> Response:
    """Which propositions of a document support or attack which?"""
    return await answer(tasks.STRUCTURE, request)


@health.get("/healthz")
async def healthz() -> dict[str, str]:
    """The API is alive."""
    return {"status": "ok"}


@health.get("/readyz", responses=_problems(("503", "No worker can answer.")))
def readyz(http: Request) -> dict[str, str]:
    """A worker can answer now."""
    http.app.state.dispatcher.queue.check_ready()
    return {"status": "ready"}


@health.get("/", include_in_schema=False)
async def front_page() -> RedirectResponse:
    return RedirectResponse("docs")
