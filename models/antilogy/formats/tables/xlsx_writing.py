"""A table as an Excel workbook, within Excel's limits."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter

from antilogy.core.errors import InvalidInputError
from antilogy.formats.tables.cells import MOST_COLUMNS, Cell

MOST_ROWS = 1_048_576

_MOST_CHARACTERS = 32_767
_FIRST_SHEET, _LONG_CELLS = "Results", "Long cells"
_CONTINUED = f"… [continued in the sheet {_LONG_CELLS}]"
_MOST_DIGITS = 15
# No leading zero, plus sign or exponent: "007", "+44" and "1e5" may be codes.
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(\.[0-9]+)?")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


_Rows = Iterable[Sequence[Cell]]


def write_xlsx(
    stream: BinaryIO,
    columns: Sequence[str],
    rows: _Rows,
    others: Mapping[str, tuple[Sequence[str], _Rows]],
) -> None:
    """`others` are further sheets. A text that is too long for its cell goes on in one more."""
    book = Workbook(write_only=True)
    try:
        for title, table in {_FIRST_SHEET: (columns, rows), **others}.items():
            _fill(book, title, *table)
    except Exception:
        book.save(io.BytesIO())  # Only saving removes openpyxl's temporary file.
        raise
    book.save(stream)


def _fill(book: Workbook, title: str, columns: Sequence[str], rows: _Rows) -> None:
    sheet = book.create_sheet(title)
    if len(columns) > MOST_COLUMNS:
        raise _beyond(f"A sheet holds {MOST_COLUMNS:,} columns")
    sheet.freeze_panes = "A2"
    prefix = "" if title == _FIRST_SHEET else f"{title}!"
    for number, row in enumerate(chain([columns], rows), 1):
        if number > MOST_ROWS:
            raise _beyond(f"A sheet holds {MOST_ROWS:,} rows")
        write = _text if number == 1 else _cell
        cells = (_fitted(book, cell, prefix, column, number) for column, cell in enumerate(row, 1))
        sheet.append([write(sheet, cell) for cell in cells])


def _fitted(book: Workbook, cell: Cell, prefix: str, column: int, row: int) -> Cell:
    if not isinstance(cell, str) or _fits(cell):
        return cell
    if _LONG_CELLS not in book:
        book.create_sheet(_LONG_CELLS).append(["cell", "continued"])
    first, *rest = _pieces(cell)
    for piece in rest:
        sheet = book[_LONG_CELLS]
        sheet.append([f"{prefix}{get_column_letter(column)}{row}", _text(sheet, piece)])
    return first + _CONTINUED


def _pieces(text: str) -> Iterator[str]:
    while text:
        size = _MOST_CHARACTERS - len(_CONTINUED)
        while not _fits(text[:size] + _CONTINUED):
            size //= 2
        yield text[:size]
        text = text[size:]


def _fits(text: str) -> bool:
    return len(_escaped(text).encode("utf-16-le")) // 2 <= _MOST_CHARACTERS  # As Excel counts.


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _cell(sheet: Any, cell: Cell) -> object:
    if cell is None or isinstance(cell, bool | float) or cell in (0, 1):
        return cell
    text = str(cell)
    number = _PLAIN_NUMBER.fullmatch(text)
    if not number or sum(map(str.isdigit, text)) > _MOST_DIGITS:
        return _text(sheet, text)
    written = WriteOnlyCell(sheet, float(text) if number[1] else int(text))
    # The general format would show 1.10 as 1.1, and a long id with an exponent.
    written.number_format = "0" + re.sub("[0-9]", "0", number[1] or "")
    return written


def _text(sheet: Any, text: Cell) -> object:
    written = WriteOnlyCell(sheet, _escaped(str(text)))
    written.data_type = "s"  # openpyxl takes "=1" for a formula and "#N/A" for an error.
    return written


def _beyond(limit: str) -> InvalidInputError:
    return InvalidInputError(f"This table does not fit .xlsx. {limit}. Write .csv or .jsonl.")
