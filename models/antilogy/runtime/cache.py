"""Remembers the outputs of recent sequences, within a bound on memory."""

from collections.abc import Iterable

from cachetools import LRUCache

from antilogy.core.errors import InferenceError
from antilogy.runtime.backend import Results
from antilogy.runtime.sequences import Arrays, TokenSequence

# What Python's objects add to an entry, roughly.
_BYTES_A_TOKEN, _BYTES_AN_ARRAY, _BYTES_AN_ENTRY = 40, 150, 600


class Cache:
    """Used from one thread. `model` is whatever tells one model's answers from another's."""

    def __init__(self, *, size: int) -> None:
        self._entries = LRUCache[tuple[str, TokenSequence], tuple[Arrays, int]](
            size, getsizeof=lambda entry: entry[1]
        )

    def known(self, model: str, sequences: Iterable[TokenSequence]) -> Results:
        return {each: found[0] for each in sequences if (found := self._entries.get((model, each)))}

    def keep(self, model: str, results: Results) -> None:
        for sequence, outputs in results.items():
            if isinstance(outputs, InferenceError):
                continue
            if (size := _size(sequence, outputs)) <= self._entries.maxsize:
                # A row is a view, which would hold on to its whole batch.
                copies = {name: row.copy() for name, row in outputs.items()}
                self._entries[model, sequence] = copies, size


def _size(sequence: TokenSequence, outputs: Arrays) -> int:
    arrays = sum(row.nbytes + _BYTES_AN_ARRAY for row in outputs.values())
    return _BYTES_AN_ENTRY + _BYTES_A_TOKEN * len(sequence) + int(arrays)
