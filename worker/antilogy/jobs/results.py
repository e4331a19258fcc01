"""A job's answers and its summary, streamed from its chunks."""

import json
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from antilogy.analyses import answering
from antilogy.analyses.analysis import Analysis, Answered, Answers, Fields, Finished
from antilogy.analyses.questions import options_of_each
from antilogy.analyses.registry import analysis_named
from antilogy.analyses.review import Marks, Review
from antilogy.analyses.revising import answered, review_rows, revised
from antilogy.core.batching import batches
from antilogy.core.records import Job
from antilogy.core.review import ReviewRow
from antilogy.jobs.submission import chunk_start
from antilogy.store.jobs import Jobs, Spec
from antilogy.store.reviews import Notes, StoredReview
from antilogy.store.row_index import ROWS_AT_ONCE, Entry
from antilogy.text.language import Languages

_FAILURES_LISTED = 10


def analysis_of(spec: Spec) -> Analysis:
    return analysis_named(spec.task).as_stored(spec.other_models)


def answers_of(jobs: Jobs, job_id: str, spec: Spec) -> list[Answers]:
    """One for each question."""
    analysis, questions = analysis_of(spec), spec.provenance.questions

    def of_round(question: int, round: int) -> Iterator[Answered]:
        if round >= len(analysis.rounds):  # The job is older than that round.
            return
        for given, output in jobs.chunks(job_id, round, chunk_start(question) if questions else ""):
            chunk = json.loads(given)
            pairs = zip(chunk["entries"], json.loads(output), strict=True)
            for number, ((row, cells), result) in enumerate(pairs, chunk["first"]):
                yield Answered(number, row, cells, result)

    return [
        Answers(analysis.options(**options), partial(of_round, question))
        for question, options in enumerate(options_of_each(spec.options, questions))
    ]


def summarise(spec: Spec, answers: Answers, languages: Languages) -> Fields:
    summary = analysis_of(spec).summarise(answers)
    warnings = [*spec.provenance.warnings, *languages.warnings(answers.options)]
    foreign, failures = 0, list[Fields]()
    for number, _, _, result in answers.of_round(0):
        foreign += "warnings" in result
        if "error" in result and len(failures) < _FAILURES_LISTED:
            failures.append({"index": number, "error": result["error"]})
    warnings += languages.row_warnings(foreign)
    summary["warnings"] = warnings + summary.get("warnings", [])
    return summary | ({"failures": failures} if failures else {})


def finished_job(jobs: Jobs, job_id: str, owner: str) -> tuple[Analysis, list[Finished]]:
    """The result for each question, with its corrections."""
    spec, whole = jobs.finished(job_id, owner)
    analysis, questions = analysis_of(spec), questions_of(jobs, job_id, spec, whole)
    for number, finished in enumerate(questions):
        stored = jobs.review(job_id, number)
        if analysis.review and (notes := stored.notes()):
            questions[number] = revised(analysis.review, finished, marks_of(stored, notes))
    return analysis, questions


def questions_of(jobs: Jobs, job_id: str, spec: Spec, whole: Fields) -> list[Finished]:
    """The model's result for each question."""
    analysis, questions = analysis_of(spec), list[Finished]()
    summaries = whole["questions"] if spec.provenance.questions else [whole]
    for answers, summary in zip(answers_of(jobs, job_id, spec), summaries, strict=True):
        finished = answering.finished(analysis, spec.model, answers, summary, spec.columns)
        if questions:
            finished = replace(finished, rows=partial(_with_cells, finished, questions[0]))
        question = summary["column"] if spec.provenance.questions else None
        questions.append(replace(finished, provenance=spec.provenance, question=question))
    return questions


def index_rows(review: Review, finished: Finished, stored: StoredReview) -> None:
    """Make a question's rows searchable. One pass stores them and works out the baseline."""

    def entry(row: ReviewRow) -> Entry:
        certainty = 1 if "error" in row.result else review.certainty(row.result)
        return Entry(row, certainty, review.all_tags(row))

    def stored_rows() -> Iterator[ReviewRow]:
        for batch in batches(review_rows(review, finished), ROWS_AT_ONCE):
            stored.index.add(list(map(entry, batch)))
            yield from batch

    rows = stored_rows()
    baseline = review.baseline(answered(rows))
    deque(rows, maxlen=0)  # A baseline need not read them all.
    stored.begin(baseline)


def marks_of(stored: StoredReview, notes: Notes) -> Marks:
    index = stored.index
    return Marks(notes.baseline, index.corrected(), index.surest, notes.sample, notes.edits)


def _with_cells(later: Finished, first: Finished) -> Iterator[Answered]:
    """Only the first question's rows are stored with the table's cells."""
    pairs = zip(later.rows(), first.rows(), strict=True)
    return (each._replace(cells=same.cells) for each, same in pairs)


def public_job(jobs: Jobs, job: Job) -> Job:
    """With its summary as corrected. The job must be the caller's."""
    if not job.summary:
        return job
    analysis = analysis_named(job.task)

    def shown(question: int, summary: Fields) -> Fields:
        stored, summary = jobs.review(job.id, question), answering.public(analysis, summary)
        if analysis.review and (notes := stored.notes()):
            return analysis.review.revise(summary, marks_of(stored, notes)).summary
        return summary

    if job.provenance and job.provenance.questions:
        questions = [shown(*each) for each in enumerate(job.summary["questions"])]
        return job.model_copy(update={"summary": job.summary | {"questions": questions}})
    return job.model_copy(update={"summary": shown(0, job.summary)})
