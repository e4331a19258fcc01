"""A finished job as a reviewer reads, corrects, audits and groups it, a question at a time."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from antilogy.analyses.audit import drawn
from antilogy.analyses.groups import MOST_GROUPS, Grouping, differences, ordered
from antilogy.analyses.questions import options_of_each
from antilogy.analyses.reading import column_finder, group_name
from antilogy.analyses.registry import analysis_named
from antilogy.core.errors import ConflictError, InvalidInputError, NotFoundError
from antilogy.core.learning import (
    CodebookEntry,
    Learned,
    NewTheme,
    Offer,
    SplitRequest,
    StepKind,
    Subthemes,
    ThemeEdit,
    Undone,
)
from antilogy.core.records import FIRST_ROUND, Fields, Job
from antilogy.core.requests import Strict
from antilogy.core.review import (
    NOT_LABELS,
    THEMES_KNOWN,
    Audit,
    AuditRequest,
    Group,
    Groups,
    JobChanges,
    RowFilter,
    RowPage,
    SampledRow,
    column_names,
)
from antilogy.core.text import storable
from antilogy.core.validation import validated
from antilogy.formats.tables import Cell, Column
from antilogy.jobs import learning
from antilogy.jobs.results import checked_review
from antilogy.jobs.undoing import take_back
from antilogy.store.jobs import Jobs, Spec
from antilogy.store.results import RowChange
from antilogy.store.rows import RowSearch, StoredRow
from antilogy.store.steps import Step

M = TypeVar("M", bound=Strict)


class JobReview:
    """It serves one request. What it changes, the same `session` can undo."""

    def __init__(
        self, jobs: Jobs, job_id: str, owner: str, question: int = 0, session: str = ""
    ) -> None:
        self._jobs, self._owner, self._question, self._session = jobs, owner, question, session
        self._spec, self._job = jobs.finished(job_id, owner)
        self._read_again()
        of_each = options_of_each(self._spec.options, self._spec.provenance.questions)
        self._options = of_each[question]

    def rows(self, filters: Fields, limit: int, cursor: int | None) -> RowPage:
        asked = _known(self._review.row_filter, filters, "have")
        self._regroup()
        if asked.group is not None and not self._job.group_by:
            raise InvalidInputError("group needs a grouping. Set the job's group_by first.")
        own = asked.model_dump(exclude=set(RowFilter.model_fields), exclude_none=True)
        search = self._review.search(own)._replace(
            status=asked.status, group=asked.group, words=asked.q, by_doubt=asked.order == "doubt"
        )
        if asked.order == "teach":
            return self._rows_to_teach(search, limit, cursor or 0)
        found = self._stored.page(search, limit + 1, cursor)
        is_whole = cursor is None and len(found) <= limit
        return RowPage(
            items=[self._shown(row) for row in found[:limit]],
            next_cursor=str(found[limit - 1].number) if found[limit:] else None,
            total=len(found) if is_whole else self._stored.count(search),
        )

    def row(self, index: int) -> Fields:
        self._regroup()
        return self._shown(self._row(index))

    def correct(
        self,
        index: int,
        correction: Fields | None,
        revision: int | None = None,
        blind: bool | None = None,
    ) -> Fields:
        """None withdraws the row's correction, and the example that it taught.

        A sampled row's correction is its audit label too, unless it is said not to be `blind`.
        """
        self._regroup()
        review, row = self._review, self._row(index)
        labels = (
            None if correction is None else _known(review.correction, correction, "take").stated()
        )
        if labels and "error" in row.model:
            raise ConflictError("That row got no answer, so it is in no count to correct.")

        def change(row: StoredRow) -> StoredRow:
            if revision not in (None, row.revision):
                raise ConflictError(
                    "Someone has changed that row since it was read. Read it again."
                )
            person = labels and review.accepted(row, labels)
            if blind and row.person and "quote" in row.person:  # An auditor is not shown it.
                person = {"quote": row.person["quote"]} | (person or {})
            if row.sample_place is not None and blind is not False:
                row = row._replace(audit_label=_audit_label(row, person))
            return row._replace(person=person, revision=row.revision + (person != row.person))

        row = self._save(index, labels, change, self._step("correction"))
        return (
            self._sampled(row).model_dump() | {"correction": labels} if blind else self._shown(row)
        )

    def learn(self) -> Learned:
        return learning.learn(self._review, self._step("learn"))

    def unlearn(self) -> Learned:
        return learning.fit(self._review, [], self._step("learn"))

    def edit_theme(self, id: int, edit: ThemeEdit | None) -> None:
        """None withdraws its edits."""
        changes = edit.model_dump(exclude_unset=True) if edit else None
        self._review.editor().edit_theme(id, changes, self._step("edit"))

    def add_theme(self, new: NewTheme) -> Offer:
        id = self._review.editor().add_theme(new, self._step("add"))
        self._read_again()
        return self.similar(id)

    def similar(self, id: int) -> Offer:
        editor = self._review.editor()
        numbers = editor.similar_rows(id, learning.SHOWN_ROWS)
        return Offer(theme=editor.shown_theme(id), similar=self._listed(numbers))

    def split_theme(self, id: int, request: SplitRequest) -> Subthemes:
        ids = self._review.editor().split_theme(id, request.count, self._step("split"))
        self._read_again()
        return Subthemes(themes=[*map(self._review.editor().shown_theme, ids)])

    def codebook(self) -> list[CodebookEntry]:
        return self._review.editor().codebook(self._options, learning.lessons_of(self._review))

    def undo(self) -> Undone:
        if not (step := self._stored.latest_step(self._session)):
            return Undone(undone=None)
        take_back(self._review, step, self._save)
        self._read_again()
        themes, rows = ([*map(int, (step.changes or {}).get(k, ()))] for k in ("edits", "rows"))
        return Undone(
            undone=step.kind,
            theme=next(iter(themes), None),
            rows=self._listed(rows[: learning.SHOWN_ROWS]),
            more=self._stored.latest_step(self._session) is not None,
        )

    def audit(self, request: AuditRequest) -> Audit:
        """Each row with text has the same chance, whatever the model or the user said of it."""
        if not self._review.audits:
            raise InvalidInputError(f"A job of {self._spec.task} has no counts to audit.")
        if len(self._stored.sample) < request.count:
            self._stored.extend_sample(request.count, partial(drawn, request.seed or self._job.id))
        rows = self._stored.sample[: request.count]
        return Audit(
            items=[self._sampled(row) for row in rows],
            labels={row.number: _as_sent(row.audit_label) for row in rows if row.audit_label},
        )

    def groups(self) -> Groups:
        if not (columns := column_names(self._job.group_by)):
            return Groups(items=[], total=0)
        self._regroup()
        first, others = self._counted(self._stored.tags_by_group()), columns[1:]
        groupings = {columns[0]: first} | {n: self._counted(self._tags_by(n)) for n in others}
        summary = self._review.summary()
        return Groups(
            column=columns[0],
            items=[
                Group(name=name, count=counts["rows"], **self._review.group_fields(counts))
                for name, counts in ordered(first, MOST_GROUPS).items()
            ],
            total=len(first),
            differences=differences(groupings, summary, self._spec.provenance),
        )

    def _counted(self, tags_by_group: Iterable[tuple[str, Sequence[str], int]]) -> Grouping:
        groups = defaultdict[str, Counter[Any]](Counter)
        for name, tags, count in tags_by_group:  # Excluded and failed rows have no tags.
            counted = ["rows", *self._review.group_counts(tags)] if tags else []
            groups[name].update(dict.fromkeys(counted, count))
        return groups

    def _tags_by(self, name: str) -> Iterator[tuple[str, Sequence[str], int]]:
        """The store knows only the first column's groups, so this reads every row."""
        column = _column(self._jobs, self._job.id, self._spec, name)
        for row in self._stored.all_rows():
            yield group_name(column, row.cells or ()), self._review.index_entry(row).tags, 1

    def _read_again(self) -> None:
        """A review holds the result as it was when it was first read."""
        self._review = checked_review(self._jobs, self._job, self._question)
        self._stored = self._review.stored

    def _step(self, kind: StepKind) -> Step:
        return Step(kind, self._session)

    def _save(self, index: int, labels: Fields | None, change: RowChange, step: Step) -> StoredRow:
        """The change gives the row these labels. With `teach`, they are an example too."""
        review, example = self._review, None
        if labels and labels.get("teach"):
            row = self._row(index)
            example = review.example(row, review.accepted(row, labels), self._options)
        keys = {"model": self._spec.model.name, "owner": self._owner}
        return self._stored.correct(index, change, review.index_entry, example, step, **keys)

    def _rows_to_teach(self, search: RowSearch, limit: int, first: int) -> RowPage:
        """No row has a lasting place in this order, so its cursor is a position."""
        order = learning.teaching_order(self._review, search, first + limit)
        return RowPage(
            items=self._listed(order[first : first + limit]),
            next_cursor=str(first + limit) if order[first + limit :] else None,
            total=len(order),
        )

    def _listed(self, numbers: Sequence[int]) -> list[Fields]:
        self._regroup()
        return [self._shown(row) for row, _ in self._stored.encoded(numbers)]

    def _row(self, index: int) -> StoredRow:
        if not (row := self._stored.rows([index]).get(index)):
            raise NotFoundError(f"The job has no row with the index {index}.")
        return row

    def _regroup(self) -> None:
        """The rows are brought up to date with the job's grouping when it is first needed."""
        name = next(iter(column_names(self._job.group_by)), None)
        if name and self._stored.state.grouped_by != name:
            column = _column(self._jobs, self._job.id, self._spec, name)
            rows = self._stored.all_rows()
            self._stored.regroup(name, (group_name(column, row.cells or ()) for row in rows))

    def _sampled(self, row: StoredRow) -> SampledRow:
        return SampledRow(index=row.number, text=self._review.text(row.sent), revision=row.revision)

    def _shown(self, row: StoredRow) -> Fields:
        return {
            **({} if "error" in row.model else self._review.model_fields(row.model)),
            **self._review.shown(row),
            **self._sampled(row).model_dump(),
            "status": self._review.status(row),
            "group": row.group_name if self._job.group_by else None,
            "correction": row.person and _as_sent(row.person),
        }


