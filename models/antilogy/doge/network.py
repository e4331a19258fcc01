"""The DoGE network in torch."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from antilogy.core.replies import REASONS
from antilogy.doge.settings import AGAINST, FOR, DogeSettings
from antilogy.runtime.encoder import Classifier, Network, Pooled

POINT_WIDTH = 127  # With the stance, 128 complex dimensions.
_HEAD_WIDTH = 96


def _small_head(*, width: int, outputs: int) -> nn.Module:
    """Reads a span's marker and mean, side by side."""
    return nn.Sequential(
        nn.Linear(2 * width, _HEAD_WIDTH), nn.GELU(), nn.Linear(_HEAD_WIDTH, outputs)
    )


class DogeNetwork(Network):
    """Reads (statement, context) for the embedding and stance, and (x, y) for the pair head."""

    def __init__(self, *, encoder: PreTrainedModel, settings: DogeSettings) -> None:
        super().__init__(encoder=encoder)
        self.settings = settings
        self.outputs = ("embedding", "point", "stance", "pair")
        self.outputs += ("reason", "same_point") * settings.relevance
        activation = getattr(encoder.config, "pooler_hidden_act", "tanh")
        self.stance = Classifier(width=self.width, activation=activation)
        self.pair = Classifier(width=self.width, activation=activation)
        word_width = encoder.get_input_embeddings().weight.shape[1]  # type: ignore[index]
        self.meaning = nn.Linear(self.width, POINT_WIDTH)
        self.wording = nn.Linear(int(word_width), POINT_WIDTH, bias=False)
        self.phase = nn.Linear(self.width, 1)
        if settings.relevance:
            self.reason = _small_head(width=self.width, outputs=len(REASONS))
            self.same_point = _small_head(width=self.width, outputs=1)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor, spans: Tensor
    ) -> tuple[Tensor, ...]:
        pooled = self.pool(input_ids, attention_mask, token_type_ids, spans)
        outputs: tuple[Tensor, ...] = self._heads(pooled)
        if self.settings.relevance:
            views = torch.cat([pooled.marker[:, 0], pooled.mean[:, 0]], -1)
            outputs += (self.reason(views), self.same_point(views))
        return outputs

    def _heads(self, pooled: Pooled) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        marker, mean, words = (view[:, 0] for view in pooled)  # (batch, width)
        if self.settings.embedding != "stance":
            vector = marker if self.settings.embedding == "cls" else mean
            # Only the geometric losses shape the encoder. The heads learn to read what it gives.
            seen = marker.detach()
            return functional.normalize(vector, dim=-1), words, self.stance(seen), self.pair(seen)
        stance = self.stance(marker)
        point = functional.normalize(self.meaning(mean) + self.wording(words), dim=-1)
        return embed(stance, point, self.phase(mean)), point, stance, self.pair(marker)


def embed(stance_logits: Tensor, point: Tensor, phase: Tensor) -> Tensor:
    """A unit complex vector, as its real parts and then its imaginary ones.

    The first dimension is the stance. The length that it leaves goes to the point that the
    statement makes, turned by a phase, so that "it leaks" and "it does not leak" can be opposite
    under a context on which neither takes a side.
    """
    shares = stance_logits.softmax(-1)
    stance = (shares[:, FOR] - shares[:, AGAINST])[:, None]
    rest = (1 - stance**2).clamp(min=1e-6).sqrt() * point
    return torch.cat([stance, rest * phase.cos(), torch.zeros_like(stance), rest * phase.sin()], -1)
