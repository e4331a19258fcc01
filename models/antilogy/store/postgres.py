"""Connections to Postgres that wait for ever neither on the server nor on another client."""

import re
import time
from typing import Any

import psycopg
import sqlalchemy as sql
from sqlalchemy import Connection, Engine

from antilogy.core import fast_json
from antilogy.core.errors import Remedy, UnavailableError

_KEPT_CONNECTIONS, _MOST_CONNECTIONS = 2, 15
_POOL_SECONDS, _CONNECT_SECONDS = 5, 3
_SILENT_SECONDS = 1
_FROZEN_SECONDS = 15
"""A client that is silent for this long inside a transaction loses its connection and its locks."""

# Set for each transaction, since PgBouncer gives the session to another client after it.
_LIMITS = sql.text(
    "select set_config('lock_timeout', :lock, true),"
    f" set_config('idle_in_transaction_session_timeout', '{_FROZEN_SECONDS}s', true)"
)
_END_FROZEN = sql.text(
    "select pg_terminate_backend(pid) from pg_stat_activity"
    " where datname = current_database() and usename = current_user"
    " and application_name = current_setting('application_name')"
    " and backend_xid is not null and wait_event in ('ClientRead', 'ClientWrite')"
    " and state_change < now() - make_interval(secs => :seconds)"
)
# libpq gives no SQLSTATE for a refused connection, only words.
_REFUSAL = re.compile(r"(?:FATAL: +|fe_sendauth: )(?!the database system|terminating)(.+)")
_NAMES = re.compile(r' ?"[^"]*"')
_PASSWORD_ADVICE = (
    "Correct it in ANTILOGY_DATABASE_URL or PGPASSWORD. In compose, POSTGRES_PASSWORD applies only "
    "to a new volume: put the old one back, or give the user the new one with ALTER ROLE."
)


class _TimedConnection(psycopg.Connection[Any]):
    """A frozen server's kernel still acknowledges every packet, so TCP's timeouts never fire."""

    reply_seconds: float = _CONNECT_SECONDS

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, self.reply_seconds)
        except psycopg.errors._WaitTimeout:
            self.close()  # A late reply must not be taken for the next statement's.
            raise


def create_engine(url: sql.URL, *, busy: bool) -> Engine:
    kept = _MOST_CONNECTIONS if busy else _KEPT_CONNECTIONS
    engine = sql.create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={
            "connect_timeout": _CONNECT_SECONDS,
            "fallback_application_name": "antilogy",
            "prepare_threshold": None,  # PgBouncer would lose prepared statements.
        },
        json_deserializer=fast_json.loads,
        # `writing` begins its own transactions. A read would pay two round trips for one.
        isolation_level="AUTOCOMMIT",
        pool_size=kept,
        max_overflow=_MOST_CONNECTIONS - kept,
        pool_pre_ping=True,
        pool_timeout=_POOL_SECONDS,
        hide_parameters=True,  # They hold users' text, and errors are logged.
    )
    silent_until = 0.0

    @sql.event.listens_for(engine, "do_connect")
    def connect(_: object, __: object, arguments: Any, options: Any) -> _TimedConnection:
        """Those that queued behind a timeout fail with it, or a crowd would wait out many."""
        nonlocal silent_until
        if time.monotonic() < silent_until:
            raise psycopg.OperationalError("The server has just failed to answer.")
        try:
            return _TimedConnection.connect(*arguments, **options)
        except psycopg.errors.ConnectionTimeout:
            silent_until = time.monotonic() + _SILENT_SECONDS
            raise

    @sql.event.listens_for(engine, "checkin")
    def hasten_next_ping(connection: _TimedConnection | None, _: object) -> None:
        if connection:
            connection.reply_seconds = _CONNECT_SECONDS

    return engine


def is_forbidden(error: BaseException | None) -> bool:
    errors = psycopg.errors
    return isinstance(error, errors.InsufficientPrivilege | errors.ReadOnlySqlTransaction)


def outage(error: BaseException | None) -> UnavailableError:
    """In the server's words if it gave any, less the names in them, since /readyz is open."""
    refusal, said = _REFUSAL.search(str(error)), None
    if refusal:
        said = refusal[1]
    elif isinstance(error, psycopg.Error) and error.diag.severity_nonlocalized == "ERROR":
        said = error.diag.message_primary
    if not said:
        cause = "The database is not answering."
        advice = "Check that it is running, and ANTILOGY_DATABASE_URL."
    elif "password" in said:
        cause, advice = "Postgres refused the password.", _PASSWORD_ADVICE
    else:
        cause = f"Postgres refused: {_NAMES.sub('', said)}."
        advice = "See its log, and check ANTILOGY_DATABASE_URL."
    return UnavailableError(cause, Remedy("tell_operator", advice))


def limit_replies(connection: Connection, seconds: float) -> None:
    timed: Any = connection.connection.driver_connection
    timed.reply_seconds = seconds


def begin(connection: Connection, *, lock_seconds: int) -> None:
    connection.execution_options(isolation_level="READ COMMITTED")
    connection.execute(_LIMITS, {"lock": f"{lock_seconds}s"})


def end_frozen_clients(connection: Connection) -> None:
    """Postgres's own timeout misses a client that froze halfway through sending a statement."""
    connection.execute(_END_FROZEN, {"seconds": _FROZEN_SECONDS})
