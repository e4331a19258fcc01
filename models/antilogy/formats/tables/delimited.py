"""CSV, TSV and their kin, and plain text with one statement a line."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from statistics import mode

from antilogy.core.errors import InvalidInputError, Remedy
from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.cells import (
    Record,
    Row,
    cell_text,
    extent,
    figure_columns,
    filled,
    is_figure,
    is_filled,
)
from antilogy.formats.tables.dialects import UNDELIMITED, Dialect
from antilogy.formats.tables.grid import grid_contents
from antilogy.formats.tables.header import HEAD_ROWS, Header, find_header
from antilogy.formats.tables.names import is_familiar
from antilogy.formats.tables.table import Contents
from antilogy.formats.tables.totals import total_label
from antilogy.text.layout import ITEM


def read_delimited(
    file: InputFile, dialect: Dialect, expect: Sequence[str], header_row: int | None
) -> Contents:
    def records() -> Iterator[Record]:
        return (record for _, record in _records(file, dialect, header_row))

    def fault(cause: str, row: int, remedy: Remedy | None = None) -> InvalidInputError:
        line = next(
            (line for line, record in _records(file, dialect, header_row) if record.number == row),
            row,
        )
        return file.error(cause, f"line {line}", remedy)

    def checked() -> Iterator[Record]:
        for record in records():
            if record.number > header.last_row and (cause := shape.misfit(record.cells)):
                raise fault(cause, record.number)
            yield record

    if next(records(), None) is None:
        raise file.error("it is empty")
    header = find_header(records(), expect, header_row, fault)
    below = (record.cells for record in records() if record.number > header.last_row)
    shape = _Shape(header, list(islice(below, HEAD_ROWS)), expect)
    return grid_contents(file, header, checked(), records)


def read_lines(file: InputFile, expect: Sequence[str], header_row: int | None) -> Contents:
    """Every line is a statement, except a first one that is just a familiar column name."""

    def records() -> Iterator[Record]:
        for number, text in enumerate(file.lines(), 1):
            if is_filled(text):
                yield Record(number, [text.rstrip("\r\n")])

    first = next(records(), None)
    if first is None:
        raise file.error("it is empty")
    if header_row is None:
        header_row = first.number if is_familiar(first.cells, expect) else 0
    header = find_header(
        records(),
        expect,
        header_row,
        lambda cause, line, remedy: file.error(cause, f"line {line}", remedy),
    )
    return grid_contents(file, header, records(), records)


class _Shape:
    """Tells empty cells left off or added at a row's end from cells that have slipped."""

    def __init__(self, header: Header, rows: Sequence[Row], expect: Sequence[str]) -> None:
        # With no header, the other rows must fit the usual width.
        names = header.names or ["unnamed"] * mode(map(len, rows))
        self._header = header.record.cells
        self._width = len(names)
        self._named = filled(names)
        self._padded = names[self._named[-1]].startswith(" ")
        self._figures = figure_columns([row for row in rows if len(row) > self._named[-1]])
        self._starts_with_text = is_familiar(names[:1], expect)

    def misfit(self, cells: Row) -> str | None:
        if len(self._named) > 1 and cells == self._header:
            return "it repeats the header; remove it"
        if self._has_spilled(cells):
            return self._miscount(cells, "the delimiter")
        if len(cells) <= self._named[-1] and self._is_fragment(cells) and not total_label(cells):
            return self._miscount(cells, "a line break")
        return None

    def _has_spilled(self, cells: Row) -> bool:
        if len(cells) <= self._named[-1] + 1:
            return False
        last = extent(cells) - 1
        is_long, is_unnamed = len(cells) > self._width, last > self._named[-1]
        # What follows the comma of a sentence starts with a space.
        is_clause = last > 0 and not self._padded and cell_text(cells[last]).startswith(" ")
        if is_unnamed:
            return is_long or is_clause
        return is_long and is_clause and " " in cell_text(cells[last - 1]).strip()

    def _is_fragment(self, cells: Row) -> bool:
        if not all(is_figure(cells[index]) for index in self._figures.intersection(filled(cells))):
            return True
        return len(cells) == 1 and not (self._starts_with_text or 0 in self._figures)

    def _miscount(self, cells: Row, culprit: str) -> str:
        return (
            f"it has {len(cells)} {'cell' if len(cells) == 1 else 'cells'}, and the header has "
            f"{self._named[-1] + 1}; put double quotes around a cell that holds {culprit}, "
            "or remove the line if it is not a row"
        )


