"""DeBERTa's attention without the work that a short sequence does not need.

The stock layer projects all 512 relative positions and copies them for every row of the batch. On
statements of 30 tokens that costs more than the rest of the layer. This one gives the same values.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention


class TrimmedAttention(DisentangledSelfAttention):
    def forward(  # type: ignore[override]
        self,
        hidden_states: Tensor,
        attention_mask: Tensor,
        *_: object,
        relative_pos: Tensor,
        rel_embeddings: Tensor,
        **__: object,
    ) -> tuple[Tensor, None]:
        batch, tokens, _width = hidden_states.shape
        reach = torch.sym_min(tokens, self.pos_ebd_size)
        positions = rel_embeddings[self.pos_ebd_size - reach : self.pos_ebd_size + reach][None]
        scale = (3 * self.attention_head_size) ** -0.5

        # Each is (batch, heads, tokens, head width).
        query = self._split(self.query_proj(hidden_states)) * scale
        key = self._split(self.key_proj(hidden_states))
        value = self._split(self.value_proj(hidden_states))
        to_position = query @ self._split(self.key_proj(positions)).mT
        from_position = key @ (self._split(self.query_proj(positions)) * scale).mT

        index = (relative_pos + reach).clamp(min=0).clamp(max=2 * reach - 1)
        shape = (batch, self.num_attention_heads, tokens, tokens)
        scores = query @ key.mT + to_position.gather(-1, index.expand(shape))
        scores = scores + from_position.gather(-1, index.mT.expand(shape)).mT
        scores = scores.masked_fill(~attention_mask.bool(), torch.finfo(scores.dtype).min)
        mixed = self.dropout(functional.softmax(scores, dim=-1)) @ value
        return mixed.transpose(1, 2).flatten(2), None

    def _split(self, vectors: Tensor) -> Tensor:
        return torch.unflatten(vectors, -1, (self.num_attention_heads, -1)).transpose(1, 2)


def trim_attention(encoder: nn.Module) -> None:
    """Speed up the encoder in place if it is a DeBERTa-v3. Any other is left alone."""
    for module in encoder.modules():
        if (
            isinstance(module, DisentangledSelfAttention)
            and module.relative_attention
            and module.share_att_key
            and set(module.pos_att_type) == {"c2p", "p2c"}
        ):
            module.__class__ = TrimmedAttention
