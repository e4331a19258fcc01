"""The routes that read a finished job row by row, correct it and audit it."""

from collections.abc import Iterable
from typing import Annotated, Any

from fastapi import Depends, Header, Path, Query
from pydantic import BaseModel, Field, create_model

from antilogy.analyses.registry import ANALYSES
from antilogy.api.context import LARGEST_ID, Anyone, Service, router
from antilogy.api.routes.inference import body_with
from antilogy.core.learning import Undone
from antilogy.core.records import Fields
from antilogy.core.review import Audit, AuditRequest, Groups, RowFilter, RowPage
from antilogy.jobs.reviewing import JobReview

routes = router("Reviews")

_QUESTION = "Which of a job's several columns, from 0."
_IF_MATCH = "The row's `revision`. If the row has changed since, the answer is 409."
_BLIND = (
    "False if the model's answer was on show: the audit then takes no notice of this change. "
    "If true, the reply does not show that answer either."
)
_SESSION = "Any name for one reviewer's sitting. Undoing takes back only the steps made under it."
_CORRECTIONS: dict[str, dict[str, Any]] = {
    "a_camp": {"camp": "against"},
    "a_camp_that_the_model_should_learn": {"camp": "against", "teach": True},
    "themes": {"themes": [0, 3]},
    "links": {"relations": [{"source": 2, "target": 0, "type": "attack"}]},
    "left_out": {"excluded": True},
}
Question = Annotated[int, Query(ge=0, description=_QUESTION)]


def _review(
    id: str,
    service: Service,
    caller: Anyone,
    question: Question = 0,
    session: Annotated[str, Query(pattern=r"^[ -~]{0,64}$", description=_SESSION)] = "",
) -> JobReview:
    return JobReview(service.store.jobs, id, caller.owner, question, session)


def _revision(
    if_match: Annotated[
        str | None, Header(pattern=r'^"?[0-9]{1,9}"?$', description=_IF_MATCH)
    ] = None,
) -> int | None:
    return int(if_match.strip('"')) if if_match else None


class _Paging(RowFilter):
    question: int = Field(default=0, ge=0, description=_QUESTION)
    limit: int = Field(default=100, ge=1, le=1000)
    cursor: int | None = Field(default=None, ge=0, le=LARGEST_ID)


def _with_fields_of(name: str, kinds: Iterable[type[BaseModel]]) -> Any:
    """A route serves every task, so it takes the fields of all. A job refuses those of others."""
    bases = sorted(dict.fromkeys(kinds), key=lambda kind: -len(kind.__mro__))
    return create_model(name, __base__=tuple(bases))


_REVIEWS = [analysis.review for analysis in ANALYSES if analysis.review]
AnyCorrection: Any = _with_fields_of("Correction", (review.correction for review in _REVIEWS))
RowQuery: Any = _with_fields_of("RowQuery", [_Paging, *(review.row_filter for review in _REVIEWS)])
Reviewed = Annotated[JobReview, Depends(_review)]
Revision = Annotated[int | None, Depends(_revision)]
Blind = Annotated[bool | None, Query(description=_BLIND)]
Number = Annotated[int, Path(ge=0, le=LARGEST_ID)]


@routes.get("/jobs/{id}/rows")
def list_rows(
    id: str, asked: Annotated[RowQuery, Query()], service: Service, caller: Anyone
) -> RowPage:
    """Each row's `text` and its result as corrected. By `doubt`, the least certain come first.

    By `teach`, it lists up to 1,500 unlabelled rows, from the one whose label would teach most.
    """
    review = JobReview(service.store.jobs, id, caller.owner, asked.question)
    filters = asked.model_dump(exclude={"question", "limit", "cursor"}, exclude_none=True)
    return review.rows(filters, asked.limit, asked.cursor)


@routes.get("/jobs/{id}/rows/{index}")
def show_row(index: Number, review: Reviewed) -> Fields:
    """One row, as the list gives it."""
    return review.row(index)


@routes.put("/jobs/{id}/rows/{index}")
def correct_row(
    index: Number,
    correction: Annotated[AnyCorrection, body_with(_CORRECTIONS)],
    review: Reviewed,
    revision: Revision,
    blind: Blind = None,
) -> Fields:
    """The summary, the exports and the report follow at once. Gives the row."""
    return review.correct(index, correction.stated(), revision, blind)


@routes.delete("/jobs/{id}/rows/{index}")
def withdraw_correction(
    index: Number, review: Reviewed, revision: Revision, blind: Blind = None
) -> Fields:
    """Back to the answer under it. An example that the correction taught goes too."""
    return review.correct(index, None, revision, blind)


@routes.post("/jobs/{id}/undo")
def undo_step(review: Reviewed) -> Undone:
    """Take back the latest correction, change to a theme, or learning. Repeat it to go further."""
    return review.undo()


@routes.post("/jobs/{id}/audit")
def draw_audit(request: AuditRequest, review: Reviewed) -> Audit:
    """A random sample without the model's answers. Label it by `PUT`. A larger count extends it."""
    return review.audit(request)


@routes.get("/jobs/{id}/groups")
def list_groups(review: Reviewed) -> Groups:
    """The camps, as corrected, for each value of the job's `group_by` column."""
    return review.groups()
