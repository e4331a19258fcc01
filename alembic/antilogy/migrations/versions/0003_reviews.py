"""Reviews of results, jobs with names and finer progress, and corrections with a key."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for name in ("name", "text_column", "group_by"):
        op.add_column("jobs", sa.Column(name, sa.Text()))
    op.add_column(
        "jobs", sa.Column("keep", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("jobs", sa.Column("released_at", sa.Double()))
    for name in ("round", "round_done", "round_total"):
        op.add_column("jobs", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    op.add_column("chunks", sa.Column("done", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("examples", sa.Column("key", sa.Text()))
    op.create_index("ix_examples_key", "examples", ["key"], unique=True)
    _create(
        "reviews",
        ["question"],
        *(sa.Column(name, sa.JSON(), nullable=False) for name in ("baseline", "edits", "sample")),
        sa.Column("grouped_by", sa.Text()),
    )
    _create(
        "review_rows",
        ["question", "number"],
        sa.Column("certainty", sa.Double(), nullable=False),
        sa.Column("tags", sa.Text(), nullable=False),
        sa.Column("group_name", sa.Text()),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=False),
    )
    by_certainty = ["job", "question", "certainty", "number"]
    op.create_index("ix_review_rows_certainty", "review_rows", by_certainty)
    _create(
        "corrections",
        ["question", "number"],
        sa.Column("correction", sa.JSON(), nullable=False),
        sa.Column("example_key", sa.Text()),
        sa.Column("example", sa.JSON()),
    )
    op.create_index("ix_corrections_example_key", "corrections", ["example_key"])
    _name_jobs()


def _create(table: str, keys: list[str], *columns: sa.schema.SchemaItem) -> None:
    """A table whose rows go with their job."""
    op.create_table(
        table,
        sa.Column("job", sa.Text(), nullable=False),
        *(sa.Column(key, sa.Integer(), autoincrement=False, nullable=False) for key in keys),
        *columns,
        sa.PrimaryKeyConstraint("job", *keys, name=f"pk_{table}"),
        sa.ForeignKeyConstraint(["job"], ["jobs.id"], name=f"fk_{table}_job", ondelete="CASCADE"),
    )


def _name_jobs() -> None:
    read = (sa.column(name, sa.JSON()) for name in ("options", "provenance"))
    jobs = sa.table("jobs", sa.column("id"), sa.column("name"), sa.column("text_column"), *read)
    connection = op.get_bind()
    for job in connection.execute(jobs.select()).all():
        tables, documents = ((job.provenance or {}).get(key, []) for key in ("tables", "documents"))
        names = [*(table["file"] for table in tables), *documents, job.options.get("context") or ""]
        column = ", ".join(name for table in tables for name in table["columns"])
        named = {"name": names[0][:200] or None, "text_column": column or None}
        connection.execute(jobs.update().where(jobs.c.id == job.id).values(named))
