"""Answers a chunk in slices of a few seconds, so that a job's progress moves from the start."""

import time
from collections.abc import Callable, Iterator, Mapping

_SECONDS = 2.5
_FEWEST_ROWS = 4
_MOST_GROWTH = 8


class Pace:
    """How much text one kind of work gets through in that time. A fast machine slices nothing."""

    def __init__(self) -> None:
        self._characters = 1_000.0

    def slices(
        self, sizes: Mapping[int, int], advance: Callable[[float], None]
    ) -> Iterator[list[int]]:
        """The keys of `sizes`. `advance` gets the share of the text that is done, between two."""
        waiting = sorted(sizes, key=sizes.__getitem__, reverse=True)  # Alike lengths pad least.
        total, done = sum(sizes.values()), 0
        while waiting:
            taken, size = list[int](), 0
            while waiting and (len(taken) < _FEWEST_ROWS or size < self._characters):
                taken.append(waiting.pop())
                size += sizes[taken[-1]]
            started = time.monotonic()
            yield sorted(taken)
            fitting = size * _SECONDS / max(time.monotonic() - started, 1e-3)
            self._characters = min(fitting, _MOST_GROWTH * max(size, self._characters))
            done += size
            if waiting:
                advance(done / total)
