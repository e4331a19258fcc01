"""A table's columns, and the ways to name one."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from antilogy.core.text import is_blank
from antilogy.formats.tables.cells import Cell, Row, cell_text, json_cell
from antilogy.formats.tables.markup import shown_text
from antilogy.formats.tables.names import folded, starts_with

_DEEPEST_SEARCH = 6


@dataclass(frozen=True)
class Column:
    """One of a table's columns or, with a `path`, a value inside the JSON that it holds."""

    index: int
    heading: str
    alias: str = ""  # The export's own code for the column, such as Q1.
    path: tuple[str, ...] = ()
    is_repeated: bool = False  # Another column has the same heading.

    @property
    def name(self) -> str:
        """What to call it in a result. No other column of the table has the same."""
        if not self.heading.strip():
            return ".".join([f"column {self.index + 1}", *self.path])
        name = ".".join([self.heading, *self.path])
        return f"{name} (column {self.index + 1})" if self.is_repeated else name

    def cell(self, row: Row) -> Cell:
        if not self.path:
            return row[self.index]
        value = _parsed(row[self.index])
        for key in self.path:
            value = _members(value).get(key)
        return json_cell(value)

    def text(self, row: Row) -> str:
        """The text that the cell shows, which is empty if the cell is blank."""
        return _shown(self.cell(row))

    def texts(self, rows: Sequence[Row]) -> Counter[str]:
        """How often each text occurs. A wide survey's columns mostly hold a few, many times."""
        counts: Counter[str] = Counter()
        for cell, count in Counter(map(self.cell, rows)).items():
            if text := _shown(cell).strip():
                counts[text] += count
        return counts

    def holds_objects(self, rows: Sequence[Row]) -> bool:
        """Whether most of its cells are JSON objects."""
        cells = Counter(map(self.cell, rows))
        objects = sum(count for cell, count in cells.items() if isinstance(_parsed(cell), dict))
        return objects > (len(rows) - cells[None]) / 2

    def inner(self, rows: Sequence[Row], *, in_lists: bool = False) -> list["Column"]:
        """The values inside its JSON objects, in the order of their first appearance."""
        values = (_parsed(self.cell(row)) for row in rows)
        paths = dict.fromkeys(path for value in values for path in _paths(value, in_lists))
        return [replace(self, path=self.path + path) for path in paths]


def exactly_named(columns: Sequence[Column], name: str) -> list[Column]:
    """Case makes no difference, except between columns such as `x` and `X`."""
    alike = [column for column in columns if folded(name) in map(folded, _names(column))]
    return [column for column in alike if name.strip() in map(str.strip, _names(column))] or alike


def numbered(columns: Sequence[Column], name: str) -> list[Column]:
    return [column for column in columns if str(column.index + 1) == name.strip()]


def started_by(columns: Sequence[Column], start: str) -> list[Column]:
    """Whole words go before part of a word."""
    begun = [c for c in columns if any(folded(n).startswith(folded(start)) for n in _names(c))]
    return [c for c in begun if any(starts_with(name, start) for name in _names(c))] or begun


def _shown(cell: Cell) -> str:
    text = shown_text(cell_text(cell))
    return "" if is_blank(text) else text


def _names(column: Column) -> list[str]:
    names = [column.name, ".".join([column.heading, *column.path])]
    return [*names, column.alias] if column.alias and not column.path else names


def _parsed(cell: Cell) -> object:
    if not (isinstance(cell, str) and cell.startswith(("{", "["))):
        return None
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return None


def _members(value: object) -> dict[str, object]:
    if isinstance(value, list):
        return {str(index): item for index, item in enumerate(value)}
    return value if isinstance(value, dict) else {}


def _paths(value: object, in_lists: bool, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if path:
        yield path
    if (in_lists or isinstance(value, dict)) and len(path) < _DEEPEST_SEARCH:
        for key, member in _members(value).items():
            yield from _paths(member, in_lists, (*path, key))
