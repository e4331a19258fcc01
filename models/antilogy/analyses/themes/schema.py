"""What callers send and get back about themes."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, StrictBool, StrictInt, model_validator

from antilogy.core.limits import Limit
from antilogy.core.replies import CampName, Pinned, Reply, Trimmed
from antilogy.core.requests import Request, Text, Texts
from antilogy.core.second_reading import SecondReading

_Themes = Annotated[list[Text], Field(min_length=1, fail_fast=True), Limit("themes", "max_themes")]


class ThemeOptions(Request):
    context: Text | None = Field(
        default=None, description="The proposal, if there is one. Themes are then split by camp."
    )
    count: Annotated[StrictInt, Field(ge=1, le=200)] | None = Field(
        default=None, description="How many themes to find. Default: as many as there seem to be."
    )
    themes: _Themes | None = Field(default=None, description="Your own, to code against.")
    points: StrictBool = Field(
        default=True, description="For a job's report, count what each main theme asks for."
    )

    @model_validator(mode="after")
    def _count_or_themes(self) -> Self:
        if self.count is not None and self.themes is not None:
            raise ValueError("send count or themes, and not both")
        return self


class ThemesRequest(ThemeOptions):
    statements: Texts


class Quote(BaseModel):
    index: int = Field(description="Its statement's.")
    start: int
    end: int
    text: str = Field(description="The writer's own words in that span.")
    camp: CampName | str | None = None
    pinned: Pinned = False


class Theme(BaseModel):
    id: int
    name: str = Field(default="", description="What to call it: the user's label, or its keywords.")
    label: str = Field(description="A short verbatim quotation, or the text that was given.")
    label_index: int | None = Field(description="The statement that the label quotes, if any.")
    keywords: list[str]
    count: int = Field(description="How many statements raise it.")
    distinct: int = Field(description="That count, with a form letter's copies counted once.")
    camps: dict[CampName, int] | None = Field(description="Null without a context.")
    quotes: list[Quote]


class Mention(BaseModel):
    """The span of a statement that raises a theme."""

    id: int
    start: int
    end: int
    probability: float


class ThemedStatement(BaseModel):
    index: int
    camp: CampName | str | None = Field(description="Null without a context.")
    themes: list[Mention] = Field(description="Best first. There may be none.")
    reason: Literal["no_answer"] | str | None = Field(description="Why it was set aside.")
    duplicate_of: int | None = Field(description="The first statement with (nearly) this text.")
    model_camp: CampName | str | None = Field(default=None, description="The model's own answer.")
    model_themes: list[int] = []
    decided_by: str = Field(default="model", description="The layer whose answer stands.")


class ThemeSummary(BaseModel):
    themes: list[Theme] = Field(description="The largest first, or else in the order given.")
    unthemed: int = Field(description="How many answers raise none of them.")
    non_answers: int
    duplicates: int = Field(description="How many answers repeat an earlier one.")
    trimmed: Trimmed = 0


class ThemesReply(Reply, ThemeSummary):
    statements: list[ThemedStatement]
    second_reader: SecondReading | None = Field(default=None, exclude_if=lambda value: not value)

    def to_pandas(self, *, themes: bool = False) -> Any:
        """Its statements, or else its themes."""
        return self._frame_of("themes" if themes else "statements")
