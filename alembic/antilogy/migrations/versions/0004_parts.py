"""The parts of a long document, and the totals of deleted jobs."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("chunks", sa.Column("part_of", sa.Integer()))
    op.create_index("ix_chunks_parts", "chunks", ["job", "part_of"])
    op.create_table(
        "deleted_jobs",
        sa.Column("id", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("rows_done", sa.BigInteger(), nullable=False),
        sa.Column("failed_jobs", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_deleted_jobs"),
    )
