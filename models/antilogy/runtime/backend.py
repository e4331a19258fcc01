"""What a backend is, and how sequences are run through one without one spoiling the rest."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Thread
from typing import Protocol, TypeVar

import numpy as np

from antilogy.core.batching import records
from antilogy.core.errors import InferenceError
from antilogy.runtime.memory import is_out_of_memory, out_of_memory
from antilogy.runtime.sequences import Arrays, Batching, Plan, TokenSequence, padded

log = logging.getLogger(__name__)

T = TypeVar("T")
Results = dict[TokenSequence, Arrays | InferenceError]
_NOT_A_NUMBER = (
    "The model gave a value that is not a number for this input. "
    "If it runs in fp16, set ANTILOGY_PRECISION=fp32."
)


class Backend(Protocol):
    device: str

    def run(self, inputs: Arrays) -> Arrays:
        """One padded batch in, and the network's outputs back, batch first."""


def run_sequences(
    backend: Backend,
    sequences: Iterable[TokenSequence],
    batching: Batching,
    interrupted: Callable[[], bool] = lambda: False,
) -> Results:
    """A lane that finds itself `interrupted` after a batch leaves the rest undone."""
    batches = batching.batches(sequences)
    waiting = iter(batches)  # The lanes share it.
    results: Results = {}

    def work() -> None:
        for batch in waiting:
            results.update(_run_batch(backend, batch))
            if interrupted():
                return

    # Not an executor, whose threads would keep the process alive if the backend hung.
    others = []
    with suppress(RuntimeError):  # No more threads can start, so fewer lanes do it all.
        for _ in range(min(batching.lanes, len(batches)) - 1):
            (lane := Thread(target=work, daemon=True)).start()
            others.append(lane)
    work()
    for lane in others:
        lane.join()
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


def _run_batch(backend: Backend, batch: list[TokenSequence]) -> Results:
    """A batch that fails, for want of memory or because of one row, is tried in halves."""
    try:
        outputs = backend.run(padded(batch))
        values = np.concatenate([array.reshape(len(batch), -1) for array in outputs.values()], 1)
        is_finite = np.isfinite(values).all(1).tolist()
        rows = list(records(outputs))
    except Exception as error:
        if len(batch) == 1:
            log.exception("The backend failed on a sequence of %d tokens", len(batch[0]))
            if is_out_of_memory(error):
                return {batch[0]: out_of_memory(backend.device)}
            detail = f"The model failed on this input ({type(error).__name__}). See its log."
            return {batch[0]: InferenceError(detail)}
        half = len(batch) // 2
        return _run_batch(backend, batch[:half]) | _run_batch(backend, batch[half:])
    return {
        sequence: row if is_sound else InferenceError(_NOT_A_NUMBER)
        for sequence, row, is_sound in zip(batch, rows, is_finite, strict=True)
    }
