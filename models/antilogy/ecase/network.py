"""The ECASE network in torch."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from antilogy.ecase.settings import NONE, EcaseSettings
from antilogy.runtime.encoder import Network

_INNER = 256
_HEADS = 4
_FARTHEST = 12  # Greater distances share an embedding: the corpora have too few such links.


class SentenceAttention(nn.Module):
    """Self-attention over the propositions of a window, added back to them (Eq. 2)."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, 3 * _INNER)
        self.output = nn.Linear(_INNER, width)

    def forward(self, vectors: Tensor, present: Tensor) -> Tensor:
        projected = self.project(vectors).unflatten(-1, (3, _HEADS, _INNER // _HEADS))
        query, key, value = projected.permute(2, 0, 3, 1, 4).unbind(0)
        scores = query @ key.mT * (_INNER // _HEADS) ** -0.5
        weights = scores.masked_fill(~present[:, None, None], -1e4).softmax(-1)
        mixed: Tensor = self.output((weights @ value).transpose(1, 2).flatten(2))
        return vectors + mixed


class PairFeatures(nn.Module):
    """How a source and a target interact, and how far apart they stand."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.source = nn.Linear(width, _INNER)
        self.target = nn.Linear(width, _INNER)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, _INNER)
        nn.init.normal_(self.distance.weight, std=0.3)

    def forward(self, vectors: Tensor) -> Tensor:
        position = torch.arange(vectors.shape[1], device=vectors.device)
        offset = (position[None] - position[:, None]).clamp(-_FARTHEST, _FARTHEST)
        product: Tensor = self.source(vectors)[:, :, None] * self.target(vectors)[:, None]
        distance: Tensor = self.distance(offset + _FARTHEST)
        return product + distance


class EcaseNetwork(Network):
    outputs = ("relations",)

    def __init__(self, *, encoder: PreTrainedModel, settings: EcaseSettings) -> None:
        super().__init__(encoder=encoder)
        width = self.width
        self.attention = SentenceAttention(width=width) if settings.sentence_attention else None
        self.features = PairFeatures(width=width) if settings.pair_features else None
        # Together these two are Eq. 3's first matrix on [head; tail], without building every pair.
        self.source = nn.Linear(width, _INNER)
        self.target = nn.Linear(width, _INNER, bias=False)
        self.classify = nn.Linear(_INNER, 3)
        self.dropout = nn.Dropout(0.1)
        with torch.no_grad():
            self.classify.bias[NONE] = 3  # Most pairs are unlinked. Starting there saves steps.

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor, spans: Tensor
    ) -> tuple[Tensor]:
        return (self.relate(self.represent(input_ids, attention_mask, token_type_ids, spans)),)

    def represent(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor, spans: Tensor
    ) -> Tensor:
        """(batch, propositions, width)."""
        pooled = self.pool(input_ids, attention_mask, token_type_ids, spans)
        vectors = pooled.marker if self.features is None else (pooled.marker + pooled.mean) / 2
        if self.attention is not None:
            vectors = self.attention(vectors, spans[..., 1] > 0)
        return vectors

    def relate(self, vectors: Tensor) -> Tensor:
        """(batch, sources, targets, 3): the logits of none, support and attack."""
        vectors = self.dropout(vectors)
        hidden = self.source(vectors)[:, :, None] + self.target(vectors)[:, None]
        if self.features is not None:
            hidden = hidden + self.features(vectors)
        logits: Tensor = self.classify(hidden.tanh())
        return logits
