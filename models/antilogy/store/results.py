"""Writes one question's result. A row's layers, its index entry and the counts change together."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import sqlalchemy as sql
from sqlalchemy import ColumnElement, Connection

from antilogy.core.batching import batches, batches_by_length
from antilogy.core.errors import NotFoundError
from antilogy.core.labels import Example
from antilogy.core.records import Fields
from antilogy.core.review import LAYERS, Layer
from antilogy.store import examples, steps
from antilogy.store.database import USUAL, WHOLE_JOB
from antilogy.store.rows import BATCH_CHARACTERS, BATCH_ROWS, GONE, IndexEntry, RowReader, StoredRow
from antilogy.store.steps import Step
from antilogy.store.tables import jobs, result_counts, result_rows, results

Indexer = Callable[[StoredRow], IndexEntry]
RowChange = Callable[[StoredRow], StoredRow]

_ROWS = result_rows.c
_CHANGING = (*LAYERS, "revision", "audit_label", "subthemes")


class ChangedRow(NamedTuple):
    old: StoredRow
    new: StoredRow
    old_tags: Sequence[str]
    new_tags: Sequence[str]


class StoredResult(RowReader):
    """Its `state`, `counts` and `sample` are read once, when they are first needed."""

    @cached_property
    def state(self) -> sql.Row[Any]:
        """Its row of the table `results`."""
        return self._result_row()

    @cached_property
    def counts(self) -> Counter[str]:
        query = sql.select(result_counts.c.name, result_counts.c.total)
        found = self._database.rows(
            query.where(self._own(result_counts), result_counts.c.total != 0)
        )
        return Counter({row.name: row.total for row in found})

    def write(
        self, digest: str, rows: Iterable[tuple[StoredRow, bytes | None]], index: Indexer
    ) -> None:
        """Store the model's rows and their vectors, while the job is still open.

        A worker that takes over goes on where another stopped, if their summaries have one digest.
        """
        with self._writing(is_open=True) as connection:
            connection.execute(
                results.delete().where(self._own(results), results.c.digest != digest)
            )
            new = {"digest": digest, "edits": {}, "is_indexed": True}
            connection.execute(self._database.insert_new(results), self._key | new)
        highest = sql.select(sql.func.coalesce(sql.func.max(_ROWS.number), -1))
        for batch in batches_by_length(
            rows, BATCH_CHARACTERS, count=BATCH_ROWS, measure=lambda pair: len(str(pair[0].sent))
        ):
            indexed = [(row, vector, index(row)) for row, vector in batch]
            with self._writing(is_open=True) as connection:
                if self._state(connection).digest != digest:
                    raise NotFoundError(GONE)
                last = connection.execute(highest.where(self._own(result_rows))).scalar_one()
                values, counts = [], Counter[str]()
                for row, vector, entry in indexed[max(0, last + 1 - batch[0][0].number) :]:
                    values.append(self._key | row._asdict() | entry.columns() | {"vector": vector})
                    counts.update(entry.counts)
                if values:
                    connection.execute(result_rows.insert(), values)
                self._add(connection, counts)

    def build_index(self, index: Indexer) -> None:
        """For a result whose rows a migration has written."""
        for batch in self._batches():
            with self._writing() as connection:
                self._change(connection, batch & _ROWS.status.is_(None), lambda row: row, index)
        with self._writing() as connection:
            self._set_state(connection, is_indexed=True)

    def set_layer(
        self, layer: Layer, labels: Mapping[int, Fields | None], index: Indexer
    ) -> list[ChangedRow]:
        """Give these rows their labels in a machine's layer. None withdraws a row's."""

        def change(row: StoredRow) -> StoredRow:
            changes: Fields = {layer: labels[row.number]}
            return row._replace(**changes)

        return self._change_in_batches(labels, change, index)

    def add_subthemes(self, pairs: Mapping[int, Sequence[Sequence[int]]], index: Indexer) -> None:
        def change(row: StoredRow) -> StoredRow:
            return row._replace(subthemes=[*(row.subthemes or ()), *pairs[row.number]])

        self._change_in_batches(pairs, change, index)

    def set_learning(self, learning: Fields | None, step: Step | None, replaced: list[str]) -> None:
        """Record how the learned layer was fitted. What it `replaced` is in `packed` batches."""
        with self._writing() as connection:
            old = self._state(connection).learning
            self._set_state(connection, learning=learning)
            changes = {"learning": [old, learning], "learned": replaced}
            steps.log(connection, self._key, step, changes if replaced or old != learning else {})

    def correct(
        self,
        number: int,
        change: RowChange,
        index: Indexer,
        example: Example | None,
        step: Step,
        *,
        model: str,
        owner: str,
    ) -> StoredRow:
        """Change a row as it is now, and replace the example that it teaches that model."""
        this = self._own(result_rows) & (_ROWS.number == number)
        key = examples.key_of(model, owner, example) if example else None
        taught = example.model_dump() if example else None
        with self._writing(examples.lock_of(owner), keep=True) as connection:
            ((old, row, *_),) = self._change(connection, this, change, index)
            steps.log(connection, self._key, step, {"rows": steps.of_rows([(old, row)])})
            earlier = connection.scalar(sql.select(_ROWS.example_key).where(this))
            if earlier or key:
                update = result_rows.update().where(this)
                connection.execute(update.values(example_key=key, example=taught))
            if earlier and earlier != key:
                _withdraw_example(connection, earlier, model, owner)
            if key and taught:
                examples.put(connection, key, model, owner, taught)
        return row

    def edit(
        self,
        change: Callable[[Fields], Fields],
        index: Indexer,
        step: Step,
        rows: Mapping[int, RowChange] | None = None,
    ) -> None:
        """`change` gets the latest edits, and nobody else writes until the `rows` have changed."""
        changes = rows or {}
        with self._writing(keep=True) as connection:
            old = self._state(connection).edits
            self._set_state(connection, edits=(new := change(old)))
            which = _ROWS.number.in_(changes)
            changed = self._change(connection, which, lambda row: changes[row.number](row), index)
            of_rows = steps.of_rows(row[:2] for row in changed)
            logged = {"edits": steps.of_edits(old, new), "rows": of_rows}
            steps.log(connection, self._key, step, logged)

    def latest_step(self, session: str) -> Step | None:
        with self._database.reading() as connection:
            return steps.latest(connection, self._key, session)

    def drop(self, step: Step) -> None:
        with self._writing() as connection:
            steps.log(connection, self._key, step, {})

    def extend_sample(self, size: int, draw: Callable[[Sequence[int], int], list[int]]) -> None:
        """`draw` picks that many of the answered rows that have text and are not yet sampled."""
        own = self._own(result_rows)
        candidates = sql.select(_ROWS.number).where(
            own, _ROWS.sample_place.is_(None), _ROWS.folded != "", _ROWS.status != "failed"
        )
        drawn = draw(self._database.scalars(candidates), size - len(self.sample))
        with self._writing(keep=True) as connection:
            sampled = sql.select(_ROWS.number).where(own, _ROWS.sample_place >= 0)
            taken = set(connection.scalars(sampled))  # Another request may have drawn some since.
            new = (number for number in drawn if number not in taken)
            places = zip(new, range(len(taken), size), strict=False)
            self._update(connection, [{"row": n, "sample_place": place} for n, place in places])
        del self.sample

    def regroup(self, column: str, names: Iterable[str]) -> None:
        """Give each row its group, in short transactions. It stops if the job's column changes."""
        wanted = sql.select(jobs.c.group_by).where(jobs.c.id == self._key["job"])
        for batch in chain(batches(enumerate(names), BATCH_ROWS), [[]]):
            with self._writing() as connection:
                is_done = self._state(connection).grouped_by == column
                if is_done or connection.scalar(wanted) != column:
                    return
                self._update(connection, [{"row": n, "group_name": name} for n, name in batch])
                self._set_state(connection, grouped_by=None if batch else column)

    @contextmanager
    def _writing(
        self, lock: str | None = None, *, is_open: bool = False, keep: bool = False
    ) -> Iterator[Connection]:
        """Writers to one job take turns. A person's work must `keep` the job from expiring."""
        this = jobs.c.id == self._key["job"]
        state = jobs.c.finished_at.is_(None) if is_open else jobs.c.status == "succeeded"
        job = sql.select(jobs.c.keep).where(this, state).with_for_update()
        with self._database.writing(lock, WHOLE_JOB if is_open else USUAL) as connection:
            if (is_kept := connection.scalar(job)) is None:
                raise NotFoundError(GONE)
            if keep and not is_kept:
                connection.execute(jobs.update().where(this).values(keep=True))
            yield connection

    def _change_in_batches(
        self, numbers: Iterable[int], change: RowChange, index: Indexer
    ) -> list[ChangedRow]:
        changed = []
        for batch in batches(numbers, BATCH_ROWS):
            with self._writing() as connection:
                changed += self._change(connection, _ROWS.number.in_(batch), change, index)
        return changed

    def _change(
        self, connection: Connection, which: ColumnElement[bool], change: RowChange, index: Indexer
    ) -> list[ChangedRow]:
        """Only the columns that differ in some row are written."""
        changed, values, counts = [], [], Counter[str]()
        query = self._select(has_cells=False).where(which)
        for old in map(StoredRow._make, connection.execute(query).all()):
            before = index(old) if old.status else IndexEntry("unread")
            entry = index(new := change(old))
            counts.subtract(before.counts)
            counts.update(entry.counts)
            changed.append(ChangedRow(old, new, before.tags, entry.tags))
            columns = entry.changing_columns() if old.status else entry.columns()
            values.append({"row": new.number} | columns)
        for name in _CHANGING:
            if any(getattr(row.old, name) is not getattr(row.new, name) for row in changed):
                for columns, row in zip(values, changed, strict=True):
                    columns[name] = getattr(row.new, name)
        self._update(connection, values)
        self._add(connection, counts)
        return changed

    def _update(self, connection: Connection, values: Sequence[Fields]) -> None:
        """Each holds the number of its `row`, and the columns to set."""
        this = self._own(result_rows) & (_ROWS.number == sql.bindparam("row"))
        if values:
            connection.execute(result_rows.update().where(this), values)

    def _add(self, connection: Connection, counts: Counter[str]) -> None:
        if not (changes := [{"counted": name, "by": n} for name, n in counts.items() if n]):
            return
        zeros = [self._key | {"name": change["counted"], "total": 0} for change in changes]
        connection.execute(self._database.insert_new(result_counts), zeros)
        this = self._own(result_counts) & (result_counts.c.name == sql.bindparam("counted"))
        total = result_counts.c.total + sql.bindparam("by")
        connection.execute(result_counts.update().where(this).values(total=total), changes)

    def _state(self, connection: Connection) -> sql.Row[Any]:
        return connection.execute(results.select().where(self._own(results))).one()

    def _set_state(self, connection: Connection, **fields: object) -> None:
        connection.execute(results.update().where(self._own(results)).values(fields))


def _withdraw_example(connection: Connection, key: str, model: str, owner: str) -> None:
    """Rows with the same text share one example, which stays for as long as any teaches it."""
    others = sql.select(_ROWS.example).where(_ROWS.example_key == key)
    if example := connection.scalar(others.limit(1)):
        examples.put(connection, key, model, owner, example)
    else:
        examples.withdraw(connection, key)
