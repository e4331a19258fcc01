"""Chooses the few quotations that stand for a camp, by the subjects that themes are found by."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from antilogy.analyses.polarization.replies import Representative
from antilogy.analyses.subjects import Space
from antilogy.analyses.substance import empty_words
from antilogy.doge.placement import Placement
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array

_CANDIDATES = 200
_SAME_POINT = 0.7
_ANY_LIKENESS, _NOVELTY_POWER = 0.1, 4  # Chosen on ArgKP's training topics.
_FEWEST_WORDS, _FULL_WORDS = 2, 4
_QUOTABLE_CHARACTERS = 400


class Placed(NamedTuple):
    number: int
    text: str
    placement: Placement
    vector: Array
    """The sentence encoder's."""

    def quoted(self, count: int) -> Representative:
        reason = self.placement.reason
        return Representative(index=self.number, text=self.text, count=count, reason=reason)


@dataclass
class Panel:
    """The representatives of a camp, or of the neutrals with one reason."""

    members: list[Placed]
    space: Space | None = None
    points: Array = field(default_factory=lambda: np.empty(0))
    counts: Counter[int] = field(default_factory=Counter)

    def count(self, rows: Sequence[Placed]) -> list[int]:
        """Count each statement towards the nearest member, and give those members' numbers."""
        nearest = [0] * len(rows)
        if self.space and len(self.members) > 1:  # The blanks' panel has one member.
            nearest = (self.space.place(*_unzipped(rows)) @ self.points.T).argmax(-1).tolist()
        self.counts.update(nearest)
        return [self.members[index].number for index in nearest]

    def representatives(self) -> list[Representative]:
        return [self.members[index].quoted(count) for index, count in self.counts.most_common()]


def panels_for(
    samples: Mapping[str, list[Placed]],
    sizes: Mapping[str, int],
    copies: Mapping[int, int],
    context: str,
) -> dict[str, Panel]:
    """One space serves the whole debate. A camp's own would take out its commonest point."""
    if not samples:
        return {}
    texts, vectors = _unzipped([row for sample in samples.values() for row in sample])
    space = Space(texts, vectors, (context, np.zeros_like(vectors[0])))
    return {name: _panel(space, sample, copies, sizes[name]) for name, sample in samples.items()}


def _unzipped(rows: Sequence[Placed]) -> tuple[list[str], Array]:
    return [row.text for row in rows], np.array([row.vector for row in rows])


def _panel(space: Space, sample: list[Placed], copies: Mapping[int, int], size: int) -> Panel:
    """Greedy facility location: each next representative best covers what the others do not."""
    points = space.place(*_unzipped(sample))
    weights = np.array([1 + copies[row.number] for row in sample])
    fitness = _fitness(sample, space)
    candidates = np.argsort(-fitness * weights, kind="stable")[:_CANDIDATES]
    similarity = points[candidates] @ points.T  # (candidates, sample)
    within_camp = unit(points[candidates] - points.mean(0))
    covered, is_new = np.full(len(sample), _ANY_LIKENESS), fitness[candidates] > 0
    chosen: list[int] = []
    while is_new.any() and len(chosen) < size:
        gains = (similarity - covered).clip(0) @ weights * fitness[candidates]
        gains *= (1 - covered[candidates]) ** _NOVELTY_POWER
        best = np.where(is_new, gains, -1).argmax()
        chosen.append(candidates[best])
        covered = np.maximum(covered, similarity[best])
        is_new &= within_camp @ within_camp[best] < _SAME_POINT
        is_new[best] = False
    return Panel([sample[index] for index in chosen], space, points[chosen])


def _fitness(sample: Sequence[Placed], space: Space) -> Array:
    """A good quotation makes a point, is surely of its camp, and is short enough to read.

    A bare cheer gets 0, unless the camp has nothing else.
    """
    ignored = empty_words() | space.setting
    words = np.array([len(space.stems(row.text) - ignored) for row in sample])
    has_point = words >= _FEWEST_WORDS
    fullness = has_point * (words / _FULL_WORDS).clip(max=1) if has_point.any() else 1
    brevity = np.array([min(1, _QUOTABLE_CHARACTERS / len(row.text)) for row in sample]) ** 0.25
    confidence = np.array([row.placement.confidence for row in sample]).clip(0.01)
    fitness: Array = fullness * confidence**2 * brevity
    return fitness
