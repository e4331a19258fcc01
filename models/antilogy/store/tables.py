"""The schema. A change here needs a migration, and a new `REVISION`.

Times are seconds since the epoch, which mean the same in both databases and every time zone.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
)

REVISION = "0004"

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
    Column("round", Integer, nullable=False, server_default="0"),
    Column("round_done", Integer, nullable=False, server_default="0"),
    Column("round_total", Integer, nullable=False, server_default="0"),
    UniqueConstraint("owner", "idempotency_key"),
    Index("ix_jobs_owner", "owner", "serial"),
    Index("ix_jobs_finished_at", "finished_at"),
    sqlite_autoincrement=True,
)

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
    Column("round", Integer, nullable=False, server_default="0"),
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

# A question's rows can be searched once it has a row here.
reviews = Table(
    "reviews",
    metadata,
    Column("job", Text, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("question", Integer, primary_key=True, autoincrement=False),
    Column("baseline", JSON, nullable=False),
    Column("edits", JSON, nullable=False),
    Column("sample", JSON, nullable=False),
    Column("grouped_by", Text),
)

# The chunks' rows without their vectors, so that a filter need not read those.
review_rows = Table(
    "review_rows",
    metadata,
    Column("job", Text, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("question", Integer, primary_key=True, autoincrement=False),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("certainty", Double, nullable=False),
    Column("tags", Text, nullable=False),
    Column("group_name", Text),
    Column("folded", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("result", JSON, nullable=False),
    Index("ix_review_rows_certainty", "job", "question", "certainty", "number"),
)

corrections = Table(
    "corrections",
    metadata,
    Column("job", Text, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("question", Integer, primary_key=True, autoincrement=False),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("correction", JSON, nullable=False),
    Column("example_key", Text),
    Column("example", JSON),
    Index("ix_corrections_example_key", "example_key"),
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
