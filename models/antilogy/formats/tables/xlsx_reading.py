"""Excel workbooks, a row at a time."""

import re
import warnings
import zipfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell.read_only import EMPTY_CELL

from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.cells import Cell, Record, is_filled, sheet_cell
from antilogy.formats.tables.header import HEAD_ROWS
from antilogy.formats.tables.xlsx_writing import MOST_ROWS

_STRICT_NAMESPACE = b"http://purl.oclc.org/ooxml/spreadsheetml/main"
# Excel's escapes for control characters, which openpyxl leaves in place.
_ESCAPE = re.compile("_x(000[1-9A-F]|001[0-9A-F]|005F|FFF[EF])_")


class OpenpyxlBook:
    def __init__(self, file: InputFile) -> None:
        self._file = file

    def titles(self) -> dict[str, bool]:
        with _workbook(self._file, values=True) as book:
            return {sheet.title: sheet.sheet_state == "visible" for sheet in book.worksheets}

    def heads(self, titles: Sequence[str]) -> dict[str, list[Record]]:
        with _workbook(self._file, values=True) as book:
            rows = {title: _filled_rows(self._file, book[title], strict=False) for title in titles}
            return {title: list(islice(each, HEAD_ROWS)) for title, each in rows.items()}

    def records(self, title: str) -> Iterator[Record]:
        with _workbook(self._file, values=True) as book:
            yield from _filled_rows(self._file, book[title], strict=True)


def is_strict(file: InputFile) -> bool:
    """Whether it is Strict Open XML, in which openpyxl finds no sheets."""
    with zipfile.ZipFile(file.path) as archive:
        return _STRICT_NAMESPACE in archive.read("xl/workbook.xml")


@contextmanager
def _workbook(file: InputFile, *, values: bool) -> Iterator[Workbook]:
    # Given a path, openpyxl would go by its suffix.
    with file.path.open("rb") as stream:
        # It warns of every feature that it could not save again, and nothing is saved.
        warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
        book = load_workbook(stream, read_only=True, data_only=values, keep_links=False)
        with closing(book):
            yield book


def _filled_rows(file: InputFile, sheet: Any, *, strict: bool) -> Iterator[Record]:
    with closing(_formula_rows(file, sheet.title)) as formula_rows:
        for number, row in _numbered(file, sheet):
            # A formula that was never calculated looks like an empty cell. The formulas cost a
            # second parse, which starts only when there is such a cell to ask about.
            if strict and any(map(_is_valueless, row)):
                formulas = next(cells for at, cells in formula_rows if at == number)
                _check_calculated(file, sheet.title, row, formulas)
            cells = [_cell(cell.value) for cell in row]
            if any(map(is_filled, cells)):
                yield Record(number, cells)


def _formula_rows(file: InputFile, title: str) -> Generator[tuple[int, Sequence[Any]], None, None]:
    with _workbook(file, values=False) as book:
        yield from _numbered(file, book[title])


def _numbered(file: InputFile, sheet: Any) -> Iterator[tuple[int, Sequence[Any]]]:
    sheet.reset_dimensions()  # Some programs state too few rows, and the rest would be lost.
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > MOST_ROWS:
            raise file.error(f"it has more rows than Excel's {MOST_ROWS:,}")
        yield number, row


def _is_valueless(cell: Any) -> bool:
    return cell is not EMPTY_CELL and cell.value is None and cell.data_type == "n"


def _check_calculated(
    file: InputFile, title: str, row: Sequence[Any], formulas: Sequence[Any]
) -> None:
    for cell, formula in zip(row, formulas, strict=True):
        if _is_valueless(cell) and formula.data_type == "f":
            raise file.error(
                "its formula was never calculated; open the file in a spreadsheet and save it",
                f"sheet {title!r}, cell {cell.coordinate}",
            )


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        value = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
    return sheet_cell(value)
