"""Wraps a hub sentence encoder as a checkpoint. Nothing is trained.

python -m antilogy.training.encoder SOURCE FOLDER
"""

import sys
from pathlib import Path

from antilogy.encoder.network import EncoderNetwork
from antilogy.encoder.settings import EncoderSettings
from antilogy.runtime.checkpoint import MANIFEST
from antilogy.runtime.manifest import Manifest
from antilogy.training.export import export
from antilogy.training.pretrained import Pretrained, load_pretrained


def write_encoder(start: Pretrained, folder: Path) -> None:
    """It must be one that was trained with mean pooling."""
    settings = EncoderSettings(max_tokens=min(EncoderSettings().max_tokens, start.max_tokens))
    folder.mkdir(parents=True, exist_ok=True)
    backbone, files = export(
        EncoderNetwork(encoder=start.encoder, settings=settings), start, folder
    )
    manifest = Manifest(
        task="encoder",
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
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    write_encoder(load_pretrained(sys.argv[1], None), Path(sys.argv[2]))
