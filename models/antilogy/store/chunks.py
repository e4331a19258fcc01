"""Jobs as workers see them: chunks to lease, and to finish exactly once.

A transaction that writes both a job and its chunks takes the job first, so none waits in a circle.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Connection

from antilogy.core.batching import batches
from antilogy.core.errors import AntilogyError, NotFoundError
from antilogy.core.records import FIRST_ROUND
from antilogy.store.database import WHOLE_JOB, Database
from antilogy.store.jobs import NewChunk, Spec, add_chunk, end, spec_of
from antilogy.store.tables import chunks, jobs, results

LEASE_SECONDS = 15
_OLDEST_EVERY = 4
_DELETED_AT_ONCE = 20

ChunkKey = tuple[str, int]


@dataclass(frozen=True, eq=False)
class Lease:
    job: str
    number: int
    size: int
    """0 for the step that closes a round. It starts the next, or else summarises the job."""
    round: str
    question: int
    attempts: int
    input: str
    spec: Spec
    owner: str
    part_of: int | None
    """The number of the chunk that this one was split from."""

    @property
    def key(self) -> ChunkKey:
        return self.job, self.number


class Chunks:
    def __init__(self, database: Database) -> None:
        self._database, self._clock = database, count(1)
        self._last_turn: dict[str, int] = {}
        self._turns = Counter[str]()

    def depth(self) -> int:
        query = sql.select(sql.func.count()).where(chunks.c.finished == sql.false())
        return self._database.scalars(query)[0]

    def claim(
        self, held: Collection[Lease] = (), skipped_jobs: Collection[str] = ()
    ) -> Lease | None:
        """For the owner with the fewest of the chunks `held`, or else the longest wait.

        Every worker shares its own time out in this way, so a fleet needs no agreement. A step that
        closes a round answers no rows, so it costs no turn, but among several owners each has only
        one such step in hand.
        """
        waiting = self._open_jobs(skipped_jobs)
        in_hand = Counter(lease.owner for lease in held if lease.size)
        closing = {lease.owner for lease in held if not lease.size and len(waiting) > 1}
        # A lease that lapsed during an outage is still being worked on.
        is_new = sql.and_(sql.true(), *(~_is(lease.key) for lease in held))
        for owner in sorted(waiting, key=lambda o: (in_hand[o], self._last_turn.get(o, 0))):
            wanted = is_new & (chunks.c.size > 0) if owner in closing else is_new
            if lease := self._claim_among(waiting[owner], wanted, self._turns[owner] + 1):
                if lease.size:
                    self._last_turn[owner] = next(self._clock)
                self._turns[owner] += 1
                return lease
        return None

    def _open_jobs(self, skipped: Collection[str]) -> dict[str, list[str]]:
        """Each owner's, oldest first."""
        query = sql.select(jobs.c.owner, jobs.c.id).where(jobs.c.finished_at.is_(None))
        found: dict[str, list[str]] = {}
        for owner, job_id in self._database.rows(query.order_by(jobs.c.serial)):
            if job_id not in skipped:
                found.setdefault(owner, []).append(job_id)
        return found

    def _claim_among(
        self, job_ids: list[str], wanted: sql.ColumnElement[bool], turn: int
    ) -> Lease | None:
        """The lowest number goes first, so a small job never waits for a large one.

        Now and then the oldest job goes first, so that new ones never bring it to a halt.
        """
        is_oldest = chunks.c.job == job_ids[0]
        if turn % _OLDEST_EVERY == 0 and (lease := self._claim(wanted & is_oldest)):
            return lease
        return self._claim(wanted & chunks.c.job.in_(job_ids))

    def _claim(self, wanted: sql.ColumnElement[bool]) -> Lease | None:
        now = self._database.now
        is_free = (chunks.c.finished == sql.false()) & (chunks.c.leased_until < now)
        free = sql.select(chunks.c.job, chunks.c.number).where(is_free, wanted)
        free = free.order_by(chunks.c.number).limit(1)
        if not self._database.rows(free):  # Idle workers take no write lock.
            return None
        with self._database.writing() as connection:
            if not (found := connection.execute(free.with_for_update(skip_locked=True)).first()):
                return None
            update = chunks.update().where(_is((found.job, found.number)))
            update = update.values(leased_until=now + LEASE_SECONDS, attempts=chunks.c.attempts + 1)
            row = connection.execute(update.returning(chunks)).one()
            job = connection.execute(jobs.select().where(jobs.c.id == row.job)).one()
            if job.status == "queued":
                # Waiting for the job while holding its chunk could close a circle.
                queued = sql.select(jobs.c.id).where(jobs.c.id == job.id, jobs.c.status == "queued")
                if connection.execute(queued.with_for_update(skip_locked=True)).first():
                    _update_job(connection, job.id, status="running")
        place = (row.job, row.number, row.size, row.round_name, row.question)
        return Lease(*place, row.attempts, row.input, spec_of(job), job.owner, row.part_of)

    def renew(self, keys: Collection[ChunkKey]) -> set[ChunkKey]:
        """Those that are still wanted."""
        until = self._database.now + LEASE_SECONDS
        return {key for key in keys if self._update(key, leased_until=until)}

    def release(self, lease: Lease, *, delay: float = 0) -> None:
        """Hand back a chunk that was not at fault, so the attempt does not count.

        One that another worker has taken over stays with that worker.
        """
        until = self._database.now + delay if delay else 0
        own = chunks.update().where(_is(lease.key), chunks.c.attempts == lease.attempts)
        with self._database.writing() as connection:
            connection.execute(own.values(leased_until=until, attempts=lease.attempts - 1))

    def set_waiting(self, job_id: str, reason: str | None, *, replace: bool = True) -> None:
        """Say why an open job is not moving. Any progress clears that."""
        update = jobs.update().where(jobs.c.id == job_id, jobs.c.finished_at.is_(None))
        waiting = reason if replace else sql.func.coalesce(jobs.c.waiting, reason)
        with self._database.writing() as connection:
            connection.execute(update.values(waiting=waiting))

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
            connection.execute(chunks.update().where(_parts(*lease.key)).values(output=None))
            if lease.round == FIRST_ROUND:  # Only these are the user's rows.
                _update_job(connection, lease.job, failed=jobs.c.failed + failed)
            _close_if_finished(connection, lease.job, lease.round)

    def split(self, lease: Lease, inputs: Iterable[NewChunk]) -> None:
        """Set a chunk aside, as if finished, until other workers have done these parts of it."""
        with self._database.writing() as connection:
            _take_job(connection, lease.job)
            is_split = connection.scalar(sql.select(sql.exists().where(_parts(*lease.key))))
            if is_split or not _update(connection, lease.key, finished=True):
                return
            for number, part in enumerate(inputs, _next_number(connection, lease.job)):
                add_chunk(connection, lease.job, lease.round, number, part, lease.number)

    def finish_part(self, lease: Lease, output: str) -> None:
        """The last part puts its chunk back in the queue."""
        assert lease.part_of is not None
        whole = (lease.job, lease.part_of)
        left = sql.exists().where(_parts(*whole), chunks.c.finished == sql.false())
        with self._database.writing() as connection:
            _take_job(connection, lease.job)
            is_first = _update(connection, lease.key, finished=True, input="", output=output)
            if is_first and not connection.scalar(sql.select(left)):
                again = {"finished": False, "attempts": 0, "leased_until": 0}
                connection.execute(chunks.update().where(_is(whole)).values(again))

    def outputs_of_parts(self, lease: Lease) -> Iterator[str]:
        for number in self._database.scalars(sql.select(chunks.c.number).where(_parts(*lease.key))):
            query = sql.select(chunks.c.output).where(_is((lease.job, number)))
            yield from filter(None, self._database.scalars(query))

    def rounds_begun(self, job_id: str) -> Collection[str]:
        query = sql.select(chunks.c.round_name).where(chunks.c.job == job_id)
        return self._database.scalars(query.distinct())

    def start_round(self, lease: Lease, round: str, inputs: Iterable[NewChunk]) -> None:
        """Finish a closing step by adding the next round's chunks."""
        with self._database.writing() as connection:
            if not _finish(connection, lease, None):
                return
            total = 0
            for number, chunk in enumerate(inputs, _next_number(connection, lease.job)):
                add_chunk(connection, lease.job, round, number, chunk)
                total += chunk.size
            progress = {"round": jobs.c.round + 1, "round_done": 0, "round_total": total}
            _update_job(connection, lease.job, **progress)
            _close_if_finished(connection, lease.job, round)

    def succeed(self, lease: Lease, summary: dict[str, Any], digests: Sequence[str] = ()) -> None:
        """Its result is stored, so its chunks go, in transactions that keep nobody waiting.

        `digests` are those of the results that this worker wrote. It fails if another worker has
        begun to replace them.
        """
        stored = sql.select(results.c.digest).filter_by(job=lease.job).order_by(results.c.question)
        with self._database.writing() as connection:
            _take_job(connection, lease.job)
            if list(connection.scalars(stored)) != list(digests):
                raise NotFoundError("Another worker has replaced this result.")
            end(connection, lease.job, "succeeded", summary=summary)
            _update(connection, lease.key, finished=True)
        self._clear(lease.job)

    def sweep(self) -> None:
        """Delete the chunks of finished jobs, whose workers were killed before they could."""
        has_chunks = sql.exists().where(chunks.c.job == jobs.c.id)
        left = sql.select(jobs.c.id).where(jobs.c.status == "succeeded", has_chunks)
        for job_id in self._database.scalars(left):
            self._clear(job_id)

    def _clear(self, job_id: str) -> None:
        own = chunks.c.job == job_id
        numbers = self._database.scalars(sql.select(chunks.c.number).where(own))
        for batch in batches(numbers, _DELETED_AT_ONCE):
            with self._database.writing() as connection:
                connection.execute(chunks.delete().where(own, chunks.c.number.in_(batch)))

    def fail(self, lease: Lease, error: AntilogyError) -> None:
        with self._database.writing(deadlines=WHOLE_JOB) as connection:
            failure = error.failure.model_dump(exclude_defaults=True)
            end(connection, lease.job, "failed", error=failure)

    def end_frozen_workers(self) -> None:
        self._database.end_frozen_clients()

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
        counter = jobs.c.done if lease.round == FIRST_ROUND else jobs.c.round_done
        _update_job(
            connection, lease.job, waiting=None, **{counter.name: counter + (done - before)}
        )


