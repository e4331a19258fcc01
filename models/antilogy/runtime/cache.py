"""Remembers the outputs of recent sequences, within a bound on memory."""

from collections import OrderedDict
from collections.abc import Iterable

from antilogy.core.errors import InferenceError
from antilogy.runtime.backend import Results
from antilogy.runtime.sequences import Arrays, TokenSequence

# What Python's objects add to an entry, roughly.
_BYTES_A_TOKEN, _BYTES_AN_ARRAY, _BYTES_AN_ENTRY = 40, 150, 600


class Cache:
    """Used from one thread. `model` is whatever tells one model's answers from another's."""

    def __init__(self, *, size: int) -> None:
        self._room = size
        self._entries: OrderedDict[tuple[str, TokenSequence], Arrays] = OrderedDict()

    def known(self, model: str, sequences: Iterable[TokenSequence]) -> Results:
        found: Results = {}
        for sequence in sequences:
            if (outputs := self._entries.get((model, sequence))) is not None:
                self._entries.move_to_end((model, sequence))
                found[sequence] = outputs
        return found

    def keep(self, model: str, results: Results) -> None:
        for sequence, outputs in results.items():
            if isinstance(outputs, InferenceError) or (model, sequence) in self._entries:
                continue
            # A row is a view, which would hold on to its whole batch.
            self._entries[model, sequence] = {name: row.copy() for name, row in outputs.items()}
            self._room -= _size(sequence, outputs)
            while self._room < 0:
                (_, oldest), dropped = self._entries.popitem(last=False)
                self._room += _size(oldest, dropped)


def _size(sequence: TokenSequence, outputs: Arrays) -> int:
    arrays = sum(row.nbytes + _BYTES_AN_ARRAY for row in outputs.values())
    return _BYTES_AN_ENTRY + _BYTES_A_TOKEN * len(sequence) + int(arrays)
