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
        scale = (3 * self.attention_head_size) ** -0.5
        # Each is (batch, heads, tokens, head width).
        query = self._split(self.query_proj(hidden_states))
        key = self._split(self.key_proj(hidden_states))
        value = self._split(self.value_proj(hidden_states))

        # The table's row for each distance, from a last query's first key to the reverse.
        buckets = torch.cat([relative_pos[0, :, 0].flip(0), relative_pos[0, 0, 1:]])
        rows = (buckets + self.pos_ebd_size).clamp(0, 2 * self.pos_ebd_size - 1)
        to_position = query @ self._positions(self.key_proj, rel_embeddings, rows).mT
        from_position = key @ self._positions(self.query_proj, rel_embeddings, rows.flip(0)).mT

        scores = query @ key.mT + _by_token(to_position) + _by_token(from_position).mT
        padding = (1 - attention_mask[:, :, :1].to(scores.dtype)) * torch.finfo(scores.dtype).min
        mixed = self.dropout(functional.softmax(scores * scale + padding, dim=-1)) @ value
        return mixed.transpose(1, 2).flatten(2), None

    def _positions(self, project: nn.Module, table: Tensor, rows: Tensor) -> Tensor:
        """(1, heads, distances, head width). A built model holds the whole table ready."""
        if torch.compiler.is_exporting():
            return self._split(functional.embedding(rows, project(table))[None])
        return self._split(project(table[rows][None]))

    def _split(self, vectors: Tensor) -> Tensor:
        return torch.unflatten(vectors, -1, (self.num_attention_heads, -1)).transpose(1, 2)


def _by_token(scores: Tensor) -> Tensor:
    """From (..., tokens, distances) to (..., tokens, tokens).

    Each row wants a run that starts one place before that of the row above. Rows that are read one
    place shorter line those runs up, which is a copy and far cheaper than a gather.
    """
    tokens = scores.shape[-2]
    runs = scores.flatten(-2).narrow(-1, tokens - 1, tokens * (2 * tokens - 2))
    return torch.unflatten(runs, -1, (tokens, 2 * tokens - 2)).narrow(-1, 0, tokens)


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
