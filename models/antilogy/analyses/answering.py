"""Carries an analysis from rows to a result, the same way for a direct request and a job."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import tee
from typing import Any

from pydantic import BaseModel

from antilogy.analyses.analysis import Analysis, Answered, Answers, Fields, Finished, Route
from antilogy.analyses.vectors import ENCODER
from antilogy.core.replies import ModelInfo, Reply
from antilogy.core.requests import Request
from antilogy.runtime.sequences import Plan
from antilogy.store.registry import Registry

RunPlan = Callable[[str | None, Callable[[Any], Plan[Any]]], Any]
"""Makes a plan with a round's model, and gives the plan's result."""


def answer_round(
    analysis: Analysis, round: int, options: Request, rows: list[Any], run: RunPlan
) -> list[Fields]:
    if not rows:
        return []
    plan, _, model = analysis.rounds[round]
    results: Sequence[BaseModel | None] = run(model, lambda loaded: plan(loaded, options, rows))
    return [result.model_dump() if result else {} for result in results]


def later_rows(analysis: Analysis, round: int, answers: Answers) -> Iterable[Any]:
    rows = analysis.rounds[round].rows
    return rows(answers) if rows else (each.row for each in answers.of_round(0))


def finished(
    analysis: Analysis,
    model: ModelInfo,
    answers: Answers,
    summary: Fields,
    columns: list[str] | None = None,
) -> Finished:
    def rows() -> Iterator[Answered]:
        ours, theirs = tee(answers.of_round(0))  # A job's are read from its database only once.
        shared = Answers(answers.options, lambda n: answers.of_round(n) if n else theirs)
        for each, result in zip(ours, analysis.row_results(shared, summary), strict=True):
            yield each._replace(result=analysis.row.label(each.row, each.number) | result)

    return Finished(model, answers.options.model_dump(), public(analysis, summary), rows, columns)


def public(analysis: Analysis, summary: Fields) -> Fields:
    return {key: value for key, value in summary.items() if key not in analysis.private}


def answer_directly(
    analysis: Analysis, route: Route, request: Request, model: ModelInfo, run: RunPlan
) -> Reply:
    fields = request.model_dump(exclude={"model"})
    is_one_row = analysis.rows_field not in fields
    sent = [fields] if is_one_row else fields.pop(analysis.rows_field)
    options = analysis.options.model_validate({} if is_one_row else fields)
    answered: list[list[Answered]] = []
    answers = Answers(options, answered.__getitem__)
    for round in range(len(analysis.rounds)):
        if round:
            rows = sent = list(later_rows(analysis, round, answers))
        else:
            rows = [analysis.row.model_validate(analysis.row.fields_of(row)) for row in sent]
        pairs = zip(sent, answer_round(analysis, round, options, rows, run), strict=True)
        answered.append([Answered(n, row, None, result) for n, (row, result) in enumerate(pairs)])
    result = finished(analysis, model, answers, analysis.summarise(answers))
    lists = {name: list(values) for name, values in analysis.lists(result).items()}
    body: Any = lists["results"][0] if is_one_row else lists
    return route.reply.model_validate({"model": model, **result.summary, **body})


def pinned_models(
    analysis: Analysis, reference: str | None, registry: Registry
) -> tuple[ModelInfo, dict[str, ModelInfo]]:
    """The request's model and the rounds' own, settled once so that a promotion changes neither."""
    model = registry.resolve(reference or analysis.family, analysis.family)
    others = {
        name: registry.encoder_for(model) if name == ENCODER else registry.resolve(name)
        for name in {each.model for each in analysis.rounds if each.model}
    }
    return model, others
