"""Columns and frames of pandas and polars as plain values, without importing either."""

import math
from typing import Any

from antilogy.core.errors import InvalidInputError
from antilogy.core.requests import BLANK_CELL
from antilogy.core.text import is_blank

_ITEM_FIELDS = {
    "dichotomy": ("id", "context", "x", "y"),
    "argument-structure": ("id", "text", "propositions", "heads", "threshold"),
    "evidence": ("id", "text"),
    "contradictions": ("id", "text"),
}
_NOT_TEXT = ("id", "ids", "heads", "threshold")


def is_tabular(value: object) -> bool:
    libraries = {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
    return bool(libraries & {"pandas", "polars"}) and hasattr(value, "shape")


def rows_of(table: Any, task: str, field: str) -> list[Any]:
    """A column or a frame, as the list that the task takes in that field."""
    if len(table.shape) == 1:
        return _cells(table, field)
    if field in ("items", "sources"):
        return _items(table, task, field)
    if table.shape[1] != 1:
        names = ", ".join(map(repr, table.columns))
        raise InvalidInputError(f"{field} is a frame with the columns {names}. Give one of them.")
    return _cells(table[table.columns[0]], field)


def _items(frame: Any, task: str, field: str) -> list[dict[str, Any]]:
    """Columns that the task has no use for are left out."""
    fields = _ITEM_FIELDS.get(task, ())
    names = {str(name).lower(): name for name in frame.columns if str(name).lower() in fields}
    if len(names) != sum(str(name).lower() in fields for name in frame.columns) or not names:
        raise InvalidInputError(f"{field} needs columns named from {', '.join(fields)}, each once.")
    columns = [_cells(frame[name], key) for key, name in names.items()]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _cells(column: Any, field: str) -> list[Any]:
    if hasattr(column, "isna"):  # pandas has several missing values, such as NA and NaT.
        column = column.astype(object).where(~column.isna(), None)
    values = column.tolist() if hasattr(column, "tolist") else column.to_list()
    return [_cell(value, field) for value in values]


def _cell(value: Any, field: str) -> Any:
    if isinstance(value, float) and math.isnan(value):
        value = None
    if isinstance(value, float) and value.is_integer():  # A gap turns integers into floats.
        value = int(value)
    if field in _NOT_TEXT or not isinstance(value, str | int | float | None):
        return value
    text = "" if value is None else str(value)
    return BLANK_CELL if field == "statements" and is_blank(text) else text
