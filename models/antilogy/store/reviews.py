"""What people have said about one question of a job: corrections, edits and an audit's sample."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import sqlalchemy as sql
from sqlalchemy import Connection

from antilogy.core.batching import batches
from antilogy.core.labels import Example
from antilogy.core.review import Correction
from antilogy.store import examples
from antilogy.store.row_index import ROWS_AT_ONCE, RowIndex
from antilogy.store.tables import corrections, jobs, reviews


class Notes(NamedTuple):
    baseline: dict[str, Any]
    """What the analysis worked out from all the rows, so that it need not read them again."""
    edits: dict[str, Any]
    """Changes to the result as a whole."""
    sample: list[int]
    grouped_by: str | None = None
    """The column that the index's groups come from."""


class Pupil(NamedTuple):
    """Whose examples a correction joins."""

    model: str
    owner: str


class StoredReview:
    def __init__(self, index: RowIndex) -> None:
        self.index, self._database = index, index.database

    def notes(self) -> Notes | None:
        """None until all the rows are in the index."""
        with self._database.reading() as connection:
            return self._notes(connection)

    def begin(self, baseline: dict[str, Any]) -> None:
        fields = self.index.key | Notes(baseline, {}, [])._asdict()
        with self._database.writing() as connection:
            self.index.take_job(connection)
            connection.execute(self._database.insert_new(reviews), fields)

    def change(self, changed: Callable[[Notes], Notes]) -> Notes:
        """`changed` gets the latest notes, and nobody else writes until it returns."""
        with self._database.writing() as connection:
            self.index.take_job(connection)
            notes = self._notes(connection)
            assert notes, "A review begins before it changes."
            notes = changed(notes)
            self._update(connection, edits=notes.edits, sample=notes.sample)
        return notes

    def regroup(self, column: str, names: Iterable[str]) -> None:
        """Give each row its group, in short transactions. It stops if the job's column changes."""
        wanted = sql.select(jobs.c.group_by).where(jobs.c.id == self.index.key["job"])
        for batch in chain(batches(enumerate(names), ROWS_AT_ONCE), [[]]):
            with self._database.writing() as connection:
                self.index.take_job(connection)
                notes = self._notes(connection)
                if connection.scalar(wanted) != column or (notes and notes.grouped_by == column):
                    return
                if batch:
                    self.index.regroup(connection, batch)
                self._update(connection, grouped_by=None if batch else column)

    def correct(
        self,
        number: int,
        correction: Correction | None,
        tags: Sequence[str],
        pupil: Pupil,
        example: Example | None,
    ) -> None:
        """Replace a row's correction and its example together. None withdraws either."""
        own = self.index.own(corrections) & (corrections.c.number == number)
        key = examples.key_of(*pupil, example) if example else None
        taught = {"example_key": key, "example": example.model_dump() if example else None}
        with self._database.writing(examples.lock_of(pupil.owner)) as connection:
            self.index.take_job(connection)
            removal = corrections.delete().where(own).returning(corrections.c.example_key)
            if (earlier := connection.scalar(removal)) and earlier != key:
                _untaught(connection, earlier, pupil)
            if correction:
                said = {"number": number, "correction": correction.stated()}
                connection.execute(corrections.insert(), self.index.key | said | taught)
            if example and key:
                examples.put(connection, key, *pupil, example.model_dump())
            self.index.retag(connection, number, tags)

    def _update(self, connection: Connection, **fields: object) -> None:
        connection.execute(reviews.update().where(self.index.own(reviews)).values(fields))

    def _notes(self, connection: Connection) -> Notes | None:
        query = sql.select(*(reviews.c[name] for name in Notes._fields))
        found = connection.execute(query.where(self.index.own(reviews))).first()
        return Notes(*found) if found else None


def _untaught(connection: Connection, key: str, pupil: Pupil) -> None:
    """Rows with the same text share one example, which stays for as long as any teaches it."""
    others = sql.select(corrections.c.example).where(corrections.c.example_key == key)
    if example := connection.scalar(others.limit(1)):
        examples.put(connection, key, *pupil, example)
    else:
        examples.withdraw(connection, key)
