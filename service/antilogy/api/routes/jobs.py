"""The routes for work that is too large to wait for."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Literal

from fastapi import Header, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from antilogy.api import job_requests
from antilogy.api.context import Anyone, Cursor, Limit, Service, router
from antilogy.core.records import Job, Page
from antilogy.formats.tables import table_chunks
from antilogy.jobs import columns
from antilogy.jobs.results import Results, public
from antilogy.jobs.submission import JobInput, submission

routes = router("Jobs")

_MEDIA_TYPES = {"json": "application/json", "jsonl": "application/jsonl", "csv": "text/csv"}
_BLOCK = 2**16


@routes.post("/jobs", status_code=202, openapi_extra=job_requests.OPENAPI)
async def create_job(
    http: Request,
    response: Response,
    service: Service,
    caller: Anyone,
    idempotency_key: Annotated[str | None, Header(min_length=1, max_length=255)] = None,
) -> Job:
    """Once accepted, a job outlasts any restart. A bad row gets an error of its own."""

    def create(given: JobInput) -> Job:
        with submission(given, service.store.registry, service.settings) as ready:
            return service.store.jobs.create(ready, caller.owner, idempotency_key)

    async with job_requests.job_input(http, service.settings) as given:
        job = await run_in_threadpool(create, given)
    service.wake_jobs()
    response.headers["Location"] = f"/jobs/{job.id}"
    return _shown(job)


@routes.get("/jobs")
def list_jobs(
    service: Service, caller: Anyone, limit: Limit = 100, cursor: Cursor = None
) -> Page[Job]:
    """This key's jobs, newest first, without their summaries."""
    return service.store.jobs.page(caller.owner, limit, cursor)


@routes.get("/jobs/{id}")
def show_job(id: str, service: Service, caller: Anyone) -> Job:
    """Its status and progress."""
    return _shown(service.store.jobs.get(id, caller.owner))


@routes.delete("/jobs/{id}", response_model=Job, responses={204: {"description": "Deleted."}})
def delete_job(id: str, service: Service, caller: Anyone) -> Job | Response:
    """Cancels an open job, and deletes a finished one. Either way its text goes at once."""
    cancelled = service.store.jobs.delete(id, caller.owner)
    return _shown(cancelled) if cancelled else Response(status_code=204)


@routes.get(
    "/jobs/{id}/result",
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def job_result(
    id: str, service: Service, caller: Anyone, format: Literal["json", "jsonl", "csv"] = "json"
) -> Response:
    """As the direct route gives it, or with a line for each row."""
    spec, summary = service.store.jobs.finished(id, caller.owner)
    results = Results(spec, partial(service.store.jobs.chunks, id))
    if format == "csv":
        rows = columns.table_rows(spec.task, (each[1:] for each in results.rows(summary)))
        body = table_chunks("csv", columns.header(spec.task, spec.columns), rows)
    elif format == "jsonl":
        body = _blocks(json.dumps(each.result) + "\n" for each in results.rows(summary))
    else:
        body = _blocks(results.document(summary))
    return StreamingResponse(body, media_type=_MEDIA_TYPES[format])


def _shown(job: Job) -> Job:
    return job.model_copy(update={"summary": job.summary and public(job.summary)})


def _blocks(pieces: Iterable[str]) -> Iterator[bytes]:
    """Each piece that is streamed costs a change of thread."""
    block = bytearray()
    for piece in pieces:
        block += piece.encode()
        if len(block) >= _BLOCK:
            yield bytes(block)
            block.clear()
    yield bytes(block)
