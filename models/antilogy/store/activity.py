"""What the whole installation has done and has waiting, for its metrics."""

import time
from typing import NamedTuple, get_args

import sqlalchemy as sql

from antilogy.store.database import Database
from antilogy.store.schedules import RunVerdict
from antilogy.store.second_readings import USAGE
from antilogy.store.tables import deleted_jobs, jobs, reader_usage, runs


class Activity(NamedTuple):
    rows_done: int
    failed_jobs: int
    longest_wait: float
    """The age in seconds of the oldest job that no worker has begun."""
    waiting_for_models: int
    verdicts: dict[str, int]
    second_reader: dict[str, int]


def read_activity(database: Database) -> Activity:
    # In one statement, or a job that is deleted meanwhile would count twice or not at all.
    totals = sql.select(
        _sum(jobs.c.done) + _sum(deleted_jobs.c.rows_done),
        _sum(sql.cast(jobs.c.status == "failed", sql.Integer)) + _sum(deleted_jobs.c.failed_jobs),
    )
    oldest = sql.select(sql.func.min(jobs.c.created_at)).where(jobs.c.status == "queued")
    by_verdict = sql.select(runs.c.verdict, sql.func.count()).group_by(runs.c.verdict)
    with database.reading() as connection:
        rows_done, failed_jobs = connection.execute(totals).one()
        created = connection.scalar(oldest)
        waiting = connection.execute(sql.select(sql.func.count(jobs.c.waiting))).scalar_one()
        counts = dict(connection.execute(by_verdict).all())
        used = {row.name: row.total for row in connection.execute(reader_usage.select())}
    usage = dict.fromkeys(USAGE, 0) | used
    verdicts = {verdict: counts.get(verdict, 0) for verdict in get_args(RunVerdict)}
    waited = max(0, time.time() - created) if created else 0
    return Activity(int(rows_done), int(failed_jobs), waited, waiting, verdicts, usage)


def _sum(values: sql.ColumnElement[int]) -> sql.ScalarSelect[int]:
    return sql.select(sql.func.coalesce(sql.func.sum(values), 0)).scalar_subquery()
