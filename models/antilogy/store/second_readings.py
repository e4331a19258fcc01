"""Second readings of jobs that have their first result. One worker leases each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple
from uuid import uuid4

import sqlalchemy as sql
from sqlalchemy import Connection

from antilogy.core.batching import batches
from antilogy.core.errors import ConflictError, NotFoundError
from antilogy.core.records import Fields
from antilogy.core.second_reading import SecondReading, Sent
from antilogy.store.database import Database
from antilogy.store.results import Indexer, StoredResult
from antilogy.store.rows import BATCH_ROWS, StoredRow
from antilogy.store.tables import jobs, reader_usage, result_rows

LEASE_SECONDS = 15
USAGE = ("rows", "failed", "requests", "prompt_tokens", "completion_tokens")
"""The counts of a `SecondReading` that are also summed for the whole installation."""
CLOSED = dict.fromkeys(("reading", "reading_ticket", "reading_leased_until"))
"""The columns of a job that no reading is open for."""


def opened(request: Fields) -> Fields:
    """The columns of a job whose reading waits for a worker."""
    progress = {"done": 0, "total": 0, "failed": 0}
    return {"reading": request | {"progress": progress}, "reading_leased_until": 0}


class ReadingLease(NamedTuple):
    job: str
    owner: str
    request: Fields
    ticket: str
    """Nothing is sent or stored without the job's present one."""
    attempts: int
    """How many workers in turn have held it without handing it back."""


class SecondReadings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self, job_id: str, request: Fields) -> None:
        if not self._update(job_id, jobs.c.reading.is_(None), opened(request)):
            raise ConflictError("The second reader is reading this job. Wait for it, or stop it.")

    def stop(self, job_id: str) -> None:
        self._update(job_id, sql.true(), CLOSED)

    def claim(self) -> ReadingLease | None:
        is_free = (jobs.c.reading_leased_until < self._database.now) & (
            jobs.c.status == "succeeded"
        )
        for job_id in self._database.scalars(sql.select(jobs.c.id).where(is_free)):
            with self._database.writing() as connection:
                this = jobs.update().where(jobs.c.id == job_id, is_free).values(self._leased())
                if job := connection.execute(this.returning(jobs.c.owner, jobs.c.reading)).first():
                    ticket, attempts = uuid4().hex, job.reading.get("attempts", 0) + 1
                    reading = opened(job.reading)["reading"] | {"attempts": attempts}
                    _update(connection, job_id, reading=reading, reading_ticket=ticket)
                    return ReadingLease(job_id, job.owner, job.reading, ticket, attempts)
        return None

    def renew(self, lease: ReadingLease) -> bool:
        """False if it has been stopped, or taken over."""
        return self._update(lease.job, jobs.c.reading_ticket == lease.ticket, self._leased())

    def release(self, lease: ReadingLease, *, is_finished: bool) -> None:
        columns = CLOSED if is_finished else CLOSED | opened(lease.request | {"attempts": 0})
        self._update(lease.job, jobs.c.reading_ticket == lease.ticket, columns)

    def of(self, job_id: str, question: int) -> "StoredReading":
        return StoredReading(self._database, job_id, question)

    def _leased(self) -> Fields:
        return {"reading_leased_until": self._database.now + LEASE_SECONDS}

    def _update(self, job_id: str, condition: sql.ColumnElement[bool], columns: Fields) -> bool:
        update = jobs.update().where(jobs.c.id == job_id, condition).values(columns)
        with self._database.writing() as connection:
            return bool(connection.execute(update).rowcount)


class StoredReading(StoredResult):
    """Writes one question's answers, and the record of what they cost, together."""

    def begin(self, lease: ReadingLease, total: int) -> None:
        recipient = {key: lease.request[key] for key in ("host", "model")}
        with self._recording(lease, total=total) as (_, record):
            if record.get("requests") and not recipient.items() <= record.items():
                record["earlier"] = [*record["earlier"], Sent(**record).model_dump()]
                record["rows"] = 0
            record |= SecondReading(**record | recipient).model_dump()
            record |= {"failed": 0, "error": None}

    def meter(self, lease: ReadingLease, **counts: int) -> None:
        with self._recording(lease, **counts):
            pass

    def fail(self, lease: ReadingLease, count: int, error: str) -> None:
        with self._recording(lease, done=count, failed=count) as (_, record):
            record["error"] = error

    def label(
        self,
        lease: ReadingLease,
        numbers: Sequence[int],
        index: Indexer,
        labels: Callable[[StoredRow], Fields],
    ) -> None:
        """The rows have one text, and so share one answer."""
        with self._recording(lease, done=1, answered=1) as (connection, _):
            for batch in batches(numbers, BATCH_ROWS):
                which = result_rows.c.number.in_(batch)
                self._change(
                    connection, which, lambda row: row._replace(second_reader=labels(row)), index
                )

    def name(self, lease: ReadingLease, theme: int, wording: Mapping[str, str]) -> None:
        with self._recording(lease, done=1, named=1) as (_, record):
            record["names"] = record.get("names", {}) | {str(theme): wording}

    def withdraw(self, index: Indexer) -> None:
        """What was sent stays on record."""
        labelled = sql.select(result_rows.c.number).where(
            self._own(result_rows), result_rows.c.second_reader.is_not(None)
        )
        self.set_layer("second_reader", dict.fromkeys(self._database.scalars(labelled)), index)
        cleared = {"answered": 0, "named": 0, "names": {}, "failed": 0, "error": None}
        with self._writing() as connection:
            record = self._state(connection).second_reading
            self._set_state(connection, second_reading=record | cleared)

    @contextmanager
    def _recording(self, lease: ReadingLease, **counts: int) -> Iterator[tuple[Connection, Fields]]:
        """Adds the counts to the record, the job's progress and the installation's usage."""
        held = sql.select(jobs.c.reading).filter_by(id=lease.job, reading_ticket=lease.ticket)
        with self._writing() as connection:
            if not (reading := connection.scalar(held)):
                raise NotFoundError("The second reading has been stopped.")
            record = self._state(connection).second_reading or {}
            yield connection, record
            for sums in (record, reading["progress"]):
                sums |= {name: sums[name] + counts[name] for name in sums.keys() & counts}
            self._set_state(connection, second_reading=record)
            _update(connection, lease.job, reading=reading)
            for name in filter(counts.get, USAGE):
                zero = {"name": name, "total": 0}
                connection.execute(self._database.insert_new(reader_usage), zero)
                total = reader_usage.c.total + counts[name]
                connection.execute(reader_usage.update().filter_by(name=name).values(total=total))


def _update(connection: Connection, job_id: str, **columns: object) -> None:
    connection.execute(jobs.update().where(jobs.c.id == job_id).values(columns))
