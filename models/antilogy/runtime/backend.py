"""What a backend is, and how sequences are run through one without one spoiling the rest."""

import logging
from collections.abc import Iterable
from typing import Protocol, TypeVar

import numpy as np

from antilogy.core.errors import InferenceError
from antilogy.runtime.sequences import Arrays, Plan, TokenSequence, batches, padded

log = logging.getLogger(__name__)

T = TypeVar("T")
Results = dict[TokenSequence, Arrays | InferenceError]


class Backend(Protocol):
    device: str

    def run(self, inputs: Arrays) -> Arrays:
        """One padded batch in, and the network's outputs back, batch first."""


def run_sequences(
    backend: Backend, sequences: Iterable[TokenSequence], token_budget: int
) -> Results:
    results: Results = {}
    for batch in batches(sequences, token_budget):
        results |= run_batch(backend, batch)
    return results


def finish(plan: Plan[T], results: Results) -> T:
    """The plan's reply, or the error of the first of its sequences that failed."""
    outputs = []
    for sequence in plan.sequences:
        result = results[sequence]
        if isinstance(result, InferenceError):
            raise result
        outputs.append(result)
    return plan.finish(outputs)


def run_batch(backend: Backend, batch: list[TokenSequence]) -> Results:
    """A batch that fails, for want of memory or because of one row, is tried in halves."""
    try:
        outputs = backend.run(padded(batch))
    except Exception as error:
        if len(batch) == 1:
            log.exception("The backend failed on a sequence of %d tokens", len(batch[0]))
            detail = f"The model failed on this input ({type(error).__name__}). See its log."
            return {batch[0]: InferenceError(detail)}
        half = len(batch) // 2
        return run_batch(backend, batch[:half]) | run_batch(backend, batch[half:])
    return {sequence: _row(outputs, index) for index, sequence in enumerate(batch)}


def _row(outputs: Arrays, index: int) -> Arrays | InferenceError:
    row = {name: values[index] for name, values in outputs.items()}
    if all(np.isfinite(values).all() for values in row.values()):
        return row
    return InferenceError("The model gave a value that is not a number for this input.")