def _known(kind: type[M], fields: Fields, verb: str) -> M:
    """The routes take the fields of every task."""
    if unknown := fields.keys() - kind.model_fields.keys():
        known = ", ".join(kind.model_fields)
        raise InvalidInputError(f"This job's rows {verb} no {min(unknown)}. Use one of {known}.")
    return validated(kind, fields)


def _as_sent(labels: Fields) -> Fields:
    return {key: value for key, value in labels.items() if key != THEMES_KNOWN}


def _audit_label(row: StoredRow, person: Fields | None) -> Fields | None:
    """A withdrawn label stays as an empty one, so that the rows after it still count."""
    labels = {key: value for key, value in (person or {}).items() if key not in NOT_LABELS}
    return labels if labels or row.audit_label is not None else None


def change_job(jobs: Jobs, job_id: str, owner: str, changes: JobChanges) -> Job:
    fields = changes.model_dump(exclude_none=True)
    if changes.group_by:
        spec = jobs.spec(job_id, owner)
        if not (analysis_named(spec.task).presenter.has_groups and spec.columns):
            raise InvalidInputError("This job has no table whose groups to compare.")
        columns = (_column(jobs, job_id, spec, name) for name in column_names(changes.group_by))
        first, *others = dict.fromkeys(storable(column.name) for column in columns)
        fields |= {"group_by": first, "also_group_by": others}
    elif "group_by" in changes.model_fields_set:
        fields |= {"group_by": None, "also_group_by": []}
    return jobs.change(job_id, owner, fields)


def _column(jobs: Jobs, job_id: str, spec: Spec, name: str) -> Column:
    def cells() -> Iterator[Sequence[Cell]]:
        try:
            for given, _ in jobs.chunks(job_id, FIRST_ROUND, 0):
                yield from (cells for _, cells in json.loads(given)["entries"])
        except NotFoundError:  # It has finished.
            yield from (row.cells or () for row in jobs.result(job_id, 0).all_rows())

    return column_finder(spec.columns, spec.provenance, cells).column(name)
