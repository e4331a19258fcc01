"""The schema. A change here needs a migration, and a new `REVISION`.

Times are seconds since the epoch, which mean the same in both databases and every time zone.
"""

import json
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
)
from sqlalchemy.schema import SchemaItem

from antilogy.core import fast_json

REVISION = "0005"


class JsonText(TypeDecorator[Any]):
    """For what users send. Unlike Postgres's JSON, it takes NaN and the infinities."""

    impl, cache_ok = Text, True

    def process_bind_param(self, value: Any, dialect: object) -> str:
        return json.dumps(value)

    def process_result_value(self, value: Any, dialect: object) -> Any:
        return fast_json.loads(value)


_OPTIONAL_JSON = JSON(none_as_null=True)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    }
)

versions = Table(
    "versions",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("task", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("parent", Integer),
    Column("manifest", JSON, nullable=False),
    Column("created_at", Double, nullable=False),
    UniqueConstraint("name", "digest"),
)

# An alias stands for the version in its latest row.
alias_changes = Table(
    "alias_changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("alias", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("action", Text, nullable=False),
    Column("by", Text, nullable=False),
    Column("at", Double, nullable=False),
    Index("ix_alias_changes_latest", "name", "alias", "id"),
)

jobs = Table(
    "jobs",
    metadata,
    Column("serial", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("owner", Text, nullable=False),
    Column("task", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("model", JSON, nullable=False),
    Column("options", JSON, nullable=False),
    Column("columns", JSON),
    Column("total", Integer, nullable=False),
    Column("done", Integer, nullable=False),
    Column("failed", Integer, nullable=False),
    Column("idempotency_key", Text),
    Column("fingerprint", Text, nullable=False),
    Column("summary", JSON),
    Column("error", JSON),
    Column("created_at", Double, nullable=False),
    Column("finished_at", Double),
    Column("other_models", JSON),
    Column("provenance", JSON),
    Column("name", Text),
    Column("text_column", Text),
    Column("keep", Boolean, nullable=False, server_default=false()),
    Column("released_at", Double),
    Column("group_by", Text),
    Column("also_group_by", JSON),
    Column("round", Integer, nullable=False, server_default="0"),
    Column("round_done", Integer, nullable=False, server_default="0"),
    Column("round_total", Integer, nullable=False, server_default="0"),
    Column("waiting", Text),
    # An open second reading: its request and progress, and its lease.
    Column("reading", _OPTIONAL_JSON),
    Column("reading_ticket", Text),
    Column("reading_leased_until", Double),
    Index("ix_jobs_reading", "reading_leased_until"),
    UniqueConstraint("owner", "idempotency_key"),
    Index("ix_jobs_owner", "owner", "serial"),
    Index("ix_jobs_finished_at", "finished_at"),
    sqlite_autoincrement=True,
)

# A job's work in progress. They go when it ends.
chunks = Table(
    "chunks",
    metadata,
    Column("job", Text, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("size", Integer, nullable=False),
    Column("finished", Boolean, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("leased_until", Double, nullable=False),
    Column("input", Text, nullable=False),
    Column("output", Text),
    Column("round_name", Text, nullable=False, server_default="input"),
    Column("question", Integer, nullable=False, server_default="0"),
    Column("done", Integer, nullable=False, server_default="0"),
    Column("part_of", Integer),
    Index("ix_chunks_parts", "job", "part_of"),
    Index("ix_chunks_next", "finished", "number"),
)

# One row, which counts what deleted jobs did, so that the metrics never fall.
deleted_jobs = Table(
    "deleted_jobs",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("rows_done", BigInteger, nullable=False),
    Column("failed_jobs", BigInteger, nullable=False),
)

# What the second reader has used, for the metrics. It outlasts the jobs.
reader_usage = Table(
    "reader_usage",
    metadata,
    Column("name", Text, primary_key=True),
    Column("total", BigInteger, nullable=False),
)

# One for each question of a finished job. The model's summary of it is in `jobs`.
results = Table(
    "results",
    metadata,
    Column("job", Text, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("question", Integer, primary_key=True, autoincrement=False),
    Column("digest", Text),
    Column("is_indexed", Boolean, nullable=False),
    Column("grouped_by", Text),
    Column("edits", JSON, nullable=False),
    Column("learning", _OPTIONAL_JSON),
    Column("second_reading", _OPTIONAL_JSON),
)


def _part_of_result(name: str, *contents: SchemaItem) -> Table:
    return Table(
        name,
        metadata,
        Column("job", Text, primary_key=True),
        Column("question", Integer, primary_key=True, autoincrement=False),
        *contents,
        ForeignKeyConstraint(["job", "question"], [*results.primary_key], ondelete="CASCADE"),
    )


# `StoredRow` and `IndexEntry` describe the columns. The short ones come first, for quick scans.
result_rows = _part_of_result(
    "result_rows",
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("revision", Integer, nullable=False),
    Column("sample_place", Integer),
    Column("status", Text),
    Column("certainty", Double),
    Column("tags", Text),
    Column("group_name", Text),
    Column("example_key", Text),
    Column("folded", Text),
    Column("sent", JsonText, nullable=False),
    Column("cells", JsonText, nullable=False),
    Column("model", JSON, nullable=False),
    Column("learned", _OPTIONAL_JSON),
    Column("second_reader", _OPTIONAL_JSON),
    Column("person", _OPTIONAL_JSON),
    Column("audit_label", _OPTIONAL_JSON),
    Column("subthemes", _OPTIONAL_JSON),
    Column("example", _OPTIONAL_JSON),
    Column("vector", LargeBinary),
    Index("ix_result_rows_certainty", "job", "question", "certainty", "number"),
    Index("ix_result_rows_tags", "job", "question", "tags", "certainty", "number"),
    Index("ix_result_rows_sample", "job", "question", "sample_place"),
    Index("ix_result_rows_example_key", "example_key"),
)

# The sums of the rows' `IndexEntry.counts`.
result_counts = _part_of_result(
    "result_counts",
    Column("name", Text, primary_key=True),
    Column("total", BigInteger, nullable=False),
)

# `Step` describes the columns.
result_steps = _part_of_result(
    "result_steps",
    Column("serial", Integer, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),
    Column("session", Text, nullable=False),
    Column("changes", JSON, nullable=False),
)

examples = Table(
    "examples",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("model", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("example", JSON, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("key", Text),
    Index("ix_examples_model", "model", "id"),
    Index("ix_examples_key", "key", unique=True),
    sqlite_autoincrement=True,
)

schedules = Table(
    "schedules",
    metadata,
    Column("name", Text, primary_key=True),
    Column("cron", Text, nullable=False),
    Column("plan", JSON, nullable=False),
    Column("next_at", Double, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("schedule", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("plan", JSON, nullable=False),
    Column("verdict", Text),
    Column("reason", Text),
    Column("candidate", Integer),
    Column("fingerprint", Text),
    Column("attempts", Integer, nullable=False),
    Column("leased_until", Double, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("finished_at", Double),
    sqlite_autoincrement=True,
)
