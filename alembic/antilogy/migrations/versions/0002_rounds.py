"""Jobs in several rounds and with several models, and a record of the files that they read."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("other_models", sa.JSON()))
    op.add_column("jobs", sa.Column("provenance", sa.JSON()))
    op.add_column("chunks", sa.Column("round", sa.Integer(), nullable=False, server_default="0"))
