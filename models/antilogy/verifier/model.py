"""Lays a premise and a hypothesis out for the verifier, and reads what follows."""

from dataclasses import dataclass

from pydantic import BaseModel

from antilogy.core.replies import ModelInfo
from antilogy.runtime.numerics import softmax
from antilogy.runtime.sequences import Arrays, Plan
from antilogy.runtime.tokens import Tokenizer
from antilogy.verifier.settings import VerifierCalibration, VerifierSettings


class Inference(BaseModel):
    """Two probabilities. What they leave of 1 is that the premise settles nothing."""

    entails: float = 0
    contradicts: float = 0


@dataclass(frozen=True)
class Verifier:
    info: ModelInfo
    tokenizer: Tokenizer
    settings: VerifierSettings
    calibration: VerifierCalibration

    def plan_inference(self, premise: str, hypothesis: str) -> Plan[Inference]:
        """The premise gives way first. The start of a hypothesis cannot prove all of it."""
        room = self.settings.max_tokens - self.tokenizer.pair_overhead
        given, asked = self.tokenizer.encode(premise), self.tokenizer.encode(hypothesis)
        read = asked[: max(room - len(given), room // 2)]

        def finish(outputs: list[Arrays]) -> Inference:
            entails, contradicts, _ = softmax(outputs[0]["inference"]).tolist()
            return Inference(entails=entails if read == asked else 0, contradicts=contradicts)

        return Plan([self.tokenizer.pair(given[: room - len(read)], read)], finish)
