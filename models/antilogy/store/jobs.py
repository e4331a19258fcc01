"""Jobs as their owners see them: made, listed, read, cancelled and expired."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import uuid4

import sqlalchemy as sql
from pydantic import TypeAdapter
from sqlalchemy import Connection, Row

from antilogy.core.errors import ConflictError, NotFoundError, Remedy, TooManyJobsError
from antilogy.core.provenance import Provenance
from antilogy.core.records import FIRST_ROUND, Job, LaterRound, Page, Progress
from antilogy.core.replies import ModelInfo
from antilogy.store.database import USUAL, WHOLE_JOB, Database
from antilogy.store.results import StoredResult
from antilogy.store.rows import GONE
from antilogy.store.second_readings import CLOSED, SecondReadings, opened
from antilogy.store.tables import chunks, deleted_jobs, jobs, results

_LONGEST_NAME = 200


@dataclass(frozen=True)
class Spec:
    """What all the chunks of a job have in common."""

    task: str
    model: ModelInfo
    options: dict[str, Any]
    columns: list[str] | None
    """An uploaded table's."""
    other_models: dict[str, ModelInfo]
    """The version of each model that a round names."""
    provenance: Provenance

    @property
    def name(self) -> str | None:
        files = [table.file for table in self.provenance.tables] + self.provenance.documents
        if not files:
            return (self.options.get("context") or "")[:_LONGEST_NAME] or None
        others = f" and {len(files) - 1:,} more" if files[1:] else ""
        return files[0][: _LONGEST_NAME - len(others)] + others

    @property
    def text_column(self) -> str | None:
        return ", ".join(name for table in self.provenance.tables for name in table.columns) or None


_SPEC = TypeAdapter(Spec)


class NewChunk(NamedTuple):
    question: int
    size: int
    input: str


@dataclass(frozen=True)
class Submission:
    spec: Spec
    chunks: Iterable[NewChunk]
    total: int
    fingerprint: str
    reading: dict[str, Any] | None = None
    """What the second reader is asked to do once there is a result."""


