"""Wraps a hub sentence encoder as a checkpoint. Nothing is trained.

The bundled ones are made by `python -m antilogy.training.encoder` with:

sentence-transformers/all-MiniLM-L6-v2 FOLDER --harmless int8
sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 FOLDER --languages en de fr it es
"""

import json
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from antilogy.encoder.network import EncoderNetwork
from antilogy.encoder.settings import EncoderSettings
from antilogy.runtime.checkpoint import read_manifest
from antilogy.training.export import write_manifest, write_untrained
from antilogy.training.pretrained import Pretrained, load_pretrained


def write_encoder(
    start: Pretrained,
    folder: Path,
    *,
    languages: Sequence[str] = ("en",),
    harmless: Sequence[str] = (),
) -> None:
    """It must be one that was trained with mean pooling."""
    settings = EncoderSettings(max_tokens=window(start))
    folder.mkdir(parents=True, exist_ok=True)
    network = EncoderNetwork(encoder=start.encoder, settings=settings)
    write_untrained("encoder", network, settings, start, folder)
    described = {"languages": list(languages), "harmless_precisions": list(harmless)}
    write_manifest(read_manifest(folder).model_copy(update=described), folder)


def window(start: Pretrained) -> int:
    """The tokens that its authors have it read, which may be fewer than it has positions for."""
    config = start.file("sentence_bert_config.json")
    stated = config and json.loads(config.read_bytes()).get("max_seq_length")
    return min(stated or EncoderSettings().max_tokens, start.max_tokens)


if __name__ == "__main__":
    parser = ArgumentParser(description="Wraps a hub sentence encoder as a checkpoint.")
    parser.add_argument("source", help="Its name on the hub, or a local folder.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--languages", nargs="+", default=["en"], help="ISO 639-1 codes.")
    parser.add_argument(
        "--harmless", nargs="+", default=[], help="Precisions that cost it nothing."
    )
    options = vars(parser.parse_args())
    write_encoder(load_pretrained(options.pop("source"), None), **options)
