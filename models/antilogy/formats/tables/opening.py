"""Picks a table's reader by what the file holds, and only then by its suffix."""

import re
from collections.abc import Sequence
from pathlib import Path

from antilogy.formats.tables.delimited import read_delimited
from antilogy.formats.tables.dialects import UNDELIMITED, find_dialect
from antilogy.formats.tables.json_rows import LINES_SUFFIXES, read_json
from antilogy.formats.tables.lines import read_lines
from antilogy.formats.tables.source import Source
from antilogy.formats.tables.table import Table

_JSON_SUFFIXES = (".json", *LINES_SUFFIXES)
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", *_JSON_SUFFIXES, ".txt")

_JSON_START = re.compile(r'\{\s*"[^"]*"\s*:|\[\s*\{|\[\s*"(?:[^"\\]|\\.)*(?:"\s*,|"\s*\]\s*$|$)')


def open_table(
    path: Path, *, limit: int, name: str | None = None, expect: Sequence[str] = ()
) -> Table:
    """Open and check a table of at most `limit` bytes, packed or unpacked.

    `name` stands in for the path, for its suffix and in messages. `expect` holds column names
    that the caller knows of, which help to find the header and the sheet.
    """
    source = Source(path, limit=limit, name=name)
    with source.reading():
        kind = source.kind()
        if kind == "xlsx":
            from antilogy.formats.tables.xlsx_reading import read_xlsx

            return read_xlsx(source, expect)
        if kind != "text" or source.is_markup():
            found = {"pdf": "a PDF", "docx": "a Word document", "text": "HTML or XML"}[kind]
            raise source.error(f"it is {found}, not a table; save it as CSV or .xlsx")
        return _read_text(source, expect)


def _read_text(source: Source, expect: Sequence[str]) -> Table:
    start, said_json = source.start(), source.suffix in _JSON_SUFFIXES
    if _JSON_START.match(start) or (said_json and start.startswith(("[", "{"))):
        return read_json(source, expect)
    wary = said_json or source.suffix == ".txt"
    dialect = find_dialect(source, expect, wary=wary)
    if wary and dialect.delimiter == UNDELIMITED:
        return read_json(source, expect) if said_json else read_lines(source, expect)
    return read_delimited(source, dialect, expect)
