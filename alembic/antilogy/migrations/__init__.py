"""The database's migrations. Revisions are numbered, so that a newer one sorts later."""

from importlib.resources import files

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection


def configuration(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files(__name__)).replace("%", "%%"))
    return config


def migrate(connection: Connection) -> None:
    """Inside the caller's transaction, so that a failure changes nothing."""
    command.upgrade(configuration(connection), "head")
