"""Sums up a debate in three passes over its statements, holding only a bounded sample of them."""

import heapq
import zlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from antilogy.analyses.polarization.replies import Camp, CampSummary, OpposedPair
from antilogy.analyses.polarization.representatives import Panel, Placed, panels_for
from antilogy.core.batching import batches, grouped
from antilogy.core.records import Fields
from antilogy.core.replies import CAMPS
from antilogy.doge.placement import unpacked
from antilogy.runtime.numerics import unit
from antilogy.text.duplicates import duplicates

REPRESENTATIVES = 5
OPPOSED_PAIRS = 20
# The neutral camp's representatives are divided among its reasons, where the model gives those.
_PANEL_SIZES: dict[str, int] = {"no_side": 2, "off_topic": 2, "no_answer": 1}
_PANEL_SIZES |= dict.fromkeys(CAMPS, REPRESENTATIVES)
_FEW_ADDRESSED = 0.2
BINS = 11
"""Odd, so that stances near zero share the middle bar of a histogram."""
WHOLE = 10**9
"""Fractions are summed in parts of this, so that taking one away leaves no rounding error."""
_REPEATED = 10
_SAMPLE = 1500
_FIRMEST = 100
_COUNTED_AT_ONCE = 256


@dataclass
class _Best:
    """The statements with the highest keys so far."""

    size: int
    _heap: list[tuple[float, int, Placed]] = field(default_factory=list)

    def offer(self, key: float, row: Placed) -> None:
        keep = heapq.heappush if len(self._heap) < self.size else heapq.heappushpop
        keep(self._heap, (key, -row.number, row))

    @property
    def rows(self) -> list[Placed]:
        return [row for *_, row in sorted(self._heap, reverse=True)]


def stance_counts(answer: Fields) -> dict[str, int]:
    """What a statement adds to the counts that `spread` reads, if it speaks to the context."""
    if answer["reason"] not in (None, "no_side"):
        return {}
    camp, stance = answer["camp"], answer["stance"]
    return {f"{camp} bin {bin_of(stance)}": 1, f"{camp} weight": round(WHOLE * abs(stance))}


def spread(counts: Counter[str]) -> Fields:
    """The summary's histograms, and its polarization index."""
    histograms = {camp: [counts[f"{camp} bin {n}"] for n in range(BINS)] for camp in CAMPS}
    histogram = list(map(sum, zip(*histograms.values(), strict=True)))
    weakest = min(counts["for weight"], counts["against weight"]) / WHOLE
    index = 2 * weakest / max(1, sum(histogram))
    return {"histograms": histograms, "histogram": histogram, "polarization": index}


class Camps(NamedTuple):
    summary: CampSummary
    originals: dict[int, int]
    """For each duplicate, the statement that it repeats."""
    representatives: Sequence[int]
    """For each statement in turn, the one that it counts towards."""


def summarise(statements: Callable[[], Iterable[Placed]], context: str = "") -> Camps:
    """Duplicates count in their camp like any statement. Blanks count only as non-answers."""

    def written() -> Iterable[Placed]:
        return (row for row in statements() if row.text)

    originals = duplicates((row.number, _panel_of(row), row.text) for row in written())
    copies = Counter(originals.values())
    samples = {name: _Best(_SAMPLE) for name in _PANEL_SIZES}
    firmest = {camp: _Best(_FIRMEST) for camp in CAMPS}
    repeated = _Best(_REPEATED)
    for row in written():
        if row.number in copies and row.placement.reason != "no_answer":
            repeated.offer(copies[row.number], row)
        if row.number not in originals:
            # A repeatable random sample, in which a much copied text is likelier to be.
            priority = (1 + copies[row.number]) / (1 + zlib.crc32(row.text.encode()))
            samples[_panel_of(row)].offer(priority, row)
            firmest[row.placement.camp].offer(abs(row.placement.stance), row)
    sampled = {name: best.rows for name, best in samples.items() if best.rows}
    panels = panels_for(sampled, _PANEL_SIZES, copies, context)
    stances, representatives = Counter[str](), array("q")
    shortened, knows_relevance = 0, False
    for rows in batches(statements(), _COUNTED_AT_ONCE):
        representatives.extend(_count(rows, panels))
        for row in rows:
            stances.update(stance_counts(vars(row.placement)))
            shortened += row.placement.truncated
            knows_relevance |= bool(row.text) and row.placement.relevance is not None
    summary = CampSummary(
        camps={camp: _camp(camp, panels.values()) for camp in CAMPS},
        addressed=sum(spread(stances)["histogram"]) if knows_relevance else None,
        opposed_pairs=_opposed(firmest["for"].rows, firmest["against"].rows),
        repeated=[row.quoted(1 + copies[row.number]) for row in repeated.rows],
        duplicates=len(originals),
        shortened=shortened,
        **spread(stances),
    )
    return Camps(summary, originals, representatives)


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


def _panel_of(row: Placed) -> str:
    return row.placement.reason or row.placement.camp


def _count(rows: Sequence[Placed], panels: dict[str, Panel]) -> list[int]:
    """The representative that each now counts towards."""
    found = {}
    for name, own in grouped((_panel_of(row), row) for row in rows).items():
        # Only blanks can lack a panel, where there is no worded non-answer.
        found[name] = iter(panels.setdefault(name, Panel(own[:1])).count(own))
    return [next(found[_panel_of(row)]) for row in rows]


def _camp(name: str, panels: Iterable[Panel]) -> Camp:
    own = (panel for panel in panels if panel.members[0].placement.camp == name)
    quoted = [quote for panel in own for quote in panel.representatives()]
    return Camp(count=sum(quote.count for quote in quoted), representatives=quoted)


def _opposed(in_favour: list[Placed], against: list[Placed]) -> list[OpposedPair]:
    """No statement appears twice, or the firmest would be in every pair."""
    if not in_favour or not against:
        return []
    sides = ([row.placement.embedding for row in side] for side in (in_favour, against))
    x, y = (unit(unpacked(side)) for side in sides)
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