class Jobs:
    def __init__(self, database: Database, *, expiry_seconds: float, most_open: int) -> None:
        self._database, self._expiry, self._most_open = database, expiry_seconds, most_open
        self.readings = SecondReadings(database)

    def create(self, submission: Submission, owner: str, key: str | None = None) -> Job:
        """A key that the owner has used before gives back the job that it made then."""
        spec, job_id = submission.spec, uuid4().hex
        deadlines = WHOLE_JOB if self._database.is_sqlite else USUAL  # Uploads queue for SQLite.
        with self._database.writing(deadlines=deadlines) as connection:
            if earlier := self._admit(connection, job_id, submission, owner, key):
                return earlier
            insert = jobs.insert().values(
                **_SPEC.dump_python(spec),
                **(opened(submission.reading) if submission.reading else {}),
                id=job_id,
                owner=owner,
                name=spec.name,
                text_column=spec.text_column,
                status="queued",
                total=submission.total,
                done=0,
                failed=0,
                fingerprint=submission.fingerprint,
                created_at=time.time(),
            )
            row = connection.execute(insert.returning(jobs)).one()
            for number, chunk in enumerate(submission.chunks):
                add_chunk(connection, job_id, FIRST_ROUND, number, chunk)
            # An owner's jobs take turns only now, so none waits while a large one is inserted.
            self._database.take_lock(connection, f"jobs of {owner}")
            if earlier := self._admit(connection, job_id, submission, owner, key):
                connection.rollback()
                return earlier
            if key is not None:
                expired = jobs.update().where(jobs.c.owner == owner, jobs.c.idempotency_key == key)
                connection.execute(expired.values(idempotency_key=None))
                this = jobs.update().where(jobs.c.id == job_id)
                connection.execute(this.values(idempotency_key=key))
        return self._job(row)

    def get(self, job_id: str, owner: str) -> Job:
        return self._job(self._row(job_id, owner))

    def page(self, owner: str, limit: int, cursor: int | None) -> Page[Job]:
        """Newest first."""
        bulky = ("summary", "options", "provenance", "columns")
        brief = [column for column in jobs.c if column.name not in bulky]
        query = sql.select(*brief).where(jobs.c.owner == owner, self._unexpired())
        return self._database.page(query, jobs.c.serial, limit, cursor, self._job)

    def change(self, job_id: str, owner: str, fields: dict[str, Any]) -> Job:
        """Set its `name`, `keep` or `group_by`. Renaming it keeps it, unless `keep` is false."""
        row = self._row(job_id, owner)
        fields = {"keep": True} | fields if "name" in fields else fields
        if row.keep and fields.get("keep") is False and row.finished_at:
            # Or a job that has been kept past its time would be gone with one click.
            fields = fields | {"released_at": time.time()}
        if fields:
            with self._database.writing() as connection:
                connection.execute(jobs.update().where(jobs.c.id == job_id).values(fields))
        return self.get(job_id, owner)

    def spec(self, job_id: str, owner: str) -> Spec:
        return spec_of(self._row(job_id, owner))

    def unfinished(self) -> dict[str, Spec]:
        """Every owner's, by id."""
        rows = self._database.rows(jobs.select().where(jobs.c.finished_at.is_(None)))
        return {row.id: spec_of(row) for row in rows}

    def pin(self, job_id: str, models: dict[str, ModelInfo]) -> None:
        dumped = {name: model.model_dump() for name, model in models.items()}
        with self._database.writing() as connection:
            connection.execute(jobs.update().where(jobs.c.id == job_id).values(other_models=dumped))

    def finished(self, job_id: str, owner: str) -> tuple[Spec, Job]:
        """A job that has succeeded."""
        row = self._row(job_id, owner)
        if row.status != "succeeded":
            remedy = (
                "Ask again when it has succeeded." if row.finished_at is None else "It has none."
            )
            raise ConflictError(
                f"The job's status is {row.status}, so there is no result. {remedy}"
            )
        return spec_of(row), self._job(row)

    def result(self, job_id: str, question: int) -> StoredResult:
        return StoredResult(self._database, job_id, question)

    def chunks(self, job_id: str, round: str, question: int) -> Iterator[tuple[str, str]]:
        """The input and output of each, in order. No connection is held between two."""
        own = (chunks.c.job == job_id) & (chunks.c.round_name == round) & chunks.c.part_of.is_(None)
        query = sql.select(chunks.c.input, chunks.c.output).where(own)
        listed = sql.select(chunks.c.number).where(own).order_by(chunks.c.number)
        numbers = self._database.scalars(
            listed.where((chunks.c.number < 0) | (chunks.c.question == question))
        )
        if not numbers:  # Even a round without rows has its closing step.
            raise NotFoundError(GONE)
        for number in (number for number in numbers if number >= 0):
            if not (found := self._database.rows(query.where(chunks.c.number == number))):
                raise NotFoundError(GONE)
            yield found[0].input, found[0].output

    def delete(self, job_id: str, owner: str, *, only_open: bool = False) -> Job | None:
        """Cancel an open job, or forget a finished one. Either way its text goes.

        With `only_open`, a job that has its first result keeps it, and its second reading stops.
        """
        row = self._row(job_id, owner)
        if only_open and row.reading and row.finished_at:
            self.readings.stop(job_id)
            return self.get(job_id, owner)
        with self._database.writing(deadlines=WHOLE_JOB) as connection:
            if not only_open:  # To its owner, a job is open for as long as it is being read.
                being_read = jobs.update().where(jobs.c.id == job_id, jobs.c.reading.is_not(None))
                connection.execute(being_read.values(finished_at=None, summary=sql.null()))
            if not end(connection, job_id, "cancelled"):
                if only_open:
                    raise ConflictError("The job has just ended, so it was not cancelled.")
                self._forget(connection, jobs.c.id == job_id)
                return None
        return self.get(job_id, owner)

    def sweep(self) -> None:
        """Delete expired jobs, each in a transaction of its own."""
        for job_id in self._database.scalars(sql.select(jobs.c.id).where(~self._unexpired())):
            with self._database.writing(deadlines=WHOLE_JOB) as connection:
                self._forget(connection, (jobs.c.id == job_id) & ~self._unexpired())

    def _forget(self, connection: Connection, which: sql.ColumnElement[bool]) -> None:
        removal = jobs.delete().where(which).returning(jobs.c.done, jobs.c.status)
        if job := connection.execute(removal).first():
            zeros = {"id": 1, "rows_done": 0, "failed_jobs": 0}
            connection.execute(self._database.insert_new(deleted_jobs), zeros)
            update = deleted_jobs.update().values(
                rows_done=deleted_jobs.c.rows_done + job.done,
                failed_jobs=deleted_jobs.c.failed_jobs + int(job.status == "failed"),
            )
            connection.execute(update)

    def _unexpired(self) -> sql.ColumnElement[bool]:
        since = sql.func.coalesce(jobs.c.released_at, jobs.c.finished_at)
        return jobs.c.finished_at.is_(None) | jobs.c.keep | (since > time.time() - self._expiry)

    def _admit(
        self, connection: Connection, job_id: str, given: Submission, owner: str, key: str | None
    ) -> Job | None:
        """The job that the key has made already, or None if there is room for a new one."""
        others = (jobs.c.owner == owner) & (jobs.c.id != job_id)
        same_key = jobs.select().where(others, jobs.c.idempotency_key == key, self._unexpired())
        if key is not None and (earlier := connection.execute(same_key).first()):
            if earlier.fingerprint != given.fingerprint:
                raise ConflictError("Idempotency-Key was used for another job. Use a new one.")
            return self._job(earlier)
        open_jobs = sql.select(sql.func.count()).where(others, jobs.c.finished_at.is_(None))
        if connection.execute(open_jobs).scalar_one() >= self._most_open:
            raise TooManyJobsError(
                f"This key has {self._most_open} open jobs.",
                Remedy("retry", "Wait for one, cancel one, or raise ANTILOGY_MAX_OPEN_JOBS."),
            )
        return None

    def _row(self, job_id: str, owner: str) -> Row[Any]:
        query = jobs.select().where(jobs.c.id == job_id, jobs.c.owner == owner, self._unexpired())
        if not (job_id.isalnum() and (found := self._database.rows(query))):
            raise NotFoundError(GONE)
        return found[0]

    def _job(self, row: Row[Any]) -> Job:
        stored, since = row._asdict(), row.released_at or row.finished_at
        later = LaterRound(number=row.round, done=row.round_done, total=row.round_total)
        derived = {
            "progress": Progress(done=row.done, total=row.total, failed=row.failed),
            "round": later if row.round and not row.finished_at else None,
            "expires_at": since + self._expiry if since and not row.keep else None,
            "column": row.text_column,
            "group_by": [row.group_by, *row.also_group_by] if row.also_group_by else row.group_by,
            "context": stored.get("options", {}).get("context"),
        }
        if row.reading and row.finished_at:
            derived |= {"status": "running", "finished_at": None, "expires_at": None}
            derived["second_reading"] = row.reading["progress"]
        return Job.model_validate(stored | derived)


