"""Connections to Postgres or SQLite, and the few things that the two do differently."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sql
from filelock import FileLock
from sqlalchemy import Column, ColumnElement, Connection, Double, Engine, Row, Select, exc
from sqlalchemy.dialects import postgresql, sqlite

from antilogy.core.errors import SetupError, UnavailableError
from antilogy.core.records import Page
from antilogy.store import tables

_KEPT_CONNECTIONS, _MOST_CONNECTIONS = 2, 15
_UNREACHABLE = (
    "The database is not answering. Check that it is running and has room, and "
    "ANTILOGY_DATABASE_URL."
)
T = TypeVar("T")


class Database:
    def __init__(self, url: str, *, busy: bool = False) -> None:
        """Only a `busy` process keeps a full pool open, or many workers would exhaust Postgres."""
        try:
            parsed = sql.make_url(url)
        except (ValueError, exc.ArgumentError):
            raise SetupError(
                "ANTILOGY_DATABASE_URL is not a URL. Percent-encode its password."
            ) from None
        self.is_sqlite = parsed.get_backend_name() == "sqlite"
        self.engine = _sqlite(parsed) if self.is_sqlite else _postgres(parsed, busy=busy)

    @property
    def now(self) -> ColumnElement[float]:
        """Leases go by the database's clock, so that the workers' need not agree."""
        if self.is_sqlite:
            return sql.literal_column("((julianday('now') - 2440587.5) * 86400)", Double)
        return sql.literal_column("extract(epoch from clock_timestamp())", Double)

    def insert_new(self, table: sql.Table) -> sql.Insert:
        """An insert that passes over the rows whose key is there already."""
        if self.is_sqlite:
            return sqlite.insert(table).on_conflict_do_nothing()
        return postgresql.insert(table).on_conflict_do_nothing()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
            raise UnavailableError(_UNREACHABLE) from error

    @contextmanager
    def writing(self, lock: str | None = None) -> Iterator[Connection]:
        """One transaction. Those that name the same lock take turns."""
        with self.reading() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execution_options(isolation_level="READ COMMITTED")
            if lock and not self.is_sqlite:
                key = sql.cast(zlib.crc32(lock.encode()), sql.BigInteger)
                connection.execute(sql.select(sql.func.pg_advisory_xact_lock(key)))
            yield connection
            connection.commit()

    def check_ready(self) -> None:
        with self.reading() as connection:
            connection.execute(sql.select(tables.versions.c.name).limit(1))

    def revision(self) -> str | None:
        try:
            with self.reading() as connection:
                if not sql.inspect(connection).has_table("alembic_version"):
                    return None
                found: str | None = connection.scalar(sql.text("select * from alembic_version"))
                return found
        except exc.DatabaseError as error:
            raise SetupError(f"Cannot open {self.engine.url}: {error.orig}.") from error

    def prepare(self, *, upgrade: bool = False) -> None:
        """Others may be using a Postgres schema, so an old one changes only when asked."""
        revision = self.revision()
        if revision == tables.REVISION:
            return
        if revision and revision > tables.REVISION:
            raise SetupError("The database was made by a newer release. Upgrade Antilogy.")
        if revision and not (upgrade or self.is_sqlite):
            raise SetupError("The database is from an older release. Run `antilogy db upgrade`.")
        from antilogy.migrations import migrate  # Alembic is slow to import.

        with self.writing("schema") as connection:
            migrate(connection)

    def close(self) -> None:
        self.engine.dispose()


def _postgres(url: sql.URL, *, busy: bool) -> Engine:
    kept = _MOST_CONNECTIONS if busy else _KEPT_CONNECTIONS
    return sql.create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={"connect_timeout": 3, "tcp_user_timeout": 10_000},
        # `writing` begins its own transactions. A read would pay two round trips for one.
        isolation_level="AUTOCOMMIT",
        pool_size=kept,
        max_overflow=_MOST_CONNECTIONS - kept,
        pool_pre_ping=True,
        pool_timeout=10,
        hide_parameters=True,  # They hold users' text, and errors are logged.
    )


def _sqlite(url: sql.URL) -> Engine:
    path = Path(url.database or "")
    path.parent.mkdir(parents=True, exist_ok=True)
    options = {"timeout": 30, "isolation_level": None}  # `writing` begins its own transactions.
    engine = sql.create_engine(url, connect_args=options, max_overflow=-1, hide_parameters=True)

    @sql.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        with FileLock(f"{path}.lock"):  # Switching to WAL fails at once if another is doing so.
            for pragma in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
                connection.execute(f"PRAGMA {pragma}")

    return engine


def paged(
    connection: Connection,
    query: Select[Any],
    key: Column[int],
    limit: int,
    cursor: int | None,
    convert: Callable[[Row[Any]], T],
) -> Page[T]:
    """Newest first."""
    query = query if cursor is None else query.where(key < cursor)
    rows = connection.execute(query.order_by(key.desc()).limit(limit + 1)).all()
    following = str(rows[limit - 1]._mapping[key]) if rows[limit:] else None
    return Page(items=[convert(row) for row in rows[:limit]], next_cursor=following)
