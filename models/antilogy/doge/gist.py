"""The head that says what a statement is about, from its words and whatever its side."""

import torch
from torch import Tensor, nn
from torch.nn import functional

GIST_WIDTH = 128
_INNER = 512


class Gist(nn.Module):
    """A weighted bag of words. It reads input embeddings, which an adapter leaves as they were."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.direct = nn.Linear(width, GIST_WIDTH)
        self.hidden = nn.Linear(width, _INNER)
        self.output = nn.Linear(_INNER, GIST_WIDTH)
        self.weight_of = nn.Linear(width, 1)

    def words(self, embeddings: Tensor) -> Tensor:
        """(..., gist width). A word's vector is the longer, the more the word tells."""
        plain = functional.layer_norm(embeddings, embeddings.shape[-1:])
        vectors: Tensor = self.direct(plain) + self.output(functional.gelu(self.hidden(plain)))
        return vectors * torch.sigmoid(self.weight_of(plain))

    def forward(self, embeddings: Tensor, statement: Tensor, context: Tensor) -> Tensor:
        """(batch, gist width), given two masks of (batch, tokens).

        A word that echoes the context is left out, since any statement of the debate might use it.
        """
        words = self.words(embeddings)
        directions = functional.normalize(words, dim=-1)
        echo = ((directions @ directions.mT) * context[:, None]).amax(-1).clamp(min=0)
        shares = statement * (1 - echo**2).clamp(min=1e-3)
        return functional.normalize((shares[:, None] @ words)[:, 0], dim=-1)
