"""Tables out, in flat memory."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from tempfile import TemporaryFile
from types import SimpleNamespace
from typing import BinaryIO, NamedTuple

from antilogy.core.errors import InvalidInputError
from antilogy.core.text import storable
from antilogy.formats.output import BLOCK_BYTES, in_blocks
from antilogy.formats.tables.cells import Cell, cell_text
from antilogy.formats.tables.names import distinct

Rows = Iterable[Sequence[Cell]]

WRITABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".json", ".xlsx")
_SIGN = re.compile("[-=+@＝＋－＠]")
_FORMULA = re.compile(rf"[\t\r]|[\s\ufeff]*{_SIGN.pattern}")
# A spreadsheet that expects another delimiter ignores our quotes: it starts a cell at each of its
# own delimiters, and a row at each line break.
_INNER_CELL = {",": re.compile(r"[^;\t\r\n]+"), "\t": re.compile(r"[^,;\r\n]+")}
# With no function call and no link to another file, a list's item or a signed figure runs nothing.
_HARMLESS = re.compile(r"\s*[-+](?: |[\d.,]+(?![-+*/^\d.,]))[^(|!=]*+!*\s*")
_SIGNED_NUMBER = re.compile(r" *[-+][$€£]?[.,]?[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?%? *")


class Sheet(NamedTuple):
    columns: Sequence[str]
    rows: Rows

    def writable(self) -> "Sheet":
        rows = (list(map(_writable, row)) for row in self.rows)
        return Sheet(list(map(storable, self.columns)), rows)


def table_chunks(
    format: str, columns: Sequence[str], rows: Rows, sheets: Mapping[str, Sheet] | None = None
) -> Iterator[bytes]:
    """`format` is one of `WRITABLE_SUFFIXES`, without its dot. A workbook gets the `sheets` too."""
    first = Sheet(columns, rows).writable()
    if format != "xlsx":
        yield from in_blocks(_pieces(format, *first))
        return
    from antilogy.formats.tables.xlsx_writing import write_xlsx

    with TemporaryFile() as workbook:
        others = {title: sheet.writable() for title, sheet in (sheets or {}).items()}
        write_xlsx(workbook, *first, others)
        workbook.seek(0)
        yield from iter(lambda: workbook.read(BLOCK_BYTES), b"")


def write_table(stream: BinaryIO, suffix: str, columns: Sequence[str], rows: Rows) -> None:
    if suffix.lower() not in WRITABLE_SUFFIXES:
        raise InvalidInputError(
            f"Cannot write a table as {suffix!r}. Use one of {', '.join(WRITABLE_SUFFIXES)}."
        )
    stream.writelines(table_chunks(suffix.lower().removeprefix("."), columns, rows))


def _writable(cell: Cell) -> Cell:
    if isinstance(cell, float) and not math.isfinite(cell):
        return None if math.isnan(cell) else str(cell)
    return storable(cell) if isinstance(cell, str) else cell


def _pieces(format: str, columns: Sequence[str], rows: Rows) -> Iterator[str]:
    if format in ("csv", "tsv"):
        return _delimited("," if format == "csv" else "\t", chain([columns], rows))
    keys = distinct(columns)
    objects = (json.dumps(dict(zip(keys, row, strict=True)), ensure_ascii=False) for row in rows)
    return _array(objects) if format == "json" else (f"{text}\n" for text in objects)


def _delimited(delimiter: str, rows: Rows) -> Iterator[str]:
    yield "\ufeff"  # Without it, Excel reads UTF-8 as Windows-1252.
    line_of = csv.writer(SimpleNamespace(write=str), delimiter=delimiter).writerow
    for row in rows:
        yield line_of([_inert(c, delimiter) if isinstance(c, str) else cell_text(c) for c in row])


def _inert(text: str, delimiter: str) -> str:
    """With an apostrophe wherever a spreadsheet could start a formula."""
    if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text):
        text = f"'{text}"
    return _INNER_CELL[delimiter].sub(_inert_part, text) if _SIGN.search(text, 1) else text


def _inert_part(part: re.Match[str]) -> str:
    is_formula = part.start() and _FORMULA.match(part[0].lstrip('" \t'))
    return f"'{part[0]}" if is_formula and not _HARMLESS.fullmatch(part[0]) else part[0]


def _array(objects: Iterable[str]) -> Iterator[str]:
    yield "["
    for index, text in enumerate(objects):
        yield f",\n{text}" if index else f"\n{text}"
    yield "\n]\n"
