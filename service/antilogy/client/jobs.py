"""Runs a job to its end, and reads its result."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from antilogy.client.reviews import Review
from antilogy.core import fast_json
from antilogy.core.errors import (
    AntilogyError,
    ConflictError,
    DeadlineError,
    UnavailableError,
    error_from,
)
from antilogy.core.records import Job, Progress
from antilogy.core.review import JobChanges
from antilogy.core.second_reading import ReadingOptions, SecondReading
from antilogy.core.validation import validated
from antilogy.formats.output import replacing

if TYPE_CHECKING:
    from antilogy.client.in_process import InProcess
    from antilogy.client.over_http import OverHttp

Transport: TypeAlias = "InProcess | OverHttp"

log = logging.getLogger(__name__)

_OUTAGES = (UnavailableError, DeadlineError)
_OUTAGE_SECONDS = 120
_FIRST_PAUSE, _PAUSE_GROWTH, _LONGEST_PAUSE = 0.02, 1.2, 0.5


class JobResult:
    """Readable for as long as the `with` block that made it, unless it is kept."""

    def __init__(self, transport: Transport, job: Job) -> None:
        self._transport, self.job, self.can_be_kept = transport, job, transport.keeps_jobs

    def rows(self) -> Iterator[dict[str, Any]]:
        """One for each row that was sent, in order. A bad one has `error`."""
        rest = b""
        for block in self.export("jsonl"):
            *lines, rest = (rest + block).split(b"\n")
            yield from map(fast_json.loads, lines)

    def whole(self) -> dict[str, Any]:
        """As the direct route would give it."""
        return dict(fast_json.loads(b"".join(self.export("json"))))

    def summary(self) -> dict[str, Any]:
        """The result less its rows, with the corrections so far."""
        self.job = self._transport.job(self.job.id)
        return self.job.summary or {}

    def export(
        self,
        format: str,
        *,
        layout: str = "rows",
        group_by: str | list[str] | None = None,
        masked: bool = True,
    ) -> Iterator[bytes]:
        """In any format of the result's route, a block at a time."""
        return self._transport.export(self.job.id, format, layout, group_by, masked)

    def save(
        self, path: str | Path, *, group_by: str | list[str] | None = None, masked: bool = True
    ) -> None:
        """As a table or a report, by its extension: .csv, .tsv, .xlsx, .json, .jsonl or .html."""
        format = Path(path).suffix.lower().removeprefix(".")
        with replacing(Path(path), inputs=()) as stream:
            stream.writelines(self.export(format, group_by=group_by, masked=masked))

    def review(self, question: int = 0) -> Review:
        return Review(partial(self._transport.reviewer, self.job.id, question))

    def second_reading(
        self, *, share: float | None = None, most: int | None = None, question: int = 0
    ) -> SecondReading:
        """Send some rows to the operator's LLM, and wait for it. None is asked for twice."""
        options = validated(ReadingOptions, {"share": share, "most": most})
        started = self._transport.second_reading(self.job.id, question, options)
        self.job = succeeded(self._transport, started)
        summary = self.job.summary or {}
        return SecondReading(**summary.get("questions", [summary])[question]["second_reader"])

    def withdraw_second_reading(self, question: int = 0) -> None:
        self.job = self._transport.second_reading(self.job.id, question, None)

    def update(self, **changes: Any) -> None:
        """Set its `name`, `keep` or `group_by`. A kept job outlasts its `with` block."""
        self.job = self._transport.change(self.job.id, validated(JobChanges, changes))

    def delete(self) -> None:
        self._transport.delete(self.job.id)


@contextmanager
def awaited(
    transport: Transport,
    job: Job,
    progress: Callable[[Progress], object] | None,
    accepted: Callable[[JobResult], object] = lambda result: None,
) -> Iterator[JobResult]:
    """The job's result, which is deleted after the block unless it has been kept."""
    result, is_kept = JobResult(transport, job), False
    try:
        accepted(result)
        result.job = succeeded(transport, result.job, progress)
        yield result
    except _OUTAGES as error:  # Hours of work may be there for the asking.
        is_kept = True
        raise type(error)(f"{error.detail} The job is kept, at /jobs/{result.job.id}.") from error
    finally:
        with suppress(AntilogyError):  # It expires anyway.
            if not (is_kept or (transport.keeps_jobs and transport.job(job.id).keep)):
                result.delete()


def succeeded(
    transport: Transport, job: Job, progress: Callable[[Progress], object] | None = None
) -> Job:
    pauses = _pauses()
    while job.finished_at is None:
        earlier, job = job, _polled(transport, job.id, pauses)
        if job.waiting and job.waiting != earlier.waiting:
            log.warning("%s", job.waiting)
        if progress:
            progress(job.second_reading or job.progress)
    if job.error:
        raise error_from(job.error)
    if job.status != "succeeded":
        raise ConflictError(f"The job was {job.status} on the server.")
    return job


def _pauses() -> Iterator[float]:
    """A short job is soon seen to end, and asking takes little CPU time from a long one."""
    pause = _FIRST_PAUSE
    while True:
        yield pause
        pause = min(_PAUSE_GROWTH * pause, _LONGEST_PAUSE)


def _polled(transport: Transport, job_id: str, pauses: Iterator[float]) -> Job:
    """A job outlasts a restart of its server, and so does the wait for it."""
    deadline = time.monotonic() + _OUTAGE_SECONDS
    while True:
        time.sleep(next(pauses))
        try:
            return transport.job(job_id)
        except _OUTAGES:
            if time.monotonic() > deadline:
                raise
