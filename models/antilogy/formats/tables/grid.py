"""From rows of cells, in a sheet or a delimited file, to a table."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from antilogy.formats.tables.cells import MOST_COLUMNS, Cell, Record, cell_text, filled
from antilogy.formats.tables.source import Source
from antilogy.formats.tables.table import Table


def grid_table(source: Source, read: Callable[[], Iterator[Record]], header: int) -> Table:
    """Empty margins are cut off. A column with cells and no name stays, under an empty name."""
    used: set[int] = set()
    for record in islice(read(), header, None):
        used.update(filled(record.cells))
    start, stop = min(used), max(used) + 1
    if stop > MOST_COLUMNS:
        raise source.error(f"it has {stop:,} columns, and the limit is {MOST_COLUMNS:,}")

    def cut(cells: Sequence[Cell]) -> list[Cell]:
        row = list(cells[start:stop])
        return row + [None] * (stop - start - len(row))

    def rows() -> Iterator[list[Cell]]:
        return (cut(record.cells) for record in islice(read(), header + 1, None))

    names = next(islice(read(), header, None)).cells
    return Table(source, [cell_text(name) for name in cut(names)], rows)
