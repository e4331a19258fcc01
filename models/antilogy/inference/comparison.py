"""Runs a loaded model against ONNX Runtime in fp32 on the CPU, for its error and its speed."""

import math
import time
from dataclasses import dataclass, replace
from typing import NamedTuple

from antilogy.core.settings import Settings
from antilogy.inference.loading import Loaded, loaded_in_fp32, trial_of
from antilogy.runtime.checkpoint import Checkpoint
from antilogy.runtime.precision import Answers, Difference, Precision, answers_to
from antilogy.runtime.sequences import TokenSequence

_FP32_ERROR = 0.001
_BATCHES_TIMED = 8


class Measurement(NamedTuple):
    answers: Answers
    tokens_a_second: float


@dataclass(frozen=True)
class Comparison:
    device: str
    precision: Precision
    difference: Difference
    tokens_a_second: float
    cpu_tokens_a_second: float
    """In fp32."""

    @property
    def agrees(self) -> bool:
        if self.precision == "fp32":
            return self.difference.worst <= _FP32_ERROR
        return self.difference.is_acceptable

    def __str__(self) -> str:
        return (
            f"{self.tokens_a_second:,.0f} tokens a second on {self.device} in {self.precision}, "
            f"{self.tokens_a_second / self.cpu_tokens_a_second:.1f} times the CPU in fp32. "
            f"Probabilities differ from those by {self.difference.mean:.4f} on average, "
            f"and up to {self.difference.worst:.4f}."
        )


def compare_with_cpu(
    checkpoint: Checkpoint, loaded: Loaded, settings: Settings, on_cpu: Measurement | None = None
) -> Comparison:
    """`settings` are those that it was loaded with. Several comparisons can share an `on_cpu`.

    Raises InferenceError if the model fails on a sample.
    """
    found = _measure(loaded)
    if (settings.backend, loaded.backend.device, loaded.precision) == ("onnx", "cpu", "fp32"):
        on_cpu = on_cpu or found
    on_cpu = on_cpu or measure_on_cpu(checkpoint, settings)
    return Comparison(
        device=loaded.backend.device,
        precision=loaded.precision,
        difference=Difference.between(found.answers, on_cpu.answers),
        tokens_a_second=found.tokens_a_second,
        cpu_tokens_a_second=on_cpu.tokens_a_second,
    )


def measure_on_cpu(checkpoint: Checkpoint, settings: Settings) -> Measurement:
    reference = settings.model_copy(update={"backend": "onnx", "token_budget": None})
    with loaded_in_fp32(checkpoint, reference) as loaded:
        return _measure(loaded)


def _measure(loaded: Loaded) -> Measurement:
    trial = trial_of(loaded.manifest, loaded.model)
    answers = answers_to(trial, loaded.backend, loaded.batching)
    batch_tokens = loaded.batching.token_budget * loaded.batching.lanes
    sequences = _varied(trial.sequences, tokens=_BATCHES_TIMED * batch_tokens)
    if loaded.backend.device == "cuda":  # The first batches of this size allocate its memory.
        loaded.run(sequences)
    start = time.perf_counter()
    loaded.run(sequences)
    return Measurement(answers, sum(map(len, sequences)) / (time.perf_counter() - start))


def _varied(samples: list[TokenSequence], *, tokens: int) -> list[TokenSequence]:
    """Copies with two tokens changed, since equal sequences would be run only once."""
    vocabulary = sorted({token for sample in samples for token in sample.ids})
    copies = range(math.ceil(tokens / sum(map(len, samples))))
    changes = [[vocabulary[at] for at in divmod(copy, len(vocabulary))] for copy in copies]
    return list(
        {replace(s, ids=(s.ids[0], *change, *s.ids[3:])) for change in changes for s in samples}
    )
