"""Answers in the caller's own process."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from antilogy.core.errors import InferenceError, UnavailableError
from antilogy.core.records import Job
from antilogy.core.settings import Settings
from antilogy.core.validation import validated
from antilogy.inference.loaded_models import LoadedModels
from antilogy.inference.tasks import Kind, R
from antilogy.jobs.kinds import Fields
from antilogy.jobs.results import Results, public
from antilogy.jobs.submission import from_fields, submission
from antilogy.store import tables
from antilogy.store.database import Database
from antilogy.store.jobs import Jobs
from antilogy.store.store import Store, job_tables
from antilogy.worker.dispatch import Dispatcher
from antilogy.worker.engine import batch_loop
from antilogy.worker.job_runner import JobRunner

_OWNER = ""


class InProcess:
    poll_seconds = 0.05

    def __init__(self, settings: Settings) -> None:
        self._settings, self._stack = settings, ExitStack()
        self._registry = self._stack.enter_context(Store(settings)).registry
        self._models = LoadedModels(self._registry.artifacts.get, settings)
        self._queue = batch_loop(self._models, settings, limit=settings.queue_limit)
        self._stack.callback(self._queue.close)
        self._opened: tuple[Jobs, JobRunner] | None = None
        self._opening = threading.Lock()

    def ask(self, kind: Kind[R], fields: dict[str, object]) -> R:
        self._settings.check(fields)
        request = validated(kind.request, fields)
        future = Dispatcher(self._registry, self._queue).submit(kind, request)
        try:
            return kind.reply.model_validate_json(future.result().reply())
        finally:
            future.cancel()  # After Ctrl-C, the work stops too.

    def start(self, task: str, fields: Mapping[str, object]) -> Job:
        jobs, runner = self._open()
        with submission(from_fields(task, fields), self._registry, self._settings) as ready:
            self._models.get(ready.spec.model)  # A model that cannot load should say so now.
            job = jobs.create(ready, _OWNER)
        runner.wake()
        return job

    def job(self, job_id: str) -> Job:
        try:
            self._queue.check_ready()
        except UnavailableError as error:  # No other worker will come to take the job.
            raise InferenceError(error.detail) from error
        job = self._open()[0].get(job_id, _OWNER)
        return job.model_copy(update={"summary": job.summary and public(job.summary)})

    def rows(self, job_id: str) -> Iterator[dict[str, Any]]:
        results, summary = self._results(job_id)
        return (each.result for each in results.rows(summary))

    def result(self, job_id: str) -> dict[str, Any]:
        results, summary = self._results(job_id)
        fields: dict[str, Any] = json.loads("".join(results.document(summary)))
        return fields

    def delete(self, job_id: str) -> None:
        self._open()[0].delete(job_id, _OWNER)

    def close(self) -> None:
        self._stack.close()

    def _results(self, job_id: str) -> tuple[Results, Fields]:
        jobs = self._open()[0]
        spec, summary = jobs.finished(job_id, _OWNER)
        return Results(spec, partial(jobs.chunks, job_id)), summary

    def _open(self) -> tuple[Jobs, JobRunner]:
        """These jobs end with the client, so they have a temporary database of their own."""
        with self._opening:
            if self._opened is None:
                folder = Path(self._stack.enter_context(TemporaryDirectory()))
                database = Database(f"sqlite:///{folder / 'jobs.db'}")
                self._stack.callback(database.close)
                with database.writing() as connection:
                    tables.metadata.create_all(connection)
                jobs, chunks = job_tables(database, self._settings)
                self._opened = (
                    jobs,
                    JobRunner(self._queue, self._models, jobs, chunks, self._settings),
                )
                self._stack.callback(self._opened[1].close)
            return self._opened
