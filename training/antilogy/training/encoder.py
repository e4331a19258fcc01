"""Wraps a hub sentence encoder as a checkpoint. Nothing is trained.

python -m antilogy.training.encoder SOURCE FOLDER
"""

import sys
from pathlib import Path

from antilogy.encoder.network import EncoderNetwork
from antilogy.encoder.settings import EncoderSettings
from antilogy.training.export import write_untrained
from antilogy.training.pretrained import Pretrained, load_pretrained


def write_encoder(start: Pretrained, folder: Path) -> None:
    """It must be one that was trained with mean pooling."""
    settings = EncoderSettings(max_tokens=min(EncoderSettings().max_tokens, start.max_tokens))
    folder.mkdir(parents=True, exist_ok=True)
    network = EncoderNetwork(encoder=start.encoder, settings=settings)
    write_untrained("encoder", network, settings, start, folder)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    write_encoder(load_pretrained(sys.argv[1], None), Path(sys.argv[2]))
