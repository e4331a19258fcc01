"""From lines in reading order to a document's paragraphs, headings and tables."""

import math
from dataclasses import replace

from antilogy.formats.documents.blocks import UNMARKED_LEVEL, BlockKind, could_be_title
from antilogy.formats.documents.document import Document, DocumentBuilder
from antilogy.formats.documents.pdf.flow import vocabulary, with_whole_words, without_asides
from antilogy.formats.documents.pdf.lines import Line, usual_size
from antilogy.formats.documents.pdf.paragraphs import Typesetting
from antilogy.formats.documents.pdf.tables import Table, split_at_tables
from antilogy.text.layout import ITEM
from antilogy.text.scripts import length_in_print, unspaced_letters

_HEADING_TYPE = 1.1  # Of the body's size.
_DEEPEST_INDENT = 5  # In type sizes.


def assembled(lines: list[Line], asides: set[Line]) -> Document:
    body, moved = without_asides(lines, asides)
    assembler = _Assembler(lines, Typesetting(body))
    assembler.add_all(body, moved)
    return replace(assembler.builder.document(), page_starts=tuple(assembler.page_starts))


def _needs_no_space(before: str, after: str) -> bool:
    """In scripts without spaces between words, whose punctuation is as wide as their letters."""
    is_unspaced = unspaced_letters(before + after)
    return is_unspaced == 2 or (is_unspaced == 1 and length_in_print(before + after) == 4)


class _Assembler:
    def __init__(self, lines: list[Line], typesetting: Typesetting) -> None:
        self.builder = DocumentBuilder()
        self.page_starts: list[tuple[int, int]] = []
        self._typesetting = typesetting
        self._words = vocabulary(lines)
        self._size = usual_size(lines)
        self._is_body_bold = sum(line.is_bold for line in lines) > 0.8 * len(lines)
        self._lead_in_left = math.inf
        larger = {round(line.size) for line in lines if line.size > _HEADING_TYPE * self._size}
        self._levels = {size: level for level, size in enumerate(sorted(larger)[::-1], 1)}

    def add_all(self, lines: list[Line], moved: dict[Line, list[Line]]) -> None:
        """What was moved follows the paragraph that it had cut."""
        for run, table in split_at_tables(lines):
            for paragraph in [run] if table else self._typesetting.paragraphs(run):
                if table:
                    self._add_table(table)
                else:
                    self._add(with_whole_words(paragraph, self._words))
                self.add_all([aside for line in paragraph for aside in moved.get(line, ())], {})

    def _add_table(self, table: Table) -> None:
        rows = []
        for row in table:
            cells, row_start = [], len(self.builder.blocks)
            for cell in row:
                first = len(self.builder.blocks)
                if cell:
                    self._add([cell], " " if first > row_start else "\n\n")
                cells.append(self.builder.cell(first, 1, 1, is_header=False))
            rows.append(cells)
        self.builder.add_table(rows)

    def _add(self, lines: list[Line], separator: str = "\n\n") -> None:
        pieces: list[str] = []
        for line in lines:
            runs_on = not pieces or _needs_no_space(pieces[-1][-1], line.text[0])
            pieces.append(line.text if runs_on else f" {line.text}")
        words = "".join(pieces)
        offset = self.builder.add(words, *self._role(lines, words), separator)
        for line, piece in zip(lines, pieces, strict=True):
            if not self.page_starts or self.page_starts[-1][1] != line.page:
                self.page_starts.append((offset + piece.startswith(" "), line.page))
            offset += len(piece)

    def _role(self, lines: list[Line], words: str) -> tuple[BlockKind, int]:
        size, left = min(line.size for line in lines), min(line.left for line in lines)
        # Browsers draw bullets as shapes, so all that shows of a list is its indent.
        if size < left - self._lead_in_left < _DEEPEST_INDENT * size and not ITEM.match(words):
            return "item", 1
        self._lead_in_left = left if words.endswith(":") else math.inf
        if could_be_title(words) and size > _HEADING_TYPE * self._size:
            return "heading", min(self._levels[round(size)], UNMARKED_LEVEL - 1)
        is_bold = all(line.is_bold for line in lines) and not self._is_body_bold
        return (
            ("heading", UNMARKED_LEVEL) if is_bold and could_be_title(words) else ("paragraph", 0)
        )
