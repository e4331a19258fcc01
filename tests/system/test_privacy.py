"""Nothing reports home, and text is not left about. `connections.c` stops attempts to connect."""

import json
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from support import jobs, servers

ROOT = Path(__file__).parents[2]
PAIR = {"context": "We should build the park", "x": "It is good", "y": "It is bad"}
OPT_OUTS = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")
_REPORTING = re.compile(
    r"^\s*(import|from) (onnxruntime|onnxscript|huggingface_hub|transformers|peft|accelerate)\b",
    re.MULTILINE,
)


@pytest.fixture(autouse=True)
def _as_installed(monkeypatch, tmp_path):
    """With no opt-out in the environment. Some libraries take CI for one."""
    for name in (*OPT_OUTS, "DO_NOT_TRACK", "DISABLE_TELEMETRY", "HF_HUB_OFFLINE", "CI"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "user").mkdir()
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "user"))


@pytest.fixture
def confine(monkeypatch, tmp_path):
    """Lets later processes reach only some URLs, and gives the file of other attempts."""
    if sys.platform != "linux":
        pytest.skip("LD_PRELOAD needs Linux")
    library, log = tmp_path / "connections.so", tmp_path / "refused"
    source = ROOT / "tests/support/connections.c"
    subprocess.check_call(
        [servers.program("cc"), "-shared", "-fPIC", "-o", library, source, "-ldl"]
    )
    log.touch()

    def to(*urls):
        monkeypatch.setenv("ALLOWED_PORTS", "".join(f" {urlsplit(url).port} " for url in urls))
        monkeypatch.setenv("REFUSED_LOG", str(log))
        monkeypatch.setenv("LD_PRELOAD", str(library))
        return log

    return to


@pytest.fixture
def pulled(adapters, tmp_path, monkeypatch):
    """An adapter on a backbone from the hub, with only what `models pull` leaves in the cache."""
    folder = shutil.copytree(adapters["doge"], tmp_path / "doge")
    manifest = json.loads((folder / "manifest.json").read_text())
    backbone, commit = manifest["backbone"], "0" * 40
    snapshot = tmp_path / "hub/models--tiny--backbone/snapshots" / commit
    snapshot.mkdir(parents=True)
    for name in backbone["files"]:
        shutil.copy(Path(backbone["source"], name), snapshot)
    backbone |= {"source": "tiny/backbone", "revision": commit}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{servers.free_port()}")
    return folder


def test_a_native_connection_is_stopped_and_listed(confine):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, refused = listener.getsockname()[1], confine()
        for host in ("127.0.0.1", "localhost"):
            ping = [servers.program("redis-cli"), "-h", host, "-p", str(port), "ping"]
            assert subprocess.run(ping, capture_output=True, timeout=60).returncode
    assert set(refused.read_text().split()) == {f"127.0.0.1:{port}", f"localhost:{port}"}


def test_serving_and_retraining_reach_only_their_own_servers(
    confine, pulled, tiny_models, postgres, tmp_path
):
    database = postgres.new_database()
    examples = [PAIR | {"context": f"Build {n}", "relation": "aligned"} for n in range(20)]
    with servers.redis_server() as redis:
        refused = confine(database, redis)
        settings = {"database_url": database, "redis_url": redis}
        settings["checkpoints"] = f"{tiny_models},doge={pulled}"
        with servers.api_server(**settings) as http, servers.worker(http, **settings):
            http.post("/dichotomy", json=PAIR).raise_for_status()
            jobs.result(http, jobs.submit(http, "dichotomy", items=[PAIR])).raise_for_status()
            http.post("/examples", json={"model": "doge", "examples": examples}).raise_for_status()
            plan = ["--model", "doge", "--cron", "0 3 * * 0", "--min-held-out", 1]
            servers.antilogy("schedule", "add", "weekly", *plan, **settings)
            run = servers.antilogy("schedule", "run", "weekly", **settings)
            assert refused.read_text() == ""
            assert http.get("/models/doge").json()["latest"] == 2, run.stdout + run.stderr
    assert refused.read_text() == ""
    # Telemetry keeps a device id there, and events that it will send later.
    assert not [path for path in (tmp_path / "user").rglob("*") if path.is_file()]


def test_each_package_opts_out_before_it_imports_a_library_that_reports_home():
    packages = {
        path.relative_to(ROOT).parts[2]
        for folder in ("models", "worker", "service", "training")
        for path in (ROOT / folder).rglob("*.py")
        if _REPORTING.search(path.read_text())
    }
    assert {"runtime", "training"} <= packages
    for package in packages:
        code = f"import os, antilogy.{package}; print(*map(os.environ.get, {OPT_OUTS}))"
        assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1 1\n", package


def test_every_image_opts_out():
    base = (ROOT / "docker/Dockerfile").read_text().split("\nFROM ")[1]
    assert all(f" {name}=1" in base for name in OPT_OUTS)


def test_text_is_kept_from_other_users_and_leaves_the_disk_with_its_job(tiny_models, home):
    def holders():
        return [file for file in home.glob("antilogy.db*") if b"Wombat" in file.read_bytes()]

    with servers.api_server(checkpoints=tiny_models) as http:
        location = jobs.submit(http, "dichotomy", items=[PAIR | {"x": "Wombat"}])
        assert jobs.result(http, location).headers["Cache-Control"] == "no-store"
        assert {file.stat().st_mode & 0o777 for file in holders()} == {0o600}
        http.delete(location).raise_for_status()
        servers.wait_until(lambda: not holders())
