"""Text with its place on a page."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from antilogy.core.batching import runs
from antilogy.text.scripts import CLOSER, FULL_STOPS, QUESTION_MARKS

GAP = 0.8
"""In type sizes. A wider space may be a margin or a gutter, and not just part two words."""
SINGLE_SPACING, DOUBLE_SPACING = 1.7, 2.7
"""The most that each puts between two baselines, in type sizes."""
SMALL_TYPE = 0.94
"""Of the body's size."""
FOOTNOTE = re.compile(r"(?:[⁰¹²³⁴⁵⁶⁷⁸⁹]+|\d{1,3}|\[\d+\]|[*†‡]) ?[A-Z]")
NUMBER = re.compile(r"[0-9]{1,5}")

_STOPS = "".join((*FULL_STOPS, *QUESTION_MARKS, ":…"))
_FINISHED = re.compile(rf"[{_STOPS}]{CLOSER}*(?:[⁰¹²³⁴⁵⁶⁷⁸⁹⁻,]+|\[[\d,\s–-]+\])?$")


@dataclass(frozen=True, kw_only=True, slots=True)
class Line:
    """A line, or its part between two wide gaps. In points, from the page's top left corner."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    parts: tuple["Line", ...] = field(default=(), compare=False)
    """Those that were joined into it."""

    @property
    def is_finished(self) -> bool:
        """Whether it ends a sentence."""
        return bool(_FINISHED.search(self.text[-80:]))

    @property
    def starts_small(self) -> bool:
        return self.text[0].islower()

    def ends_column(self, following: "Line") -> bool:
        """Whether the following line stands in a new column, or on a new page."""
        return following.page != self.page or following.baseline < self.baseline

    def is_level_with(self, other: "Line") -> bool:
        return abs(self.baseline - other.baseline) < 0.6 * max(self.size, other.size)


@dataclass(frozen=True, kw_only=True)
class Page:
    lines: list[Line]
    height: float
    sideways: list[Line]
    """Text at a right angle to the rest, such as a stamp in the margin or the label of an axis."""
    unmapped: int
    """How many characters may be wrong, because their font does not say which they are."""


def usual_size(lines: Iterable[Line]) -> float:
    """The largest type that sets a good share of the text. Footnotes may outweigh the body."""
    counts: Counter[float] = Counter()
    for line in lines:
        counts[line.size] += len(line.text)
    most = max(counts.values(), default=0)
    return max((size for size, count in counts.items() if count >= most / 3), default=0)


def whole_lines(parts: Iterable[Line]) -> list[Line]:
    """Joins the parts that follow each other from left to right."""
    rows = runs(
        parts, lambda before, after: after.is_level_with(before) and after.left > before.left
    )
    return [
        replace(
            max(row, key=lambda part: len(part.text)),
            text=" ".join(part.text for part in row),
            left=row[0].left,
            right=row[-1].right,
            is_bold=all(part.is_bold for part in row if any(map(str.isalpha, part.text))),
            parts=tuple(row),
        )
        for row in rows
    ]
