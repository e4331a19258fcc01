"""A finished job as a reviewer reads, corrects, audits and groups it, a question at a time."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from antilogy.analyses.analysis import Fields
from antilogy.analyses.audit import drawn
from antilogy.analyses.reading import column_finder, group_name
from antilogy.analyses.review import Revision
from antilogy.core.errors import ConflictError, InvalidInputError, NotFoundError
from antilogy.core.records import Job
from antilogy.core.replies import CAMPS
from antilogy.core.review import (
    Audit,
    Correction,
    Group,
    Groups,
    JobChanges,
    ReviewRow,
    RowFilter,
    Rows,
    SampledRow,
    ThemeEdit,
)
from antilogy.core.text import storable
from antilogy.formats.tables import Cell, Column
from antilogy.jobs.results import analysis_of, index_rows, marks_of, questions_of
from antilogy.jobs.submission import chunk_start
from antilogy.store.jobs import Jobs, Spec
from antilogy.store.reviews import Notes, Pupil
from antilogy.store.row_index import Search

_MOST_GROUPS = 200
_ANSWERED = [[f"status={each}" for each in ("unread", "confirmed", "corrected", "excluded")]]


class JobReview:
    def __init__(self, jobs: Jobs, job_id: str, owner: str, question: int = 0) -> None:
        self._jobs, self._id, self._owner = jobs, job_id, owner
        self._spec, summary = jobs.finished(job_id, owner)
        if not (review := analysis_of(self._spec).review):
            raise InvalidInputError(f"A job of {self._spec.task} has no rows to review.")
        questions = questions_of(jobs, job_id, self._spec, summary)
        if question not in range(len(questions)):
            raise InvalidInputError(f"question must be from 0 to {len(questions) - 1}.")
        self._review, self._finished = review, questions[question]
        self._stored = jobs.review(job_id, question)
        self._index = self._stored.index
        if self._stored.notes() is None:  # It finished before reviews existed.
            index_rows(review, self._finished, self._stored)

    def rows(self, asked: RowFilter, limit: int, cursor: int | None) -> Rows:
        is_grouped = self._is_grouped()
        if not is_grouped and asked.group is not None:
            raise InvalidInputError("group needs a grouping. Set the job's group_by first.")
        filters = asked.model_dump(exclude={"group", "q", "order"}, exclude_none=True)
        if unknown := filters.keys() - {"status", *self._review.filters}:
            raise InvalidInputError(f"This job's rows have no {min(unknown)}. Remove that filter.")
        revision = self._revision()
        wanted = [revision.tags_for(name, value) for name, value in filters.items()]
        search = Search(wanted, asked.group, asked.q, by_doubt=asked.order == "doubt")
        found = self._index.page(search, limit + 1, cursor)
        is_whole = cursor is None and len(found) <= limit
        return Rows(
            items=[self._shown(revision, row, is_grouped) for row in found[:limit]],
            next_cursor=str(found[limit - 1].number) if found[limit:] else None,
            total=len(found) if is_whole else self._index.count(search),
        )

    def correct(self, index: int, correction: Correction | None) -> Fields:
        """None withdraws the row's correction, and the example that it taught."""
        is_grouped = self._is_grouped()
        if not (row := self._index.rows([index]).get(index)):
            raise NotFoundError(f"The job has no row with the index {index}.")
        example = None
        if correction:
            self._check(row, correction)
            if correction.teach:
                example = self._review.example(row, correction, self._finished.options)
        row = row._replace(correction=correction)
        tags, pupil = self._review.all_tags(row), Pupil(self._spec.model.name, self._owner)
        self._stored.correct(index, correction, tags, pupil, example)
        return self._shown(self._revision(), row, is_grouped)

    def edit(self, id: int, edit: ThemeEdit | None) -> None:
        def changed(notes: Notes) -> Notes:
            edits = self._review.edited(self._finished.summary, notes.edits, id, edit)
            return notes._replace(edits=edits)

        self._stored.change(changed)

    def audit(self, count: int) -> Audit:
        """Each row with text has the same chance, whatever the model or the user said of it."""
        if not self._review.audits:
            raise InvalidInputError(f"A job of {self._spec.task} has no counts to audit.")
        sample = self._notes().sample
        if len(sample) < count:
            longer = drawn(self._id, self._index.worded(_ANSWERED), count)
            sample = self._stored.change(
                lambda notes: notes._replace(sample=max(notes.sample, longer, key=len))
            ).sample
        found = self._index.rows(sample[:count])
        rows = [found[number] for number in sample[:count]]
        return Audit(
            items=[SampledRow(index=row.number, text=row.text) for row in rows],
            labels={row.number: row.correction.stated() for row in rows if row.correction},
        )

    def groups(self) -> Groups:
        tags: dict[str, Counter[str]] = defaultdict(Counter)
        for name, some, count in self._index.tally() if self._is_grouped() else ():
            tags[name].update(dict.fromkeys(some, count))
        groups = [
            Group(
                name=name,
                count=sum(each[f"status={one}"] for one in ("unread", "confirmed", "corrected")),
                camps={camp: each[f"camp={camp}"] for camp in CAMPS},
            )
            for name, each in tags.items()
        ]
        groups.sort(key=lambda group: (-group.count, group.name))
        return Groups(items=groups[:_MOST_GROUPS], total=len(groups))

    def _check(self, row: ReviewRow, correction: Correction) -> None:
        if "error" in row.result:
            raise ConflictError("That row got no answer, so it is in no count to correct.")
        if unknown := correction.stated().keys() - {"teach", *self._review.labels}:
            known = ", ".join(self._review.labels)
            raise InvalidInputError(f"This job's rows take no {min(unknown)}. Send one of {known}.")
        self._review.check(row, correction, self._finished.summary)

    def _is_grouped(self) -> bool:
        """The rows are brought up to date with the job's grouping when it is first needed."""
        group_by = self._jobs.grouping(self._id, self._owner)
        if group_by and self._notes().grouped_by != group_by:
            column = _column(self._jobs, self._id, self._spec, group_by)
            rows = _cells(self._jobs, self._id, self._spec)
            self._stored.regroup(group_by, (group_name(column, cells) for cells in rows))
        return bool(group_by)

    def _notes(self) -> Notes:
        if not (notes := self._stored.notes()):
            raise NotFoundError("The job has just been deleted.")
        return notes

    def _revision(self) -> Revision:
        return self._review.revise(self._finished.summary, marks_of(self._stored, self._notes()))

    def _shown(self, revision: Revision, row: ReviewRow, is_grouped: bool) -> Fields:
        # The revision was read at another moment than the row, and its account of the row counts.
        known = revision.marks.corrected.get(row.number)
        row = row._replace(correction=known.correction if known else None)
        return self._review.shown(revision, row, in_full=True) | {
            "index": row.number,
            "text": row.text,
            "group": row.group if is_grouped else None,
            "correction": row.correction.stated() if row.correction else None,
        }


def change_job(jobs: Jobs, job_id: str, owner: str, changes: JobChanges) -> Job:
    fields = changes.model_dump(exclude_none=True)
    if changes.group_by:
        spec = jobs.spec(job_id, owner)
        if not (analysis_of(spec).has_groups and spec.columns):
            raise InvalidInputError("This job has no table whose groups to compare.")
        fields["group_by"] = storable(_column(jobs, job_id, spec, changes.group_by).name)
    elif "group_by" in changes.model_fields_set:
        fields["group_by"] = None
    return jobs.change(job_id, owner, fields)


def _column(jobs: Jobs, job_id: str, spec: Spec, name: str) -> Column:
    finder = column_finder(spec.columns, spec.provenance, lambda: _cells(jobs, job_id, spec))
    return finder.column(name)


def _cells(jobs: Jobs, job_id: str, spec: Spec) -> Iterator[Sequence[Cell]]:
    start = chunk_start(0) if spec.provenance.questions else ""
    for given, _ in jobs.chunks(job_id, start=start, with_output=False):
        yield from (cells for _, cells in json.loads(given)["entries"])
