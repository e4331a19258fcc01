"""The torch side of every network: any Hugging Face encoder, pooled over spans."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from antilogy.runtime.deberta import trim_attention


class Pooled(NamedTuple):
    """Three views of each span, all (batch, spans, width)."""

    marker: Tensor
    mean: Tensor
    words: Tensor
    """The mean of the input embeddings, which knows the words and not their meaning here."""


class Classifier(nn.Module):
    """Shaped like the head of an NLI model, so that it can start from one."""

    def __init__(self, *, width: int, activation: str) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, width)
        self.activation = nn.GELU() if activation == "gelu" else nn.Tanh()
        self.output = nn.Linear(width, 3)

    def forward(self, vectors: Tensor) -> Tensor:
        logits: Tensor = self.output(self.activation(self.hidden(vectors)))
        return logits


class Network(nn.Module):
    """Takes the arrays of `sequences.padded` and returns one tensor for each of `outputs`."""

    outputs: tuple[str, ...]

    def __init__(self, *, encoder: PreTrainedModel) -> None:
        super().__init__()
        trim_attention(encoder)
        if getattr(encoder, "pooler", None) is not None:
            encoder.pooler = None  # type: ignore[assignment]
        self.encoder = encoder
        self.width: int = encoder.config.hidden_size

    def pool(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor, spans: Tensor
    ) -> Pooled:
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask}
        if getattr(self.encoder.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = token_type_ids
        states = self.encoder(**inputs).last_hidden_state
        words = self.encoder.get_input_embeddings()(input_ids)

        position = torch.arange(input_ids.shape[1], device=input_ids.device)
        start, end = spans[..., :1], spans[..., 1:]
        inside = ((position >= start) & (position < end)).to(states.dtype)
        shares = inside / inside.sum(-1, keepdim=True).clamp(min=1)  # (batch, spans, tokens)
        return Pooled(
            marker=(position == start).to(states.dtype) @ states,
            mean=shares @ states,
            words=functional.normalize(shares @ words, dim=-1) * words.shape[-1] ** 0.5,
        )
