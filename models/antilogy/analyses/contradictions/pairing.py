"""Chooses the pairs of passages that are worth reading, so that the work grows with the text."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from typing import Literal, NamedTuple

import numpy as np

from antilogy.analyses.contradictions.stances import Opinion, opposed, opposite_verdicts
from antilogy.analyses.contradictions.versions import Versions
from antilogy.analyses.sources import Place
from antilogy.analyses.vectors import nearest
from antilogy.runtime.sequences import Array

_NEIGHBOURS = 3
_LEAST_COSINE = 0.25

Tie = Literal["version", "alike", "verdicts", "opposed", "near"]
"""Why two passages are paired.

`version` is one sentence before and after a document's revision, and `alike` is nearly the same
sentence in sources that are not versions. `verdicts` and `opposed` take opposite sides.
"""


class Candidate(NamedTuple):
    x: Place
    y: Place
    tie: Tie


_End = tuple[tuple[int, int], int]
"""A passage's position, and the other source of its pair."""


def _ends(x: Place, y: Place) -> list[_End]:
    return [(x.position, y.source), (y.position, x.source)]


class Pairing:
    def __init__(self, places: Sequence[list[Place]], vectors: Array, *, within: bool) -> None:
        self._places, self._vectors, self._within = places, vectors, within
        self._versions = Versions(chain.from_iterable(places))
        # A text that stands in several sources may be paired with anything but itself.
        self._owners = np.array(
            [
                -1 - at if within or copies[0].source != copies[-1].source else copies[0].source
                for at, copies in enumerate(places)
            ]
        )

    def candidates(self, opinions: Sequence[Opinion]) -> Iterator[Candidate]:
        """A sentence that a revision has edited is compared with its own other version alone."""
        everything = np.arange(len(self._places))
        differing = np.flatnonzero([not self._versions.stands_in_all(c[0]) for c in self._places])
        near = self._nearest(everything if self._within else differing, everything)
        alike = self._nearest(differing, differing) if len(differing) < len(everything) else near
        edited = self._aligned(alike)
        yield from edited.values()
        revised = {end for x, y, tie in edited.values() if tie == "version" for end in _ends(x, y)}
        ties: dict[tuple[int, int], Tie] = dict.fromkeys(near, "near")
        if opinions:
            sides = opposed(opinions, self._vectors, self._owners)
            ties |= {(min(pair), max(pair)): "opposed" for pair in sides}
            ties |= dict.fromkeys(opposite_verdicts(opinions, self._places), "verdicts")
        for pair, tie in sorted(ties.items()):
            free = (
                Candidate(x, y, tie)
                for x, y in self._placed(*pair)
                if revised.isdisjoint(_ends(x, y))
                and (x.source == y.source or not self._versions.is_common_ground(x, y))
            )
            yield from islice(free, pair not in edited)

    def _nearest(self, queries: Array, among: Array) -> set[tuple[int, int]]:
        owners, vectors = self._owners, self._vectors
        found = nearest(
            vectors[queries],
            vectors[among],
            _NEIGHBOURS,
            least=_LEAST_COSINE,
            is_barred=lambda block: owners[queries[block], None] == owners[among],
        )
        pairs = ((int(queries[query]), int(among[other])) for query, other, _ in found)
        return {(min(pair), max(pair)) for pair in pairs}

    def _aligned(self, pairs: set[tuple[int, int]]) -> dict[tuple[int, int], Candidate]:
        """The likest first, and no sentence twice with one other source."""
        scored = [
            (likeness, pair, x, y)
            for pair in sorted(pairs)
            for x, y in self._placed(*pair)
            if (likeness := self._versions.edit_likeness(x, y))
        ]
        aligned, taken = {}, set[_End]()
        for _, pair, x, y in sorted(scored, key=lambda found: -found[0]):
            if pair not in aligned and taken.isdisjoint(_ends(x, y)):
                taken.update(_ends(x, y))
                is_version = self._versions.are_versions(x.source, y.source)
                aligned[pair] = Candidate(x, y, "version" if is_version else "alike")
        return aligned

    def _placed(self, first: int, second: int) -> Iterator[tuple[Place, Place]]:
        """Where two texts may be set against each other, each pair in the sources' order."""
        xs, ys = self._places[first], self._places[second]
        for x, y in product(xs[:1] + xs[1:][-1:], ys[:1] + ys[1:][-1:]):
            if x.source != y.source or (self._within and not x.overlaps(y)):
                yield (x, y) if x.position < y.position else (y, x)
