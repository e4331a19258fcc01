"""Sums up a debate in three passes over its statements, holding only a bounded sample of them."""

import heapq
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from antilogy.core.replies import CAMPS, Camp, CampSummary, OpposedPair, Representative
from antilogy.doge.duplicates import duplicates
from antilogy.doge.placement import Placement, unpacked
from antilogy.runtime.numerics import unit
from antilogy.runtime.sequences import Array

REPRESENTATIVES = 5
OPPOSED_PAIRS = 20
_REPEATED = 10
_SAMPLE = 1500
_CANDIDATES = 200
_FIRMEST = 100
_SAME_POINT = 0.7
_ANY_LIKENESS = 0.2  # Less covers nothing. Chosen on ArgKP's training topics.
_QUOTABLE_CHARACTERS = 400


class Placed(NamedTuple):
    number: int
    text: str
    placement: Placement


@dataclass
class _Best:
    """The entries with the highest keys so far."""

    size: int
    _heap: list[tuple[float, int, Placed]] = field(default_factory=list)

    def offer(self, key: float, entry: Placed) -> None:
        keep = heapq.heappush if len(self._heap) < self.size else heapq.heappushpop
        keep(self._heap, (key, -entry.number, entry))

    @property
    def entries(self) -> list[Placed]:
        return [entry for *_, entry in sorted(self._heap, reverse=True)]


@dataclass
class _Panel:
    """A camp's representatives. Each statement counts for the one whose point is nearest."""

    members: list[Placed]
    centre: Array
    points: Array
    counts: Counter[int] = field(default_factory=Counter)

    def count(self, entry: Placed) -> None:
        (point,) = unpacked([entry.placement.point]) - self.centre
        self.counts[int((self.points @ point).argmax())] += 1

    def camp(self) -> Camp:
        representatives = [
            Representative(index=self.members[i].number, text=self.members[i].text, count=count)
            for i, count in self.counts.most_common()
        ]
        return Camp(count=self.counts.total(), representatives=representatives)


def summarise(statements: Callable[[], Iterable[Placed]]) -> tuple[CampSummary, dict[int, int]]:
    """Also gives each duplicate's original. Duplicates count in their camp like any statement."""
    originals = duplicates((each.number, each.placement.camp, each.text) for each in statements())
    copies = Counter(originals.values())
    samples = {camp: _Best(_SAMPLE) for camp in CAMPS}
    firmest = {camp: _Best(_FIRMEST) for camp in CAMPS}
    repeated = _Best(_REPEATED)
    for entry in statements():
        if entry.number in copies:
            repeated.offer(copies[entry.number], entry)
        if entry.number not in originals:
            luck = (1 + copies[entry.number]) / (1 + zlib.crc32(entry.text.encode()))
            samples[entry.placement.camp].offer(luck, entry)
            firmest[entry.placement.camp].offer(abs(entry.placement.stance), entry)
    panels = {camp: _panel(best.entries, copies) for camp, best in samples.items() if best.entries}
    weights = dict.fromkeys(CAMPS, 0.0)
    for entry in statements():
        panels[entry.placement.camp].count(entry)
        weights[entry.placement.camp] += abs(entry.placement.stance)
    nobody = Camp(count=0, representatives=[])
    camps = {camp: panels[camp].camp() if camp in panels else nobody for camp in CAMPS}
    total = sum(camp.count for camp in camps.values())
    summary = CampSummary(
        camps=camps,
        polarization=2 * min(weights["for"], weights["against"]) / max(1, total),
        opposed_pairs=_opposed(firmest["for"].entries, firmest["against"].entries),
        repeated=[
            Representative(index=each.number, text=each.text, count=1 + copies[each.number])
            for each in repeated.entries
        ],
    )
    return summary, originals


def _panel(sample: list[Placed], copies: Mapping[int, int]) -> _Panel:
    """Greedy facility location: each next representative best covers what the others do not."""
    points = unpacked([each.placement.point for each in sample])
    centre = points.mean(0)  # What the whole camp shares tells no points apart.
    points = unit(points - centre)
    weights = np.array([1 + copies[entry.number] for entry in sample])
    fitness = np.array([_fitness(entry) for entry in sample])
    candidates = np.argsort(-fitness * weights, kind="stable")[:_CANDIDATES]
    similarity = points[candidates] @ points.T  # (candidates, sample)
    covered, is_new = np.full(len(sample), _ANY_LIKENESS), np.ones(len(candidates), bool)
    chosen: list[int] = []
    while is_new.any() and len(chosen) < REPRESENTATIVES:
        gains = (similarity - covered).clip(0) @ weights * fitness[candidates]
        gains *= 1 - covered[candidates]  # Prefer what is unlike those already chosen.
        best = np.where(is_new, gains, -1).argmax()
        chosen.append(candidates[best])
        covered = np.maximum(covered, similarity[best])
        is_new &= similarity[best, candidates] < _SAME_POINT
        is_new[best] = False
    return _Panel([sample[index] for index in chosen], centre, points[chosen])


def _fitness(entry: Placed) -> float:
    """A good quotation is surely of its camp, and short enough to read."""
    brevity: float = min(1, _QUOTABLE_CHARACTERS / len(entry.text)) ** 0.25
    return entry.placement.confidence**2 * brevity


def _opposed(in_favour: list[Placed], against: list[Placed]) -> list[OpposedPair]:
    """No statement appears twice, or the firmest would be in every pair."""
    if not in_favour or not against:
        return []
    x, y = (unit(unpacked([e.placement.embedding for e in side])) for side in (in_favour, against))
    scores = (1 - x @ y.T).clip(0, 2)
    pairs = []
    for _ in range(min(OPPOSED_PAIRS, *scores.shape)):
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        pairs.append(
            OpposedPair(
                x=in_favour[row].number, y=against[column].number, score=scores[row, column]
            )
        )
        scores[row] = scores[:, column] = -1
    return pairs
