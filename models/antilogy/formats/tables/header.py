"""Which row is the header. A wrong guess would lose rows, so doubt is an error."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from statistics import median_high
from typing import NamedTuple

from antilogy.core.errors import InvalidInputError, Remedy
from antilogy.formats.tables.cells import (
    Cell,
    Record,
    Row,
    cell_text,
    extent,
    figure_columns,
    filled,
    is_figure,
)
from antilogy.formats.tables.labels import read_labels
from antilogy.formats.tables.names import familiarity, folded, is_familiar, is_heading, starts_with
from antilogy.formats.tables.prompts import is_prompt
from antilogy.text.scripts import FULL_STOPS, word_count

HEAD_ROWS = 100
MOST_TITLE_ROWS = 20

# In a single column nothing tells a title from a statement, so few are allowed.
_MOST_LONE_TITLES = 4
_LONGEST_LABEL_WORDS = 4
_FEWEST_REPEATING_ROWS = 4

Fault = Callable[[str, int, Remedy | None], InvalidInputError]


class Header(NamedTuple):
    """With no header, the record is an empty row 0."""

    record: Record
    names: Sequence[str]
    aliases: Sequence[str] = ()
    label_rows: Sequence[int] = ()

    @property
    def last_row(self) -> int:
        return max([self.record.number, *self.label_rows])


NO_HEADER = Header(Record(0, []), [])


def find_header(
    records: Iterable[Record], expect: Sequence[str], stated: int | None, fault: Fault
) -> Header:
    """`records` holds the rows that are not blank, and must hold one."""
    if stated == 0:
        return NO_HEADER
    head = list(islice((record for record in records if record.number >= (stated or 1)), HEAD_ROWS))
    if stated is None:
        return _header(head[_position(head, expect, fault) :])
    if not head or head[0].number != stated:
        raise fault("it is blank or past the end, so it cannot be the header", stated, None)
    return _header(head)


def _header(head: Sequence[Record]) -> Header:
    first, *below = head
    labelled = read_labels(first.cells, [record.cells for record in below])
    if labelled is None:
        return Header(first, [cell_text(cell) for cell in first.cells])
    label_rows = [record.number for record in below[: labelled.label_rows]]
    return Header(first, labelled.names, labelled.aliases, label_rows)


def _position(head: Sequence[Record], expect: Sequence[str], fault: Fault) -> int:
    rows = [record.cells for record in head]
    index = _first_after_titles(rows)
    # A row of labels may hold a usual name, such as `Response`, and must not pass for the header.
    if read_labels(rows[index], rows[index + 1 :]):
        return index
    named = named_header(rows, expect)
    if named is not None and not _is_an_answer(head, named, expect):
        return named
    if index and is_familiar(rows[index - 1], expect):
        if not is_labels(rows[index]):
            return index - 1
        upper, lower = head[index - 1].number, head[index].number
        advice = f"Say which with --header-row {upper} or --header-row {lower}."
        remedy = Remedy("set", advice, "header_row", (upper, lower))
        raise fault("it could be a title or the header", upper, remedy)
    if _is_data(rows[index], rows[index + 1 :]) or _may_be_data(
        rows[index], rows[index + 1 :], expect
    ):
        row = head[index].number
        advice = f"Give --header-row 0 if there is no header, or --header-row {row} if this is it."
        remedy = Remedy("set", advice, "header_row", (0, row))
        raise fault("it looks like data, not a header", row, remedy)
    return index


def _is_an_answer(head: Sequence[Record], index: int, expect: Sequence[str]) -> bool:
    """Whether a lone usual name, such as "Comments", is just one of the answers in a list."""
    cells = head[index].cells
    if index < 2 or len(filled(cells)) > 1 or familiarity(cells, expect)[0]:
        return False
    first, *above = [cell_text(record.cells[filled(record.cells)[0]]) for record in head[:index]]
    if head[index].number > head[index - 1].number + 1:
        return False  # A blank row sets titles apart.
    # A sentence with a figure is more often a note, such as "Exported on 3 May."
    sentences = [text for text in above if _is_sentence(text) and not re.search(r"\d", text)]
    return is_prompt(first) or bool(sentences)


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
    if len(texts) == 1 and texts[0].endswith(FULL_STOPS):
        return not is_prompt(texts[0])
    if any(_heads_options(row, index, below) for index in filled(row)):
        return False
    return any(_is_sentence(text) or _is_too_long_for_a_label(text) for text in texts)


def _may_be_data(row: Row, below: Sequence[Row], expect: Sequence[str]) -> bool:
    """Whether a row of short phrases shows no sign of a header, and is like the rows under it."""
    texts = {index: cell_text(row[index]).strip() for index in filled(row)}
    is_expected = any(starts_with(text, start) for text in texts.values() for start in expect)
    if is_expected or any(is_heading(text) or is_prompt(text) for text in texts.values()):
        return False
    if _width([row, *below]) == 1:
        return True
    if figure_columns(below).intersection(texts):
        return False
    columns = {
        index: [cell_text(cells[index]).strip() for cells in below if len(cells) > index]
        for index in texts
    }
    return any(_is_like(text, columns[index]) for index, text in texts.items())


def _is_like(text: str, column: Sequence[str]) -> bool:
    """It recurs among other values, is an address or a code like them, or is a remark too."""
    shapes = {_shape(cell) for cell in column}
    if _shape(text) in shapes and (len(set(column) - {""}) > 1 or text not in column):
        return True
    return word_count(text) > 1 and not text.istitle() and any(map(_is_sentence, column))


def _shape(text: str) -> str:
    return "@" if "@" in text else re.sub(r"\d+", "0", text)


def _heads_options(row: Row, index: int, below: Sequence[Row]) -> bool:
    """Whether a few values repeat under this cell, and it is not one of them."""
    counts = Counter(folded(cell_text(cells[index])) for cells in below if len(cells) > index)
    del counts[""]
    repeat = counts.total() >= max(_FEWEST_REPEATING_ROWS, 2 * len(counts))
    return len(filled(row)) > 1 and repeat and folded(cell_text(row[index])) not in counts


def _is_too_long_for_a_label(text: str) -> bool:
    return word_count(text) > _LONGEST_LABEL_WORDS and not is_prompt(text)


def _is_sentence(cell: Cell) -> bool:
    """A survey's question or instruction may be long and still be a header."""
    text = cell_text(cell).strip()
    return text.endswith(FULL_STOPS) and word_count(text) > 2 and not is_prompt(text)
