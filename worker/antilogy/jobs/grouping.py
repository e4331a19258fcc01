"""A job's settings, and the groups that one column of its table sorts the rows into."""

import json
from collections.abc import Iterator, Sequence

from antilogy.analyses.reading import column_finder, group_name
from antilogy.core.errors import InvalidInputError
from antilogy.core.records import Job
from antilogy.core.review import JobChanges
from antilogy.core.text import storable
from antilogy.formats.tables import Cell, Column
from antilogy.jobs.results import analysis_of
from antilogy.jobs.submission import chunk_start
from antilogy.store.jobs import Jobs, Spec
from antilogy.store.reviews import StoredReview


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


def regroup(jobs: Jobs, job_id: str, spec: Spec, stored: StoredReview, group_by: str) -> None:
    column = _column(jobs, job_id, spec, group_by)
    stored.regroup(group_by, (group_name(column, cells) for cells in _cells(jobs, job_id, spec)))


def _column(jobs: Jobs, job_id: str, spec: Spec, name: str) -> Column:
    finder = column_finder(spec.columns, spec.provenance, lambda: _cells(jobs, job_id, spec))
    return finder.column(name)


def _cells(jobs: Jobs, job_id: str, spec: Spec) -> Iterator[Sequence[Cell]]:
    start = chunk_start(0) if spec.provenance.questions else ""
    for given, _ in jobs.chunks(job_id, start=start, with_output=False):
        yield from (cells for _, cells in json.loads(given)["entries"])
