"""Answers in the caller's own process."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from antilogy.analyses.reading import Files
from antilogy.analyses.registry import analysis_named, routes
from antilogy.core import limits
from antilogy.core.errors import InferenceError, InvalidInputError, NotFoundError, UnavailableError
from antilogy.core.records import Fields, Job, Page
from antilogy.core.review import JobChanges
from antilogy.core.second_reading import ReadingOptions
from antilogy.core.settings import Settings
from antilogy.core.validation import validated
from antilogy.inference.loading import LoadedModels
from antilogy.jobs.results import export_job, revised_job
from antilogy.jobs.reviewing import JobReview, change_job
from antilogy.jobs.runner import JobRunner
from antilogy.jobs.second_reading import JobReading
from antilogy.jobs.submission import JobInput, from_fields, from_files, submission
from antilogy.store import tables
from antilogy.store.database import Database
from antilogy.store.jobs import Jobs
from antilogy.store.store import Store, job_tables
from antilogy.worker.batch_loop import BatchLoop
from antilogy.worker.local_queue import LocalQueue
from antilogy.worker.messages import Call, Dispatcher

_OWNER = ""
_ENDS = "A job in this process ends with its client"


class _TemporaryReview(JobReview):
    def correct(self, index: int, correction: Fields | None, *others: Any, **named: Any) -> Fields:
        if correction and correction.get("teach"):
            raise InvalidInputError(f"{_ENDS}, and so would its examples. Teach through a server.")
        return super().correct(index, correction, *others, **named)


class InProcess:
    keeps_jobs = False

    def __init__(self, settings: Settings) -> None:
        self._settings, self._stack = settings, ExitStack()
        self._registry = self._stack.enter_context(Store(settings)).registry
        self._models = LoadedModels(self._registry.artifacts.get, settings)
        self._loop = BatchLoop(self._models, settings)
        self._queue = LocalQueue(self._loop, limit=settings.queue_limit)
        self._stack.callback(self._queue.close)
        self._opened: tuple[Jobs, JobRunner] | None = None
        self._opening = threading.Lock()

    def ask(self, route: str, fields: dict[str, object]) -> dict[str, Any]:
        if route not in routes():
            raise NotFoundError(f"There is no route {route}. Use one of {', '.join(routes())}.")
        analysis, declared = routes()[route]
        limits.check(declared.request, fields, self._settings)
        request = validated(declared.request, fields)
        call = Call(analysis, declared, request)
        (future,) = Dispatcher(self._registry, self._queue).submit_all([call])
        try:
            return dict(json.loads(future.result().reply()))
        finally:
            future.cancel()  # After Ctrl-C, the work stops too.

    def start(self, task: str, fields: Mapping[str, object]) -> Job:
        return self._submit(from_fields(task, fields))

    def upload(self, task: str, files: Files, options: Fields) -> Job:
        return self._submit(from_files(analysis_named(task), files, options))

    def _submit(self, given: JobInput) -> Job:
        jobs, runner = self._open()
        with submission(given, self._registry, self._settings) as ready:
            for model in (ready.spec.model, *ready.spec.other_models.values()):
                self._models.get(model)  # One that cannot load should say so now.
            job = jobs.create(ready, _OWNER)
        runner.wake()
        return job

    def job(self, job_id: str) -> Job:
        try:
            self._queue.check_ready()
        except UnavailableError as error:  # No other worker will come to take the job.
            raise InferenceError(error.detail) from error
        jobs = self._open()[0]
        return revised_job(jobs, jobs.get(job_id, _OWNER))

    def export(
        self, job_id: str, format: str, layout: str, group_by: str | list[str] | None, masked: bool
    ) -> Iterator[bytes]:
        return export_job(self._open()[0], job_id, _OWNER, format, layout, group_by, masked)

    def page(self, cursor: int | None) -> Page[Job]:
        return self._open()[0].page(_OWNER, 100, cursor)

    def change(self, job_id: str, changes: JobChanges) -> Job:
        if changes.keep:
            raise InvalidInputError(f"{_ENDS}, so it cannot be kept. Use a server, or save it.")
        change_job(self._open()[0], job_id, _OWNER, changes)
        return self.job(job_id)

    def reviewer(self, job_id: str, question: int) -> JobReview:
        return _TemporaryReview(self._open()[0], job_id, _OWNER, question)

    def second_reading(self, job_id: str, question: int, options: ReadingOptions | None) -> Job:
        """None withdraws it."""
        reading = JobReading(self._open()[0], job_id, _OWNER, question)
        return reading.start(options, self._settings) if options else reading.withdraw()

    def delete(self, job_id: str) -> None:
        self._open()[0].delete(job_id, _OWNER)

    def close(self) -> None:
        self._stack.close()

    def _open(self) -> tuple[Jobs, JobRunner]:
        """These jobs end with the client, so they have a temporary database of their own."""
        with self._opening:
            if self._opened is None:
                folder = Path(self._stack.enter_context(TemporaryDirectory()))
                database = Database(f"sqlite:///{folder / 'jobs.db'}", setting="TMPDIR")
                self._stack.callback(database.close)
                with database.writing() as connection:
                    tables.metadata.create_all(connection)
                jobs, chunks = job_tables(database, self._settings)
                self._opened = jobs, JobRunner(self._loop, jobs, chunks, self._settings)
                self._stack.callback(self._opened[1].close)
            return self._opened
