"""Finds tables whose rows each fit on a line: lines with wide gaps that stand one under another."""

from collections.abc import Iterator

from antilogy.core.batching import runs
from antilogy.formats.documents.pdf.lines import Line
from antilogy.text.layout import ITEM

Table = list[list[Line | None]]
"""Rows of one length, with None for an empty cell."""


def split_at_tables(lines: list[Line]) -> Iterator[tuple[list[Line], Table | None]]:
    """All the lines in runs, each of which is either prose or one table."""
    rows = runs(lines, lambda above, line: _may_be_row(above) and _may_be_row(line))
    found = ((run, _table(run)) for run in rows)
    for group in runs(found, lambda before, after: not (before[1] or after[1])):
        yield [line for run, _ in group for line in run], group[0][1]


def _may_be_row(line: Line) -> bool:
    """Justified prose has wide gaps too, and so has a list after its bullets."""
    cells = line.parts[bool(ITEM.match(line.text)) :]
    return len(cells) > 1 and not line.starts_small


def _table(lines: list[Line]) -> Table | None:
    if len(lines) < 2:
        return None
    columns = max(reversed(lines), key=lambda line: len(line.parts)).parts
    table: Table = []
    for line in lines:
        cells = {_column_of(part, columns): part for part in line.parts}
        if len(cells) < len(line.parts):
            return None
        table.append([cells.get(place) for place in range(len(columns))])
    return table


def _column_of(part: Line, columns: tuple[Line, ...]) -> int:
    overlaps = [min(part.right, cell.right) - max(part.left, cell.left) for cell in columns]
    return overlaps.index(max(overlaps))
