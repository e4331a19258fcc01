"""What an analysis gets from one module and one line of the registry."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from antilogy.analyses.registry import ANALYSES
from antilogy.core.settings import load_settings
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.store.store import Store
from support import jobs, objectors, servers

ROOT = Path(__file__).parents[2]
PROGRAM = (sys.executable, objectors.__file__)
FIELDS = {"context": "We should build the park", "comments": ["It is good", "It is bad"]}
ROWS = [{"camp": "for", "propositions": None}, {"camp": "against", "propositions": 1}]


@pytest.fixture(scope="module")
def extended(tiny_models, tmp_path_factory):
    home = tmp_path_factory.mktemp("extended")
    with servers.api_server(program=PROGRAM, checkpoints=tiny_models, home=home) as http:
        yield http


def test_its_route_and_its_job_agree(extended):
    direct = extended.post("/objectors", json=FIELDS).json()
    assert direct["objectors"] == 1
    assert direct["results"] == [{"index": n} | row for n, row in enumerate(ROWS)]
    direct["model"]["precision"] = None  # A job's workers may differ in it.
    assert jobs.result(extended, jobs.submit(extended, "objectors", **FIELDS)).json() == direct


@pytest.mark.parametrize(
    ("comments", "phrase"),
    [(["a"] * 2001, "comments has 2,001"), (["a", "a" * 10_001], "comments[1] has 10,001")],
)
def test_its_fields_have_limits(extended, comments, phrase):
    response = extended.post("/objectors", json=FIELDS | {"comments": comments})
    assert (response.status_code, phrase in response.json()["detail"]) == (413, True)


def test_a_later_round_may_have_no_rows(extended):
    location = jobs.submit(extended, "objectors", **FIELDS | {"comments": ["It is good"]})
    assert jobs.result(extended, location).json()["objectors"] == 0


def test_a_fault_in_a_later_round_fails_the_job(extended):
    location = jobs.submit(extended, "objectors", **FIELDS | {"comments": ["The park is bad"]})
    assert jobs.ended(extended, location)["error"]["code"] == "inference_failed"


def test_its_command_writes_its_table(extended, tmp_path):
    (path := tmp_path / "survey.csv").write_text("Comment\nIt is good\nIt is bad\n")
    flags = ["--context", FIELDS["context"], "--url", str(extended.base_url)]
    table = subprocess.check_output([*PROGRAM, "objectors", path, *flags]).decode("utf-8-sig")
    assert table.splitlines() == [
        "Comment,camp,propositions",
        "It is good,for,",
        "It is bad,against,1",
    ]


def test_its_job_outlasts_a_kill_in_the_second_round_and_a_promotion(
    tiny_models, adapters, postgres, tmp_path, monkeypatch
):
    settings = {"checkpoints": tiny_models, "database_url": postgres.new_database()}
    monkeypatch.setenv("HANG_AND_TOUCH", str(marker := tmp_path / "hanging"))
    with servers.api_server(program=PROGRAM, **settings) as http:
        location = jobs.submit(http, "objectors", **FIELDS | {"comments": FIELDS["comments"] * 300})
        servers.wait_until(marker.exists)
        assert http.get(location).json()["progress"] == {"done": 600, "total": 600, "failed": 0}
        http.process.kill()
    monkeypatch.delenv("HANG_AND_TOUCH")
    with Store(load_settings(**settings)) as store:
        newer = store.registry.register("ecase", Checkpoint.open(adapters["ecase"]), "trained")
        store.registry.promote("ecase", newer.version, by="test")
    with servers.api_server(program=PROGRAM, **settings) as http:
        table = jobs.result(http, location, "csv").content.decode("utf-8-sig").splitlines()
        assert http.get(location).json()["summary"]["objectors"] == 300
    assert table == ["text,camp,propositions", *["It is good,for,", "It is bad,against,1"] * 300]
    with Store(load_settings(**settings)) as store:
        spec, _ = store.jobs.finished(location.rpartition("/")[2], "")
    assert (spec.other_models["ecase"].version, newer.version) == (1, 2)


def test_jobs_workers_and_limits_name_no_analysis():
    names = {
        name
        for each in ANALYSES
        for name in (each.name, each.presenter.command.name, each.rows_field)
    }
    paths = [*ROOT.glob("worker/**/*.py"), ROOT / "models/antilogy/core/limits.py"]
    found = {word for path in paths for word in re.findall(r'["./]([\w-]+)', path.read_text())}
    assert found & names <= {"items"}  # Also a method of dicts.
