"""Plain text with one statement a line."""

from collections.abc import Iterator, Sequence

from antilogy.formats.tables.cells import Record, is_filled
from antilogy.formats.tables.grid import grid_table
from antilogy.formats.tables.names import DEFAULT_COLUMN, is_familiar
from antilogy.formats.tables.source import Source
from antilogy.formats.tables.table import Table


def read_lines(source: Source, expect: Sequence[str]) -> Table:
    """Every line is a statement, except a first one that is just a familiar column name."""
    first = next(_lines(source), None)
    if first is None:
        raise source.error("it is empty")

    def records() -> Iterator[Record]:
        if not is_familiar(first.cells, expect):
            yield Record(0, [DEFAULT_COLUMN])
        yield from _lines(source)

    return grid_table(source, records, 0)


def _lines(source: Source) -> Iterator[Record]:
    with source.text() as stream:
        for line, text in enumerate(stream, 1):
            if is_filled(text):
                yield Record(line, [text.rstrip("\r\n")])