def spec_of(row: Row[Any]) -> Spec:
    added = {"other_models": row.other_models or {}, "provenance": row.provenance or {}}
    return _SPEC.validate_python(row._asdict() | added)


def add_chunk(
    connection: Connection,
    job_id: str,
    round: str,
    number: int,
    chunk: NewChunk,
    part_of: int | None = None,
) -> None:
    fields = {"job": job_id, "round_name": round, "number": number, **chunk._asdict()}
    unstarted = {"finished": False, "attempts": 0, "leased_until": 0}
    connection.execute(chunks.insert(), fields | unstarted | {"part_of": part_of})


def end(connection: Connection, job_id: str, status: str, **fields: object) -> bool:
    """Only the first end counts. A job without a result keeps no text."""
    is_open = (jobs.c.id == job_id) & jobs.c.finished_at.is_(None)
    if status != "succeeded":
        wiped = ("columns", "provenance", "name", "text_column", "group_by", "also_group_by")
        fields |= {"options": {}, "keep": False, **dict.fromkeys(wiped), **CLOSED}
    fields |= {"status": status, "finished_at": time.time(), "waiting": None}
    update = jobs.update().where(is_open).values(fields)
    has_ended = bool(connection.execute(update).rowcount)
    if has_ended and status != "succeeded":
        for table in (chunks, results):
            connection.execute(table.delete().where(table.c.job == job_id))
    return has_ended
