"""Which character, if any, separates a text file's columns.

`csv.Sniffer` is not used: it takes the commas of prose for delimiters, and fails under a title.
"""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.cells import figure_columns, is_filled
from antilogy.formats.tables.header import HEAD_ROWS, named_header
from antilogy.formats.tables.names import is_familiar

UNDELIMITED = "\x00"  # `InputFile.lines` leaves no NUL, so it splits no line.

_DECLARATION = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
_DELIMITERS = "\t;,|"
_STEADY_SHARE = 0.8


class Dialect(NamedTuple):
    delimiter: str = UNDELIMITED
    padded: bool = False
    declared: bool = False


class Fit(NamedTuple):
    """The evidence for a dialect, strongest first."""

    named: bool
    steadiness: float
    width: int
    dialect: Dialect


def find_dialect(
    file: InputFile, expect: Sequence[str], *, first_row: int = 1, cautious: bool = False
) -> Dialect:
    """If `cautious`, for a file that does not claim to be a table, only strong evidence counts."""
    # The default of 128 KB would refuse long cells. The file's own limit bounds them.
    csv.field_size_limit(2**31 - 1)
    if declaration := _DECLARATION.fullmatch(next(file.lines())):
        return _declared(_head(file, declaration[1], max(first_row, 2)), declaration[1], expect)
    heads = {mark: _head(file, mark, first_row) for mark in _DELIMITERS}
    fits = [fit for mark, head in heads.items() if (fit := _fit(head, mark, expect, cautious))]
    return max(fits, key=lambda fit: fit[:3]).dialect if fits else Dialect()


def _declared(rows: list[list[str]], delimiter: str, expect: Sequence[str]) -> Dialect:
    """A single column has nothing to delimit, whatever the file declares."""
    has_lone_name = bool(rows) and len(rows[0]) == 1 and is_familiar(rows[0], expect)
    is_single = has_lone_name and not _fit(rows, delimiter, expect, cautious=False)
    return Dialect(UNDELIMITED if is_single else delimiter, declared=True)


def _fit(
    rows: list[list[str]], delimiter: str, expect: Sequence[str], cautious: bool
) -> Fit | None:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return None
    header = named_header(rows, expect)
    if header is not None and len(rows[header]) == 1:
        return None
    width = widths.most_common(1)[0][0] if header is None else len(rows[header])
    start = [len(row) for row in rows].index(width) if header is None else header
    share = sum(len(row) == width for row in rows[start:]) / len(rows[start:])
    padded = delimiter != "\t" and all(cell.startswith(" ") for cell in rows[start][1:])
    if header is not None:
        # A statement such as "Text, phone or email" must not pass for a header.
        is_statement = padded and (start > 0 or cautious)
        below = rows[start + 1 :]
        credible = not is_statement or (share == 1 and bool(figure_columns(below)))
    elif cautious:
        credible = delimiter == "\t" and widths[width] == len(rows) and all(r[0] for r in rows)
    elif len(rows[0]) == 1 and is_familiar(rows[0], expect) and delimiter in ",;":
        credible = False
    elif _is_punctuation(rows, delimiter):
        credible = not start and share == 1
    else:
        credible = len(rows[0]) > 1 or share >= _STEADY_SHARE
    fit = Fit(header is not None, widths[width] / len(rows), width, Dialect(delimiter, padded))
    return fit if credible else None


def _is_punctuation(rows: Sequence[Sequence[str]], delimiter: str) -> bool:
    """In prose, a space follows the mark. In a table, it seldom does."""
    spaced = [all(cell.startswith(" ") for cell in row[1:]) for row in rows if len(row) > 1]
    return delimiter != "\t" and spaced[0] and sum(spaced) > len(spaced) / 2


def _head(file: InputFile, delimiter: str, first_row: int) -> list[list[str]]:
    rows = islice(csv.reader(file.lines(), delimiter=delimiter), first_row - 1, None)
    head = islice((row for row in rows if any(map(is_filled, row))), HEAD_ROWS)
    return [[_unquoted(cell) for cell in row] for row in head]


def _unquoted(cell: str) -> str:
    """After a space, as in `"id", "text"`, quotes are still in place."""
    return " " + cell[2:].removesuffix('"') if cell.startswith(' "') else cell
