"""Covers a document with runs of propositions that fit the encoder."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from antilogy.ecase.settings import EcaseSettings
from antilogy.runtime.sequences import Array


@dataclass(frozen=True)
class Window:
    start: int
    end: int
    head: int | None = None
    """In the paper's layout, the one target that this window scores."""

    @property
    def members(self) -> Array:
        return np.arange(self.start, self.end)

    def pairs(self, reach: int) -> Array:
        """(sources, targets): which pairs of its propositions the window scores."""
        index = self.members
        distance = np.abs(index[:, None] - index)
        scored: Array = (distance > 0) & (distance <= reach)
        return scored if self.head is None else scored & (index == self.head)


def windows(
    lengths: Sequence[int],
    settings: EcaseSettings,
    heads: Iterable[int] | None = None,
    sections: Sequence[range] = (),
) -> list[Window]:
    """`lengths` counts each proposition's tokens. A lone proposition needs no window."""
    if sections:  # Here even a lone proposition is read, since it may be the thesis.
        return [
            Window(section.start + window.start, section.start + window.end)
            for section in sections
            for window in _shared(lengths[section.start : section.stop], settings) or [Window(0, 1)]
        ]
    if settings.layout == "shared":
        return _shared(lengths, settings)
    found = []
    for head in range(len(lengths)) if heads is None else heads:
        earlier = lengths[max(0, head - settings.window) : head + 1]
        later = lengths[head : head + settings.window + 1]
        found.append(Window(head + 1 - _fitting(earlier[::-1], settings), head + 1, head))
        found.append(Window(head, head + _fitting(later, settings), head))
    return [window for window in found if window.end - window.start > 1]


def _shared(lengths: Sequence[int], settings: EcaseSettings) -> list[Window]:
    """Each window starts in the middle of the one before."""
    found: list[Window] = []
    start = covered = 0
    while covered < len(lengths) > 1:
        end = start + _fitting(lengths[start : start + 2 * settings.window], settings)
        if end > covered:
            found.append(Window(start, end))
            covered = end
        start = (start + end) // 2
    return found


def _fitting(lengths: Sequence[int], settings: EcaseSettings) -> int:
    """How many of these fit, with a marker for each and one closing token."""
    used = np.cumsum(np.asarray(lengths) + 1) + 1
    return int((used <= settings.max_tokens).sum())
