"""Turns a job's finished rounds into its stored result."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from antilogy.analyses.analysis import Analysis
from antilogy.analyses.questions import combined, options_of_each
from antilogy.analyses.registry import analysis_named
from antilogy.analyses.rounds import AnsweredRow, Answers
from antilogy.core import fast_json
from antilogy.core.records import FIRST_ROUND, Fields
from antilogy.store.jobs import Jobs, Spec
from antilogy.store.results import StoredResult
from antilogy.store.rows import IndexEntry, StoredRow
from antilogy.text.language import Languages

_FAILURES_LISTED = 10


def answers_of(jobs: Jobs, job_id: str, spec: Spec) -> list[Answers[Any]]:
    """One for each question, streamed from the job's chunks."""

    def of_round(question: int, round: str) -> Iterator[AnsweredRow]:
        for given, output in jobs.chunks(job_id, round, question):
            chunk = fast_json.loads(given)
            pairs = zip(chunk["entries"], fast_json.loads(output), strict=True)
            for number, ((sent, cells), result) in enumerate(pairs, chunk["first"]):
                yield AnsweredRow(number, sent, cells, result)

    return [
        Answers(analysis_named(spec.task).options(**options), partial(of_round, question))
        for question, options in enumerate(options_of_each(spec.options, spec.provenance.questions))
    ]


def conclude(jobs: Jobs, job_id: str, spec: Spec, languages: Languages) -> tuple[Fields, list[str]]:
    """Store each question's rows. Gives the job's summary, and the digest of each result."""
    analysis = analysis_named(spec.task)
    summaries, digests = [], []
    for question, answers in enumerate(answers_of(jobs, job_id, spec)):
        summary, digest = _store(analysis, answers, jobs.result(job_id, question))
        digests.append(digest)
        foreign, failures = 0, list[Fields]()
        for row in answers.of_round(FIRST_ROUND):
            foreign += "warnings" in row.result
            if "error" in row.result and len(failures) < _FAILURES_LISTED:
                failures.append({"index": row.number, "error": row.result["error"]})
        warnings = [*spec.provenance.warnings, *languages.warnings(answers.options)]
        summary["warnings"] = (
            warnings + languages.row_warnings(foreign) + summary.get("warnings", [])
        )
        summaries.append(summary | ({"failures": failures} if failures else {}))
    return combined(summaries, spec.provenance.questions), digests


def _store(
    analysis: Analysis[Any], answers: Answers[Any], stored: StoredResult
) -> tuple[Fields, str]:
    summary, rows = analysis.conclude(answers)
    digest = hashlib.sha256(json.dumps(summary).encode()).hexdigest()
    stored.write(
        digest,
        ((StoredRow(row.number, row.sent, row.cells, row.result), row.vector) for row in rows),
        analysis.review(summary, stored).index_entry if analysis.review else _unindexed,
    )
    return summary, digest


def _unindexed(row: StoredRow) -> IndexEntry:
    return IndexEntry("unread")
