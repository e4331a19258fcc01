"""The rows of one question of a finished job, as the database filters, searches and sorts them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from types import MappingProxyType
from typing import Any, NamedTuple

import sqlalchemy as sql
from sqlalchemy import ColumnElement, Table

from antilogy.core.batching import batches, batches_by_length
from antilogy.core.errors import NotFoundError
from antilogy.core.records import Fields
from antilogy.core.text import storable
from antilogy.store.database import Database
from antilogy.store.tables import result_rows, results

GONE = "There is no such job. It may have expired, or belong to another key."
# Few enough for flat memory, and for a transaction that keeps nobody waiting.
BATCH_ROWS, BATCH_CHARACTERS = 500, 500_000

_ROWS = result_rows.c
_SHUFFLE, _SHUFFLE_MODULUS = 2654435761, 2**32  # Knuth's multiplicative hash.


class StoredRow(NamedTuple):
    number: int
    sent: Any
    cells: Sequence[Any] | None
    """The whole row of its file. Only the first question stores it."""
    model: Fields
    """The model's result. Each of the next three layers holds labels, if it has an answer."""
    learned: Fields | None = None
    second_reader: Fields | None = None
    person: Fields | None = None
    revision: int = 0
    """How often the person's layer has changed."""
    sample_place: int | None = None
    """Its place in the audit's sample."""
    audit_label: Fields | None = None
    """The label that it was given blind. It is empty if that was withdrawn."""
    group_name: str | None = None
    status: str | None = None
    """None until the row is indexed, and adds to the counts."""
    subthemes: Sequence[Sequence[int]] | None = None
    """For each split, in order: a theme, and the part of it that this row went into."""


class EncodedRow(NamedTuple):
    row: StoredRow
    """Without its cells."""
    vector: bytes | None


class IndexEntry(NamedTuple):
    """What follows from a row's layers, and is stored so that rows can be found and counted."""

    status: str
    text: str = ""
    certainty: float = 1
    tags: Sequence[str] = ()
    counts: Mapping[str, int] = MappingProxyType({})

    def columns(self) -> Fields:
        return self.changing_columns() | {"folded": _folded(self.text)}

    def changing_columns(self) -> Fields:
        return {"status": self.status, "certainty": self.certainty, "tags": _joined(self.tags)}


class RowSearch(NamedTuple):
    tags: Sequence[Sequence[str]] = ()
    """A row must have a tag from each of these lists."""
    status: str | None = None
    group: str | None = None
    words: str | None = None
    by_doubt: bool = False
    is_worded: bool = False
    """Only the rows that have text and an answer."""
    without: Sequence[str] = ()
    """A row must have none of these tags."""
    is_labelled: bool | None = None
    """Whether a person or the second reader has labelled it. Either way, not the audit's rows."""


