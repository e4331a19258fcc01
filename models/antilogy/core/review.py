"""What a reviewer sends about a job's result, and gets back."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, StrictBool, StrictInt, model_validator

from antilogy.core.records import Fields, Page
from antilogy.core.requests import Strict, Text

LARGEST_AUDIT = 10_000
MOST_LABELS = 10_000
MOST_GROUPINGS = 20

Layer = Literal["learned", "second_reader", "person"]
LAYERS: tuple[Layer, ...] = ("learned", "second_reader", "person")
"""Those that lie over the model's answer, from the lowest up."""
NOT_LABELS = frozenset({"quote", "teach"})
"""The fields of a correction that give the row no answer."""
THEMES_KNOWN = "themes_known"
"""Stored beside labels that were given once themes had been added: how many there were."""

Status = Literal["unread", "confirmed", "corrected", "excluded", "failed"]
Name = Annotated[Text, Field(max_length=200)]


class Correction(Strict):
    """A person's reading of one row. It replaces any earlier one whole."""

    teach: StrictBool = Field(
        default=False,
        description="Also keep it as a training example, which an admin can read, and which "
        "outlives the job.",
    )

    def stated(self) -> Fields:
        return self.model_dump(exclude_defaults=True)

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        said = self.stated().keys() - {"teach"}
        if not said or ("excluded" in said and said - NOT_LABELS != {"excluded"}):
            raise ValueError("send either a label or excluded: true")
        return self


class JobChanges(Strict):
    """Fields that are left out stay as they are."""

    name: Name | None = None
    keep: StrictBool | None = Field(default=None, description="A kept job does not expire.")
    group_by: Text | Annotated[list[Text], Field(max_length=MOST_GROUPINGS)] | None = Field(
        default=None, description="The columns whose groups a review compares. Null for none."
    )


class RowFilter(Strict):
    status: Status | None = None
    group: str | None = Field(default=None, description="A value of the first `group_by` column.")
    q: str | None = Field(default=None, max_length=500, description="Text to find, in any case.")
    order: Literal["index", "doubt", "teach"] = "index"


class AuditRequest(Strict):
    count: StrictInt = Field(ge=1, le=LARGEST_AUDIT, description="The size of the whole sample.")
    seed: Name | None = Field(
        default=None, description="What fixes the draw. Default: the job's id."
    )


class RowPage(Page[Fields]):
    total: int = Field(description="How many rows match, on all pages.")


class Group(BaseModel, extra="allow"):
    """An analysis may add its own counts."""

    name: str
    count: int = Field(description="Its rows, less the excluded and the failed.")
    camps: dict[str, int] = Field(description="How many of those are in each camp.")


class Difference(BaseModel):
    """A group's share of a camp or a theme, which chance does not explain."""

    column: str
    group: str
    theme: int | None
    camp: str | None
    count: int
    size: int
    share: float
    rest_share: float = Field(description="That of all the column's other groups together.")
    p: float = Field(description="Corrected for the number of comparisons.")


class Groups(BaseModel):
    column: str | None = Field(default=None, description="The first of the job's `group_by`.")
    items: list[Group] = Field(description="Its largest groups, in natural order.")
    total: int
    differences: list[Difference] = Field(default=[], description="In any of those columns.")


def column_names(group_by: str | Sequence[str] | None) -> list[str]:
    """`group_by` is one name or several."""
    return [name for name in ([group_by] if isinstance(group_by, str) else group_by or ()) if name]


class SampledRow(BaseModel):
    index: int
    text: str
    revision: int


class Audit(BaseModel):
    items: list[SampledRow] = Field(description="In the order in which to label them.")
    labels: dict[int, Fields] = Field(description="Those given blind so far, by index.")
