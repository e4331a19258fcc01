"""ECASE's losses, for one window. Each is a sum, which the objective divides by the propositions.

`logits` is (sources, targets, 3). `labels` is (sources, targets), with NONE, SUPPORT or ATTACK.
`scored` is (sources, targets), and true for the pairs that count.
"""

import torch
from torch import Tensor
from torch.nn import functional

from antilogy.ecase.settings import ATTACK, NONE, SUPPORT


def without_attacks(logits: Tensor) -> Tensor:
    """Count attack as no relation, for a corpus that does not tell the two apart."""
    unlinked = torch.logaddexp(logits[..., NONE], logits[..., ATTACK])
    return torch.stack([unlinked, logits[..., SUPPORT]], -1)


def relation_loss(logits: Tensor, labels: Tensor, scored: Tensor) -> Tensor:
    """Cross-entropy on Eq. 3."""
    return functional.cross_entropy(logits[scored], labels[scored], reduction="sum")


def selection_loss(logits: Tensor, labels: Tensor, scored: Tensor) -> Tensor:
    """Each source chooses one of its possible links, or none. Several true links share it."""
    log_odds = (logits[..., 1:] - logits[..., :1]).masked_fill(~scored[..., None], -1e4)
    choices = functional.pad(log_odds.flatten(1), (1, 0))
    true = functional.one_hot(labels * scored, logits.shape[-1])[..., 1:].flatten(1).float()
    true = torch.cat([(true.sum(-1, keepdim=True) == 0).float(), true], -1)
    return functional.cross_entropy(choices, true / true.sum(-1, keepdim=True), reduction="sum")


def thesis_loss(logits: Tensor, theses: Tensor) -> Tensor:
    """A thesis is scored as a proposition's support for itself. `theses` is (propositions,)."""
    margins = (logits[..., SUPPORT] - logits[..., NONE]).diagonal()
    return functional.binary_cross_entropy_with_logits(margins, theses.float(), reduction="sum")


def similarity_loss(
    vectors: Tensor, labels: Tensor, scored: Tensor, positions: Tensor, max_tokens: int
) -> Tensor:
    """Eq. 4: most pull on linked pairs that are far apart, most push on unlinked neighbours.

    `vectors` is (propositions, width), and `positions` gives each one's first token.
    """
    unit = functional.normalize(vectors, dim=-1)
    similarity = unit @ unit.T
    distance = (positions[:, None] - positions).abs() / max_tokens
    linked = (labels != NONE) | (labels.T != NONE)
    pull, push = 1 - (distance - 1).exp() * similarity, 1 + (-distance).exp() * similarity
    return torch.where(linked, pull, push)[scored].sum()