class RowReader:
    """Whoever makes one has checked that the job is the caller's."""

    def __init__(self, database: Database, job_id: str, question: int) -> None:
        self._database, self._key = database, {"job": job_id, "question": question}

    def rows(self, numbers: Collection[int]) -> dict[int, StoredRow]:
        found = self._read(self._select().where(_ROWS.number.in_(numbers)))
        return {row.number: row for row in found}

    def all_rows(self) -> Iterator[StoredRow]:
        """In order, each with its cells. No connection is held between two batches."""
        first_question = (_ROWS.job == self._key["job"]) & (_ROWS.question == 0)
        for batch in self._batches():
            rows = self._read(self._select().where(batch).order_by(_ROWS.number))
            if self._key["question"]:
                query = sql.select(_ROWS.number, _ROWS.cells).where(first_question, batch)
                cells = {row.number: row.cells for row in self._database.rows(query)}
                rows = [row._replace(cells=cells.get(row.number)) for row in rows]
            yield from rows

    def encoded(self, numbers: Sequence[int]) -> list[EncodedRow]:
        """In the order given, and less any that are not there."""
        found = {
            encoded.row.number: encoded
            for batch in batches(numbers, BATCH_ROWS)
            for encoded in self._encoded(_ROWS.number.in_(batch))
        }
        return [found[number] for number in numbers if number in found]

    def encoded_batches(self, search: RowSearch) -> Iterator[list[EncodedRow]]:
        """All the rows that match. No connection is held between two batches."""
        found = (self._encoded(batch, *_conditions(search)) for batch in self._batches())
        return filter(None, found)

    def sampled(self, search: RowSearch, most: int) -> list[EncodedRow]:
        """The rows that match, in order, or else a repeatable sample spread evenly among them."""
        place = sql.cast(_ROWS.number, sql.BigInteger) * _SHUFFLE % _SHUFFLE_MODULUS
        query = sql.select(_ROWS.number).where(self._own(result_rows), *_conditions(search))
        return self.encoded(sorted(self._database.scalars(query.order_by(place).limit(most))))

    @cached_property
    def sample(self) -> list[StoredRow]:
        """The audit's, in the order in which it was drawn."""
        sampled = self._select().where(_ROWS.sample_place >= 0)
        return self._read(sampled.order_by(_ROWS.sample_place))

    def page(self, search: RowSearch, limit: int, after: int | None) -> list[StoredRow]:
        """`after` is the last row of the page before, which need not match any longer."""
        order = [_ROWS.certainty, _ROWS.number] if search.by_doubt else [_ROWS.number]
        query = self._select().where(*_conditions(search)).order_by(*order).limit(limit)
        if after is None:
            return self._read(query)
        place = sql.select(*order).where(self._own(result_rows), _ROWS.number == after)
        last = self._database.rows(place)
        return self._read(query.where(sql.tuple_(*order) > tuple(last[0]))) if last else []

    def count(self, search: RowSearch) -> int:
        query = sql.select(sql.func.count()).where(self._own(result_rows), *_conditions(search))
        return self._database.scalars(query)[0]

    def first_tagged(self, tags: Sequence[str], limit: int, *, surest: bool) -> list[StoredRow]:
        """The most or the least certain of the rows with exactly these tags."""
        order = [key.desc() if surest else key.asc() for key in (_ROWS.certainty, _ROWS.number)]
        query = self._select().where(_ROWS.tags == _joined(tags)).order_by(*order)
        return self._read(query.limit(limit))

    def tags_by_group(self) -> list[tuple[str, list[str], int]]:
        """How many rows of each group have each set of tags."""
        query = sql.select(_ROWS.group_name, _ROWS.tags, sql.func.count())
        query = query.where(self._own(result_rows), _ROWS.group_name.is_not(None))
        found = self._database.rows(query.group_by(_ROWS.group_name, _ROWS.tags))
        return [(group, tags.split(), size) for group, tags, size in found]

    def _batches(self) -> Iterator[ColumnElement[bool]]:
        """Conditions that choose all the rows in turn. It fails if the job has gone meanwhile."""
        query = sql.select(_ROWS.number, sql.func.length(_ROWS.sent)).order_by(_ROWS.number)
        for first in count(0, BATCH_ROWS):
            block = _ROWS.number.between(first, first + BATCH_ROWS - 1)
            if not (lengths := self._database.rows(query.where(self._own(result_rows), block))):
                break
            for batch in batches_by_length(lengths, BATCH_CHARACTERS, measure=lambda row: row[1]):
                yield _ROWS.number.between(batch[0].number, batch[-1].number)
        self._result_row()

    def _result_row(self) -> sql.Row[Any]:
        if not (found := self._database.rows(results.select().where(self._own(results)))):
            raise NotFoundError(GONE)
        return found[0]

    def _encoded(self, *conditions: ColumnElement[bool]) -> list[EncodedRow]:
        query = self._select(has_cells=False).add_columns(_ROWS.vector).where(*conditions)
        found = self._database.rows(query.order_by(_ROWS.number))
        return [EncodedRow(StoredRow(*row[:-1]), row[-1]) for row in found]

    def _own(self, table: Table) -> ColumnElement[bool]:
        return sql.and_(*(table.c[name] == value for name, value in self._key.items()))

    def _select(self, *, has_cells: bool = True) -> sql.Select[Any]:
        columns = (_ROWS[n] if has_cells or n != "cells" else sql.null() for n in StoredRow._fields)
        return sql.select(*columns).where(self._own(result_rows))

    def _read(self, query: sql.Select[Any]) -> list[StoredRow]:
        return [StoredRow(*row) for row in self._database.rows(query)]


def _conditions(search: RowSearch) -> Iterator[ColumnElement[bool]]:
    for tags in search.tags:
        has = (_ROWS.tags.contains(_joined([tag]), autoescape=True) for tag in tags)
        yield sql.or_(sql.false(), *has)
    if search.is_worded:
        yield (_ROWS.folded != "") & (_ROWS.status != "failed")
    for tag in search.without:
        yield ~_ROWS.tags.contains(_joined([tag]), autoescape=True)
    if search.is_labelled is not None:
        is_labelled = (_ROWS.status != "unread") | _ROWS.second_reader.is_not(None)
        yield _ROWS.sample_place.is_(None) & (is_labelled if search.is_labelled else ~is_labelled)
    if search.status:
        yield _ROWS.status == search.status
    if search.group is not None:
        yield _ROWS.group_name == storable(search.group)
    if search.words:
        yield _ROWS.folded.contains(_folded(storable(search.words)), autoescape=True)


def _joined(tags: Sequence[str]) -> str:
    """With a space at each end too, so that ` a=1 ` does not match `a=12`."""
    return f" {' '.join(tags)} "


def _folded(text: str) -> str:
    """SQLite ignores the case of ASCII letters alone."""
    return " ".join(text.casefold().split())
