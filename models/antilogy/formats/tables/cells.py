"""What a cell can hold, and what a row looks like."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from antilogy.core.text import is_blank

Cell = str | int | float | bool | None

MOST_COLUMNS = 16_384  # Excel's limit.

_FIGURE = re.compile(r"[-+(]?[$€£]?\d[\d\s.,:/+\-TZ]*[%)]?")


class Record(NamedTuple):
    """A row as the file holds it, with the number of the line on which it starts."""

    line: int
    cells: Sequence[Cell]


def cell_text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return "" if cell is None else str(cell)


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
    return max(filled(cells), default=-1) + 1


def figure_columns(rows: Sequence[Sequence[Cell]]) -> set[int]:
    """The columns that hold figures and nothing else."""
    kinds = {(index, is_figure(row[index])) for row in rows for index in filled(row)}
    return {index for index, figure in kinds if figure and (index, False) not in kinds}
