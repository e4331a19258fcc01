"""Splits a row that is too long for one lease, such as a book, among workers.

Its token sequences become chunks of their own, called parts. When they are done the row is planned
again, and finds its outputs waiting. So the result is the one that a single worker would give.
"""

import base64
import io
import json
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import astuple, dataclass, field

import numpy as np

from antilogy.core.batching import batches_by_length
from antilogy.core.errors import InferenceError
from antilogy.runtime.backend import Results
from antilogy.runtime.sequences import Array, Arrays, TokenSequence
from antilogy.store.jobs import NewChunk
from antilogy.worker.batch_loop import Submitter

LONG_CHUNK_CHARACTERS = 80_000
_PART_TOKENS = 8_192


class SplitError(CancelledError):
    """The work stops here, to go on in parts."""

    def __init__(self, model: str | None, sequences: list[TokenSequence]) -> None:
        self._model, self._sequences = model, sequences

    def parts(self, question: int) -> Iterator[NewChunk]:
        """A part's size is its number of sequences."""
        for part in batches_by_length(self._sequences, _PART_TOKENS):
            fields = {"model": self._model, "sequences": list(map(astuple, part))}
            yield NewChunk(question, len(part), f"{json.dumps(fields)}\n")


@dataclass
class LongChunkSubmitter(Submitter):
    known: Results = field(default_factory=dict)
    """What its parts gave. Empty until it has been split."""

    def outputs(self, model: str | None, sequences: list[TokenSequence]) -> Results:
        unknown = [sequence for sequence in dict.fromkeys(sequences) if sequence not in self.known]
        if not self.known and sum(map(len, unknown)) > 2 * _PART_TOKENS:
            raise SplitError(model, unknown)
        return self.known | super().outputs(model, unknown)


def answer_part(part: str, submitter: Submitter) -> str:
    model, sequences = _read(part)
    return _written(submitter.outputs(model, sequences))


def fail_part(part: str, error: InferenceError) -> str:
    return _written(dict.fromkeys(_read(part)[1], error))


def results_of(outputs: Iterable[str]) -> Results:
    results: Results = {}
    for sequence, found in (entry for output in outputs for entry in json.loads(output)):
        results[_sequence(*sequence)] = (
            InferenceError(found)
            if isinstance(found, str)
            else {name: _array(text) for name, text in found.items()}
        )
    return results


def _read(part: str) -> tuple[str | None, list[TokenSequence]]:
    fields = json.loads(part)
    return fields["model"], [_sequence(*stored) for stored in fields["sequences"]]


def _written(results: Results) -> str:
    def stored(found: Arrays | InferenceError) -> object:
        if isinstance(found, InferenceError):
            return found.detail
        return {name: _text(array) for name, array in found.items()}

    return json.dumps([(astuple(sequence), stored(found)) for sequence, found in results.items()])


def _sequence(ids: list[int], spans: list[list[int]], second_text: int | None) -> TokenSequence:
    return TokenSequence(tuple(ids), tuple((start, end) for start, end in spans), second_text)


def _text(array: Array) -> str:
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return base64.b64encode(file.getvalue()).decode()


def _array(text: str) -> Array:
    array: Array = np.load(io.BytesIO(base64.b64decode(text)))
    return array
