"""Wraps a doge checkpoint's backbone, with its own NLI head, as a verifier. Nothing is trained.

python -m antilogy.training.verifier DOGE_FOLDER FOLDER
"""

import sys
from pathlib import Path

from antilogy.core.errors import DataError
from antilogy.runtime.checkpoint import read_manifest
from antilogy.training.export import write_untrained
from antilogy.training.pretrained import Pretrained, load_pretrained
from antilogy.verifier.network import VerifierNetwork
from antilogy.verifier.settings import VerifierSettings


def write_verifier(start: Pretrained, folder: Path, **described: object) -> None:
    """`described` are fields of its manifest."""
    if start.nli_head is None:
        raise DataError(f"{start.source} has no NLI head. Use a backbone that was trained on NLI.")
    settings = VerifierSettings(max_tokens=min(VerifierSettings().max_tokens, start.max_tokens))
    folder.mkdir(parents=True, exist_ok=True)
    network = VerifierNetwork(encoder=start.encoder, settings=settings)
    network.head.load_state_dict(start.nli_head)
    write_untrained("verifier", network, settings, start, folder, **described)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    doge = read_manifest(Path(sys.argv[1]))
    write_verifier(
        load_pretrained(doge.backbone.source, doge.backbone.revision),
        Path(sys.argv[2]),
        languages=doge.languages,
        harmless_precisions=["int8"],  # Each machine checks that before it serves.
    )
