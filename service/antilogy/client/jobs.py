"""What the client needs from a way to an answer, and how it runs a job to its end."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, Protocol

from antilogy.core.errors import (
    AntilogyError,
    ConflictError,
    DeadlineError,
    UnavailableError,
    error_with_code,
)
from antilogy.core.records import Job, Progress

_OUTAGES = (UnavailableError, DeadlineError)
_OUTAGE_SECONDS = 120


class Transport(Protocol):
    poll_seconds: float

    def ask(self, route: str, fields: dict[str, object]) -> dict[str, Any]: ...

    def start(self, task: str, fields: Mapping[str, object]) -> Job: ...

    def job(self, job_id: str) -> Job: ...

    def rows(self, job_id: str) -> Iterator[dict[str, Any]]: ...

    def result(self, job_id: str) -> dict[str, Any]: ...

    def delete(self, job_id: str) -> None: ...

    def close(self) -> None: ...


class JobResult:
    """Readable for as long as the `with` block that made it."""

    def __init__(self, transport: Transport, job: Job) -> None:
        self._transport, self.job = transport, job

    def rows(self) -> Iterator[dict[str, Any]]:
        """One for each row that was sent, in order. A bad one has `error`."""
        return self._transport.rows(self.job.id)

    def whole(self) -> dict[str, Any]:
        """As the direct route would give it."""
        return self._transport.result(self.job.id)


@contextmanager
def run_job(
    transport: Transport,
    task: str,
    fields: Mapping[str, object],
    progress: Callable[[Progress], object] | None,
) -> Iterator[JobResult]:
    job, is_kept = transport.start(task, fields), False
    try:
        while job.finished_at is None:
            job = _polled(transport, job.id)
            if progress:
                progress(job.progress)
        if job.error:
            raise error_with_code(job.error.code, job.error.detail)
        if job.status != "succeeded":
            raise ConflictError(f"The job was {job.status} on the server.")
        yield JobResult(transport, job)
    except _OUTAGES as error:  # Hours of work may be there for the asking.
        is_kept = True
        raise type(error)(f"{error.detail} The job is kept, at /jobs/{job.id}.") from error
    finally:
        if not is_kept:
            with suppress(AntilogyError):  # It expires anyway.
                transport.delete(job.id)


def _polled(transport: Transport, job_id: str) -> Job:
    """A job outlasts a restart of its server, and so does the wait for it."""
    deadline = time.monotonic() + _OUTAGE_SECONDS
    while True:
        time.sleep(transport.poll_seconds)
        try:
            return transport.job(job_id)
        except _OUTAGES:
            if time.monotonic() > deadline:
                raise
