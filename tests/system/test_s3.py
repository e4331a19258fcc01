import subprocess

import fsspec
import httpx

from support import servers
from support.variants import recalibrated

PAIR = {"context": "Parks", "x": "It is good", "y": "It is bad", "model": "mine"}


def test_a_checkpoint_reaches_another_machine_through_s3(
    checkpoints, tiny_models, tmp_path, monkeypatch
):
    port = servers.free_port()
    ports = [
        f"-{part}.port{kind}={servers.free_port()}"
        for part in ("master", "volume", "filer")
        for kind in ("", ".grpc")
    ]
    ports += [f"-s3.port={port}", f"-s3.port.grpc={servers.free_port()}"]
    command = [servers.program("weed"), "server", "-s3", f"-dir={tmp_path}", *ports]
    command += [
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-master.volumeSizeLimitMB=8",
        "-master.telemetry=false",
    ]
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_EC2_METADATA_DISABLED": "true",
    }.items():
        monkeypatch.setenv(name, value)
    shared = {
        "checkpoints": tiny_models,
        "artifacts": "s3://models/antilogy",
        "database_url": f"sqlite:///{tmp_path}/antilogy.db",
    }
    mine = recalibrated(checkpoints["doge"], tmp_path / "mine", neutral_bias=1)
    with servers.running(*command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as store:
        servers.wait_until(
            lambda: httpx.get(f"http://127.0.0.1:{port}/status").is_success, process=store
        )
        files = fsspec.filesystem("s3")
        files.mkdir("models")
        result = servers.antilogy("models", "register", mine.folder, "--name", "mine", **shared)
        assert result.returncode == 0, result.stderr
        assert files.exists(f"models/antilogy/{mine.manifest.digest}/manifest.json")
        with servers.api_server(home=tmp_path / "elsewhere", **shared) as http:
            assert (
                http.post("/dichotomy", json=PAIR).json()["model"]["digest"] == mine.manifest.digest
            )
        store.kill()
