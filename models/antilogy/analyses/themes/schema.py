"""What callers send and get back about themes."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    StrictBool,
    StrictInt,
    TypeAdapter,
    model_validator,
)

from antilogy.core.batching import grouped
from antilogy.core.learning import CodebookEntry
from antilogy.core.limits import Limit
from antilogy.core.replies import CampName, Pinned, Reply, Trimmed
from antilogy.core.requests import Request, Text, Texts
from antilogy.core.second_reading import SecondReading

_TEXT: TypeAdapter[str] = TypeAdapter(Text)


def _text_or_entry(item: object) -> object:
    """Ahead of the union, which would report one fault for each of its members."""
    is_entry = isinstance(item, dict | CodebookEntry)
    return CodebookEntry.model_validate(item) if is_entry else _TEXT.validate_python(item)


def _examples_in(items: list[object]) -> int:
    lists = (item.get("examples") for item in items if isinstance(item, dict))
    return sum(len(examples) for examples in lists if isinstance(examples, list))


_Themes = Annotated[
    list[Annotated[Text | CodebookEntry, BeforeValidator(_text_or_entry)]],
    Field(min_length=1, fail_fast=True),
    Limit("themes", "max_themes"),
    Limit("examples", "max_statements", measure=_examples_in),
]


class ThemeOptions(Request):
    context: Text | None = Field(
        default=None, description="The proposal, if there is one. Themes are then split by camp."
    )
    count: Annotated[StrictInt, Field(ge=1, le=200)] | None = Field(
        default=None, description="How many themes to find. Default: as many as there seem to be."
    )
    themes: _Themes | None = Field(default=None, description="Your own, to code against.")
    points: StrictBool = Field(
        default=True, description="For a job's report, count what each theme asks for."
    )

    @model_validator(mode="after")
    def _count_or_themes(self) -> Self:
        if self.count is not None and self.themes is not None:
            raise ValueError("send count or themes, and not both")
        return self

    @model_validator(mode="after")
    def _parents_form_a_tree(self) -> Self:
        parents = self.parents
        for position in parents:
            above = position
            for _ in parents:
                if (above := parents.get(above, -1)) == position:
                    raise ValueError(f"themes[{position}].parent leads back to that theme")
        return self

    @property
    def codebook(self) -> list[CodebookEntry]:
        items = self.themes or ()
        return [CodebookEntry(label=item) if isinstance(item, str) else item for item in items]

    @property
    def theme_texts(self) -> list[str]:
        """What the models read of each of the user's themes."""
        return [": ".join(filter(None, [own.label, own.description])) for own in self.codebook]

    @property
    def examples(self) -> dict[str, list[int]]:
        """Each example, with the positions of the themes that list it."""
        listed = enumerate(entry.examples for entry in self.codebook)
        return dict(grouped((text, position) for position, own in listed for text in own))

    @property
    def parents(self) -> dict[int, int]:
        """By position, that of each sub-theme's parent."""
        labels, found = [entry.label for entry in self.codebook], {}
        for position, parent in enumerate(entry.parent for entry in self.codebook):
            if isinstance(parent, str) and labels.count(parent) == 1:
                found[position] = labels.index(parent)
            elif isinstance(parent, int) and 0 <= parent < len(labels):
                found[position] = parent
            elif parent is not None:
                raise ValueError(f"themes[{position}].parent must name exactly one of the themes")
        return found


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
    description: str | None = None
    named_by: str | None = Field(
        default=None,
        description="`second_reader`, if an LLM wrote its name and description.",
        exclude_if=lambda layer: not layer,
    )
    parent: int | None = Field(default=None, description="A sub-theme's rows count there too.")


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
