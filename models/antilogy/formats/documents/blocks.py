"""A document's headings, paragraphs, list items and table cells, as offsets into its text."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from antilogy.core.text import Span
from antilogy.text.scripts import FULL_STOPS, final_stop, word_count

BlockKind = Literal["heading", "paragraph", "item", "header", "cell"]

UNMARKED_LEVEL = 10
"""That of a heading known only by its looks. Word's deepest level is 9."""

_LONGEST_TITLE_WORDS = 12
_MOST_COLUMNS = 100  # Bounds the work on a table whose cells claim to span thousands.
_MOST_HEADER_ROWS = 4
_QUANTITY = re.compile(r"(?<!\d)(?!(?:19|20)\d\d\b)\d")  # Any figure but a year.


class Block(NamedTuple):
    """`text[start:end]` is its own words, without a bullet or other markup."""

    kind: BlockKind
    start: int
    end: int
    level: int = 0
    """A heading's level or an item's depth, from 1. A title may be at 0, above every heading."""
    row: tuple[Span, ...] = ()
    """The cells that name a cell's row."""
    column: tuple[Span, ...] = ()


class TableCell(NamedTuple):
    blocks: range
    """The positions of its paragraphs among the document's blocks."""
    width: int = 1
    height: int = 1
    is_header: bool = False


def could_be_title(text: str) -> bool:
    is_short = word_count(text) <= _LONGEST_TITLE_WORDS
    return is_short and final_stop(text) not in FULL_STOPS and any(map(str.isalpha, text))


def mark_table(text: str, blocks: list[Block], rows: Sequence[Sequence[TableCell]]) -> None:
    """Turns a table's paragraphs into named cells, in place, unless it only lays out a page."""
    grid = [row for row in _grid(rows) if any(cell.blocks for cell in row)]
    inner = (blocks[index] for row in rows for cell in row for index in cell.blocks)
    if len(grid) < 2 or max(map(len, grid)) < 2 or any(map(_belongs_to_page, inner)):
        return

    def span(cell: TableCell) -> Span:
        return blocks[cell.blocks[0]].start, blocks[cell.blocks[-1]].end

    def names(cells: Sequence[TableCell]) -> tuple[Span, ...]:
        return tuple(dict.fromkeys(span(cell) for cell in cells if cell.blocks))

    words = [[text[slice(*span(cell))] if cell.blocks else "" for cell in row] for row in grid]
    headers = grid[: _header_rows(grid, words)]
    for number, row in reversed(list(enumerate(grid))):  # A merged cell is named where it starts.
        stub = _stub(row)
        for place, cell in reversed(list(enumerate(row))):
            above = names([header[place] for header in headers if place < len(header)])
            beside = names(stub) if cell not in stub else ()
            for index in cell.blocks:
                start, end = blocks[index].start, blocks[index].end
                if number < len(headers):
                    blocks[index] = Block("header", start, end)
                else:
                    blocks[index] = Block("cell", start, end, row=beside, column=above)


def _belongs_to_page(block: Block) -> bool:
    return block.kind in ("header", "cell") or (
        block.kind == "heading" and block.level < UNMARKED_LEVEL
    )


def _grid(rows: Sequence[Sequence[TableCell]]) -> Iterator[list[TableCell]]:
    """A merged cell stands in every place that it covers."""
    reaching_down: dict[int, tuple[TableCell, int]] = {}
    for number, cells in enumerate(rows):
        places = {place: cell for place, (cell, end) in reaching_down.items() if number < end}
        free = (place for place in range(_MOST_COLUMNS) if place not in places)
        for cell in cells:
            for _, place in zip(range(cell.width), free, strict=False):
                places[place] = cell
                reaching_down[place] = cell, number + cell.height
        yield [
            places.get(place, TableCell(range(0))) for place in range(max(places, default=0) + 1)
        ]


def _header_rows(grid: list[list[TableCell]], words: list[list[str]]) -> int:
    rows = grid[: min(_MOST_HEADER_ROWS, len(grid) - 1)]
    marked = list(takewhile(lambda row: all(c.is_header for c in row if c.blocks), rows))
    if marked:
        return len(marked)
    first, *below = words
    has_corner = grid[0][0].is_header and len(first) > 2  # Then "18–24" may name a column.
    if any(final_stop(name) in FULL_STOPS for name in first) or (
        not has_corner and any(map(_QUANTITY.match, first[1:]))
    ):
        return 0
    if any(cell.width > 1 for cell in grid[0]):  # Its columns are told apart in the next row.
        return min(2, len(rows))
    if len(first) > 2:
        return 1
    # Two columns are often just labels and their values.
    over_figures = all(_QUANTITY.search(row[-1]) for row in below)
    return int(over_figures and not _QUANTITY.search(first[-1]))


def _stub(row: list[TableCell]) -> list[TableCell]:
    """The cells that name a row: the first, and the next if the first covers several rows."""
    return row[: 2 if row[0].height > 1 and len(row) > 2 else 1]
