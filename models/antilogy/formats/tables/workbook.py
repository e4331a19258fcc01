"""A workbook's sheets and their rows. calamine reads .xlsx, .xls and .ods, a sheet at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from antilogy.formats.input_file import FileType, InputFile
from antilogy.formats.tables.cells import Record, is_filled, sheet_cell
from antilogy.formats.tables.sheet_details import SheetDetails, sheet_details


@dataclass(frozen=True)
class Sheet:
    title: str
    cells: CalamineSheet
    details: SheetDetails

    def records(self) -> Iterator[Record]:
        """Its rows that are not blank."""
        if self.cells.end is None:
            return
        width = self.cells.end[1] + 1
        for number, row in enumerate(self.cells.iter_rows(), 1):
            cells = [None] * (width - len(row)) + list(map(sheet_cell, row))
            for column, error in self.details.errors.get(number, {}).items():
                cells[column] = error
            if any(map(is_filled, cells)):
                yield Record(number, cells)


class Workbook:
    def __init__(self, file: InputFile, file_type: FileType) -> None:
        self._file, self._file_type = file, file_type
        # Given a path, calamine would go by its suffix.
        with file.path.open("rb") as stream:
            try:
                self._book = CalamineWorkbook.from_filelike(stream)
            except CalamineError as error:
                raise file.error(
                    "it is a damaged workbook, or an old or encrypted file of another kind; "
                    "save the table as .xlsx or CSV, without a password"
                ) from error

    def titles(self) -> dict[str, bool]:
        """Each sheet's title, in order, and whether the sheet is visible."""
        return {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }

    def sheet(self, title: str) -> Sheet:
        details = sheet_details(self._file, self._file_type, title)  # It may refuse the sheet.
        return Sheet(title, self._book.get_sheet_by_name(title), details)
