"""Holds every commit to what the first release offered and stored. Additions are allowed."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from antilogy.runtime.checkpoint import Checkpoint
from support import jobs, servers, surface
from support.released import RELEASE, assert_kept, stored, unranked

_PROSE = {"description", "summary", "title", "examples", "version"}


def contract(node, document, *, is_request):
    """A part of an OpenAPI document with its references followed, and without its prose."""
    if isinstance(node, list):
        return [contract(each, document, is_request=is_request) for each in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        node = document["components"]["schemas"][node["$ref"].rpartition("/")[2]]
    found = {}
    for key, value in node.items():
        if key == "enum" or (key == "required" and isinstance(value, list) and not is_request):
            found[key] = dict.fromkeys(value)  # More values, or more that is promised, are fine.
        elif key == "required" and isinstance(value, list):
            found[key] = sorted(value)
        elif key in ("properties", "parameters"):
            named = value if key == "properties" else {each["name"]: each for each in value}
            found[key] = {n: contract(v, document, is_request=is_request) for n, v in named.items()}
        elif key not in _PROSE:
            found[key] = contract(value, document, is_request=is_request or key == "requestBody")
    return found


def test_routes_and_fields(http):
    documents = stored("openapi"), http.get("/openapi.json").json()
    assert_kept(*(contract(each["paths"], each, is_request=False) for each in documents))


def test_flags_settings_and_python_names():
    released, commands = stored("interface"), surface.commands()
    now = {"commands": commands, "python": surface.python_names(), "settings": surface.settings()}
    assert_kept(released, now)
    for name, flags in released["commands"].items():
        assert all(flag in flags for flag, each in commands[name].items() if each["required"])


def test_results_of_jobs(http):
    assert_kept(unranked(stored("outputs")["jobs"]), unranked(surface.job_results(http)))


def test_outputs_of_commands(http, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outputs = stored("outputs")["commands"], surface.command_outputs(http, tmp_path)
    assert_kept(*map(unranked, outputs))


def test_jobs_that_it_left_half_done_finish(home, checkpoints, tiny_models):
    for folder in checkpoints.values():
        shutil.copytree(folder, home / "checkpoints" / Checkpoint.open(folder).manifest.digest)
    with closing(sqlite3.connect(home / "antilogy.db")) as connection:
        connection.executescript((RELEASE / "unfinished.sql").read_text())
    with servers.api_server(checkpoints=tiny_models) as http:
        listed = http.get("/jobs").json()["items"]
        found = {job["task"]: jobs.result(http, f"/jobs/{job['id']}").json() for job in listed}
    released = {task: each["json"] for task, each in stored("outputs")["jobs"].items()}
    assert_kept(unranked(released), unranked(found))


@pytest.mark.parametrize("now", [{}, {"a": [1]}, {"a": [1, 2.1]}, {"a": None}])
def test_a_loss_or_a_change_is_noticed(now):
    with pytest.raises(AssertionError):
        assert_kept({"a": [1, 2.0]}, now)
