import os
import re

import pytest

from antilogy.cli import checks
from antilogy.core.settings import Settings
from antilogy.runtime.precision import Difference
from support import servers


def faults(settings, models=("doge",)):
    return {
        each.subject: each.detail for each in checks.findings(settings, models) if not each.is_well
    }


@pytest.fixture(autouse=True)
def _any_room_will_do(monkeypatch):
    monkeypatch.setattr(checks, "_ROOM_BYTES", 0)


def test_it_runs_each_model_and_says_what_is_missing(postgres, tiny_models):
    with servers.redis_server() as url:
        places = {"redis_url": url, "database_url": postgres.new_database()}
        result = servers.antilogy("doctor", checkpoints=tiny_models, device="cpu", **places)
    assert result.returncode == 1
    for line in (
        r"ok    Redis: Version \d",
        r"MEND  Workers: .*antilogy worker",
        r"ok    Database: Postgres \d",
        r"ok    doge: Version 1\. [\d,]+ tokens a second on cpu",
        r"ok    ecase: ",
    ):
        assert re.search(f"^{line}", result.stdout, re.M), result.stdout


def test_a_sound_installation_has_no_fault(checkpoints):
    assert faults(Settings(checkpoints=checkpoints, device="cpu")) == {}


def test_one_fault_does_not_hide_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "_ROOM_BYTES", 10**18)
    (tmp_path / "file").touch()
    nowhere = f"127.0.0.1:{servers.free_port()}"
    places = {"redis_url": f"redis://{nowhere}", "database_url": f"postgresql://a:secret@{nowhere}"}
    found = faults(Settings(home=tmp_path / "file/home", device="cpu", **places))
    assert list(found) == ["ANTILOGY_HOME", "TMPDIR", "Redis", "Database"]
    assert all(re.search("ANTILOGY_|TMPDIR", detail) for detail in found.values())
    assert "secret" not in str(found)


def test_an_old_redis_and_a_model_that_disagrees(checkpoints, monkeypatch):
    monkeypatch.setattr(checks, "_OLDEST_REDIS", (99, 0))
    monkeypatch.setattr(Difference, "between", lambda *_: Difference(0.5, 0.9))
    with servers.redis_server() as url:
        settings = Settings(checkpoints=checkpoints, redis_url=url, device="cpu")
        found = faults(settings, ["doge", "absent"])
    assert "Upgrade it" in found["Redis"]
    assert "ANTILOGY_PRECISION" in found["doge"]
    assert "no registered version" in found["absent"]


@pytest.mark.parametrize(
    ("script", "phrase"),
    [
        ("echo '535.104.05, NVIDIA L4, 23034 MiB'", "Install 580"),
        ("echo 'Driver/library version mismatch'; exit 18", "mismatch"),
        ("echo '580.65.06, NVIDIA L4, 23034 MiB'", None),
    ],
)
def test_a_card_that_goes_unused_is_a_fault(checkpoints, tmp_path, monkeypatch, script, phrase):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(checks.cuda, "why_not", lambda: "onnxruntime-gpu is not installed.")
    found = faults(Settings(checkpoints=checkpoints))
    assert "onnxruntime-gpu" in found["ONNX Runtime"]
    assert phrase in found["NVIDIA driver"] if phrase else "NVIDIA driver" not in found
