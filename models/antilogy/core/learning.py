"""What a reviewer sends and gets back in teaching a result, and in editing its codebook."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, StrictBool, StrictInt, model_validator

from antilogy.core.records import Fields
from antilogy.core.requests import Strict, Text
from antilogy.core.review import Name

StepKind = Literal["correction", "edit", "add", "split", "learn"]
Description = Annotated[Text, Field(max_length=1000)]
_RowIndex = Annotated[StrictInt, Field(ge=0, lt=2**31)]


class Move(BaseModel, validate_by_name=True, serialize_by_alias=True):
    """Between two camps. For themes, one end is null: the rows gained the theme, or lost it."""

    source: str | int | None = Field(alias="from")
    to: str | int | None
    count: int


class Learned(BaseModel):
    taught: int = Field(description="How many labelled rows it was fitted to.")
    changed: int = Field(description="How many rows now have another answer.")
    moves: list[Move] = Field(description="The largest first.")
    rows: list[int] = Field(description="The first of the rows that changed.")
    settled: bool = Field(description="Whether the latest labels have moved hardly any rows.")


class Undone(BaseModel):
    undone: StepKind | None = Field(description="Null if there was nothing to undo.")
    theme: int | None = Field(default=None, description="The one that the step was about.")
    rows: list[Fields] = Field(default=[], description="The first of those that were put back.")
    more: bool = Field(default=False, description="Whether another step can be undone.")


class ThemeEdit(Strict):
    """A field that is left out stays as it is, and null clears one."""

    label: Name | None = None
    description: Description | None = None
    merge_into: StrictInt | None = Field(default=None, description="The theme that takes its rows.")
    parent: StrictInt | None = Field(default=None, description="The theme that it is a part of.")
    removed: StrictBool = Field(default=False, description="Its rows keep their other themes.")

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("send label, description, merge_into, parent or removed")
        return self


class NewTheme(Strict):
    label: Name
    description: Description | None = None
    rows: list[_RowIndex] = Field(default=[], max_length=1000, description="Those that raise it.")
    parent: StrictInt | None = None


class SplitRequest(Strict):
    count: Annotated[StrictInt, Field(ge=2, le=20)] | None = Field(
        default=None, description="Default: as many sub-themes as there seem to be."
    )


class Offer(BaseModel):
    theme: Fields
    similar: list[Fields] = Field(description="Rows that resemble it and lack it, best first.")


class Subthemes(BaseModel):
    themes: list[Fields]


class CodebookEntry(Strict):
    label: Text
    description: Text | None = None
    examples: list[Text] = Field(default=[], description="Statements that raise it.")
    parent: Text | StrictInt | None = Field(default=None, description="A label, or a position.")
