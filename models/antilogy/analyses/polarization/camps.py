"""Sums up a debate in three passes over its statements, holding only a bounded sample of them."""

import heapq
import zlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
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
# The neutral camp's representatives are divided among its reasons, where the model gives those.
_PANEL_SIZES: dict[str, int] = {"no_side": 2, "off_topic": 2, "no_answer": 1}
_PANEL_SIZES |= dict.fromkeys(CAMPS, REPRESENTATIVES)
_FEW_ADDRESSED = 0.2
BINS = 11
"""Odd, so that stances near zero share the middle bar of a histogram."""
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
    """The representatives of a camp, or of the neutrals with one reason."""

    members: list[Placed]
    centre: Array
    points: Array
    counts: Counter[int] = field(default_factory=Counter)

    def count(self, entry: Placed) -> int:
        """Count a statement towards the member whose point is nearest, and give its number."""
        nearest = 0
        if len(self.members) > 1:  # Blanks have no point, and their panel has one member.
            (point,) = unpacked([entry.placement.point]) - self.centre
            nearest = int((self.points @ point).argmax())
        self.counts[nearest] += 1
        return self.members[nearest].number

    def representatives(self) -> list[Representative]:
        return [_quoted(self.members[index], count) for index, count in self.counts.most_common()]


class Summarised(NamedTuple):
    summary: CampSummary
    originals: dict[int, int]
    """For each duplicate, the statement that it repeats."""
    representatives: Sequence[int]
    """For each statement in turn, the one that it counts towards."""


def summarise(statements: Callable[[], Iterable[Placed]]) -> Summarised:
    """Duplicates count in their camp like any statement. Blanks count only as non-answers."""

    def written() -> Iterable[Placed]:
        return (each for each in statements() if each.text)

    originals = duplicates((each.number, _panel_of(each), each.text) for each in written())
    copies = Counter(originals.values())
    samples = {name: _Best(_SAMPLE) for name in _PANEL_SIZES}
    firmest = {camp: _Best(_FIRMEST) for camp in CAMPS}
    repeated = _Best(_REPEATED)
    for entry in written():
        if entry.number in copies and entry.placement.reason != "no_answer":
            repeated.offer(copies[entry.number], entry)
        if entry.number not in originals:
            # A repeatable random sample, in which a much copied text is likelier to be.
            priority = (1 + copies[entry.number]) / (1 + zlib.crc32(entry.text.encode()))
            samples[_panel_of(entry)].offer(priority, entry)
            firmest[entry.placement.camp].offer(abs(entry.placement.stance), entry)
    panels = {
        name: _panel(best.entries, copies, _PANEL_SIZES[name])
        for name, best in samples.items()
        if best.entries
    }
    weights, representatives = dict.fromkeys(CAMPS, 0.0), array("q")
    histograms, shortened, knows_relevance = {camp: [0] * BINS for camp in CAMPS}, 0, False
    for entry in statements():
        if _panel_of(entry) not in panels:  # A blank, and there is no worded non-answer.
            panels["no_answer"] = _Panel([entry], np.empty(0), np.empty(0))
        representatives.append(panels[_panel_of(entry)].count(entry))
        weights[entry.placement.camp] += abs(entry.placement.stance)
        histogram = histograms[entry.placement.camp]
        histogram[bin_of(entry.placement.stance)] += entry.placement.is_addressed
        shortened += entry.placement.truncated
        knows_relevance |= bool(entry.text) and entry.placement.relevance is not None
    histogram = list(map(sum, zip(*histograms.values(), strict=True)))
    addressed = sum(histogram)
    summary = CampSummary(
        camps={camp: _camp(camp, panels.values()) for camp in CAMPS},
        polarization=2 * min(weights["for"], weights["against"]) / max(1, addressed),
        addressed=addressed if knows_relevance else None,
        opposed_pairs=_opposed(firmest["for"].entries, firmest["against"].entries),
        repeated=[_quoted(each, 1 + copies[each.number]) for each in repeated.entries],
        duplicates=len(originals),
        shortened=shortened,
        histogram=histogram,
        histograms=histograms,
    )
    return Summarised(summary, originals, representatives)


def bin_of(stance: float) -> int:
    return min(max(int((stance + 1) / 2 * BINS), 0), BINS - 1)


def warnings_for(summary: CampSummary, blanks: int = 0) -> list[str]:
    total = sum(camp.count for camp in summary.camps.values()) - blanks
    if blanks and not total:
        return ["Every cell is blank. Check that this is the right column."]
    if summary.addressed is None or summary.addressed >= _FEW_ADDRESSED * total:
        return []
    return [
        f"Only {summary.addressed:,} of the {total:,} statements speak to the context. "
        "Check that it is what people were asked, and read those few before you quote the counts."
    ]


def _panel_of(entry: Placed) -> str:
    return entry.placement.reason or entry.placement.camp


def _quoted(entry: Placed, count: int) -> Representative:
    reason = entry.placement.reason
    return Representative(index=entry.number, text=entry.text, count=count, reason=reason)


def _camp(name: str, panels: Iterable[_Panel]) -> Camp:
    own = (panel for panel in panels if panel.members[0].placement.camp == name)
    quoted = [each for panel in own for each in panel.representatives()]
    return Camp(count=sum(each.count for each in quoted), representatives=quoted)


def _panel(sample: list[Placed], copies: Mapping[int, int], size: int) -> _Panel:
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
    while is_new.any() and len(chosen) < size:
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
