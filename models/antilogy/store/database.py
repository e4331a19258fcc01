"""Connections to Postgres or SQLite, and the few things that the two do differently."""

import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psycopg
import sqlalchemy as sql
from filelock import FileLock
from sqlalchemy import Column, ColumnElement, Connection, Double, Engine, Row, Select, exc
from sqlalchemy.dialects import postgresql, sqlite

from antilogy.core import fast_json
from antilogy.core.disk import Folder
from antilogy.core.errors import Remedy, SetupError, UnavailableError
from antilogy.core.records import Page
from antilogy.store import postgres, tables

_OLDEST_SQLITE = (3, 35)
"""For RETURNING."""
_FULL_SECONDS = 10
"""How long a disk counts as full after a write has failed."""
T = TypeVar("T")


class Deadlines(NamedTuple):
    """In seconds. SQLite has one lock and no server, and waits for the lock as for a reply."""

    reply: int
    lock: int
    """A wait for a row may take it twice: once to reach the head of the queue."""


USUAL = Deadlines(reply=7, lock=3)
WHOLE_JOB = Deadlines(reply=60, lock=3)
_MIGRATION = Deadlines(reply=3600, lock=60)


class Database:
    def __init__(
        self, url: str, *, busy: bool = False, setting: str = "ANTILOGY_DATABASE_URL"
    ) -> None:
        """Only a `busy` process keeps a full pool open, or many workers would exhaust Postgres.

        `setting` is the one that chose the place.
        """
        self._setting = setting
        try:
            parsed = sql.make_url(url)
        except (ValueError, exc.ArgumentError):
            raise SetupError(
                "ANTILOGY_DATABASE_URL is not a URL. Percent-encode its password."
            ) from None
        self.is_sqlite = parsed.get_backend_name() == "sqlite"
        self.engine = (
            _sqlite(parsed) if self.is_sqlite else postgres.create_engine(parsed, busy=busy)
        )
        self._full_until = 0.0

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

    @property
    def folder(self) -> Folder | None:
        """Where its files are, if they are on this machine."""
        file = Path(self.engine.url.database or "").absolute()
        return Folder(file.parent, self._setting) if self.is_sqlite else None

    @contextmanager
    def reading(self, deadlines: Deadlines = USUAL) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                if not self.is_sqlite:
                    postgres.limit_replies(connection, deadlines.reply)
                yield connection
        except exc.TimeoutError as error:
            raise postgres.outage(None) from error
        except exc.DBAPIError as error:
            is_outage = isinstance(error, exc.OperationalError | exc.InterfaceError)
            if is_outage or error.connection_invalidated or postgres.is_forbidden(error.orig):
                raise self._outage(error.orig) from error
            raise

    @contextmanager
    def writing(
        self, lock: str | None = None, deadlines: Deadlines = USUAL
    ) -> Iterator[Connection]:
        """One transaction. Those that name the same lock take turns."""
        with self.reading(deadlines) as connection:
            if self.is_sqlite:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * deadlines.reply}")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                postgres.begin(connection, lock_seconds=deadlines.lock)
            if lock:
                self.take_lock(connection, lock)
            yield connection
            connection.commit()

    def rows(self, query: Select[*tuple[Any, ...]]) -> Sequence[Row[*tuple[Any, ...]]]:
        """Runs one query, and holds no connection afterwards."""
        with self.reading() as connection:
            return connection.execute(query).all()

    def scalars(self, query: Select[T]) -> Sequence[T]:
        with self.reading() as connection:
            return connection.scalars(query).all()

    def page(
        self,
        query: Select[Any],
        key: Column[int],
        limit: int,
        cursor: int | None,
        convert: Callable[[Row[Any]], T],
    ) -> Page[T]:
        """Newest first."""
        query = query if cursor is None else query.where(key < cursor)
        rows = self.rows(query.order_by(key.desc()).limit(limit + 1))
        following = str(rows[limit - 1]._mapping[key]) if rows[limit:] else None
        return Page(items=[convert(row) for row in rows[:limit]], next_cursor=following)

    def take_lock(self, connection: Connection, name: str) -> None:
        """For the rest of a transaction. In SQLite, every write has the only lock already."""
        if not self.is_sqlite:
            key = sql.cast(zlib.crc32(name.encode()), sql.BigInteger)
            connection.execute(sql.select(sql.func.pg_advisory_xact_lock(key)))

    def end_frozen_clients(self) -> None:
        if not self.is_sqlite:
            with self.reading() as connection:
                postgres.end_frozen_clients(connection)

    def erase_deleted(self) -> None:
        """Empty SQLite's write-ahead log, which holds deleted text, unless it is in use now."""
        if self.is_sqlite:
            with self.reading() as connection:
                connection.exec_driver_sql("PRAGMA busy_timeout = 0")
                try:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * USUAL.reply}")

    def check_ready(self) -> None:
        """Reads go on working on a full disk, so a write that has just failed counts too."""
        self.rows(sql.select(tables.versions.c.name).limit(1))
        if time.monotonic() < self._full_until:
            raise self._full()

    def _outage(self, cause: BaseException | None) -> UnavailableError:
        code = getattr(cause, "sqlite_errorcode", None)
        if isinstance(cause, psycopg.errors.DiskFull) or code == sqlite3.SQLITE_FULL:
            self._full_until = time.monotonic() + _FULL_SECONDS
            return self._full()
        if isinstance(cause, psycopg.errors.LockNotAvailable) or code == sqlite3.SQLITE_BUSY:
            remedy = Remedy("retry", "Try again shortly.")
            return UnavailableError("Another process is holding a lock in the database.", remedy)
        if not self.folder:
            return postgres.outage(cause)
        self.folder.check_room()  # A full disk can also show as a file that cannot be opened.
        advice = f"Check the files in {self.folder.path}, which {self._setting} names."
        return UnavailableError(f"SQLite failed: {cause}.", Remedy("tell_operator", advice))

    def _full(self) -> UnavailableError:
        if self.folder:
            return self.folder.full
        remedy = Remedy("tell_operator", "Make room there.")
        return UnavailableError("The disk of the Postgres server is full.", remedy)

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

        with self.writing("schema", _MIGRATION) as connection:
            migrate(connection)

    def close(self) -> None:
        self.engine.dispose()


def _sqlite(url: sql.URL) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise SetupError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Antilogy needs 3.35 or later. "
            "Use a Python that brings its own, as those of uv and conda do, or set "
            "ANTILOGY_DATABASE_URL to a Postgres database."
        )
    path = Path(url.database or "")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(0o600)  # It holds users' text. SQLite gives its other files the same mode.
    # `writing` begins its own transactions.
    options = {"timeout": USUAL.reply, "isolation_level": None}
    engine = sql.create_engine(
        url,
        connect_args=options,
        max_overflow=-1,
        hide_parameters=True,
        json_deserializer=fast_json.loads,
    )

    @sql.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        with FileLock(f"{path}.lock"):  # Switching to WAL fails at once if another is doing so.
            for pragma in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
                connection.execute(f"PRAGMA {pragma}")

    return engine
