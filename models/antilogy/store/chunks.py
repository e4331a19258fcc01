"""Jobs as workers see them: chunks to lease, and to finish exactly once.

A transaction that writes both a job and its chunks takes the job first, so none waits in a circle.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Connection

from antilogy.core.errors import AntilogyError
from antilogy.store.database import Database
from antilogy.store.jobs import Spec, add_chunk, end, spec_of
from antilogy.store.tables import chunks, jobs

LEASE_SECONDS = 15
_OLDEST_EVERY = 4
_IS_OLDEST = (
    chunks.c.job
    == sql.select(jobs.c.id)
    .where(jobs.c.finished_at.is_(None))
    .order_by(jobs.c.serial)
    .limit(1)
    .scalar_subquery()
)

ChunkKey = tuple[str, int]


@dataclass(frozen=True)
class Lease:
    job: str
    number: int
    size: int
    """0 for the step that closes a round. It starts the next, or else summarises the job."""
    round: int
    attempts: int
    input: str
    spec: Spec

    @property
    def key(self) -> ChunkKey:
        return self.job, self.number


class Chunks:
    def __init__(self, database: Database) -> None:
        self._database, self._claims = database, count(1)

    def depth(self) -> int:
        with self._database.reading() as connection:
            query = sql.select(sql.func.count()).where(chunks.c.finished == sql.false())
            return connection.execute(query).scalar_one()

    def claim(self, skipped_jobs: Collection[str] = ()) -> Lease | None:
        """The lowest number goes first, so a small job never waits for a large one.

        Now and then the oldest job goes first, so that new ones never bring it to a halt.
        """
        wanted = chunks.c.job.not_in(skipped_jobs) if skipped_jobs else sql.true()
        if next(self._claims) % _OLDEST_EVERY == 0 and (lease := self._claim(wanted & _IS_OLDEST)):
            return lease
        return self._claim(wanted)

    def _claim(self, wanted: sql.ColumnElement[bool]) -> Lease | None:
        now = self._database.now
        is_free = (chunks.c.finished == sql.false()) & (chunks.c.leased_until < now)
        free = sql.select(chunks.c.job, chunks.c.number).where(is_free, wanted)
        free = free.order_by(chunks.c.number).limit(1)
        with self._database.reading() as connection:
            if connection.execute(free).first() is None:  # Idle workers take no write lock.
                return None
        with self._database.writing() as connection:
            if not (found := connection.execute(free.with_for_update(skip_locked=True)).first()):
                return None
            update = chunks.update().where(_is((found.job, found.number)))
            update = update.values(leased_until=now + LEASE_SECONDS, attempts=chunks.c.attempts + 1)
            row = connection.execute(update.returning(chunks)).one()
            job = connection.execute(jobs.select().where(jobs.c.id == row.job)).one()
        if job.status == "queued":
            with self._database.writing() as connection:
                queued = jobs.update().where(jobs.c.id == job.id, jobs.c.status == "queued")
                connection.execute(queued.values(status="running"))
        return Lease(
            row.job, row.number, row.size, row.round, row.attempts, row.input, spec_of(job)
        )

    def renew(self, keys: Collection[ChunkKey]) -> set[ChunkKey]:
        """Those that are still wanted."""
        until = self._database.now + LEASE_SECONDS
        return {key for key in keys if self._update(key, leased_until=until)}

    def release(self, lease: Lease, *, delay: float = 0) -> None:
        """Hand back a chunk that was not at fault, so the attempt does not count."""
        until = self._database.now + delay if delay else 0
        self._update(lease.key, leased_until=until, attempts=lease.attempts - 1)

    def advance(self, lease: Lease, done: int) -> None:
        """Show that some of its rows are answered, though none is stored yet."""
        with self._database.writing() as connection:
            _advance(connection, lease, done)

    def finish(self, lease: Lease, output: str, *, failed: int) -> None:
        """Where a slow worker and its replacement both finish, the first counts."""
        with self._database.writing() as connection:
            _advance(connection, lease, lease.size)
            if not _finish(connection, lease, output):
                return
            if lease.round == 0:  # Only these are the user's rows.
                _update_job(connection, lease.job, failed=jobs.c.failed + failed)
            _close_if_finished(connection, lease.job, lease.round)

    def start_round(self, lease: Lease, inputs: Iterable[tuple[int, str]]) -> None:
        """Finish a closing step by adding the next round's chunks, each a size and its rows."""
        with self._database.writing() as connection:
            if not _finish(connection, lease, None):
                return
            highest = sql.select(sql.func.max(chunks.c.number)).where(chunks.c.job == lease.job)
            first, total = connection.execute(highest).scalar_one() + 1, 0
            for number, (size, rows) in enumerate(inputs, first):
                add_chunk(connection, lease.job, lease.round + 1, number, size, rows)
                total += size
            progress = {"round": lease.round + 1, "round_done": 0, "round_total": total}
            _update_job(connection, lease.job, **progress)
            _close_if_finished(connection, lease.job, lease.round + 1)

    def succeed(self, lease: Lease, summary: dict[str, Any]) -> None:
        with self._database.writing() as connection:
            end(connection, lease.job, "succeeded", summary=summary)
            _update(connection, lease.key, finished=True)

    def fail(self, lease: Lease, error: AntilogyError) -> None:
        with self._database.writing() as connection:
            end(connection, lease.job, "failed", error={"code": error.code, "detail": error.detail})

    def _update(self, key: ChunkKey, **fields: object) -> bool:
        with self._database.writing() as connection:
            return _update(connection, key, **fields)


def _finish(connection: Connection, lease: Lease, output: str | None) -> bool:
    """False if another worker was first, or the job is gone."""
    is_there = _take_job(connection, lease.job)
    return is_there and _update(connection, lease.key, finished=True, output=output)


def _advance(connection: Connection, lease: Lease, done: int) -> None:
    """A worker that takes over from another counts no row again."""
    _take_job(connection, lease.job)
    before = connection.scalar(sql.select(chunks.c.done).where(_is(lease.key)))
    if before is not None and before < done and _update(connection, lease.key, done=done):
        counter = jobs.c.round_done if lease.round else jobs.c.done
        _update_job(connection, lease.job, **{counter.name: counter + (done - before)})


def _take_job(connection: Connection, job_id: str) -> bool:
    job = sql.select(jobs.c.id).where(jobs.c.id == job_id).with_for_update()
    return connection.execute(job).first() is not None


def _update_job(connection: Connection, job_id: str, **fields: object) -> None:
    connection.execute(jobs.update().where(jobs.c.id == job_id).values(fields))


def _close_if_finished(connection: Connection, job_id: str, round: int) -> None:
    """A closing step has a negative number, so that it is claimed ahead of any rows."""
    left = sql.exists().where(chunks.c.job == job_id, chunks.c.finished == sql.false())
    if not connection.scalar(sql.select(left)):
        add_chunk(connection, job_id, round, -1 - round, 0, "")


def _is(key: ChunkKey) -> sql.ColumnElement[bool]:
    return (chunks.c.job == key[0]) & (chunks.c.number == key[1])


def _update(connection: Connection, key: ChunkKey, **fields: object) -> bool:
    unfinished = chunks.update().where(_is(key), chunks.c.finished == sql.false())
    return bool(connection.execute(unfinished.values(fields)).rowcount)
