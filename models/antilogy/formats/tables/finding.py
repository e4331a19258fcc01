"""Finds the column that a user means, or says why there is none."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice

from antilogy.core.batching import batches
from antilogy.core.errors import InvalidInputError, Remedy
from antilogy.core.text import listed
from antilogy.formats.tables.cells import Row
from antilogy.formats.tables.columns import Column, exactly_named, numbered, started_by
from antilogy.formats.tables.names import folded

_ROWS_AT_ONCE = 1_000


class ColumnFinder:
    """It needs no file, so it also serves the rows that a job has stored."""

    def __init__(
        self,
        table: str,
        headings: Sequence[str],
        aliases: Sequence[str],
        rows: Callable[[], Iterable[Row]],
    ) -> None:
        self._table, self._rows = table, rows
        counts = Counter(heading.strip() for heading in headings)
        pairs = zip(headings, aliases or [""] * len(headings), strict=True)
        self._columns = [
            Column(index, heading, alias, is_repeated=counts[heading.strip()] > 1)
            for index, (heading, alias) in enumerate(pairs)
        ]

    def named(self, name: str) -> Column:
        """The column with that whole name, in any case."""
        return self._only(exactly_named(self._columns, name), name)

    def column(self, name: str) -> Column:
        """The column with that name, number from 1, dotted path or unique start, in that order."""
        found = exactly_named(self._columns, name) or numbered(self._columns, name)
        return self._only(found or self._at_path(name) or started_by(self._columns, name), name)

    @cached_property
    def _first_rows(self) -> list[Row]:
        return list(islice(self._rows(), _ROWS_AT_ONCE))

    def _error(self, fault: str, remedy: Remedy | None = None) -> InvalidInputError:
        inner = [value.name for column in self._columns for value in column.inner(self._first_rows)]
        names = listed([*(column.heading for column in self._columns), *inner]) or "not named"
        return InvalidInputError(f"{self._table} {fault}. Its columns are {names}.", remedy)

    def _at_path(self, name: str) -> list[Column]:
        outer = [c for c in self._columns if folded(name).startswith(f"{folded(c.heading)}.")]
        # A key may first appear far down the file.
        for rows in batches(self._rows(), _ROWS_AT_ONCE) if outer else ():
            inner = [value for column in outer for value in column.inner(rows, in_lists=True)]
            if found := exactly_named(inner, name):
                return found
        return []

    def _only(self, matches: Sequence[Column], name: str) -> Column:
        if not matches:
            raise self._error(f"has no column {name!r}")
        if len(matches) > 1:
            is_whole = bool(exactly_named(matches, name))
            fault = f"has {len(matches)} columns {'named' if is_whole else 'that start with'}"
            numbers = " or ".join(str(column.index + 1) for column in matches)
            remedy = Remedy("set", f"Give the number of one: {numbers}.", "column")
            raise self._error(f"{fault} {name!r}", remedy)
        return matches[0]
