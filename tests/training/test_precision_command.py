import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from antilogy.cli.app import create_cli
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.training.evaluation import precision
from antilogy.training.evaluation.marks import Change

GPU_CHECK = Path(__file__).parents[2] / "benchmarks/gpu_check.py"


def measure(*arguments):
    return CliRunner().invoke(create_cli(), ["precision", *map(str, arguments)])


def test_a_finding_is_recorded_and_leaves_the_digest_alone(
    checkpoints, data, tmp_path, monkeypatch
):
    folder = shutil.copytree(checkpoints["ecase"], tmp_path / "ecase")
    digest = Checkpoint.open(folder).manifest.digest
    done = measure(folder, "fp16", "--record", "--data", data, "--corpus", "documents")
    assert done.exit_code == 0, done.output
    assert all(each in done.output for each in ("attack", "documents", "fp16 is harmless"))
    manifest = Checkpoint.open(folder).manifest
    assert (manifest.harmless_precisions, manifest.digest) == (["fp16"], digest)

    monkeypatch.setattr(precision, "_MEAN_LOSS", -100)
    assert measure(folder, "fp16", "--record").exit_code == 1
    assert Checkpoint.open(folder).manifest.harmless_precisions == []


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["doge", "fp16", "--record"], "folder"),
        (["doge", "fp16", "--corpus", "cdcp"], "use one of"),
        (["encoder", "fp16"], "no probes"),
    ],
)
def test_what_cannot_be_measured_is_refused(tiny_models, monkeypatch, arguments, phrase):
    monkeypatch.setenv("ANTILOGY_CHECKPOINTS", tiny_models)
    assert phrase in measure(*arguments).exception.detail


@pytest.mark.parametrize(
    ("after", "better", "worse", "is_harmless"),
    [(89.0, 5, 7, True), (88.8, 5, 8, False), (89.9, 0, 5, False)],
)
def test_harmless_is_half_a_point_and_no_loss_beyond_chance(after, better, worse, is_harmless):
    metrics = {"one": Change(200, 90, after, better, worse), "other": Change(200, 90, 90, 0, 0)}
    assert precision.Measured(metrics).is_harmless == is_harmless


def test_the_gpu_check_serves_and_trains_without_the_backbone(adapters, monkeypatch, capsys):
    monkeypatch.setattr("antilogy.runtime.backbone.locate", lambda *_: pytest.fail("It was read."))
    monkeypatch.setenv("ANTILOGY_THREADS", "1")
    monkeypatch.syspath_prepend(GPU_CHECK.parent)
    monkeypatch.setattr(sys, "argv", ["gpu_check", "--cpu", *map(str, adapters.values())])
    with pytest.raises(SystemExit) as ended:
        runpy.run_path(str(GPU_CHECK), run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    assert not ended.value.code, lines
    assert [line.split()[0] for line in lines] == ["ok"] * 11
    shares = re.findall(r"kept the backend busy for (\d+)%", lines[2])
    assert [int(share) <= 100 for share in shares] == [True, True]
