"""Makes what a report quotes of people's statements safe to send."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from antilogy.analyses.review import Review
from antilogy.analyses.rounds import AnsweredRow
from antilogy.text.masking import masked
from antilogy.text.own_words import own_words

KEYWORD_USES = 7
"""So many of the rows that use a keyword decide whether it is a personal detail."""
_LONGEST = 1000
"""More than any report shows of a statement. As much again is read on either side of a cut."""


@dataclass
class Quoter:
    """It holds the few rows that a report draws on."""

    is_masked: bool
    _texts: dict[int, str] = field(default_factory=dict)
    _pinned: set[int] = field(default_factory=set)

    def add(self, row: AnsweredRow) -> None:
        self._texts[row.number] = own_words(Review.text(row.sent))
        if row.result.get("quote"):
            self._pinned.add(row.number)

    def quotation(self, number: int, excerpt: str | None = None) -> str:
        """A row's own words, or a part of them. One that the reviewer pinned keeps its names."""
        whole = self._texts.get(number, "")
        excerpt = (whole if excerpt is None else excerpt)[:_LONGEST]
        return self._masked(excerpt, whole, names=number not in self._pinned)

    def label(self, text: str) -> str:
        """A group's name or the user's own name for a theme, in which a name is mostly a place."""
        return self._masked(text[:_LONGEST], "", names=False)

    def may_show(self, keyword: str, rows: Iterable[int]) -> bool:
        """Out of its sentence a word does not look like a name, so its uses in the rows decide."""
        uses = filter(None, (keyword_in(self._texts[number], keyword) for number in rows))
        shown = [self._masked(use[0], use.string, start=use.start()) == use[0] for use in uses]
        return 2 * sum(shown) > len(shown) if shown else self._masked(keyword, "") == keyword

    def _masked(self, excerpt: str, whole: str, *, start: int = 0, names: bool = True) -> str:
        if not self.is_masked:
            return excerpt
        if (start := whole.find(excerpt, start)) < 0:
            return masked(excerpt, names=names)
        first, end = max(0, start - _LONGEST), start + len(excerpt)
        return masked(
            whole[first : end + _LONGEST], names=names, start=start - first, end=end - first
        )


def keyword_in(text: str, keyword: str) -> re.Match[str] | None:
    words = "[ -]".join(map(re.escape, keyword.split()))
    return re.search(f"(?<![a-z]){words}(?![a-z])", text, re.IGNORECASE)
