"""What calamine does not tell of a sheet: hidden rows, errors, and formulas without a value."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from functools import reduce
from operator import itemgetter
from typing import NamedTuple
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import xlrd

from antilogy.formats.input_file import FileType, InputFile
from antilogy.formats.office import attribute, linked_parts

_MOST_ROWS = 2**20
_BYTES_A_CELL = 8  # Of the size limit. A filled cell takes more than that in the file.

# A sheet's XML is searched and not parsed, which would take ten times as long as reading it.
_PREFIX = rb"(?:\w+:)?"
_ROW = re.compile(rb"<%brow\b([^<>]*)>" % _PREFIX)
_HIDDEN = re.compile(rb"""\bhidden=["'](?:1|true)""")
_NUMBER = re.compile(rb"""\br=["'](\d+)""")
_PLACE = re.compile(rb"""r=["']([A-Z]+)(\d+)["'][^<>/]*+>""")  # Of a cell that is not empty.
_FAR_PLACE = re.compile(rb"""r=["'][A-Z](?:[A-Z]{2}|[A-Z]?\d{5})""")  # Past ZZ9999.
_FORMULA = rb"<%bf\b[^<>]*+>(?:[^<]*+</%bf>)?\s*" % (_PREFIX, _PREFIX)
_UNCALCULATED = re.compile(
    rb"<%bc\b(?![^<>]*\bt=.str)([^<>]*+>)\s*%b(?:<%bv ?/>|<%bv></%bv>)?\s*</"
    % (_PREFIX, _FORMULA, _PREFIX, _PREFIX, _PREFIX)
)
_ERROR = re.compile(
    rb"""<%bc\b(?=[^<>]*\bt=["']e["'])([^<>]*+>)\s*(?:%b)?<%bv>([^<]*)"""
    % (_PREFIX, _FORMULA, _PREFIX)
)


class SheetDetails(NamedTuple):
    hidden_rows: Set[int]
    errors: Mapping[int, Mapping[int, str]] = {}
    """Such as #N/A, by the row's number and then the column's index."""
    uncalculated: str | None = None
    """The first cell whose formula has no saved value, such as B2. It would pass for empty."""


def sheet_details(file: InputFile, file_type: FileType, title: str) -> SheetDetails:
    if file_type == "old office":
        return SheetDetails(_hidden_in_xls(file, title))
    with ZipFile(file.path) as archive:
        if file_type == "ods":
            return SheetDetails(set(_hidden_in_ods(archive.read("content.xml"), title)))
        sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        link = next(attribute(sheet, "id") for sheet in sheets if sheet.get("name") == title)
        xml = archive.read(linked_parts(archive, "xl/workbook.xml", "worksheet")[link])
    _check_extent(file, title, xml)
    return SheetDetails(set(_hidden_in_xlsx(xml)), _errors(xml), _uncalculated(xml))


def _check_extent(file: InputFile, title: str, xml: bytes) -> None:
    """calamine keeps every cell up to the last that is filled, however many are empty."""
    if not _FAR_PLACE.search(xml):
        return
    rows = max(map(int, map(itemgetter(2), _PLACE.finditer(xml))), default=0)
    last = max(set(map(itemgetter(1), _PLACE.finditer(xml))), key=_column_number, default=b"A")
    if rows > _MOST_ROWS or rows * _column_number(last) * _BYTES_A_CELL > file.limit:
        raise file.error(
            f"its cells reach to row {rows:,} and column {last.decode()}, which is too large an "
            "area; delete the stray cells, or save it as CSV",
            f"sheet {title!r}",
        )


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _uncalculated(xml: bytes) -> str | None:
    if not (b"<f" in xml or b":f" in xml) or not (cell := _UNCALCULATED.search(xml)):
        return None
    place = _PLACE.search(cell[1])
    return (place[1] + place[2]).decode() if place else "?"


def _errors(xml: bytes) -> dict[int, dict[int, str]]:
    errors: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for cell in _ERROR.finditer(xml) if b">#" in xml else ():
        if place := _PLACE.search(cell[1]):
            errors[int(place[2])][_column_number(place[1]) - 1] = cell[2].decode()
    return errors


def _hidden_in_xlsx(xml: bytes) -> Iterator[int]:
    number = 0
    for row in _ROW.finditer(xml) if b"hidden=" in xml else ():
        number = int(stated[1]) if (stated := _NUMBER.search(row[1])) else number + 1
        if _HIDDEN.search(row[1]):
            yield number


def _hidden_in_ods(xml: bytes, title: str) -> Iterator[int]:
    tables = fromstring(xml).iterfind(".//{*}table") if b"visibility=" in xml else ()
    number = 1
    for table in tables:
        for row in table.iterfind(".//{*}table-row") if attribute(table, "name") == title else ():
            stop = min(number + int(attribute(row, "number-rows-repeated", "1")), _MOST_ROWS)
            if attribute(row, "visibility", "visible") != "visible":
                yield from range(number, stop)
            number = stop


def _hidden_in_xls(file: InputFile, title: str) -> set[int]:
    log = io.StringIO()  # Its remarks on oddities would go to standard output.
    with xlrd.open_workbook(
        str(file.path), log, formatting_info=True, on_demand=True, ragged_rows=True
    ) as book:
        return {at + 1 for at, row in book.sheet_by_name(title).rowinfo_map.items() if row.hidden}
