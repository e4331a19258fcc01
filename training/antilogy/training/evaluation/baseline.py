"""Wraps a plain encoder as a checkpoint, so that it is measured through the serving path too."""

from pathlib import Path

import torch

from antilogy.doge.network import DogeNetwork
from antilogy.doge.settings import DogeSettings
from antilogy.runtime.checkpoint import MANIFEST
from antilogy.runtime.manifest import Manifest
from antilogy.training.export import export
from antilogy.training.pretrained import Pretrained, load_pretrained


def write_nli_baseline(encoder: str, revision: str | None, folder: Path) -> bool:
    """Its NLI head gives stances and verdicts. False if it has none, and nothing is written."""
    torch.manual_seed(0)
    start = load_pretrained(encoder, revision)
    if start.nli_head is None:
        return False
    settings = DogeSettings(max_tokens=min(512, start.max_tokens))
    network = DogeNetwork(encoder=start.encoder, settings=settings)
    for head in (network.stance, network.pair):
        head.load_state_dict(start.nli_head)
    _write(network, start, folder)
    return True


def write_baseline(encoder: str, folder: Path) -> None:
    """Its embedding is the mean of the statement's tokens. Its heads are untrained, and unused."""
    torch.manual_seed(0)
    start = load_pretrained(encoder, None)
    settings = DogeSettings(
        embedding="mean", use_context=False, max_tokens=min(512, start.max_tokens)
    )
    _write(DogeNetwork(encoder=start.encoder, settings=settings), start, folder)


def _write(network: DogeNetwork, start: Pretrained, folder: Path) -> None:
    backbone, files = export(network, start, folder)
    manifest = Manifest(
        task="doge",
        backbone=backbone,
        files=files,
        adapter_scale=1,
        settings=network.settings.model_dump(),
        calibration={},
        recipe={},
        data_fingerprint="",
        sources=[],
        metrics={},
    )
    (folder / MANIFEST).write_text(manifest.model_dump_json(), encoding="utf-8")
