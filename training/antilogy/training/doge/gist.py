"""Teaches the gist head to give what a sentence encoder gives, at a fraction of its cost."""

import logging
from collections.abc import Iterable, Sequence

import tokenizers
import torch
from torch import Tensor
from torch.nn import functional

from antilogy.doge.network import GIST_WIDTH, Gist
from antilogy.runtime.encoder import Network
from antilogy.runtime.sequences import TokenSequence
from antilogy.runtime.tokens import Tokenizer, Tokens
from antilogy.training.pretrained import Pretrained
from antilogy.training.trainee import PASSES, inputs_for

log = logging.getLogger(__name__)

_VOCABULARY = 30_000  # Vocabularies list their commonest pieces first.
_LONGEST = 96
_EPOCHS, _BATCH, _RATE = 8, 256, 2e-3


def teach(head: Gist, student: Pretrained, teacher: Pretrained, statements: Iterable[str]) -> None:
    """Single words are among the lessons, so that it knows more subjects than the corpora raise."""
    vocabulary = tokenizers.Tokenizer.from_str(student.tokenizer_json)
    words = vocabulary.decode_batch([[each] for each in range(_VOCABULARY)])
    encode = Tokenizer(student.tokenizer_json).encode
    texts = [text for text in sorted({*statements, *words}) if encode(text)]
    log.info("Teaching the gist head from %s, on %d texts", teacher.source, len(texts))
    table = student.encoder.get_input_embeddings().get_parameter("weight").detach()
    teacher.encoder.to(table.device)
    targets = _principal(_read(teacher, texts))
    _fit(head, table, [encode(text)[:_LONGEST] for text in texts], targets)


@torch.no_grad()
def _read(teacher: Pretrained, texts: Sequence[str]) -> Tensor:
    """(texts, the teacher's width): the mean of each text's last states."""
    tokenizer, reader = Tokenizer(teacher.tokenizer_json), Network(encoder=teacher.encoder).eval()
    sequences = [tokenizer.marked([tokenizer.encode(text)[:_LONGEST]]) for text in texts]
    vectors: dict[TokenSequence, Tensor] = {}
    for batch in PASSES.batches(sequences):
        vectors |= zip(batch, reader.pool(**inputs_for(reader, batch)).mean[:, 0], strict=True)
    return functional.normalize(torch.stack([vectors[each] for each in sequences]), dim=-1)


def _principal(vectors: Tensor) -> Tensor:
    """(vectors, gist width): unit vectors in the directions that vary most."""
    centred = vectors - vectors.mean(0)
    reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -GIST_WIDTH:]
    return functional.normalize(functional.pad(reduced, (0, GIST_WIDTH - reduced.shape[1])), dim=-1)


def _fit(head: Gist, table: Tensor, texts: Sequence[Tokens], targets: Tensor) -> None:
    steps = [rows for _ in range(_EPOCHS) for rows in torch.randperm(len(texts)).split(_BATCH)]
    optimiser = torch.optim.AdamW(head.requires_grad_().parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, len(steps), pct_start=0.1)
    for rows in steps:
        chosen = [texts[row] for row in rows.tolist()]
        tokens = torch.tensor([token for text in chosen for token in text], device=table.device)
        starts = torch.tensor([0, *map(len, chosen[:-1])], device=table.device).cumsum(0)
        distinct, places = tokens.unique(return_inverse=True)
        sums = functional.embedding_bag(places, head.words(table[distinct]), starts, mode="sum")
        (1 - functional.cosine_similarity(sums, targets[rows])).mean().backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
