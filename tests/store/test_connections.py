import sqlite3
from contextlib import ExitStack, closing

import psycopg
import pytest
import sqlalchemy as sql

from antilogy.cli import checks
from antilogy.core.errors import SetupError, UnavailableError
from antilogy.core.settings import Settings
from antilogy.jobs.submission import from_fields, submission
from antilogy.store import postgres as connections
from antilogy.store.database import Database, Deadlines
from antilogy.store.store import Store
from support import servers


def test_a_write_is_one_transaction_even_after_a_read(store):
    database = store.database
    with database.writing() as connection:
        connection.execute(sql.text("create table marks (mark integer)"))

    def fail():
        with database.writing() as connection:
            connection.execute(sql.text("insert into marks values (1)"))
            raise KeyError

    for _ in range(3):
        with pytest.raises(KeyError):
            fail()
        with database.reading() as connection:
            assert connection.scalar(sql.text("select count(*) from marks")) == 0


@pytest.mark.parametrize(("busy", "kept"), [(False, 2), (True, 6)])
def test_only_a_busy_process_keeps_many_connections(postgres, busy, kept):
    with closing(Database(postgres.new_database(), busy=busy)) as database:
        with ExitStack() as stack:
            for _ in range(6):
                stack.enter_context(database.reading())
        assert database.engine.pool.checkedin() == kept


def test_a_held_lock_is_waited_for_only_so_long(store):
    database = store.database
    with (
        database.writing("one"),
        pytest.raises(UnavailableError, match="holding a lock"),
        database.writing("one", Deadlines(reply=1 if database.is_sqlite else 60, lock=1)),
    ):
        pass


def test_a_server_that_freezes_inside_a_transaction_is_given_up(postgres):
    def interrupted():
        with ExitStack() as stack, database.writing(deadlines=Deadlines(1, 1)) as connection:
            stack.enter_context(postgres.frozen())
            connection.scalar(sql.text("select 1"))

    with closing(Database(postgres.new_database())) as database:
        with pytest.raises(UnavailableError, match="not answering"):
            interrupted()
        with database.reading() as connection:
            assert connection.scalar(sql.text("select 2")) == 2


def test_a_client_that_freezes_inside_a_statement_loses_its_locks(postgres, monkeypatch):
    url = postgres.new_database()
    monkeypatch.setattr(connections, "_FROZEN_SECONDS", 0)
    with closing(Database(url)) as database, ExitStack() as stack:
        for name in ("antilogy", "psql"):
            client = stack.enter_context(closing(psycopg.connect(url, application_name=name)))
            client.pgconn.enter_pipeline_mode()  # It never sends the message that ends a statement.
            client.pgconn.send_query_params(f"create table {name} ()".encode(), None)
            client.pgconn.send_flush_request()
            client.pgconn.flush()

        def writers():
            query = "select application_name from pg_stat_activity where backend_xid is not null"
            with database.reading() as connection:
                return sorted(connection.scalars(sql.text(query)))

        servers.wait_until(lambda: writers() == ["antilogy", "psql"])
        servers.wait_until(lambda: database.end_frozen_clients() or writers() == ["psql"])


def test_a_full_sqlite_names_its_folder_and_is_not_ready(checkpoints, home):
    def overfill():
        with store.database.writing() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 1")
            connection.exec_driver_sql("create table filler as select zeroblob(1000000)")

    with Store(Settings(checkpoints=checkpoints)) as store:
        for step in (overfill, store.check_ready):
            with pytest.raises(UnavailableError, match=f"{home} is full.*ANTILOGY_HOME"):
                step()


def test_an_old_sqlite_is_refused_at_the_start_and_by_doctor(monkeypatch, home):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(SetupError, match=r"SQLite 3\.34\.1.*needs 3\.35"):
        Store(Settings())
    *_, finding = checks.findings(Settings(device="cpu"), ["doge"])
    assert (finding.subject, finding.is_well) == ("Database", False)
    assert "3.35" in finding.detail


def test_sqlite_gives_its_own_reason(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path / 'a.db'}")) as database:
        with database.reading() as connection:
            connection.exec_driver_sql("PRAGMA query_only = ON")
        with pytest.raises(UnavailableError, match="readonly database"), database.writing():
            pass


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        ({"username": "guarded", "password": "old"}, "password.*POSTGRES_PASSWORD"),
        ({"username": "guarded"}, "password.*POSTGRES_PASSWORD"),
        ({"username": "stranger"}, "role does not exist"),
        ({"database": "absent"}, "database does not exist"),
        ({"query": {"options": "-c default_transaction_read_only=on"}}, "read-only transaction"),
    ],
    ids=["wrong password", "no password", "user", "database", "replica"],
)
def test_postgres_gives_its_own_reason(postgres, change, phrase):
    url = sql.make_url(postgres.new_database()).set(**change).render_as_string(hide_password=False)
    with closing(Database(url)) as database, pytest.raises(UnavailableError, match=phrase):
        database.prepare()


def test_processes_share_one_connection_through_pgbouncer(postgres, checkpoints, tmp_path):
    with servers.pgbouncer(postgres.new_database(), tmp_path) as url:
        settings = Settings(checkpoints=checkpoints, database_url=url)
        with Store(settings) as api, Store(settings) as worker:
            for _ in range(8):  # psycopg would prepare a statement at its sixth use.
                given = from_fields("embeddings", {"context": "a", "texts": ["b"]})
                with submission(given, api.registry, settings) as ready:
                    job = api.jobs.create(ready, "")
                worker.chunks.finish(worker.chunks.claim(), "[]", failed=0)
                worker.chunks.succeed(worker.chunks.claim(), {})
                assert api.jobs.get(job.id, "").status == worker.jobs.get(job.id, "").status
