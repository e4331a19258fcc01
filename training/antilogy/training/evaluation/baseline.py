"""Wraps a plain encoder as a checkpoint, so that it is measured through the serving path too."""

from pathlib import Path

import torch

from antilogy.doge.network import DogeNetwork
from antilogy.doge.settings import DogeSettings
from antilogy.runtime.checkpoint import MANIFEST
from antilogy.runtime.manifest import Manifest
from antilogy.training.export import export
from antilogy.training.pretrained import load_pretrained


def write_baseline(encoder: str, folder: Path) -> None:
    """Its embedding is the mean of the statement's tokens. Its heads are untrained, and unused."""
    torch.manual_seed(0)
    start = load_pretrained(encoder, None)
    settings = DogeSettings(
        embedding="mean", use_context=False, max_tokens=min(512, start.max_tokens)
    )
    backbone, files = export(DogeNetwork(encoder=start.encoder, settings=settings), start, folder)
    manifest = Manifest(
        task="doge",
        backbone=backbone,
        files=files,
        adapter_scale=1,
        settings=settings.model_dump(),
        calibration={},
        recipe={},
        data_fingerprint="",
        sources=[],
        metrics={},
    )
    (folder / MANIFEST).write_text(manifest.model_dump_json(), encoding="utf-8")
