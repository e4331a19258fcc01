"""Lays a text out for the sentence encoder, and reads its vector."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from antilogy.core.replies import ModelInfo
from antilogy.encoder.settings import EncoderCalibration, EncoderSettings
from antilogy.runtime.sequences import Array, Plan, TokenSequence
from antilogy.runtime.tokens import Tokenizer, Tokens


@dataclass(frozen=True)
class Encoder:
    info: ModelInfo
    tokenizer: Tokenizer
    settings: EncoderSettings
    calibration: EncoderCalibration

    def plan_vector(self, text: str) -> Plan[Array]:
        return self.plan_vectors([text]).then(itemgetter(0))

    def plan_vectors(self, texts: Iterable[str]) -> Plan[Array]:
        """Unit vectors, as (texts, width). Of a text that overflows, only the start is read."""
        return Plan(
            list(map(self._sequence, self.tokenizer.encode_all(texts))),
            lambda outputs: np.array([output["vector"] for output in outputs]),
        )

    def _sequence(self, tokens: Tokens) -> TokenSequence:
        ids = self.tokenizer.marked([tokens[: self.settings.max_tokens - 2]]).ids
        return TokenSequence(ids, ((0, len(ids)),))  # It was trained to pool SEP too.
