"""Each theme's share of all the rows with text, as the reviewer of a sample would find it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from antilogy.analyses.audit import Estimate, estimate, is_enough, tightened
from antilogy.analyses.themes.tree import ThemeTree


class Reading(NamedTuple):
    """A row that a person has coded or excluded."""

    themes: Iterable[int] | None
    """None if it is excluded."""
    known: int
    """The themes from this id on did not exist then."""
    automatic: Iterable[int]
    """Its themes under the person's layer."""

    def shown(self, tree: ThemeTree) -> "Reading":
        themes = None if self.themes is None else tree.shown(self.themes)
        return Reading(themes, self.known, tree.shown(self.automatic))

    def settles(self, id: int) -> bool:
        return self.themes is None or id < self.known


def estimates(
    tree: ThemeTree,
    sample: Sequence[Reading],
    readings: Iterable[tuple[Reading, int]],
    counts: Counter[int],
    rows: int,
) -> dict[int, Estimate]:
    """`readings` counts all the coded rows, and `counts` each theme's rows, out of so many `rows`.

    A theme that is newer than the sample's labels has no estimate.
    """
    sample = [reading.shown(tree) for reading in sample]
    read = [(reading.shown(tree), count) for reading, count in readings]
    return {
        id: found for id in tree.parents for found in _estimate(id, sample, read, counts[id], rows)
    }


def _estimate(
    id: int, sample: Sequence[Reading], read: Sequence[tuple[Reading, int]], count: int, rows: int
) -> Iterator[Estimate]:
    asked = list(takewhile(lambda row: row.settles(id), sample))
    if not is_enough(kept := np.array([row.themes is not None for row in asked]), rows):
        return
    found = np.array([id in (row.themes or ()) for row in asked])
    predicted = np.array([id in row.automatic for row in asked], float)
    settled, unread, excluded, automatic = 0, rows, 0, count
    for row, size in read:
        coded = id in (row.themes or ())
        automatic += size * ((id in row.automatic) - coded)
        settled += size * (coded and row.settles(id))
        unread -= size * row.settles(id)
        excluded += size * (row.themes is None)
    sampled = estimate(found, kept, predicted, automatic / rows, rows)
    yield tightened(sampled, settled, unread, rows - excluded)
