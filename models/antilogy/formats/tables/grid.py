"""From rows of cells, in a sheet or a delimited file, to a table's contents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from antilogy.core.provenance import SkipReason
from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.cells import MOST_COLUMNS, Record, extent, filled
from antilogy.formats.tables.header import Header
from antilogy.formats.tables.names import DEFAULT_COLUMN
from antilogy.formats.tables.table import Contents
from antilogy.formats.tables.totals import is_sum_of, labelled_totals, total_label

T = TypeVar("T")


def grid_contents(
    file: InputFile,
    header: Header,
    first_pass: Iterable[Record],
    read: Callable[[], Iterator[Record]],
) -> Contents:
    """Empty margins are cut off. A column with cells and no name stays, under an empty name.

    `first_pass` gives the same rows as `read`, and may check them on the way.
    """
    start, stop = min(filled(header.names), default=MOST_COLUMNS), extent(header.names)
    titles, last, labels = [], header.record, dict[int, str]()
    for last in first_pass:
        if last.number < header.record.number:
            titles.append(last.number)
            continue
        start, stop = min(filled(last.cells[:start]), default=start), max(stop, extent(last.cells))
        if last.number > header.last_row and (label := total_label(last.cells[start:])):
            labels[last.number] = label
    span = range(start, stop)
    if span.stop > MOST_COLUMNS:
        raise file.error(f"it has {span.stop:,} columns, and the limit is {MOST_COLUMNS:,}")

    def records() -> Iterator[Record]:
        top = header.last_row
        return (Record(number, _cut(cells, span, None)) for number, cells in read() if number > top)

    totals: dict[int, SkipReason] = dict.fromkeys(labelled_totals(labels, records), "total")
    above = (cells for number, cells in records() if number < last.number and number not in totals)
    if is_sum_of(_cut(last.cells, span, None), above):
        totals[last.number] = "total"

    return Contents(
        _cut(header.names, span, "") if header.names else _default_names(len(span)),
        records,
        aliases=_cut(header.aliases, span, ""),
        header_row=header.record.number or None,
        title_rows=titles,
        label_rows=header.label_rows,
        left_out=totals,
    )


def _cut(cells: Sequence[T], span: range, padding: T) -> list[T]:
    row = list(cells[span.start : span.stop])
    return row + [padding] * (len(span) - len(row))


def _default_names(count: int) -> list[str]:
    return [DEFAULT_COLUMN] if count == 1 else [f"column {n}" for n in range(1, count + 1)]
