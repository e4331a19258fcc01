"""The sentence encoder in torch."""

from torch import Tensor
from torch.nn import functional
from transformers import PreTrainedModel

from antilogy.encoder.settings import EncoderSettings
from antilogy.runtime.encoder import Network


class EncoderNetwork(Network):
    """The mean of a text's last states, at unit length, as sentence-transformers pools them."""

    def __init__(self, *, encoder: PreTrainedModel, settings: EncoderSettings) -> None:
        super().__init__(encoder=encoder)
        self.settings = settings
        self.outputs = ("vector",)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor, spans: Tensor
    ) -> tuple[Tensor]:
        pooled = self.pool(input_ids, attention_mask, token_type_ids, spans)
        return (functional.normalize(pooled.mean[:, 0], dim=-1),)