def _records(
    file: InputFile, dialect: Dialect, header_row: int | None
) -> Iterator[tuple[int, Record]]:
    """Each row that is not blank, after the number of the line on which it starts."""
    lines = file.lines()
    # Rows above a stated header may hold anything, so their quotes are not checked.
    titles = csv.reader(lines, delimiter=dialect.delimiter)
    above = [(titles.line_num, cells) for cells in islice(titles, (header_row or 1) - 1)]
    rest = _parsed(file, lines, dialect, titles.line_num + 1)
    for number, (line, cells) in enumerate(chain(above, rest), 1):
        if any(map(is_filled, cells)) and not (dialect.declared and line == 1):
            yield line, Record(number, [cell or None for cell in cells])


def _parsed(
    file: InputFile, stream: Iterator[str], dialect: Dialect, line: int
) -> Iterator[tuple[int, list[str]]]:
    """In a file that was saved without quoting, a double quote is just a part of the text."""
    taken: list[str] = []
    put_back: deque[str] = deque()
    width = 0

    def take() -> str:
        taken.append(put_back.popleft() if put_back else next(stream, ""))
        return taken[-1]

    while True:
        taken.clear()
        reader = csv.reader(
            iter(take, ""),
            delimiter=dialect.delimiter,
            skipinitialspace=dialect.padded,
            strict=True,
        )
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if not _is_unquoted(list(filter(None, taken)), dialect, width):
                raise file.error(
                    "a cell opens a double quote and does not end where the quote closes; "
                    'put quotes around the whole cell, and write each one inside it as ""',
                    f"line {line}",
                ) from error
            cells = None
        if not taken[0]:
            return
        if cells is None or (len(taken) > 1 and _are_rows(taken, dialect.delimiter, width)):
            put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].rstrip("\r\n").split(dialect.delimiter)
        yield line, cells
        line, width = line + len(taken), len(cells) or width


def _is_unquoted(lines: Sequence[str], dialect: Dialect, width: int) -> bool:
    """TSV and lists are often saved with no quoting, so `"Free" parking` means what it says."""
    if dialect.delimiter == "\t":
        return len(lines) == 1 or _are_rows(lines, "\t", width)
    return dialect.delimiter == UNDELIMITED and len(lines) == 1 and lines[0].count('"') % 2 == 0


def _are_rows(lines: Sequence[str], delimiter: str, width: int) -> bool:
    """Whether each of the lines that a quote would join into one cell is a row by itself."""
    rows = [line.split(delimiter) for line in lines if line.strip()]
    if len(rows) < 2 or min(map(len, rows)) < 2:
        return False
    keys = [row[0] for row in rows]
    if any(not key.strip() or ITEM.match(f"{key} ") for key in keys[1:]):  # A list in a cell.
        return False
    if delimiter == "\t" and all(len(row) == width for row in rows):
        return True
    # Text often holds a comma, so the lines must start with ids or times that count up.
    is_one_shape = len({re.sub(r"\d+", "0", key) for key in keys}) == 1
    numbers = [[int(digits) for digits in re.findall(r"\d{1,20}", key)] for key in keys]
    counts_up = all(before < after for before, after in pairwise(numbers))
    return is_one_shape and counts_up and (len(rows) > 2 or numbers[1][-1] == numbers[0][-1] + 1)
