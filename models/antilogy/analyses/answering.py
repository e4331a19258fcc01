"""Runs an analysis's rounds, the same way for a direct request and for a job."""

from collections.abc import Callable, Iterable
from typing import Any

from antilogy.analyses.analysis import Analysis, Route
from antilogy.analyses.presenting import Result
from antilogy.analyses.rounds import AnsweredRow, Answers, Round
from antilogy.core.records import FIRST_ROUND, Fields
from antilogy.core.replies import ModelInfo, Reply
from antilogy.core.requests import Request
from antilogy.runtime.sequences import Plan
from antilogy.store.registry import Registry

RunPlan = Callable[[str | None, Callable[[Any], Plan[Any]]], Any]
"""Makes a plan with a round's model, and gives the plan's result."""


def answer_round(
    round: Round[Any, Any], options: Request, rows: list[Any], run: RunPlan
) -> list[Fields]:
    results = run(round.model, lambda model: round.plan(model, options, rows)) if rows else []
    return [result.model_dump() if result else {} for result in results]


def direct_rounds(analysis: Analysis[Any]) -> list[Round[Any, Any]]:
    return [round for round in analysis.rounds if not round.jobs_only]


def answer_directly(
    analysis: Analysis[Any], route: Route, request: Request, model: ModelInfo, run: RunPlan
) -> Reply:
    fields = request.model_dump(exclude={"model"})
    is_one_row = analysis.rows_field not in fields
    given = [fields] if is_one_row else fields.pop(analysis.rows_field)
    options = analysis.options.model_validate({} if is_one_row else fields)
    answered: dict[str, list[AnsweredRow]] = {round.name: [] for round in analysis.rounds}
    answers = Answers(options, answered.__getitem__)
    for round in direct_rounds(analysis):
        sent = given if round.name == FIRST_ROUND else list(round.json_rows(answers))
        results = answer_round(round, options, [*map(round.adapter.validate_python, sent)], run)
        answered[round.name] = [AnsweredRow(n, sent[n], None, r) for n, r in enumerate(results)]
    summary, concluded = analysis.conclude(answers)
    rows = list(concluded)
    if analysis.review:
        for row in rows:
            row.result.update(analysis.review.model_fields(row.result), decided_by="model")
    result = Result(model, options.model_dump(), summary, lambda: rows)
    lists = {name: list(values) for name, values in analysis.presenter.lists(result).items()}
    overview = analysis.presenter.overview(result)
    body: Any = lists["results"][0] if is_one_row else lists
    return route.reply.model_validate({"model": model, **overview, **body})


def pinned_models(
    rounds: Iterable[Round[Any, Any]], model: ModelInfo, registry: Registry
) -> dict[str, ModelInfo]:
    """The rounds' own models, settled once so that a promotion changes none of them."""
    return {
        name: registry.companion(model, name)
        for name in {round.model for round in rounds if round.model}
    }
