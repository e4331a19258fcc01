"""Runs an analysis's rounds, the same way for a direct request and for a job."""

from collections.abc import Callable, Generator, Iterable
from typing import Any, NamedTuple

from pydantic import BaseModel

from antilogy.analyses.analysis import Analysis, Route
from antilogy.analyses.presenting import Result
from antilogy.analyses.rounds import AnsweredRow, Answers, Round
from antilogy.core.records import FIRST_ROUND, Fields
from antilogy.core.replies import ModelInfo, Reply
from antilogy.core.requests import Request
from antilogy.runtime.sequences import Plan
from antilogy.store.registry import Registry


class Step(NamedTuple):
    """A plan to run, before the work can go on."""

    model: str | None
    """A round's."""
    make_plan: Callable[[Any], Plan[Any]]


def round_step(round: Round[Any, Any], options: Request, rows: list[Any]) -> Step:
    """Its result is each row's fields."""

    def fields(results: Iterable[BaseModel | None]) -> list[Fields]:
        return [result.model_dump() if result else {} for result in results]

    return Step(round.model, lambda model: round.plan(model, options, rows).then(fields))


def direct_rounds(analysis: Analysis[Any]) -> list[Round[Any, Any]]:
    return [round for round in analysis.rounds if not round.jobs_only]


def answer_directly(
    analysis: Analysis[Any], route: Route, request: Request, model: ModelInfo
) -> Generator[Step, Any, Reply]:
    """It is sent each step's result, so no thread need be held while a model works."""
    fields = request.model_dump(exclude={"model"})
    is_one_row = analysis.rows_field not in fields
    given = [fields] if is_one_row else fields.pop(analysis.rows_field)
    options = analysis.options.model_validate({} if is_one_row else fields)
    answered: dict[str, list[AnsweredRow]] = {round.name: [] for round in analysis.rounds}
    answers = Answers(options, answered.__getitem__)
    for round in direct_rounds(analysis):
        sent = given if round.name == FIRST_ROUND else list(round.json_rows(answers))
        given_rows = list(map(round.adapter.validate_python, sent))
        results = (yield round_step(round, options, given_rows)) if sent else []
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
