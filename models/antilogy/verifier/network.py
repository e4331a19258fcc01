"""The verifier in torch."""

from torch import Tensor
from transformers import PreTrainedModel

from antilogy.runtime.encoder import Classifier, Network
from antilogy.verifier.settings import VerifierSettings


class VerifierNetwork(Network):
    """Reads (premise, hypothesis), and gives logits for entailment, contradiction and neutral."""

    def __init__(self, *, encoder: PreTrainedModel, settings: VerifierSettings) -> None:
        super().__init__(encoder=encoder)
        self.settings = settings
        self.outputs = ("inference",)
        activation = getattr(encoder.config, "pooler_hidden_act", "tanh")
        self.head = Classifier(width=self.width, activation=activation)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor, spans: Tensor
    ) -> tuple[Tensor]:
        pooled = self.pool(input_ids, attention_mask, token_type_ids, spans)
        return (self.head(pooled.marker[:, 0]),)
