"""Checkpoints that differ from a given one, without training."""

import shutil

from antilogy.runtime.checkpoint import Checkpoint


def recalibrated(folder, destination, **calibration):
    shutil.copytree(folder, destination)
    manifest = Checkpoint.open(destination).manifest
    manifest.calibration |= calibration
    (destination / "manifest.json").write_text(manifest.model_dump_json())
    return Checkpoint.open(destination)
