"""The workbooks that openpyxl cannot read: .xls, .ods and Strict .xlsx.

calamine holds a whole sheet in memory, and cannot tell a formula that was never calculated from an
empty cell, so it is not used for ordinary .xlsx.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.cells import Cell, Record, is_filled, sheet_cell
from antilogy.formats.tables.header import HEAD_ROWS

_LARGEST_EXACT = 2**53


class CalamineBook:
    def __init__(self, file: InputFile) -> None:
        self._file = file

    def titles(self) -> dict[str, bool]:
        with self._open() as book:
            return {
                sheet.name: sheet.visible == SheetVisibleEnum.Visible
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            }

    def heads(self, titles: Sequence[str]) -> dict[str, list[Record]]:
        return {title: list(islice(self.records(title), HEAD_ROWS)) for title in titles}

    def records(self, title: str) -> Iterator[Record]:
        with self._open() as book:
            sheet = book.get_sheet_by_name(title)
        for number, row in enumerate(sheet.iter_rows() if sheet.start else (), 1):
            cells = [_cell(value) for value in row]
            if any(map(is_filled, cells)):
                yield Record(number, cells)

    def _open(self) -> CalamineWorkbook:
        # Given a path, calamine would go by its suffix.
        with self._file.path.open("rb") as stream:
            try:
                return CalamineWorkbook.from_filelike(stream)
            except CalamineError as error:
                raise self._file.error(
                    "it is a damaged workbook, or an old or encrypted file of another kind; "
                    "save the table as .xlsx or CSV, without a password"
                ) from error


def _cell(value: object) -> Cell:
    """calamine gives whole numbers as floats, and an id must not become 7.0."""
    if isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_EXACT:
        return int(value)
    return sheet_cell(value)
