"""What a reviewer sends about a job's result, and gets back."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, StrictBool, StrictInt, model_validator

from antilogy.core.labels import LabelledRelation
from antilogy.core.records import Page
from antilogy.core.replies import CampName, Reason
from antilogy.core.requests import Strict, Text

LARGEST_AUDIT = 10_000
_MOST_LABELS = 10_000

Status = Literal["unread", "confirmed", "corrected", "excluded", "failed"]
Name = Annotated[Text, Field(max_length=200)]
Wanted = Sequence[Sequence[str]]
"""A row is wanted if it has a tag from each of these lists."""


class Correction(Strict):
    """A person's reading of one row. It replaces any earlier one whole."""

    camp: CampName | None = None
    reason: Reason | None = Field(default=None, description="Why a neutral takes no side.")
    themes: list[StrictInt] | None = Field(default=None, max_length=_MOST_LABELS)
    relations: list[LabelledRelation] | None = Field(default=None, max_length=_MOST_LABELS)
    excluded: StrictBool = Field(default=False, description="Leave the row out of every count.")
    teach: StrictBool = Field(
        default=False,
        description="Also keep it as a training example, which an admin can read, and which "
        "outlives the job.",
    )

    def stated(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if bool(self.stated().keys() - {"excluded", "teach"}) == self.excluded:
            raise ValueError("send either a label, such as camp, or excluded: true")
        if self.reason and self.camp != "neutral":
            raise ValueError("only the camp neutral takes a reason")
        return self


class ThemeEdit(Strict):
    label: Name | None = None
    merge_into: StrictInt | None = Field(default=None, description="The theme that takes its rows.")

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.label is None and self.merge_into is None:
            raise ValueError("send label or merge_into")
        return self


class JobChanges(Strict):
    """Fields that are left out stay as they are."""

    name: Name | None = None
    keep: StrictBool | None = Field(default=None, description="A kept job does not expire.")
    group_by: Text | None = Field(
        default=None, description="The column whose groups a review compares. Null for none."
    )


class RowFilter(Strict):
    camp: CampName | None = None
    reason: Reason | None = None
    theme: int | None = Field(default=None, ge=-1, description="Its id, or -1 for rows with none.")
    representative: int | None = Field(default=None, ge=0, description="A quotation's index.")
    status: Status | None = None
    group: str | None = Field(default=None, description="A value of the job's `group_by` column.")
    q: str | None = Field(default=None, max_length=500, description="Text to find, in any case.")
    order: Literal["index", "doubt"] = "index"


class AuditRequest(Strict):
    count: StrictInt = Field(ge=1, le=LARGEST_AUDIT, description="The size of the whole sample.")


class ReviewRow(NamedTuple):
    number: int
    text: str
    result: dict[str, Any]
    """The model's."""
    correction: Correction | None = None
    group: str | None = None


class Rows(Page[dict[str, Any]]):
    total: int = Field(description="How many rows match, on all pages.")


class Group(BaseModel):
    name: str
    count: int = Field(description="Its rows, less the excluded and the failed.")
    camps: dict[str, int]


class Groups(BaseModel):
    items: list[Group] = Field(description="The largest, in order of size.")
    total: int


class SampledRow(BaseModel):
    index: int
    text: str


class Audit(BaseModel):
    items: list[SampledRow] = Field(description="In the order in which to label them.")
    labels: dict[int, dict[str, Any]] = Field(description="Those given so far, by index.")
