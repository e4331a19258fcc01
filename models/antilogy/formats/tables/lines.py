"""Plain text with one statement a line."""

from collections.abc import Iterator, Sequence

from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.cells import Record, is_filled
from antilogy.formats.tables.grid import grid_contents
from antilogy.formats.tables.header import find_header
from antilogy.formats.tables.names import is_familiar
from antilogy.formats.tables.table import Contents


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
        records(), expect, header_row, lambda cause, line: file.error(cause, f"line {line}")
    )
    return grid_contents(file, header, records(), records)
