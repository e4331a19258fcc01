"""Picks a table's reader by what the file holds, and only then by its suffix."""

import re
from collections.abc import Sequence
from pathlib import Path

from antilogy.formats.tables.delimited import read_delimited
from antilogy.formats.tables.dialects import UNDELIMITED, find_dialect
from antilogy.formats.tables.json_rows import LINES_SUFFIXES, read_json
from antilogy.formats.tables.lines import read_lines
from antilogy.formats.tables.options import TableOptions
from antilogy.formats.tables.sheets import Workbook, read_workbook
from antilogy.formats.tables.source import Kind, Source
from antilogy.formats.tables.table import Contents, Table

_JSON_SUFFIXES = (".json", *LINES_SUFFIXES)
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", *_JSON_SUFFIXES, ".txt")

_COLUMN_NUMBER = re.compile(r"\s*[0-9]{1,3}\s*")
_JSON_START = re.compile(r'\{\s*"[^"]*"\s*:|\[\s*\{|\[\s*"(?:[^"\\]|\\.)*(?:"\s*,|"\s*\]\s*$|$)')


def open_table(
    path: Path,
    *,
    limit: int,
    name: str | None = None,
    expect: Sequence[str] = (),
    options: TableOptions | None = None,
) -> Table:
    """Open and check a table of at most `limit` bytes, packed or unpacked.

    `name` stands in for the path, for its suffix and in messages. `expect` holds the columns as
    the user named them, which help to find the header and the sheet.
    """
    options = options or TableOptions()
    source = Source(path, limit=limit, name=name, encoding=options.encoding)
    # A column's number could match a cell of data, which would then pass for the header.
    names = [name for name in expect if not _COLUMN_NUMBER.fullmatch(name)]
    with source.reading():
        kind = source.kind()
        if kind in ("xlsx", "ods", "old office"):
            contents = read_workbook(source, _workbook(source, kind), names, options)
        elif kind == "text" and not source.is_markup():
            contents = _read_text(source, names, options)._replace(encoding=source.encoding)
        else:
            found = {"pdf": "a PDF", "docx": "a Word document", "text": "HTML or XML"}[kind]
            raise source.error(f"it is {found}, not a table; save it as CSV or .xlsx")
        return Table(source, contents, options.where)


def _workbook(source: Source, kind: Kind) -> Workbook:
    # openpyxl is slow to import, and most tables are text.
    from antilogy.formats.tables.calamine_reading import CalamineBook
    from antilogy.formats.tables.xlsx_reading import OpenpyxlBook, is_strict

    streams = kind == "xlsx" and not is_strict(source)
    return OpenpyxlBook(source) if streams else CalamineBook(source)


def _read_text(source: Source, expect: Sequence[str], options: TableOptions) -> Contents:
    start, said_json = source.start(), source.suffix in _JSON_SUFFIXES
    if _JSON_START.match(start) or (said_json and start.startswith(("[", "{"))):
        return _read_json(source, expect, options)
    if options.sheet is not None:
        raise source.error("it is text, which has no sheets; leave out --sheet")
    cautious = said_json or source.suffix == ".txt"
    dialect = find_dialect(source, expect, first_row=options.header_row or 1, cautious=cautious)
    if not (cautious and dialect.delimiter == UNDELIMITED):
        return read_delimited(source, dialect, expect, options.header_row)
    if said_json and start:
        return _read_json(source, expect, options)
    return read_lines(source, expect, options.header_row)


def _read_json(source: Source, expect: Sequence[str], options: TableOptions) -> Contents:
    if options.header_row is not None:
        raise source.error("it is JSON, which has no header; leave out --header-row")
    return read_json(source, expect, options.sheet)
