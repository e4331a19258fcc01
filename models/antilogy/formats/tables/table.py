"""An open table: its rows, its columns by name or content, and what was left out."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, get_args

from antilogy.core.errors import InvalidInputError
from antilogy.core.provenance import SkippedRows, SkipReason, TableSummary
from antilogy.core.text import listed, storable
from antilogy.formats.input_file import InputFile
from antilogy.formats.tables.cells import Cell, Record, Row
from antilogy.formats.tables.choosing import text_candidates
from antilogy.formats.tables.columns import Column
from antilogy.formats.tables.conditions import Condition, meets, parse_condition
from antilogy.formats.tables.finding import ColumnFinder
from antilogy.formats.tables.options import choose

_SAMPLE_ROWS = 1_000


class Contents(NamedTuple):
    """What a reader found in a file. Each of the records is as long as `columns`."""

    columns: list[str]
    records: Callable[[], Iterator[Record]]
    aliases: Sequence[str] = ()
    sheet: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    title_rows: Sequence[int] = ()
    label_rows: Sequence[int] = ()
    sheets: Sequence[str] = ()
    left_out: Mapping[int, SkipReason] = {}
    """The records, by number, that are nobody's answer."""
    text_column: str | None = None
    """Where the format itself says which that is."""


class _Tally(NamedTuple):
    rows: int
    sample: list[Row]
    skipped: list[SkippedRows]


class Table(ColumnFinder):
    """Every row has been read once already, so a fault shows before any work is done."""

    def __init__(self, file: InputFile, contents: Contents, where: Sequence[str] = ()) -> None:
        self.name = file.name
        self.columns, self.sheets = contents.columns, contents.sheets
        self._file = file
        self._contents = contents
        super().__init__(
            self.name,
            self.columns,
            contents.aliases,
            lambda: (
                record.cells for record in self._records() if record.number not in contents.left_out
            ),
        )
        self._conditions: list[Condition] = [
            parse_condition(text, self.columns, self.column) for text in where
        ]
        if where and next(self.records(), None) is None:
            raise InvalidInputError(f"No row of {self.name} has {' and '.join(where)}.")

    def rows(self) -> Iterator[list[Cell]]:
        """Read the file anew. Each row is as long as `columns`, and its cells are unchanged."""
        return (list(record.cells) for record in self.records())

    def records(self) -> Iterator[Record]:
        """The same rows, each with its number in the file."""
        return (record for record in self._records() if not self._why_skipped(record))

    @property
    def sample(self) -> list[Row]:
        return self._tally.sample

    def every_column(self) -> list[Column]:
        """A column of JSON objects gives way to the values inside them."""
        rows, found = self._first_rows, list[Column]()
        for column in self._columns:
            inner = column.inner(rows) if column.holds_objects(rows) else []
            found += [value for value in inner if not value.holds_objects(rows)] or [column]
        return found

    def text_columns(self, names: Sequence[str] = ()) -> list[Column]:
        """The named columns, each once, or else the one that plainly holds the statements."""
        if not names and self._contents.text_column:
            return [self.named(self._contents.text_column)]
        if not names:
            return [self._choose(self._columns)]
        columns = [self.column(name) for name in names]
        return list(dict.fromkeys(map(self._text_inside, columns)))

    def summary(self, columns: Sequence[Column] = ()) -> TableSummary:
        return TableSummary(
            file=storable(self.name),
            sheet=self._contents.sheet and storable(self._contents.sheet),
            encoding=self._contents.encoding,
            header_row=self._contents.header_row,
            columns=[storable(column.name) for column in columns],
            rows=self._tally.rows,
            skipped=self._tally.skipped,
            aliases=[storable(alias) for alias in self._contents.aliases],
        )

    def _records(self) -> Iterator[Record]:
        with self._file.reading():
            yield from self._contents.records()

    def _why_skipped(self, record: Record) -> SkipReason | None:
        is_unmet = self._conditions and not meets(record.cells, self._conditions)
        return self._contents.left_out.get(record.number, "where" if is_unmet else None)

    @cached_property
    def _tally(self) -> _Tally:
        """One pass counts the rows and draws a sample from all of them, the same every time."""
        skipped = {reason: SkippedRows(reason=reason) for reason in get_args(SkipReason)}
        skipped["title"].add(self._contents.title_rows)
        skipped["label"].add(self._contents.label_rows)
        last = max([self._contents.header_row or 0, *self._contents.label_rows])
        seen, sample, chance = 0, list[Row](), random.Random(0)
        for record in self._records():
            number, cells = record
            if number > last + 1:
                skipped["blank"].add(range(last + 1, number))
            last = number
            if reason := self._why_skipped(record):
                skipped[reason].add([number])
                continue
            # Reservoir sampling: every row seen so far is equally likely to be held.
            seen += 1
            if seen <= _SAMPLE_ROWS:
                sample.append(cells)
            elif (place := chance.randrange(seen)) < _SAMPLE_ROWS:
                sample[place] = cells
        return _Tally(seen, sample, [rows for rows in skipped.values() if rows.count])

    def _text_inside(self, column: Column) -> Column:
        """Raw JSON is never the text, so naming `body` gives `body.en`."""
        return self._choose([column]) if column.holds_objects(self._first_rows) else column

    def _choose(self, columns: Sequence[Column]) -> Column:
        candidates = text_candidates(columns, self._tally.sample)
        if len(candidates) == 1:
            return candidates[0]
        fault = "no column that looks like the text"
        if candidates:
            names = listed([column.name for column in candidates])
            fault = f"more than one column that looks like the text: {names}"
        raise self._error(f"has {fault}", choose("column", (column.name for column in candidates)))
