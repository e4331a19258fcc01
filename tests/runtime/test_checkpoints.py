import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from antilogy.client import Client
from antilogy.core.errors import CheckpointError
from antilogy.runtime.build import built
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.store.store import BUNDLED, bundled
from support import servers


@pytest.fixture
def copy(adapters, tmp_path):
    return shutil.copytree(adapters["doge"], tmp_path / "copy")


def build(folder, home):
    return built(Checkpoint.open(folder), home, "fp32", trial=None)


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_checkpoint_holds_no_pickle_and_no_backbone(copy):
    assert {path.suffix for path in copy.iterdir()} == {".json", ".safetensors", ".onnx", ".md"}
    borrowed = json.loads((copy / "borrowed.json").read_text())
    assert "encoder.embeddings.word_embeddings.weight" in borrowed
    assert b"site-packages" not in (copy / "graph.onnx").read_bytes()


def test_a_moved_checkpoint_keeps_its_digest(copy, adapters):
    with Client(checkpoints=adapters | {"mine": copy}) as client:
        mine, default = (client.embeddings("a", ["b"], model=name).model for name in ("mine", None))
    assert (mine.name, mine.digest) == ("mine", default.digest)


@pytest.mark.parametrize("name", ["weights.safetensors", "graph.onnx", "manifest.json"])
def test_a_damaged_file_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:-9])
    with pytest.raises(CheckpointError, match=f"{name} is .*damaged"):
        Checkpoint.open(copy)


def test_a_newer_format_asks_for_an_upgrade(copy):
    edit_manifest(copy, format_version=99)
    with pytest.raises(CheckpointError, match="Upgrade"):
        Checkpoint.open(copy)


def test_a_changed_backbone_is_refused(copy, tmp_path):
    backbone = Checkpoint.open(copy).manifest.backbone
    backbone.files["model.safetensors"] = "0" * 64
    edit_manifest(copy, backbone=backbone.model_dump())
    with pytest.raises(CheckpointError, match="not the file that this checkpoint was trained on"):
        build(copy, tmp_path)
    assert not [path for path in (tmp_path / "built").iterdir() if path.is_dir()]


def test_a_failed_download_says_what_to_do_and_leaves_nothing(tmp_path, monkeypatch):
    with servers.file_server(tmp_path) as empty_hub:
        monkeypatch.setenv("HF_ENDPOINT", empty_hub)
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
        result = servers.antilogy("models", "pull", home=tmp_path / "home")
    assert result.returncode == 1
    assert "Check the network" in result.stderr
    assert "Traceback" not in result.stderr
    assert not [path for path in tmp_path.glob("home/built/*") if path.is_dir()]


def test_a_hub_that_cannot_be_reached_costs_one_line(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{servers.free_port()}")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
    result = servers.antilogy("serve", port=servers.free_port())
    *before, error = result.stderr.splitlines()
    assert "(ConnectError). Check the network" in error
    assert ["Building" in line for line in before] == [True]


def test_builders_that_start_together_share_one_model(copy, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(build, [copy] * 4, [tmp_path] * 4))
    assert {path.name for path in folder.iterdir()} == {
        "model.onnx",
        "model.data",
        "tokenizer.json",
    }


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_checkpoint_is_small_and_pinned(name):
    manifest = Checkpoint.open(BUNDLED / name).manifest
    assert sum(path.stat().st_size for path in (BUNDLED / name).iterdir()) < 20e6
    assert len(manifest.backbone.revision) == 40
    assert "echr" not in [source.name for source in manifest.sources]
