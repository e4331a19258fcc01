"""A job's answers and its summary, streamed from its chunks."""

import json
from collections.abc import Iterator

from antilogy.analyses import answering
from antilogy.analyses.analysis import Analysis, Answered, Answers, Fields, Finished
from antilogy.analyses.registry import analysis_named
from antilogy.core.language import language_warnings
from antilogy.core.records import Job
from antilogy.store.jobs import Jobs, Spec

_FAILURES_LISTED = 10


def answers_of(jobs: Jobs, job_id: str, spec: Spec) -> Answers:
    def of_round(round: int) -> Iterator[Answered]:
        for given, output in jobs.chunks(job_id, round):
            chunk = json.loads(given)
            pairs = zip(chunk["entries"], json.loads(output), strict=True)
            for number, ((row, cells), result) in enumerate(pairs, chunk["first"]):
                yield Answered(number, row, cells, result)

    return Answers(analysis_named(spec.task).options(**spec.options), of_round)


def summarise(spec: Spec, answers: Answers) -> Fields:
    summary = analysis_named(spec.task).summarise(answers)
    warnings = [*spec.provenance.warnings, *language_warnings(answers.options)]
    foreign, failures = 0, list[Fields]()
    for number, _, _, result in answers.of_round(0):
        foreign += "warnings" in result
        if "error" in result and len(failures) < _FAILURES_LISTED:
            failures.append({"index": number, "error": result["error"]})
    if foreign:
        warnings.append(f"Rows that are not English: {foreign:,}. The models read only English.")
    summary["warnings"] = warnings + summary.get("warnings", [])
    return summary | ({"failures": failures} if failures else {})


def finished_job(jobs: Jobs, job_id: str, owner: str) -> tuple[Analysis, Finished]:
    spec, summary = jobs.finished(job_id, owner)
    analysis, answers = analysis_named(spec.task), answers_of(jobs, job_id, spec)
    return analysis, answering.finished(analysis, spec.model, answers, summary, spec.columns)


def shown(job: Job) -> Job:
    summary = job.summary and answering.public(analysis_named(job.task), job.summary)
    return job.model_copy(update={"summary": summary})
