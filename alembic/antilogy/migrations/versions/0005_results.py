"""Each row of a result is stored once, with its layers, and a job's rounds have names."""

import re
from typing import Any

import sqlalchemy as sa
from alembic import op

from antilogy.core.batching import batches
from antilogy.migrations.results_in_chunks import Chunked, results_of

revision = "0005"
down_revision = "0004"

_OPTIONAL_JSON = sa.JSON(none_as_null=True)
_ROWS_AT_ONCE = 100


def upgrade() -> None:
    op.add_column("jobs", sa.Column("waiting", sa.Text()))
    op.add_column("jobs", sa.Column("also_group_by", sa.JSON()))
    op.add_column("chunks", sa.Column("question", sa.Integer(), nullable=False, server_default="0"))
    _add_second_readings()
    results, rows = _create_tables()
    old = sa.MetaData()
    old.reflect(op.get_bind(), only=["jobs", "chunks", "reviews", "corrections"])
    _number_questions(old.tables["chunks"])
    succeeded = sa.select(old.tables["jobs"].c.id).filter_by(status="succeeded")
    for job_id in op.get_bind().scalars(succeeded).all():
        _move_result(old, job_id, results, rows)
    _keep_reviewed_jobs(old)
    _restart_open_jobs(old)
    for table in ("corrections", "review_rows", "reviews"):
        op.drop_table(table)


def _add_second_readings() -> None:
    op.add_column("jobs", sa.Column("reading", _OPTIONAL_JSON))
    op.add_column("jobs", sa.Column("reading_ticket", sa.Text()))
    op.add_column("jobs", sa.Column("reading_leased_until", sa.Double()))
    op.create_index("ix_jobs_reading", "jobs", ["reading_leased_until"])
    op.create_table(
        "reader_usage",
        sa.Column("name", sa.Text()),
        sa.Column("total", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_reader_usage"),
    )


def _create_tables() -> tuple[sa.Table, sa.Table]:
    results = op.create_table(
        "results",
        *_key("results"),
        sa.Column("digest", sa.Text()),
        sa.Column("is_indexed", sa.Boolean(), nullable=False),
        sa.Column("grouped_by", sa.Text()),
        sa.Column("edits", sa.JSON(), nullable=False),
        *(sa.Column(name, _OPTIONAL_JSON) for name in ("learning", "second_reading")),
    )
    rows = op.create_table(
        "result_rows",
        *_key("result_rows", sa.Column("number", sa.Integer(), autoincrement=False)),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("sample_place", sa.Integer()),
        sa.Column("status", sa.Text()),
        sa.Column("certainty", sa.Double()),
        *(sa.Column(name, sa.Text()) for name in ("tags", "group_name", "example_key", "folded")),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("sent", "cells")),
        sa.Column("model", sa.JSON(), nullable=False),
        *(sa.Column(name, _OPTIONAL_JSON) for name in ("learned", "second_reader", "person")),
        *(sa.Column(name, _OPTIONAL_JSON) for name in ("audit_label", "subthemes", "example")),
        sa.Column("vector", sa.LargeBinary()),
    )
    for name, columns in {
        "certainty": ["job", "question", "certainty", "number"],
        "tags": ["job", "question", "tags", "certainty", "number"],
        "sample": ["job", "question", "sample_place"],
        "example_key": ["example_key"],
    }.items():
        op.create_index(f"ix_result_rows_{name}", "result_rows", columns)
    op.create_table(
        "result_counts",
        *_key("result_counts", sa.Column("name", sa.Text())),
        sa.Column("total", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "result_steps",
        *_key("result_steps", sa.Column("serial", sa.Integer(), autoincrement=False)),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("kind", "session")),
        sa.Column("changes", sa.JSON(), nullable=False),
    )
    return results, rows


def _key(table: str, *more: sa.Column[Any]) -> list[sa.schema.SchemaItem]:
    """A result goes with its job, and its parts go with it."""
    parents = {"job": "results.job", "question": "results.question"} if more else {"job": "jobs.id"}
    return [
        sa.Column("job", sa.Text()),
        sa.Column("question", sa.Integer(), autoincrement=False),
        *more,
        sa.PrimaryKeyConstraint("job", "question", *(c.name for c in more), name=f"pk_{table}"),
        sa.ForeignKeyConstraint(
            [*parents], [*parents.values()], name=f"fk_{table}_job", ondelete="CASCADE"
        ),
    ]


