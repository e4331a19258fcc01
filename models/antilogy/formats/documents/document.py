"""What reading a document gives."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from io import StringIO

from antilogy.core.text import is_blank, storable
from antilogy.formats.documents.blocks import (
    UNMARKED_LEVEL,
    Block,
    BlockKind,
    TableCell,
    mark_table,
)


@dataclass(frozen=True, kw_only=True)
class Document:
    text: str
    blocks: tuple[Block, ...] = ()
    """Plain text and Markdown have none, since their structure is in the text."""
    page_starts: tuple[tuple[int, int], ...] = ()
    """(offset, page) wherever the page changes. A page recurs where its footnote was moved."""
    warnings: tuple[str, ...] = ()
    """Whole sentences, which name the file."""

    def page_at(self, offset: int) -> int | None:
        """Counted from 1, as a PDF viewer does. Other formats have no fixed pages."""
        index = bisect_right(self.page_starts, offset, key=lambda start: start[0])
        return self.page_starts[index - 1][1] if index else None


class DocumentBuilder:
    """Gathers blocks into one text, with a blank line between them."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._text = StringIO(newline="")
        self._tables: list[Sequence[Sequence[TableCell]]] = []

    def add(
        self, words: str, kind: BlockKind = "paragraph", level: int = 0, separator: str = "\n\n"
    ) -> int:
        """Gives the offset of the words. Blank ones make no block."""
        if is_blank(words):
            return self._text.tell()
        self._text.write(separator if self.blocks else "")
        start = self._text.tell()
        end = start + self._text.write(storable(words.strip()))
        self.blocks.append(Block(kind, start, end, level))
        return start

    def cell(self, first: int, width: int, height: int, is_header: bool) -> TableCell:
        """The blocks from `first` on. A cell in bold is a header too."""
        is_bold = all(block.level == UNMARKED_LEVEL for block in self.blocks[first:])
        return TableCell(range(first, len(self.blocks)), width, height, is_header or is_bold)

    def add_table(self, rows: Sequence[Sequence[TableCell]]) -> None:
        """Its cells' paragraphs have been added already."""
        self._tables.append(rows)

    def document(self) -> Document:
        text = self._text.getvalue()
        for rows in self._tables:
            mark_table(text, self.blocks, rows)
        return Document(text=text, blocks=tuple(self.blocks))
