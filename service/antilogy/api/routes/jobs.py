"""The routes for work that is too large to wait for."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Any

from fastapi import Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from antilogy.analyses.exports import MEDIA_TYPES, Format
from antilogy.analyses.structure import Rereading
from antilogy.api import job_requests
from antilogy.api.context import Anyone, Cursor, PageSize, Service, router
from antilogy.core.records import Job, Page
from antilogy.core.review import JobChanges
from antilogy.jobs.results import export_job, revised_job
from antilogy.jobs.reviewing import change_job
from antilogy.jobs.submission import JobInput, submission

routes = router("Jobs")

_EXPORTS: dict[int | str, dict[str, Any]] = {
    200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}
}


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
    return await run_in_threadpool(revised_job, service.store.jobs, job)


@routes.get("/jobs")
def list_jobs(
    service: Service, caller: Anyone, limit: PageSize = 100, cursor: Cursor = None
) -> Page[Job]:
    """This key's jobs, newest first, without `summary` and `provenance`."""
    return service.store.jobs.page(caller.owner, limit, cursor)


@routes.get("/jobs/{id}")
def show_job(id: str, service: Service, caller: Anyone) -> Job:
    """Its status and progress."""
    return revised_job(service.store.jobs, service.store.jobs.get(id, caller.owner))


@routes.patch("/jobs/{id}")
def update_job(id: str, changes: JobChanges, service: Service, caller: Anyone) -> Job:
    """Rename it, keep it from expiring, or choose the column that its review groups by."""
    jobs = service.store.jobs
    return revised_job(jobs, change_job(jobs, id, caller.owner, changes))


@routes.delete("/jobs/{id}", response_model=Job, responses={204: {"description": "Deleted."}})
def delete_job(
    id: str,
    service: Service,
    caller: Anyone,
    only_open: Annotated[bool, Query(description="Refuse to delete a finished job.")] = False,
) -> Job | Response:
    """Cancels an open job, and deletes a finished one. Either way its text goes at once."""
    cancelled = service.store.jobs.delete(id, caller.owner, only_open=only_open)
    return cancelled or Response(status_code=204)


@routes.get("/jobs/{id}/result", response_class=StreamingResponse, responses=_EXPORTS)
def job_result(
    id: str,
    service: Service,
    caller: Anyone,
    format: Format = "json",
    layout: Annotated[str, Query(description="Which of the task's tables.")] = "rows",
    group_by: Annotated[
        list[str] | None, Query(description="A column whose groups to compare. It may be repeated.")
    ] = None,
    masked: Annotated[bool, Query(description="Mask personal details in a report.")] = True,
) -> Response:
    """As the direct route gives it, with a line for each row, as a table, or as a report."""
    blocks = export_job(service.store.jobs, id, caller.owner, format, layout, group_by, masked)
    return _streamed(blocks, format)


@routes.post("/jobs/{id}/result", response_class=StreamingResponse, responses=_EXPORTS)
def job_result_at_threshold(
    id: str, rereading: Rereading, service: Service, caller: Anyone, format: Format = "json"
) -> Response:
    """A job's argument graphs at another threshold, with their corrections. Nothing is stored."""
    jobs = service.store.jobs
    blocks = export_job(jobs, id, caller.owner, format, "rows", None, reread=rereading.applied)
    return _streamed(blocks, format)


def _streamed(blocks: Iterator[bytes], format: str) -> Response:
    first = next(blocks, b"")  # Once the reply has begun, it is too late for an error.
    return StreamingResponse(chain([first], blocks), media_type=MEDIA_TYPES[format])