def _move_result(old: sa.MetaData, job_id: str, results: sa.Table, rows: sa.Table) -> None:
    """The service indexes the rows when they are first read."""
    connection, jobs, chunks = op.get_bind(), old.tables["jobs"], old.tables["chunks"]
    job = connection.execute(jobs.select().where(jobs.c.id == job_id)).one()
    summaries = (
        job.summary["questions"] if (job.provenance or {}).get("questions") else [job.summary]
    )
    for question, summary in enumerate(summaries):
        key = {"job": job_id, "question": question}
        review = next(iter(_of_question(old.tables["reviews"], key)), None)
        corrections = {row.number: row for row in _of_question(old.tables["corrections"], key)}
        places = {number: place for place, number in enumerate(review.sample if review else ())}
        edits = review.edits if review else {}
        connection.execute(results.insert(), key | {"is_indexed": False, "edits": edits})
        found = results_of(job.task, summary, Chunked(chunks, job_id, question))
        for batch in batches(found, _ROWS_AT_ONCE):
            values = [
                key | row | _reviewed(corrections.get(row["number"]), places.get(row["number"]))
                for row in batch
            ]
            connection.execute(rows.insert(), values)
    connection.execute(jobs.update().where(jobs.c.id == job_id).values(summary=job.summary))
    connection.execute(chunks.delete().where(chunks.c.job == job_id))


def _of_question(table: sa.Table, key: dict[str, Any]) -> list[sa.Row[Any]]:
    return list(op.get_bind().execute(table.select().filter_by(**key)))


def _reviewed(stored: sa.Row[Any] | None, place: int | None) -> dict[str, Any]:
    """A sampled row's correction was its audit label."""
    person = stored.correction if stored else None
    label = person and {name: value for name, value in person.items() if name != "teach"}
    return {
        "person": person,
        "revision": int(bool(person)),
        "sample_place": place,
        "audit_label": None if place is None else label,
        "example_key": stored and stored.example_key,
        "example": stored and stored.example,
    }


def _keep_reviewed_jobs(old: sa.MetaData) -> None:
    """Those that were corrected, audited or renamed, unless their owners have let them go."""
    connection = op.get_bind()
    jobs, reviews, corrections = (old.tables[name] for name in ("jobs", "reviews", "corrections"))
    reviewed = set(connection.scalars(sa.select(corrections.c.job)))
    marks = connection.execute(sa.select(reviews.c.job, reviews.c.edits, reviews.c.sample))
    reviewed |= {job for job, edits, sample in marks if edits or sample}
    named = sa.select(jobs.c.id, jobs.c.name, jobs.c.options, jobs.c.provenance)
    for job in connection.execute(named.where(jobs.c.released_at.is_(None))).all():
        if job.id in reviewed or (job.name and job.name not in _given_names(job)):
            connection.execute(jobs.update().where(jobs.c.id == job.id).values(keep=True))


def _given_names(job: Any) -> list[str]:
    """Those that a job could have without being renamed."""
    tables, documents = ((job.provenance or {}).get(key, []) for key in ("tables", "documents"))
    if not (files := [table["file"] for table in tables] + documents):
        return [(job.options.get("context") or "")[:200]]
    others = f" and {len(files) - 1:,} more" if files[1:] else ""
    return [files[0][:200], files[0][: 200 - len(others)] + others]


def _restart_open_jobs(old: sa.MetaData) -> None:
    """They begin again from their input, since their rounds need not be this release's."""
    connection, jobs, chunks = op.get_bind(), old.tables["jobs"], old.tables["chunks"]
    is_derived = (chunks.c.round > 0) | (chunks.c.number < 0) | chunks.c.part_of.is_not(None)
    connection.execute(chunks.delete().where(is_derived))
    zeros = dict.fromkeys(("attempts", "leased_until", "done"), 0)
    connection.execute(chunks.update().values(finished=False, output=None, **zeros))
    zeros = dict.fromkeys(("done", "failed", "round", "round_done", "round_total"), 0)
    connection.execute(jobs.update().where(jobs.c.finished_at.is_(None)).values(zeros))
    with op.batch_alter_table("chunks") as table:
        table.drop_column("round")
        table.add_column(sa.Column("round_name", sa.Text(), nullable=False, server_default="input"))


def _number_questions(chunks: sa.Table) -> None:
    """A later question's number stood at the start of its chunks' input."""
    connection = op.get_bind()
    starts = sa.select(chunks.c.job, chunks.c.number, sa.func.substr(chunks.c.input, 1, 30))
    for job, number, start in connection.execute(starts).all():
        if found := re.match(r'\{"question": (\d+)', start):
            this = (chunks.c.job == job) & (chunks.c.number == number)
            connection.execute(chunks.update().where(this).values(question=int(found[1])))
