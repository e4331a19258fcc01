"""What a cell can hold, and what a row looks like."""

import datetime
import json
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from antilogy.core.text import is_blank, storable

Cell = str | int | float | bool | None
Row = Sequence[Cell]

MOST_COLUMNS = 16_384  # Excel's limit.

_LARGEST_EXACT = 2**53
_FIGURE = re.compile(
    r"[-+(]?[$€£]?\d[\d\s.,:/+\-TZ]*[%)]?"
    r"|[\d\s.,/-]{0,14}\d:\d\d(?::\d\d)?(?:\s?[APap]\.?[Mm]\.?)?(?: [A-Z]{2,5}(?:[-+][\d:]+)?)?"
)


class Record(NamedTuple):
    """A row as the file holds it. Rows count from 1, blank ones too, as in a spreadsheet."""

    number: int
    cells: Sequence[Cell]


def cell_text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return "" if cell is None else str(cell)


def json_cell(value: object) -> Cell:
    """An object or a list becomes JSON text."""
    if isinstance(value, str):
        return storable(value) or None
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    return storable(json.dumps(value, ensure_ascii=False))


def sheet_cell(value: object) -> Cell:
    """Dates and times become ISO text. Whole numbers come as floats, and an id must not be 7.0."""
    if isinstance(value, str):
        return (storable(value) if "\0" in value else value) or None
    if isinstance(value, float) and math.isfinite(value):
        return int(value) if value.is_integer() and abs(value) < _LARGEST_EXACT else value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return value if isinstance(value, int) else str(value)


def is_filled(cell: Cell) -> bool:
    return not is_blank(cell) if isinstance(cell, str) else cell is not None


def is_figure(cell: Cell) -> bool:
    """A number, a date or a time, however it is stored."""
    return bool(_FIGURE.fullmatch(cell.strip())) if isinstance(cell, str) else cell is not None


def filled(cells: Sequence[Cell]) -> list[int]:
    """The positions of the cells that hold something."""
    return [index for index, cell in enumerate(cells) if is_filled(cell)]


def extent(cells: Sequence[Cell]) -> int:
    """A row's length without the empty cells at its end."""
    return next((end for end in range(len(cells), 0, -1) if is_filled(cells[end - 1])), 0)


def figure_columns(rows: Sequence[Sequence[Cell]]) -> set[int]:
    """The columns that hold figures and nothing else."""
    kinds = {(index, is_figure(row[index])) for row in rows for index in filled(row)}
    return {index for index, figure in kinds if figure and (index, False) not in kinds}
