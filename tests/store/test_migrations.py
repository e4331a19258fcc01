import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sql
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from antilogy.core.errors import SetupError
from antilogy.core.settings import Settings
from antilogy.migrations import configuration
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.store import tables
from antilogy.store.database import Database
from antilogy.store.store import Store
from support import jobs, servers
from support.released import assert_kept

FIRST_FORMAT = Path(__file__).parents[1] / "fixtures/format-1"
SECOND_FORMAT = FIRST_FORMAT.with_name("format-2")


def test_the_migrations_produce_the_schema(store):
    assert store.database.revision() == tables.REVISION
    with store.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_a_database_from_a_newer_release_is_left_alone(store, settings):
    with store.database.writing() as connection:
        connection.exec_driver_sql("update alembic_version set version_num = '9999'")
    with pytest.raises(SetupError, match="newer release"):
        Store(settings, upgrade=True)


def copy_to_postgres(path, url):
    source, target, schema = sql.create_engine(f"sqlite:///{path}"), Database(url), sql.MetaData()
    with source.connect() as reading, target.writing() as writing:
        revision = reading.scalar(sql.text("select * from alembic_version"))
        command.upgrade(configuration(writing), revision)
        schema.reflect(reading)
        for table in (table for table in schema.sorted_tables if table.name != "alembic_version"):
            if rows := reading.execute(table.select()).mappings().all():
                writing.execute(table.insert(), rows)
        for table, key in (("examples", "id"), ("jobs", "serial"), ("alias_changes", "id")):
            writing.exec_driver_sql(
                f"select setval(pg_get_serial_sequence('{table}', '{key}'), 99)"
            )
    source.dispose()
    target.close()


def restore(fixture, settings, home):
    """Gives the settings that open the fixture's database, in SQLite or Postgres."""
    for folder in settings.checkpoints.values():
        shutil.copytree(folder, home / "checkpoints" / Checkpoint.open(folder).manifest.digest)
    with closing(sqlite3.connect(home / "antilogy.db")) as connection:
        connection.executescript((fixture / "database.sql").read_text())
    own = {"job_expiry_hours": 10**6}
    if settings.database_url:
        own["database_url"] = settings.database_url
        copy_to_postgres(home / "antilogy.db", settings.database_url)
    return own


def test_a_database_of_the_first_format_opens_whole(settings, home, checkpoints, tiny_models):
    own = restore(FIRST_FORMAT, settings, home)
    with Store(Settings(checkpoints=checkpoints, **own), upgrade=True) as store:
        test_the_migrations_produce_the_schema(store)
        queued, finished = store.jobs.page("", 10, None).items
        assert [len(store.examples.all_for(name)) for name in ("doge", "ecase")] == [2, 1]
        assert store.schedules.all()[0].cron == "0 3 * * 0"
        assert store.schedules.claim().plan.model == "doge"
        assert store.registry.describe("doge").aliases == {"champion": 1, "stable": 1}
    with servers.api_server(checkpoints=tiny_models, **own) as http:
        rows = jobs.result(http, f"/jobs/{finished.id}").json()["statements"]
        assert [(row["camp"], row["representative"]) for row in rows] == [
            ("for", 0),
            ("against", 1),
        ]
        assert "sorted 2 statements" in jobs.result(http, f"/jobs/{finished.id}", "html").text
        assert (finished.name, queued.name) == ("We should build the park", None)
        http.put(f"/jobs/{finished.id}/rows/0", json={"camp": "against"}).raise_for_status()
        camps = http.get(f"/jobs/{finished.id}").json()["summary"]["camps"]
        assert [len(camps[name]["representatives"]) for name in ("for", "against")] == [0, 2]
        assert "Against: 2 statements" in jobs.result(http, f"/jobs/{finished.id}", "html").text
        (row,) = jobs.result(http, f"/jobs/{queued.id}").json()["results"]
    assert (row["id"], row["relation"]) == ("kept", "opposed")


def test_a_database_of_the_second_format_opens_whole(settings, home, checkpoints, tiny_models):
    """`results.json` is what that release answered, just before its database was dumped."""
    released = json.loads((SECOND_FORMAT / "results.json").read_text())
    own = restore(SECOND_FORMAT, settings, home)
    with Store(Settings(checkpoints=checkpoints, **own), upgrade=True) as store:
        test_the_migrations_produce_the_schema(store)
    with servers.api_server(checkpoints=tiny_models, **own) as http:
        for job, before in released["finished"].items():
            now = {
                "summary": http.get(job).json()["summary"],
                "json": jobs.result(http, job).json(),
                "table": jobs.result(http, job, "table.json").json(),
                "rows": http.get(f"{job}/rows").json().get("items"),
                "groups": http.get(f"{job}/groups").json(),
            }
            if "audit" in before:
                now["audit"] = http.post(f"{job}/audit", json={"count": 14}).json()
                survey = job
            for row in before["table"]:
                row.pop("model_themes", None)  # It followed merges, and is now the model's own.
            assert_kept(before, now, tolerance=1e-6, path=job)
            assert not {"originals", "codings", "representatives"} & now["summary"].keys()
        kept = [job["task"] for job in http.get("/jobs").json()["items"] if job["keep"]]
        assert sorted(kept) == ["argument-structure", "dichotomy", "polarization", "themes"]
        taught = [item["example"] for item in http.get("/examples").json()["items"]]
        assert_kept([item["example"] for item in released["examples"]], taught)
        http.delete(f"{survey}/rows/0?question=1").raise_for_status()
        assert len(http.get("/examples").json()["items"]) == len(released["examples"]) - 1
        for job, whole in released["unfinished"].items():
            now = jobs.result(http, job).json()
            rows = "statements" if "statements" in whole else "results"
            assert ["error" in row for row in now[rows]] == ["error" in row for row in whole[rows]]
