import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from antilogy.core.errors import SetupError
from antilogy.core.settings import Settings
from antilogy.jobs.results import finished_job
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.store import tables
from antilogy.store.store import Store
from support import jobs, servers

FIRST_FORMAT = Path(__file__).parents[1] / "fixtures/format-1"


def test_the_migrations_produce_the_schema(store):
    assert store.database.revision() == tables.REVISION
    with store.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_a_database_from_a_newer_release_is_left_alone(store, settings):
    with store.database.writing() as connection:
        connection.exec_driver_sql("update alembic_version set version_num = '9999'")
    with pytest.raises(SetupError, match="newer release"):
        Store(settings, upgrade=True)


def test_a_database_of_the_first_format_opens_whole(home, checkpoints, tiny_models):
    for folder in checkpoints.values():
        shutil.copytree(folder, home / "checkpoints" / Checkpoint.open(folder).manifest.digest)
    with closing(sqlite3.connect(home / "antilogy.db")) as connection:
        connection.executescript((FIRST_FORMAT / "database.sql").read_text())
    with Store(Settings(checkpoints=checkpoints, job_expiry_hours=10**6)) as store:
        queued, finished = store.jobs.page("", 10, None).items
        rows = finished_job(store.jobs, finished.id, "")[1][0].rows()
        assert [each.result["camp"] for each in rows] == ["for", "against"]
        assert [len(store.examples.all_for(name)) for name in ("doge", "ecase")] == [2, 1]
        assert store.schedules.all()[0].cron == "0 3 * * 0"
        assert store.schedules.claim().plan.model == "doge"
        assert store.registry.describe("doge").aliases == {"champion": 1, "stable": 1}
    with servers.api_server(checkpoints=tiny_models, job_expiry_hours=10**6) as http:
        assert "sorted 2 statements" in jobs.result(http, f"/jobs/{finished.id}", "html").text
        assert (finished.name, queued.name) == ("We should build the park", None)
        http.put(f"/jobs/{finished.id}/rows/0", json={"camp": "against"}).raise_for_status()
        camps = http.get(f"/jobs/{finished.id}").json()["summary"]["camps"]
        assert [len(camps[name]["representatives"]) for name in ("for", "against")] == [0, 2]
        assert "Against: 2 statements" in jobs.result(http, f"/jobs/{finished.id}", "html").text
        (row,) = jobs.result(http, f"/jobs/{queued.id}").json()["results"]
    assert (row["id"], row["relation"]) == ("kept", "opposed")
