"""Excel workbooks."""

import datetime
import math
import re
import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell.read_only import EMPTY_CELL

from antilogy.formats.tables.cells import Cell, Record, is_filled
from antilogy.formats.tables.grid import grid_table
from antilogy.formats.tables.header import HEAD_ROWS, find_header, named_header
from antilogy.formats.tables.names import familiarity, listed
from antilogy.formats.tables.source import Source
from antilogy.formats.tables.table import Table
from antilogy.formats.tables.xlsx_writing import MOST_ROWS

# Excel's escapes for control characters, which openpyxl leaves in place.
_ESCAPE = re.compile("_x(000[1-9A-F]|001[0-9A-F]|005F|FFF[EF])_")


def read_xlsx(source: Source, expect: Sequence[str]) -> Table:
    heads = _heads(source)
    title = _choose_sheet(source, heads, expect)
    header = find_header(
        heads[title], expect, lambda cause, row: source.error(cause, f"sheet {title!r}, row {row}")
    )
    return grid_table(source, lambda: _records(source, title), header)


@contextmanager
def _workbook(source: Source, *, values: bool) -> Iterator[Workbook]:
    # Given a path, openpyxl would go by its suffix.
    with source.path.open("rb") as stream:
        # It warns of every feature that it could not save again, and nothing is saved.
        warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
        book = load_workbook(stream, read_only=True, data_only=values, keep_links=False)
        with closing(book):
            yield book


def _heads(source: Source) -> dict[str, list[Record]]:
    """The first rows of each visible sheet that has any."""
    with _workbook(source, values=True) as book:
        heads = {
            sheet.title: list(islice(_filled_rows(source, sheet, strict=False), HEAD_ROWS))
            for sheet in book.worksheets
            if sheet.sheet_state == "visible"
        }
    return {title: head for title, head in heads.items() if head}


def _choose_sheet(source: Source, heads: dict[str, list[Record]], expect: Sequence[str]) -> str:
    if not heads:
        raise source.error("it is empty")
    ranks = {title: _rank(head, expect) for title, head in heads.items()}
    best = [title for title, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1:
        raise source.error(
            f"the table could be in any of the sheets {listed(best)}; name a column that only "
            "one has with --column, hide the others, or save that sheet alone"
        )
    return best[0]


def _rank(head: Sequence[Record], expect: Sequence[str]) -> tuple[bool, int, bool]:
    header = named_header([record.cells for record in head], expect)
    return len(head) > 1, *familiarity([] if header is None else head[header].cells, expect)


def _records(source: Source, title: str) -> Iterator[Record]:
    with _workbook(source, values=True) as book:
        yield from _filled_rows(source, book[title], strict=True)


def _filled_rows(source: Source, sheet: Any, *, strict: bool) -> Iterator[Record]:
    with closing(_formula_rows(source, sheet.title)) as formula_rows:
        for number, row in _numbered(source, sheet):
            # A formula that was never calculated looks like an empty cell. The formulas cost a
            # second parse, which starts only when there is such a cell to ask about.
            if strict and any(map(_is_valueless, row)):
                formulas = next(cells for at, cells in formula_rows if at == number)
                _check_calculated(source, sheet.title, row, formulas)
            cells = [_cell(cell.value) for cell in row]
            if any(map(is_filled, cells)):
                yield Record(number, cells)


def _formula_rows(source: Source, title: str) -> Generator[tuple[int, Sequence[Any]], None, None]:
    with _workbook(source, values=False) as book:
        yield from _numbered(source, book[title])


def _numbered(source: Source, sheet: Any) -> Iterator[tuple[int, Sequence[Any]]]:
    sheet.reset_dimensions()  # Some programs state too few rows, and the rest would be lost.
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > MOST_ROWS:
            raise source.error(f"it has more rows than Excel's {MOST_ROWS:,}")
        yield number, row


def _is_valueless(cell: Any) -> bool:
    return cell is not EMPTY_CELL and cell.value is None and cell.data_type == "n"


def _check_calculated(
    source: Source, title: str, row: Sequence[Any], formulas: Sequence[Any]
) -> None:
    for cell, formula in zip(row, formulas, strict=True):
        if _is_valueless(cell) and formula.data_type == "f":
            raise source.error(
                "its formula was never calculated; open the file in a spreadsheet and save it",
                f"sheet {title!r}, cell {cell.coordinate}",
            )


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value) or None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    if value is None or isinstance(value, int):
        return value
    return value if isinstance(value, float) and math.isfinite(value) else str(value)