def _take_job(connection: Connection, job_id: str) -> bool:
    job = sql.select(jobs.c.id).where(jobs.c.id == job_id).with_for_update()
    return connection.execute(job).first() is not None


def _update_job(connection: Connection, job_id: str, **fields: object) -> None:
    connection.execute(jobs.update().where(jobs.c.id == job_id).values(fields))


def _close_if_finished(connection: Connection, job_id: str, round: str) -> None:
    """A closing step has a negative number, so that it is claimed ahead of any rows."""
    left = sql.exists().where(chunks.c.job == job_id, chunks.c.finished == sql.false())
    if not connection.scalar(sql.select(left)):
        lowest = sql.select(sql.func.min(chunks.c.number)).where(chunks.c.job == job_id)
        number = connection.execute(lowest).scalar_one() - 1
        add_chunk(connection, job_id, round, number, NewChunk(0, 0, ""))


def _next_number(connection: Connection, job_id: str) -> int:
    highest = sql.select(sql.func.max(chunks.c.number)).where(chunks.c.job == job_id)
    return int(connection.execute(highest).scalar_one()) + 1


def _parts(job_id: str, number: int) -> sql.ColumnElement[bool]:
    return (chunks.c.job == job_id) & (chunks.c.part_of == number)


def _is(key: ChunkKey) -> sql.ColumnElement[bool]:
    return (chunks.c.job == key[0]) & (chunks.c.number == key[1])


def _update(connection: Connection, key: ChunkKey, **fields: object) -> bool:
    unfinished = chunks.update().where(_is(key), chunks.c.finished == sql.false())
    return bool(connection.execute(unfinished.values(fields)).rowcount)
