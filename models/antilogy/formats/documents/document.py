"""What reading a document gives."""

from bisect import bisect_right
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Document:
    text: str
    page_starts: tuple[tuple[int, int], ...] = ()
    """(offset, page) wherever the page changes. A page recurs where its footnote was moved."""
    warnings: tuple[str, ...] = ()
    """Whole sentences, which name the file."""

    def page_at(self, offset: int) -> int | None:
        """Counted from 1, as a PDF viewer does. Other formats have no fixed pages."""
        index = bisect_right(self.page_starts, offset, key=lambda start: start[0])
        return self.page_starts[index - 1][1] if index else None
