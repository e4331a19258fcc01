"""One question's rows, in a form that the database can filter, search, sort and count."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sql
from sqlalchemy import Connection, Row, Table

from antilogy.core.errors import NotFoundError
from antilogy.core.review import Correction, ReviewRow, Wanted
from antilogy.core.text import storable
from antilogy.store.database import Database
from antilogy.store.tables import corrections, jobs, review_rows

GONE = "There is no such job. It may have expired, or belong to another key."

ROWS_AT_ONCE = 500
"""Few enough for a transaction that keeps nobody waiting."""
_ROWS = review_rows.c
_KEYS = ("job", "question", "number")
_SAME_ROW = sql.and_(*(_ROWS[key] == corrections.c[key] for key in _KEYS))
_SHOWN = (_ROWS.number, _ROWS.text, _ROWS.result, corrections.c.correction, _ROWS.group_name)


class Entry(NamedTuple):
    row: ReviewRow
    certainty: float
    tags: Sequence[str]


class Search(NamedTuple):
    wanted: Wanted = ()
    group: str | None = None
    words: str | None = None
    by_doubt: bool = False


class RowIndex:
    """Whoever makes one has checked that the job is the caller's."""

    def __init__(self, database: Database, job_id: str, question: int) -> None:
        self.database, self.key = database, {"job": job_id, "question": question}

    def own(self, table: Table) -> sql.ColumnElement[bool]:
        return sql.and_(*(table.c[name] == value for name, value in self.key.items()))

    def take_job(self, connection: Connection) -> None:
        """Writers to one job take turns, and none leaves text behind a job that has lost its."""
        job = sql.select(jobs.c.status).where(jobs.c.id == self.key["job"]).with_for_update()
        if connection.scalar(job) in (None, "cancelled", "failed"):
            raise NotFoundError(GONE)

    def add(self, entries: Sequence[Entry]) -> None:
        """Rows that are there already stay as they are, so two processes may do this at once."""
        values = [self.key | _values(entry) for entry in entries]
        with self.database.writing() as connection:
            self.take_job(connection)
            connection.execute(self.database.insert_new(review_rows), values)

    def regroup(self, connection: Connection, groups: Sequence[tuple[int, str]]) -> None:
        own = self.own(review_rows) & (_ROWS.number == sql.bindparam("row"))
        values = [{"row": number, "group_name": name} for number, name in groups]
        connection.execute(review_rows.update().where(own), values)

    def retag(self, connection: Connection, number: int, tags: Sequence[str]) -> None:
        update = review_rows.update().where(self.own(review_rows), _ROWS.number == number)
        connection.execute(update.values(tags=_joined(tags)))

    def rows(self, numbers: Collection[int]) -> dict[int, ReviewRow]:
        found = self._read(self._select().where(_ROWS.number.in_(numbers)))
        return {row.number: row for row in found}

    def corrected(self) -> dict[int, ReviewRow]:
        query = sql.select(*_SHOWN).select_from(corrections.join(review_rows, _SAME_ROW))
        found = self._read(query.where(self.own(corrections)).order_by(corrections.c.number))
        return {row.number: row for row in found}

    def page(self, search: Search, limit: int, after: int | None) -> list[ReviewRow]:
        """`after` is the last row of the page before, which need not match any longer."""
        order = [_ROWS.certainty, _ROWS.number] if search.by_doubt else [_ROWS.number]
        query = self._select().where(*_conditions(search)).order_by(*order).limit(limit)
        if after is None:
            return self._read(query)
        place = sql.select(*order).where(self.own(review_rows), _ROWS.number == after)
        last = self.database.rows(place)
        return self._read(query.where(sql.tuple_(*order) > tuple(last[0]))) if last else []

    def surest(self, wanted: Wanted) -> ReviewRow | None:
        query = self._select().where(*_conditions(Search(wanted)))
        query = query.order_by(_ROWS.certainty.desc(), _ROWS.number.desc())
        return next(iter(self._read(query.limit(1))), None)

    def count(self, search: Search) -> int:
        query = sql.select(sql.func.count()).where(self.own(review_rows), *_conditions(search))
        return self.database.scalars(query)[0]

    def worded(self, wanted: Wanted) -> Sequence[int]:
        """The numbers of those that have any text."""
        query = sql.select(_ROWS.number).where(self.own(review_rows), _ROWS.text != "")
        return self.database.scalars(query.where(*_conditions(Search(wanted))))

    def tally(self) -> list[tuple[str, list[str], int]]:
        """How many rows of each group have each set of tags."""
        query = sql.select(_ROWS.group_name, _ROWS.tags, sql.func.count())
        query = query.where(self.own(review_rows), _ROWS.group_name.is_not(None))
        found = self.database.rows(query.group_by(_ROWS.group_name, _ROWS.tags))
        return [(group, tags.split(), count) for group, tags, count in found]

    def _select(self) -> sql.Select[Any]:
        both = review_rows.outerjoin(corrections, _SAME_ROW)
        return sql.select(*_SHOWN).select_from(both).where(self.own(review_rows))

    def _read(self, query: sql.Select[Any]) -> list[ReviewRow]:
        return [_row(each) for each in self.database.rows(query)]


def _conditions(search: Search) -> Iterator[sql.ColumnElement[bool]]:
    for tags in search.wanted:
        has = (_ROWS.tags.contains(_joined([tag]), autoescape=True) for tag in tags)
        yield sql.or_(sql.false(), *has)
    if search.group is not None:
        yield _ROWS.group_name == storable(search.group)
    if search.words:
        yield _ROWS.folded.contains(_folded(storable(search.words)), autoescape=True)


def _values(entry: Entry) -> dict[str, Any]:
    row = entry.row
    return {
        "number": row.number,
        "certainty": entry.certainty,
        "tags": _joined(entry.tags),
        "folded": _folded(row.text),
        "text": row.text,
        "result": row.result,
    }


def _row(found: Row[Any]) -> ReviewRow:
    correction = Correction.model_validate(found.correction) if found.correction else None
    return ReviewRow(found.number, found.text, found.result, correction, found.group_name)


def _joined(tags: Sequence[str]) -> str:
    """With a space at each end too, so that ` theme=1 ` does not match `theme=12`."""
    return f" {' '.join(tags)} "


def _folded(text: str) -> str:
    """SQLite ignores the case of ASCII letters alone."""
    return " ".join(text.casefold().split())
