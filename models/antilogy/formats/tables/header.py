"""Which row is the header. A wrong guess would lose rows, so doubt is an error."""

from collections.abc import Callable, Sequence
from statistics import median_high

from antilogy.core.errors import InvalidInputError
from antilogy.formats.tables.cells import (
    Cell,
    Record,
    cell_text,
    extent,
    figure_columns,
    filled,
    is_figure,
)
from antilogy.formats.tables.names import familiarity, is_familiar

HEAD_ROWS = 100
MOST_TITLE_ROWS = 20

# In a single column nothing tells a title from a statement, so few are allowed.
_MOST_LONE_TITLES = 4
_LONGEST_LABEL_WORDS = 4

Row = Sequence[Cell]
Fault = Callable[[str, int], InvalidInputError]


def find_header(head: Sequence[Record], expect: Sequence[str], fault: Fault) -> int:
    """The header's position among the first rows that are not blank."""
    rows = [record.cells for record in head]
    named = named_header(rows, expect)
    if named is not None:
        return named
    index = _first_after_titles(rows)
    if index and is_familiar(rows[index - 1], expect):
        if not is_labels(rows[index]):
            return index - 1
        raise fault(
            "it could be a title or the header; remove the title, or name every column",
            head[index - 1].line,
        )
    if _is_data(rows[index], rows[index + 1 :]):
        raise fault(
            "it looks like data, not a header; add a first row that names the columns, such as "
            "'text', or if it is the header, name one of its columns with --column",
            head[index].line,
        )
    return index


def named_header(rows: Sequence[Row], expect: Sequence[str]) -> int | None:
    """The row that holds familiar names and has only titles above it."""
    counts = [len(filled(row)) for row in rows]
    ranks = {}
    for index, row in enumerate(rows[: MOST_TITLE_ROWS + 1]):
        expected, usual = familiarity(row, expect)
        if not (expected or usual):
            continue
        above = max((1 if _is_note(rows[i]) else counts[i] for i in range(index)), default=0)
        if counts[index] > 1:
            plausible = not index or (above < counts[index] and (expected > 0 or is_labels(row)))
        else:
            alone = expected > 0 or extent(row) >= _width(rows[index:])
            plausible = alone and max(counts[: index + 1]) == 1 and index <= _MOST_LONE_TITLES
        if plausible:
            ranks[index] = (expected, counts[index] > 1)
    return max(ranks, key=ranks.__getitem__, default=None)


def is_labels(row: Row) -> bool:
    return not any(is_figure(cell) or _is_sentence(cell) for cell in row)


def _width(rows: Sequence[Row]) -> int:
    return median_high(map(extent, rows))


def _first_after_titles(rows: Sequence[Row]) -> int:
    for index, row in enumerate(rows[: min(MOST_TITLE_ROWS + 1, len(rows) - 1)]):
        if not _is_title(row, _width(rows[index + 1 :])):
            return index
    # Nothing but titles above the last row: that is a header over no rows, if it is the widest.
    return len(rows) - 1 if len(rows) <= MOST_TITLE_ROWS + 1 else 0


def _is_title(row: Row, width: int) -> bool:
    return extent(row) < width and (len(filled(row)) == 1 or _is_note(row))


def _is_note(row: Row) -> bool:
    """A label and its value, such as `Exported, 2024-05-01`."""
    cells = [row[index] for index in filled(row)]
    return len(cells) == 2 and (cell_text(cells[0]).endswith(":") or is_figure(cells[1]))


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    over_figures = [row[index] for index in figure_columns(below).intersection(filled(row))]
    if over_figures:
        return all(map(is_figure, over_figures))
    texts = [cell_text(row[index]).strip() for index in filled(row)]
    if len(texts) == 1 and texts[0].endswith((".", "!")):
        return "?" not in texts[0]
    return any(_is_sentence(text) or _is_too_long_for_a_label(text) for text in texts)


def _is_too_long_for_a_label(text: str) -> bool:
    is_question = "?" in text or text.endswith(":")
    return not is_question and len(text.split()) > _LONGEST_LABEL_WORDS


def _is_sentence(cell: Cell) -> bool:
    """A survey's question may be long and still be a header."""
    text = cell_text(cell).strip()
    return text.endswith((".", "!")) and "?" not in text and len(text.split()) > 2
