"""Cron schedules, and the queue of retraining runs that they fill."""

import time
from datetime import UTC, datetime
from typing import Any, Literal

import sqlalchemy as sql
from croniter import CroniterError, croniter
from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row

from antilogy.core.errors import ConflictError, InvalidInputError, NotFoundError
from antilogy.store.database import Database
from antilogy.store.registry import check_name
from antilogy.store.tables import runs, schedules

LEASE_SECONDS = 60
_LOCK = "schedules"

RunVerdict = Literal["promoted", "passed", "rejected", "skipped", "failed"]


class RetrainingPlan(BaseModel):
    model: str
    promote: bool = False
    data: str | None = None
    min_held_out: int = Field(default=20, ge=1)
    tolerance: float = Field(default=3, ge=0)
    """How many points the candidate may lose on any one class."""
    overrides: list[str] = []


class RunResult(BaseModel):
    verdict: RunVerdict
    reason: str
    candidate: int | None = None
    fingerprint: str | None = None
    """Of the examples and the plan, if it trained."""


class Run(BaseModel):
    id: int
    schedule: str
    plan: RetrainingPlan
    attempts: int
    created_at: datetime
    verdict: RunVerdict | None
    reason: str | None
    candidate: int | None


class Schedule(BaseModel):
    name: str
    cron: str
    plan: RetrainingPlan
    next_at: datetime


class Schedules:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, cron: str, plan: RetrainingPlan) -> None:
        check_name(name)
        fields = {"cron": cron, "plan": plan.model_dump(), "next_at": _next(cron, time.time())}
        with self._database.writing(_LOCK) as connection:
            if connection.execute(schedules.select().where(schedules.c.name == name)).first():
                raise ConflictError(f"There is a schedule {name} already. Remove it first.")
            connection.execute(schedules.insert().values(name=name, **fields))

    def all(self) -> list[Schedule]:
        rows = self._database.rows(schedules.select().order_by(schedules.c.name))
        return [Schedule.model_validate(row._asdict()) for row in rows]

    def remove(self, name: str) -> None:
        """A run that has begun goes on, and the record of earlier ones stays."""
        with self._database.writing(_LOCK) as connection:
            _schedule(connection, name)
            connection.execute(schedules.delete().where(schedules.c.name == name))
            connection.execute(runs.delete().where(runs.c.schedule == name, runs.c.attempts == 0))

    def enqueue(self, name: str) -> int:
        with self._database.writing(_LOCK) as connection:
            return _enqueue(connection, _schedule(connection, name))

    def enqueue_due(self, now: float) -> list[int]:
        """However many times were missed, and however many schedulers ask, each runs once."""
        with self._database.writing(_LOCK) as connection:
            due = connection.execute(schedules.select().where(schedules.c.next_at <= now)).all()
            for row in due:
                this = schedules.update().where(schedules.c.name == row.name)
                connection.execute(this.values(next_at=_next(row.cron, now)))
            return [_enqueue(connection, row) for row in due]

    def claim(self, run_id: int | None = None) -> Run | None:
        """The oldest waiting run, or this one, unless its model is being retrained already."""
        now, is_open = self._database.now, runs.c.verdict.is_(None)
        busy = sql.select(runs.c.model).where(is_open, runs.c.leased_until >= now)
        query = sql.select(runs.c.id).where(is_open, runs.c.model.not_in(busy.correlate(None)))
        query = query.order_by(runs.c.id) if run_id is None else query.where(runs.c.id == run_id)
        with self._database.writing(_LOCK) as connection:
            if (found := connection.scalar(query.limit(1))) is None:
                return None
            update = runs.update().where(runs.c.id == found)
            update = update.values(leased_until=now + LEASE_SECONDS, attempts=runs.c.attempts + 1)
            return Run.model_validate(connection.execute(update.returning(runs)).one()._asdict())

    def renew(self, run: Run) -> None:
        self._update(run, leased_until=self._database.now + LEASE_SECONDS)

    def release(self, run: Run) -> None:
        self._update(run, leased_until=0, attempts=run.attempts - 1)

    def finish(self, run: Run, result: RunResult) -> None:
        self._update(run, **result.model_dump(), finished_at=time.time())

    def runs(self, name: str, limit: int) -> list[Run]:
        """Newest first."""
        query = runs.select().where(runs.c.schedule == name).order_by(runs.c.id.desc())
        return [
            Run.model_validate(row._asdict()) for row in self._database.rows(query.limit(limit))
        ]

    def last_fingerprint(self, name: str) -> str | None:
        query = sql.select(runs.c.fingerprint).where(runs.c.schedule == name)
        query = query.where(runs.c.fingerprint.is_not(None)).order_by(runs.c.id.desc())
        return next(iter(self._database.scalars(query.limit(1))), None)

    def _update(self, run: Run, **fields: object) -> None:
        with self._database.writing() as connection:
            this = runs.update().where(runs.c.id == run.id, runs.c.verdict.is_(None))
            connection.execute(this.values(fields))


def _schedule(connection: Connection, name: str) -> Row[Any]:
    row = connection.execute(schedules.select().where(schedules.c.name == name)).first()
    if row is None:
        raise NotFoundError(f"There is no schedule {name}. `antilogy schedule list` shows them.")
    return row


def _enqueue(connection: Connection, schedule: Row[Any]) -> int:
    """A schedule has one open run at most."""
    is_open = (runs.c.schedule == schedule.name) & runs.c.verdict.is_(None)
    insert = runs.insert().values(
        schedule=schedule.name,
        model=schedule.plan["model"],
        plan=schedule.plan,
        attempts=0,
        leased_until=0,
        created_at=time.time(),
    )
    found = connection.scalar(sql.select(runs.c.id).where(is_open))
    return int(found or connection.execute(insert.returning(runs.c.id)).scalar_one())


def _next(cron: str, after: float) -> float:
    if len(cron.split()) > 6:
        raise InvalidInputError("--cron may not name a year, since the schedule would run out.")
    try:
        return float(croniter(cron, datetime.fromtimestamp(after, UTC)).get_next(float))
    except CroniterError as error:
        raise InvalidInputError(
            f'--cron is not a time that comes ({error}). Write five fields, such as "0 3 * * 0".'
        ) from error
