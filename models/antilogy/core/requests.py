"""The parts that requests are made of, each with its limit."""

from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    StrictStr,
    model_validator,
)
from pydantic_core import PydanticCustomError

from antilogy.core.limits import Limit
from antilogy.core.text import is_blank, storable


def _repaired(value: object) -> object:
    return storable(value) if isinstance(value, str) else value


def _not_blank(text: str) -> str:
    if is_blank(text):
        raise PydanticCustomError("blank", "is blank; send some text")
    return text


def _joined_length(texts: list[object]) -> int:
    return sum(len(text) + 1 for text in texts if isinstance(text, str)) - 1


_STATEMENT = Limit("characters", "max_statement_characters", "max_job_statement_characters")
_DOCUMENT = ("max_document_characters", "max_job_document_characters")
DOCUMENT_PARTS = Limit("entries", *_DOCUMENT)
JOINED = Limit("characters when joined", *_DOCUMENT, measure=_joined_length)

_Text = Annotated[StrictStr, BeforeValidator(_repaired), AfterValidator(_not_blank)]
Text = Annotated[_Text, _STATEMENT]
LongText = Annotated[_Text, Limit("characters", *_DOCUMENT)]
SourceText = Annotated[
    _Text, Limit("characters", "max_source_characters", "max_job_source_characters")
]
Texts = Annotated[
    list[Text], Field(min_length=1, fail_fast=True), Limit("statements", "max_statements")
]
ItemId = Annotated[StrictStr | StrictInt, BeforeValidator(_repaired), _STATEMENT]
Threshold = Annotated[float, Field(ge=0, le=1, strict=True)]
_Propositions = Annotated[
    list[LongText], Field(min_length=1, fail_fast=True), DOCUMENT_PARTS, JOINED
]

BLANK_CELL = {"blank": True}
"""Stands for a table's empty cell among a job's statements, where blank text is an error."""


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Frozen(Strict):
    model_config = ConfigDict(frozen=True)


class Request(Strict):
    model: Text | None = Field(
        default=None, description="NAME, NAME@ALIAS or NAME:VERSION.", examples=[None]
    )


class InContext(Request):
    context: Text = Field(description="A claim, a question or a topic.")


class StatementPair(Strict):
    context: Text = Field(description="A claim, a question or a topic.")
    x: Text = Field(validation_alias=AliasChoices("x", "X"), description="One statement.")
    y: Text = Field(validation_alias=AliasChoices("y", "Y"), description="The other statement.")


class Document(Strict):
    text: LongText | None = None
    propositions: _Propositions | None = None
    heads: Annotated[list[StrictInt], Field(fail_fast=True), DOCUMENT_PARTS] | None = Field(
        default=None, description="Propositions known to be targets. Only links into them return."
    )
    threshold: Threshold | None = Field(
        default=None,
        description="The least probability of a relation. The default is the model's own.",
    )

    @model_validator(mode="after")
    def _one_document(self) -> Self:
        if (self.text is None) == (self.propositions is None):
            raise ValueError("send exactly one of text and propositions")
        if self.heads is None:
            return self
        if self.propositions is None:
            raise ValueError("heads refer to propositions; send those in place of text")
        last = len(self.propositions) - 1
        for index, head in enumerate(self.heads):
            if not 0 <= head <= last:
                raise ValueError(f"heads[{index}] is {head}; use a number from 0 to {last}")
        return self
