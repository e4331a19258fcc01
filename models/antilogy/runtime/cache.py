"""Remembers the outputs of recent sequences, within a bound on memory."""

from collections.abc import Hashable, Iterable

from cachetools import LRUCache

from antilogy.core.errors import InferenceError
from antilogy.runtime.backend import Results
from antilogy.runtime.sequences import Arrays, TokenSequence

# What Python's objects add to an entry, roughly.
_BYTES_A_TOKEN, _BYTES_AN_ARRAY, _BYTES_AN_ENTRY = 40, 150, 600


class Cache:
    """Used from one thread. An entry is found only in the `scope` that it was kept in."""

    def __init__(self, *, size: int) -> None:
        self._entries = LRUCache[tuple[Hashable, TokenSequence], tuple[Arrays, int]](
            size, getsizeof=lambda entry: entry[1]
        )

    def known(self, scope: Hashable, sequences: Iterable[TokenSequence]) -> Results:
        entries = ((sequence, self._entries.get((scope, sequence))) for sequence in sequences)
        return {sequence: entry[0] for sequence, entry in entries if entry}

    def keep(self, scope: Hashable, results: Results) -> None:
        for sequence, outputs in results.items():
            if isinstance(outputs, InferenceError):
                continue
            if (size := _size(sequence, outputs)) <= self._entries.maxsize:
                # A row is a view, which would hold on to its whole batch.
                copies = {name: row.copy() for name, row in outputs.items()}
                self._entries[scope, sequence] = copies, size


def _size(sequence: TokenSequence, outputs: Arrays) -> int:
    arrays = sum(row.nbytes + _BYTES_AN_ARRAY for row in outputs.values())
    return _BYTES_AN_ENTRY + _BYTES_A_TOKEN * len(sequence) + int(arrays)
