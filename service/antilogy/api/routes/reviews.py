"""The routes that read a finished job row by row, correct it and audit it."""

from typing import Annotated, Any

from fastapi import Depends, Path, Query
from pydantic import Field

from antilogy.api.context import LARGEST_ID, Anyone, Service, router
from antilogy.api.routes.inference import body_with
from antilogy.core.review import (
    Audit,
    AuditRequest,
    Correction,
    Groups,
    RowFilter,
    Rows,
    ThemeEdit,
)
from antilogy.jobs.reviewing import JobReview

routes = router("Reviews")

_QUESTION = "Which of a job's several columns, from 0."
_CORRECTIONS: dict[str, dict[str, Any]] = {
    "a_camp": {"camp": "against"},
    "a_camp_that_the_model_should_learn": {"camp": "against", "teach": True},
    "themes": {"themes": [0, 3]},
    "links": {"relations": [{"source": 2, "target": 0, "type": "attack"}]},
    "left_out": {"excluded": True},
}


def _review(
    id: str,
    service: Service,
    caller: Anyone,
    question: Annotated[int, Query(ge=0, description=_QUESTION)] = 0,
) -> JobReview:
    return JobReview(service.store.jobs, id, caller.owner, question)


Reviewed = Annotated[JobReview, Depends(_review)]
Number = Annotated[int, Path(ge=0, le=LARGEST_ID)]


class RowQuery(RowFilter):
    question: int = Field(default=0, ge=0, description=_QUESTION)
    limit: int = Field(default=100, ge=1, le=1000)
    cursor: int | None = Field(default=None, ge=0, le=LARGEST_ID)


@routes.get("/jobs/{id}/rows")
def list_rows(
    id: str, asked: Annotated[RowQuery, Query()], service: Service, caller: Anyone
) -> Rows:
    """Each row's `text` and its result as corrected. By `doubt`, the least certain come first."""
    review = JobReview(service.store.jobs, id, caller.owner, asked.question)
    filters = RowFilter(**asked.model_dump(include=set(RowFilter.model_fields)))
    return review.rows(filters, asked.limit, asked.cursor)


@routes.put("/jobs/{id}/rows/{index}")
def correct_row(
    index: Number, correction: Annotated[Correction, body_with(_CORRECTIONS)], review: Reviewed
) -> dict[str, Any]:
    """The summary, the exports and the report follow at once. Gives the row."""
    return review.correct(index, correction)


@routes.delete("/jobs/{id}/rows/{index}")
def withdraw_correction(index: Number, review: Reviewed) -> dict[str, Any]:
    """Back to the model's answer. An example that the correction taught goes too."""
    return review.correct(index, None)


@routes.post("/jobs/{id}/audit")
def draw_audit(request: AuditRequest, review: Reviewed) -> Audit:
    """A random sample without the model's answers. Label it by `PUT`. A larger count extends it."""
    return review.audit(request.count)


@routes.get("/jobs/{id}/groups")
def list_groups(review: Reviewed) -> Groups:
    """The camps, as corrected, for each value of the job's `group_by` column."""
    return review.groups()


@routes.put("/jobs/{id}/themes/{theme}", status_code=204)
def edit_theme(theme: Number, edit: ThemeEdit, review: Reviewed) -> None:
    """Rename a theme, or merge it into another. It replaces any earlier edit of that theme."""
    review.edit(theme, edit)


@routes.delete("/jobs/{id}/themes/{theme}", status_code=204)
def restore_theme(theme: Number, review: Reviewed) -> None:
    """Back to its own label and rows."""
    review.edit(theme, None)
