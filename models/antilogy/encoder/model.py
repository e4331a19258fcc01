"""Lays a text out for the sentence encoder, and reads its vector."""

from dataclasses import dataclass, replace

from antilogy.core.replies import ModelInfo
from antilogy.encoder.settings import EncoderCalibration, EncoderSettings
from antilogy.runtime.sequences import Array, Plan
from antilogy.runtime.tokens import Tokenizer


@dataclass(frozen=True)
class Encoder:
    info: ModelInfo
    tokenizer: Tokenizer
    settings: EncoderSettings
    calibration: EncoderCalibration

    def plan_vector(self, text: str) -> Plan[Array]:
        """A unit vector. Of a text that overflows the window, only the start is read."""
        sequence = self.tokenizer.marked(
            [self.tokenizer.encode(text)[: self.settings.max_tokens - 2]]
        )
        whole = replace(sequence, spans=((0, len(sequence)),))  # It was trained to pool SEP too.
        return Plan([whole], lambda outputs: outputs[0]["vector"])
