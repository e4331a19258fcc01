"""A finished job's result, with every layer applied."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from antilogy.analyses.exports import export
from antilogy.analyses.presenting import Result
from antilogy.analyses.questions import options_of_each
from antilogy.analyses.registry import analysis_named
from antilogy.analyses.review import Review
from antilogy.analyses.rounds import AnsweredRow
from antilogy.core.errors import InvalidInputError
from antilogy.core.records import Fields, Job
from antilogy.core.review import column_names
from antilogy.store.jobs import Jobs
from antilogy.store.rows import StoredRow


def model_summaries(job: Job) -> list[Fields]:
    """One for each question of a job that has succeeded."""
    summary = job.summary or {}
    return list(summary["questions"]) if job.provenance and job.provenance.questions else [summary]


def review_of(jobs: Jobs, job: Job, question: int) -> Review | None:
    """None for a task whose rows have only the model's answers."""
    if not (kind := analysis_named(job.task).review):
        return None
    review = kind(model_summaries(job)[question], jobs.result(job.id, question))
    if not review.stored.state.is_indexed:
        review.stored.build_index(review.index_entry)
    return review


def checked_review(jobs: Jobs, job: Job, question: int) -> Review:
    if question not in range(count := len(model_summaries(job))):
        raise InvalidInputError(f"question must be from 0 to {count - 1}.")
    if not (review := review_of(jobs, job, question)):
        raise InvalidInputError(f"A job of {job.task} has no rows to review.")
    return review


def revised_job(jobs: Jobs, job: Job) -> Job:
    """With its summary as it stands. The job must be the caller's."""
    if not (job.summary and analysis_named(job.task).review):
        return job
    reviews = (review_of(jobs, job, question) for question in range(len(model_summaries(job))))
    first, *others = (review.summary() for review in reviews if review)
    summary = job.summary | {"questions": [first, *others]} if others else first
    return job.model_copy(update={"summary": summary})


def export_job(
    jobs: Jobs,
    job_id: str,
    owner: str,
    format: str,
    layout: str,
    group_by: str | Sequence[str] | None,
    masked: bool = True,
    *,
    reread: Callable[[StoredRow], StoredRow] | None = None,
) -> Iterator[bytes]:
    """`reread` gives a row of the first question another answer of the model's, for this export."""
    spec, job = jobs.finished(job_id, owner)

    def rows(question: int, review: Review | None) -> Iterator[AnsweredRow]:
        for stored in jobs.result(job_id, question).all_rows():
            row = reread(stored) if reread and question == 0 else stored
            result = review.shown(row) if review else row.model
            yield AnsweredRow(row.number, row.sent, row.cells, result)

    results, questions = [], spec.provenance.questions
    for question, options in enumerate(options_of_each(spec.options, questions)):
        review = review_of(jobs, job, question)
        results.append(
            Result(
                spec.model,
                options,
                review.summary() if review else model_summaries(job)[question],
                partial(rows, question, review),
                spec.columns,
                spec.provenance,
                questions[question] if questions else None,
                None if group_by is None else column_names(group_by),
                masked,
                None if job.name == spec.name else job.name,
            )
        )
    return export(analysis_named(spec.task), results, format, layout)
