"""A table as an Excel workbook, within Excel's limits."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from antilogy.core.errors import InvalidInputError
from antilogy.formats.tables.cells import MOST_COLUMNS, Cell

MOST_ROWS = 1_048_576

_MOST_CHARACTERS = 32_767
_MOST_DIGITS = 15
# No leading zero, plus sign or exponent: "007", "+44" and "1e5" may be codes.
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(\.[0-9]+)?")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write_xlsx(stream: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    if len(columns) > MOST_COLUMNS:
        raise _beyond(f"A sheet holds {MOST_COLUMNS:,} columns")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"
    try:
        sheet.append([_text(sheet, name, 1) for name in columns])
        for number, row in enumerate(rows, 2):
            if number > MOST_ROWS:
                raise _beyond(f"A sheet holds {MOST_ROWS:,} rows")
            sheet.append([_cell(sheet, cell, number) for cell in row])
    except Exception:
        book.save(io.BytesIO())  # Only saving removes openpyxl's temporary file.
        raise
    book.save(stream)


def _cell(sheet: Any, cell: Cell, row: int) -> object:
    if cell is None or isinstance(cell, bool | float):
        return cell
    text = str(cell)
    number = _PLAIN_NUMBER.fullmatch(text)
    if not number or sum(map(str.isdigit, text)) > _MOST_DIGITS:
        return _text(sheet, text, row)
    written = WriteOnlyCell(sheet, float(text) if number[1] else int(text))
    # The general format would show 1.10 as 1.1, and a long id with an exponent.
    written.number_format = "0" + re.sub("[0-9]", "0", number[1] or "")
    return written


def _text(sheet: Any, text: str, row: int) -> object:
    escaped = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    length = len(escaped.encode("utf-16-le")) // 2  # As Excel counts.
    if length > _MOST_CHARACTERS:
        raise _beyond(
            f"A cell holds {_MOST_CHARACTERS:,} characters (row {row:,} needs {length:,})"
        )
    written = WriteOnlyCell(sheet, escaped)
    written.data_type = "s"  # openpyxl takes "=1" for a formula and "#N/A" for an error.
    return written


def _beyond(limit: str) -> InvalidInputError:
    return InvalidInputError(f"This table does not fit .xlsx. {limit}. Write .csv or .jsonl.")
