"""Picks a table's reader by what the file holds, and only then by its suffix."""

import re
from collections.abc import Sequence
from pathlib import Path

from antilogy.core.errors import AntilogyError
from antilogy.core.provenance import Provenance
from antilogy.formats.documents.transcripts import is_transcript
from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.delimited import read_delimited, read_lines
from antilogy.formats.tables.dialects import UNDELIMITED, find_dialect
from antilogy.formats.tables.json_rows import LINES_SUFFIXES, read_json
from antilogy.formats.tables.messages import read_mails, read_turns
from antilogy.formats.tables.options import NO_HEADER_ROW, NO_SHEET, TableOptions
from antilogy.formats.tables.sheets import read_workbook
from antilogy.formats.tables.table import Contents, Table
from antilogy.formats.tables.workbook import Workbook

_JSON_SUFFIXES = (".json", *LINES_SUFFIXES)
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", *_JSON_SUFFIXES, ".txt")

_WORKBOOKS = ("xlsx", "ods", "old office")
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
    file = InputFile(path, limit=limit, name=name, encoding=options.encoding)
    # A column's number could match a cell of data, which would then pass for the header.
    names = [name for name in expect if not _COLUMN_NUMBER.fullmatch(name)]
    with file.reading():
        file_type = file.file_type()
        if file_type in _WORKBOOKS:
            contents = read_workbook(file, Workbook(file, file_type), names, options)
        elif file_type == "text" and is_transcript(file):
            _refuse_sheet_and_header(file, "a transcript", options)
            contents = read_turns(file)
        elif file_type == "text" and not file.is_markup():
            contents = _read_text(file, names, options)._replace(encoding=file.encoding)
        else:
            found = {"pdf": "a PDF", "docx": "a Word document", "text": "HTML or XML"}[file_type]
            raise file.error(f"it is {found}, not a table; save it as CSV or .xlsx")
        return Table(file, contents, options.where)


def open_mails(files: Sequence[InputFile], options: TableOptions, provenance: Provenance) -> Table:
    """One table, with a row for each e-mail. What could not be read goes into `provenance`."""
    first, *others = files
    name = f"{len(files):,} e-mails" if others else first.name
    together = InputFile(first.path, limit=first.limit, name=name)
    _refuse_sheet_and_header(together, "e-mail", options)
    contents = read_mails(files, provenance)
    if next(contents.records(), None) is None:
        raise together.error("none of the files is an e-mail that can be read")
    return Table(together, contents, options.where)


def holds_table(file: InputFile) -> bool:
    """For a file whose suffix does not say. One that cannot be read holds none."""
    try:
        with file.reading():
            if (file_type := file.file_type()) != "text":
                return file_type in _WORKBOOKS
            is_json = bool(_JSON_START.match(file.start()))
            return is_json or find_dialect(file, (), cautious=True).delimiter != UNDELIMITED
    except AntilogyError:
        return False


def _refuse_sheet_and_header(file: InputFile, kind: str, options: TableOptions) -> None:
    if options.sheet is not None:
        raise file.error(f"it is {kind}, which has no sheets", remedy=NO_SHEET)
    if options.header_row is not None:
        raise file.error(f"it is {kind}, which has no header", remedy=NO_HEADER_ROW)


def _read_text(file: InputFile, expect: Sequence[str], options: TableOptions) -> Contents:
    start, said_json = file.start(), file.suffix in _JSON_SUFFIXES
    if _JSON_START.match(start) or (said_json and start.startswith(("[", "{"))):
        return _read_json(file, expect, options)
    if options.sheet is not None:
        raise file.error("it is text, which has no sheets", remedy=NO_SHEET)
    cautious = said_json or file.suffix == ".txt"
    dialect = find_dialect(file, expect, first_row=options.header_row or 1, cautious=cautious)
    if not (cautious and dialect.delimiter == UNDELIMITED):
        return read_delimited(file, dialect, expect, options.header_row)
    if said_json and start:
        return _read_json(file, expect, options)
    return read_lines(file, expect, options.header_row)


def _read_json(file: InputFile, expect: Sequence[str], options: TableOptions) -> Contents:
    if options.header_row is not None:
        raise file.error("it is JSON, which has no header", remedy=NO_HEADER_ROW)
    return read_json(file, expect, options.sheet)
