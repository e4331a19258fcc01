"""Wraps a plain encoder as a checkpoint, so that it is measured through the serving path too."""

from pathlib import Path

import torch

from antilogy.doge.network import DogeNetwork
from antilogy.doge.settings import DogeSettings
from antilogy.training.export import write_untrained
from antilogy.training.pretrained import load_pretrained


def write_baseline(encoder: str, revision: str | None, folder: Path, *, nli: bool) -> bool:
    """With `nli`, its NLI head gives stances and verdicts. False if it has none.

    Otherwise its embedding is the mean of the statement's tokens, and its heads are unused.
    """
    torch.manual_seed(0)
    start = load_pretrained(encoder, revision)
    settings = DogeSettings() if nli else DogeSettings(embedding="mean", use_context=False)
    settings = settings.model_copy(update={"max_tokens": min(512, start.max_tokens)})
    network = DogeNetwork(encoder=start.encoder, settings=settings)
    if nli and start.nli_head is None:
        return False
    for head in (network.stance, network.pair) if nli else ():
        head.load_state_dict(start.nli_head or {})
    write_untrained("doge", network, settings, start, folder)
    return True
